use std::time::{Duration, Instant};

use redis_script::{Arg, FromReply, Millis, Seconds, Text, redis_script};

#[redis_script("lua/pair.lua")]
fn without_unit(from: Duration, amount: u32) -> u32;

#[redis_script("lua/pair.lua")]
fn with_unit(from: Seconds, amount: impl Arg) -> u32;

#[derive(Arg)]
struct Ids(Vec<u32>);

#[derive(Arg)]
#[script(redis)]
struct Hold(Seconds);

#[derive(FromReply)]
struct Session {
    left: Duration,
}

fn main() {
    let second = Duration::from_secs(1);
    let _ = with_unit(second, second);
    let _ = with_unit(Seconds(second), Millis(Instant::now()));
    let _ = with_unit(Seconds(second), Text(second));
}
