//! Every kind of declaration that the second release added. Add to this package; never edit it.
#![allow(missing_docs)]

use std::net::Ipv4Addr;
use std::time::SystemTime;

use redis_script::{redis_script, Arg, FromReply, Millis, Seconds, Text};

#[derive(Arg, FromReply, Clone, Copy, Debug, PartialEq)]
#[script(crate = redis_script)]
pub struct ItemId(pub u64);

#[derive(Arg, FromReply, Debug, PartialEq)]
#[script(rename_all = "snake_case")]
pub enum Size {
    ExtraSmall,
    #[script(rename = "xl")]
    ExtraLarge,
}

#[derive(Arg)]
#[script(redis)]
pub struct Name<'a>(pub &'a str);

#[derive(FromReply, Debug, PartialEq)]
pub struct Pair<T>(pub T, pub T);

#[derive(FromReply, Debug, PartialEq)]
#[script(rename_all = "kebab-case")]
pub struct Hold {
    pub size: Size,
    pub item_id: ItemId,
    pub note: Option<String>,
}

#[redis_script("lua/reserve.lua", derive(serde::Serialize))]
pub fn reserve();

#[redis_script]
pub fn hold(#[key] hold: &redis_script::Key) -> Hold {
    "return redis.call('HGETALL', KEYS[1])"
}

#[redis_script(cluster = false, checks = 1)]
pub fn doubled() {
    r#"
    -- ARGV[1] number: u32
    -- RETURN Pair<u64>
    --- @include "lua/double"
    return {ARGV[1], double(ARGV[1])}
    "#
}

#[redis_script]
pub fn spelled(
    address: Text<Ipv4Addr>,
    span: Seconds,
    exact: Millis,
    day: Seconds<SystemTime>,
    moment: Millis<SystemTime>,
    name: Name<'_>,
    size: &Size,
) -> redis_script::Value {
    "return {ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6], ARGV[7]}"
}

#[redis_script]
pub fn unlock(#[key] lock: &str) -> unlock::Reply {
    "-- RETURN Done = 1
    -- RETURN Lost = {err = 'lock lost'}
    if redis.call('DEL', KEYS[1]) == 0 then error('lock lost') end
    return 1"
}

#[redis_script(once)]
pub fn count(#[key] counter: &str, step: u8) -> u64 {
    "return redis.call('INCRBY', KEYS[1], ARGV[1])"
}

#[redis_script(once = "24h", allow(warnings))]
pub fn stored(#[key] counter: &str, shape: &str) -> redis_script::Value {
    "return ARGV[1] == 'n' and redis.call('INCR', KEYS[1]) or {1, 'a', false, {ok = 'fine'}, {double = -1 / (1 / 0)}, cjson.null}"
}

#[redis_script("lua/shop.lua")]
pub mod shop {}

#[redis_script("lua/shop.lua", fixed_names)]
pub mod fixed {
    #[script(rename = "stockLevel")]
    pub fn level(#[key] stock: &str) -> Option<u32>;

    pub fn restock();
}
