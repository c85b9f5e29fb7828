use redis_script::redis_script;

#[redis_script("lua/types.lua")]
fn from_header();

#[redis_script("lua/pair.lua")]
fn from_signature(from: (u32, u32), amount: u32) -> u32;

struct Difference;

#[redis_script("lua/pair.lua")]
fn unknown_reply() -> Difference;

fn main() {}
