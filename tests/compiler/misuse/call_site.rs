use redis_script::{batch, redis_script};

#[redis_script("lua/vote.lua")]
fn vote();

fn run(con: &mut redis::Connection) -> redis_script::Result<()> {
    let _ = vote(1, 1, "me");
    let _ = vote("first", 1, "me", ["tag"]);
    let _ = vote(1, 1, Some("me"), ["tag"]);
    let _ = vote(1, 1, "me", [1.5]);
    let _ = vote::Params { article: 1, voter: "me", tags: ["tag"] };
    let _: u64 = vote(1, 1, "me", ["tag"]).invoke(con)?;
    let _ = batch("PING");
    Ok(())
}

fn main() {}
