use redis_script::redis_script;

#[redis_script("lua/server_error.lua")]
fn takes_the_servers_error();

#[redis_script("lua/pair.lua")]
fn has_no_patterns(from: u32, amount: u32) -> has_no_patterns::Reply;

fn main() {}
