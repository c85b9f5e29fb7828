//! A library of Redis Functions. It needs Redis 7.0 or later.

use redis_script_examples::wallet;
use test_servers::Example;

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;

    // The first call finds the library missing, and loads it.
    let user = 1000;
    println!("deposited, now {}", wallet::deposit(user, 500).invoke(&mut con)?);
    for cents in [300, 300] {
        match wallet::pay(user, cents).invoke(&mut con)? {
            wallet::pay::Reply::Paid { left } => println!("paid {cents}, {left} left"),
            wallet::pay::Reply::TooLittle => println!("cannot pay {cents}"),
        }
    }
    println!("the balance is {}", wallet::balance(user).invoke(&mut con)?);

    // After a deploy, this deletes what earlier builds have loaded.
    let old = wallet::LIBRARY.prune().invoke(&mut con)?;
    println!("deleted {} old versions", old.len());
    Ok(())
}
