use redis_script::redis_script;

#[redis_script(once)]
fn only_reads(#[key] key: &str) {
    "#!lua flags=no-writes
    return redis.call('GET', KEYS[1])"
}

#[redis_script(once = "0s")]
fn zero() {
    "return 1"
}

#[redis_script(once = "1.5h")]
fn fraction() {
    "return 1"
}

#[redis_script(once = 60)]
fn without_a_unit() {
    "return 1"
}

#[redis_script(once = "99999999999999999999d")]
fn for_ever() {
    "return 1"
}

fn main() {}
