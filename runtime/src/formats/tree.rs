//! A parsed document of either format.

/// A parsed value, before it is converted to the user's type.
pub(super) enum Tree {
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Text(String),
    #[cfg(feature = "msgpack")]
    Bytes(Vec<u8>),
    Array(Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
}

#[cfg(feature = "json")]
impl From<serde_json::Value> for Tree {
    fn from(value: serde_json::Value) -> Self {
        use serde_json::Value;

        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => (number.as_u64().map(Self::Unsigned))
                .or(number.as_i64().map(Self::Signed))
                .or(number.as_f64().map(Self::Float))
                .unwrap_or(Self::Null),
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Value::Object(map) => Self::Map(
                map.into_iter().map(|(key, value)| (Self::Text(key), value.into())).collect(),
            ),
        }
    }
}

#[cfg(feature = "msgpack")]
mod parse {
    use std::{fmt, iter};

    use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

    use super::Tree;

    impl<'de> Deserialize<'de> for Tree {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(Anything)
        }
    }

    struct Anything;

    macro_rules! scalars {
        ($($method:ident($type:ty) $variant:ident)*) => {$(
            fn $method<E>(self, value: $type) -> Result<Tree, E> {
                Ok(Tree::$variant(value.into()))
            }
        )*};
    }

    impl<'de> Visitor<'de> for Anything {
        type Value = Tree;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a value that Lua has")
        }

        scalars! {
            visit_bool(bool) Bool
            visit_i64(i64) Signed
            visit_u64(u64) Unsigned
            visit_f64(f64) Float
            visit_str(&str) Text
            visit_bytes(&[u8]) Bytes
        }

        fn visit_unit<E>(self) -> Result<Tree, E> {
            Ok(Tree::Null)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tree, A::Error> {
            let items = iter::from_fn(|| items.next_element().transpose());
            items.collect::<Result<_, _>>().map(Tree::Array)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Tree, A::Error> {
            let entries = iter::from_fn(|| entries.next_entry().transpose());
            entries.collect::<Result<_, _>>().map(Tree::Map)
        }
    }
}
