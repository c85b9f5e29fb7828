// Every finding comes in one build, and the callers add none.
use redis_script::redis_script;

#[redis_script("lua/errors.lua", cluster, redis = "7.2")]
fn errors();

#[redis_script("lua/pair.lua", numkeys = 1)]
fn pair(amount: u32, from: u32) -> u32;

#[redis_script("lua/syntax.lua")]
fn syntax();

#[redis_script("lua/header.lua")]
fn header();

#[redis_script("lua/no_header.lua")]
fn no_header();

#[redis_script("/no/such/folder/missing.lua")]
fn missing();

#[redis_script("lua/cycle.lua")]
fn cycle();

#[redis_script("lua/latin1.lua")]
fn latin1();

fn callers(con: &mut redis::Connection) -> redis_script::Result<()> {
    let errors::Reply::Done = errors(1).invoke(con)?;
    pair::Params { amount: 1, from: 2 }.call().invoke(con)?;
    syntax("key").invoke(con)?;
    header::Params { key: "key" }.call().invoke(con)?;
    no_header("wait", 1, 2).invoke(con)?;
    let missing::Reply::Found { .. } = missing(1, 2).invoke(con)?;
    println!("{} {}", cycle::SHA1, latin1::SOURCE);
    Ok(())
}

fn main() {}
