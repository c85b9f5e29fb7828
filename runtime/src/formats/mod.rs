//! Wrappers that send and receive a value in a format that Lua can decode.

#[cfg(feature = "json")]
mod cjson;

use redis::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::args::{Arg, Unsendable};
use crate::reply::{FromReply, ReplyError, View};

/// A value as JSON text, for a script's `cjson.decode` and from its `cjson.encode`.
///
/// Lua has one empty table, which `cjson` writes as `{}`, so that also decodes as an empty array, at
/// any depth. `cjson` keeps only 14 digits of a number: pass large ids as strings.
/// Needs the feature `json`.
#[cfg(feature = "json")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Json<T>(pub T);

/// A value as `MessagePack`, for a script's `cmsgpack.unpack` and from its `cmsgpack.pack`.
///
/// A struct is sent as a map, so Lua sees its field names; a tuple is sent as an array.
/// Needs the feature `msgpack`.
#[cfg(feature = "msgpack")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MsgPack<T>(pub T);

macro_rules! format_impls {
    ($wrapper:ident, $write:path, $read:path) => {
        impl<T: Serialize> Arg for $wrapper<T> {
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                $write(out, &self.0)
                    .map_err(|why| Unsendable(format!("it does not serialise: {why}")))
            }
        }

        impl<T: Serialize> Arg for &$wrapper<T> {
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                (**self).write_one(out)
            }
        }

        impl<T: DeserializeOwned> FromReply for $wrapper<T> {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                let View::Text(bytes) = View::of(reply) else {
                    return Err(ReplyError::of::<Self>());
                };
                $read(&bytes).map(Self).map_err(|why| ReplyError::of::<Self>().because(why))
            }
        }
    };
}

#[cfg(feature = "json")]
format_impls!(Json, serde_json::to_writer, cjson::from_slice);

#[cfg(feature = "msgpack")]
format_impls!(MsgPack, rmp_serde::encode::write_named, rmp_serde::from_slice);
