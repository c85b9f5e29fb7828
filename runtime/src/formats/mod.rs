//! Wrappers that send and receive a value in a format that Lua can decode.

mod misfit;
mod reader;
mod tree;

use std::error::Error;

use redis::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::args::{Arg, Unsendable};
use crate::reply::{FromReply, ReplyError, View, shorten};
use reader::Reader;
use tree::Tree;

/// A value as JSON text, for a script's `cjson.decode` and from its `cjson.encode`.
///
/// Lua has one empty table, which `cjson` writes as `{}`, so that also decodes as an empty array, at
/// any depth. `cjson` keeps only 14 digits of a number: pass large ids as strings. NaN and infinity
/// are sent as `null`.
/// Needs the feature `json`.
#[cfg(feature = "json")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Json<T>(pub T);

/// A value as `MessagePack`, for a script's `cmsgpack.unpack` and from its `cmsgpack.pack`.
///
/// A struct is sent as a map, so Lua sees its field names; a tuple is sent as an array. `cmsgpack`
/// writes Lua's empty table as an array, so that also decodes as an empty map.
/// Needs the feature `msgpack`.
#[cfg(feature = "msgpack")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MsgPack<T>(pub T);

macro_rules! format_impls {
    ($wrapper:ident, $write:path, $read:path) => {
        impl<T: Serialize> Arg for $wrapper<T> {
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                $write(out, &self.0)
                    .map_err(|why| Unsendable(shorten(format!("it does not serialise: {why}"))))
            }
        }

        impl<T: Serialize> Arg for &$wrapper<T> {
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                (**self).write_one(out)
            }
        }

        impl<T: DeserializeOwned> FromReply for $wrapper<T> {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                let mismatch = || ReplyError::of::<Self>().concealed();
                let View::Text(bytes) = View::of(reply) else { return Err(mismatch()) };
                $read(&bytes).map(Self).map_err(|why| mismatch().noting(why))
            }
        }
    };
}

#[cfg(feature = "json")]
format_impls!(Json, serde_json::to_writer, read_json);

#[cfg(feature = "msgpack")]
format_impls!(MsgPack, rmp_serde::encode::write_named, read_msgpack);

// A format's own deserializer is the fastest, but it refuses `{}` for an empty array, and its errors quote
// the value. So what it refuses is parsed into a `Tree`, and read again by our `Reader`.

#[cfg(feature = "json")]
fn read_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Box<dyn Error>> {
    serde_json::from_slice(bytes).or_else(|_| {
        let tree = Tree::from(serde_json::from_slice::<serde_json::Value>(bytes)?);
        Ok(T::deserialize(Reader::new(&tree, true))?)
    })
}

#[cfg(feature = "msgpack")]
fn read_msgpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Box<dyn Error>> {
    rmp_serde::from_slice(bytes).or_else(|_| {
        let tree: Tree = rmp_serde::from_slice(bytes)?;
        Ok(T::deserialize(Reader::new(&tree, false))?)
    })
}
