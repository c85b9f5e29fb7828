//! A reply with three cases, as an enum.

use redis::TypedCommands;
use redis_script_examples::check_score;
use test_servers::Example;

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;
    con.set_ex("example:score:1", 45, 60)?;
    con.set_ex("example:score:2", 80, 60)?;

    for key in ["example:score:1", "example:score:2", "example:score:3"] {
        match check_score(key, 60).invoke(&mut con)? {
            check_score::Reply::Missing => println!("{key} has no score"),
            check_score::Reply::Below { score } => {
                println!("{key} is below the minimum, at {score}");
            }
            check_score::Reply::Reached { score } => {
                println!("{key} reached the minimum, at {score}");
            }
        }
    }
    Ok(())
}
