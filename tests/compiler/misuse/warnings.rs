#![deny(warnings)]
use redis_script::redis_script;

#[redis_script("lua/warnings.lua", allow(unsued))]
fn warns();

#[redis_script("lua/warnings.lua", deny(warnings), allow(undeclared_key))]
fn denies();

#[redis_script("lua/warnings.lua", allow(warnings))]
fn is_silent();

fn main() {
    let _ = (warns, denies, is_silent);
}
