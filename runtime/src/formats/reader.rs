//! Reads a [`Tree`] as Lua meant it: an empty table is an array or a map, whichever the type asks for.

use std::{iter, slice};

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::misfit::Misfit;
use super::tree::Tree;
use crate::reply::Step;

#[derive(Clone, Copy)]
pub(super) struct Reader<'t> {
    tree: &'t Tree,
    is_json: bool,
    /// A key is always text in JSON, though it may be a number in Rust.
    is_json_key: bool,
}

impl<'t> Reader<'t> {
    pub(super) fn new(tree: &'t Tree, is_json: bool) -> Self {
        Self { tree, is_json, is_json_key: false }
    }

    fn array<'de, V: Visitor<'de>>(self, items: &[Tree], visitor: V) -> Result<V::Value, Misfit> {
        let mut items = ItemReader { items: items.iter().enumerate(), is_json: self.is_json };
        let value = visitor.visit_seq(&mut items)?;
        match items.items.next() {
            Some((taken, _)) => Err(Misfit::invalid_length(0, &&*format!("only {taken} items"))),
            None => Ok(value),
        }
    }

    fn entries(self, entries: &'t [(Tree, Tree)], fields: &'static [&'static str]) -> Entries<'t> {
        Entries { rest: entries, fields, is_json: self.is_json }
    }
}

macro_rules! keys_from_text {
    ($($method:ident => $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            if let Tree::Text(key) = self.tree
                && self.is_json_key
                && let Ok(key) = key.parse()
            {
                return visitor.$visit(key);
            }
            self.deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.tree {
            Tree::Null => visitor.visit_unit(),
            Tree::Bool(flag) => visitor.visit_bool(*flag),
            Tree::Signed(number) => visitor.visit_i64(*number),
            Tree::Unsigned(number) => visitor.visit_u64(*number),
            Tree::Float(number) => visitor.visit_f64(*number),
            Tree::Text(text) => visitor.visit_str(text),
            #[cfg(feature = "msgpack")]
            Tree::Bytes(bytes) => visitor.visit_bytes(bytes),
            Tree::Array(items) => self.array(items, visitor),
            Tree::Map(entries) => visitor.visit_map(self.entries(entries, &[])),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.tree {
            Tree::Map(entries) if entries.is_empty() => self.array(&[], visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.tree {
            Tree::Array(items) if items.is_empty() => visitor.visit_map(self.entries(&[], fields)),
            Tree::Map(entries) => visitor.visit_map(self.entries(entries, fields)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.tree {
            Tree::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.tree {
            // `rmp_serde` writes a unit struct as an empty array.
            Tree::Array(items) if items.is_empty() && !self.is_json => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.tree {
            Tree::Text(variant) => visitor.visit_enum(StrDeserializer::new(variant)),
            Tree::Map(entry) if entry.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(entry, variants)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn is_human_readable(&self) -> bool {
        self.is_json
    }

    keys_from_text! {
        deserialize_bool => visit_bool deserialize_f32 => visit_f64 deserialize_f64 => visit_f64
        deserialize_i8 => visit_i64 deserialize_i16 => visit_i64 deserialize_i32 => visit_i64
        deserialize_u8 => visit_u64 deserialize_u16 => visit_u64 deserialize_u32 => visit_u64
        deserialize_i64 => visit_i64 deserialize_i128 => visit_i128
        deserialize_u64 => visit_u64 deserialize_u128 => visit_u128
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit tuple tuple_struct identifier ignored_any
    }
}

struct ItemReader<'t> {
    items: iter::Enumerate<slice::Iter<'t, Tree>>,
    is_json: bool,
}

impl<'de> SeqAccess<'de> for ItemReader<'_> {
    type Error = Misfit;

    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit>
    where
        S: DeserializeSeed<'de>,
    {
        let Some((index, item)) = self.items.next() else { return Ok(None) };
        let item = seed.deserialize(Reader::new(item, self.is_json));
        item.map(Some).map_err(|misfit| misfit.at(Step::Index(index)))
    }
}

struct Entries<'t> {
    /// The entries whose value has not been read yet.
    rest: &'t [(Tree, Tree)],
    /// The struct's field names. An error may show these, but no other key, which would be data.
    fields: &'static [&'static str],
    is_json: bool,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Misfit;

    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit>
    where
        S: DeserializeSeed<'de>,
    {
        let Some((tree, _)) = self.rest.first() else { return Ok(None) };
        seed.deserialize(Reader { tree, is_json: self.is_json, is_json_key: self.is_json })
            .map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        let (key, value) = self.rest.split_off_first().ok_or_else(|| Misfit::custom(""))?;
        seed.deserialize(Reader::new(value, self.is_json)).map_err(|misfit| {
            let is_key = |field: &&&str| matches!(key, Tree::Text(key) if key == *field);
            misfit.at(self
                .fields
                .iter()
                .find(is_key)
                .map_or(Step::Entry, |field| Step::Field(field)))
        })
    }
}
