//! A script without annotations, declared by a Rust signature and called from tokio.

use redis_script_examples::rate_limit;
use test_servers::Example;

#[tokio::main]
async fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_multiplexed_async_connection().await?;

    // Three at once, then one every five minutes.
    let request = rate_limit("example:{client}:tokens", "example:{client}:stamp", 1.0 / 300.0, 3);
    for number in 1..=5 {
        match request.invoke_async(&mut con).await? {
            (true, left) => println!("request {number}: allowed, {left} left"),
            (false, _) => println!("request {number}: refused"),
        }
    }
    Ok(())
}
