#![deny(unused_must_use)]
use redis_script::cas::{Cas, Expect};
use redis_script::{batch, redis_script};

#[redis_script("lua/vote.lua")]
fn vote();

fn run(con: &mut redis::Connection) -> redis_script::Result<()> {
    vote(1, 1, "me", ["tag"]);
    vote(1, 1, "me", ["tag"]).invoke(con)?;
    batch([vote(1, 1, "me", ["tag"])]);
    Cas::new().delete("lock", Expect::value("token")).invoke(con)?;
    Ok(())
}

fn main() {}
