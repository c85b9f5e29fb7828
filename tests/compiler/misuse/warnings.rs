#![deny(warnings)]
use redis_script::redis_script;

#[redis_script("lua/warnings.lua", allow(unsued))]
fn warns();

#[redis_script("lua/warnings.lua", deny(warnings), allow(undeclared_key))]
fn denies();

#[redis_script("lua/warnings.lua", allow(warnings))]
fn is_silent();

#[redis_script]
fn has_many() {
    r"local _ = {'\c', '\d', '\e', '\g', '\h', '\i', '\j'}"
}

fn main() {
    let _ = (warns, denies, is_silent, has_many);
}
