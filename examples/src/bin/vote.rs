//! One vote a minute for each user and article; a VIP's vote weighs more.

use redis_script_examples::vote;
use test_servers::Example;

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;

    let article = 1;
    for (user, weight) in [(1000, 1), (1001, 3), (1000, 1)] {
        match vote(user, article, weight).invoke(&mut con)? {
            vote::Reply::Counted { total } => {
                println!("user {user} voted: the article has {total}");
            }
            vote::Reply::TooSoon => println!("user {user} must wait a minute"),
        }
    }

    let by_name = vote::Params { user: 1002, article, weight: 2 }.call();
    println!("the same from a shell: {}", by_name.to_redis_cli()?);
    Ok(())
}
