//! A worker does one job, and fails at another until that is a dead letter. See `src/jobs.rs`.

use std::time::Duration;

use redis::TypedCommands;
use redis_script::Millis;
use redis_script_examples::jobs::{Queue, queue::claim::Reply};
use test_servers::Example;

const LEASE: Millis = Millis(Duration::from_secs(30));

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let con = &mut server.client.get_connection()?;
    let queue = Queue { tenant: "example".to_owned(), name: "mail".to_owned() };
    queue.push("1", "to ann", 2).invoke(con)?;
    queue.push("2", "to nobody", 2).invoke(con)?;

    while let Reply::Claimed { id, body, ticket } = queue.claim(LEASE).invoke(con)? {
        if body == "to nobody" {
            println!("job {id} failed");
            queue.retry(&id, ticket, Millis(Duration::ZERO)).invoke(con)?;
        } else {
            println!("job {id} is done");
            queue.finish(&id, ticket).invoke(con)?;
        }
    }
    for id in queue.dead_letters().invoke(con)? {
        println!("job {id} is a dead letter");
        con.del(queue.job(&id))?;
    }
    con.del(queue.dead())?;
    Ok(())
}
