use redis_script::redis_script;

const LUA: &str = "return 1";

#[redis_script]
fn constant() {
    LUA
}

#[redis_script]
fn statement() {
    "return 1";
}

#[redis_script]
fn bytes() {
    b"return 1"
}

#[redis_script("lua/pair.lua")]
fn both() {
    "return 1"
}

#[redis_script(checks = 4)]
fn later_set() {
    "return 1"
}

#[redis_script(cluster)]
fn finding(#[key] name: &str) {
    "local a = 1\n\
     return redis.call(\"GETT\", KEYS[a])"
}

fn main() {
    let _ = (LUA, constant(), statement(), bytes(), both(), later_set(), finding("a"));
}
