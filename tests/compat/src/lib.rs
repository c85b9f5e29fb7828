//! Every option and form of declaration of the first release. Add to this package; never edit it.
//!
//! Being public, the generated items also pass `missing_docs`, `clippy::pedantic` and rustdoc.
#![deny(missing_docs, deprecated)]

use redis::{RedisWrite, ToRedisArgs, ToSingleRedisArg, Value};
use redis_script::{redis_script, Arg, FromReply, Json, MsgPack, ReplyError};

/// An argument of the user's own.
#[derive(Clone, Copy)]
pub struct UserId(pub u64);

impl ToRedisArgs for UserId {
    fn write_redis_args<W: RedisWrite + ?Sized>(&self, out: &mut W) {
        self.0.write_redis_args(out);
    }
}

impl ToSingleRedisArg for UserId {}

/// A reply of the user's own, named like the generated one.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply(pub u8);

impl FromReply for Reply {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        u8::from_reply(reply).map(Self).map_err(|why| ReplyError::expected("a byte").because(why))
    }
}

#[redis_script("lua/everything.lua", cluster, redis = "7.0", deny(warnings))]
pub fn everything();

/// The declaration's own attributes are kept.
#[redis_script("lua/cases.lua", numkeys = 0, warn(aliased_key), allow(scan, native_cas))]
#[inline]
pub fn cases();

#[redis_script("lua/count.lua", crate = ::redis_script)]
pub fn count();

#[redis_script("lua/count.lua")]
pub fn count_as_tuple() -> (bool, i64);

#[redis_script("lua/vendored.lua")]
pub fn fixed(#[key] wait: impl Arg, id: u32, #[omit] delay: Option<u32>) -> Vec<String>;

#[redis_script("lua/vendored.lua")]
pub fn lists(#[keys] keys: &[&str], #[args] pairs: impl IntoIterator<Item = (u8, bool)>);

#[redis_script("lua/wide.lua")]
pub fn wide();

/// A module whose names hide what generated code might take for granted.
#[allow(dead_code, non_camel_case_types)]
pub mod crowded {
    /// Named like the generated struct.
    pub type Params = u8;

    struct Ok;
    struct Result;
    struct Option;
    struct Call;
    struct Value;
    mod core {}
    mod redis {}

    #[redis_script::redis_script("lua/hygiene.lua")]
    pub fn hygiene();
}

/// Every check's name stays valid.
#[rustfmt::skip]
#[redis_script("lua/wide.lua", deny(
    syntax, numkeys, numargs, swapped, global, unknown_command, command, read_only, version, types,
    reply, reserved_error, cross_slot, undeclared_key, key_as_value, unused, header_mismatch,
    missing_return, constant_condition, missing_value, text_order, lossy_reply, extra_value, escape,
    scan, native_cas, aliased_key,
))]
pub fn strict();
