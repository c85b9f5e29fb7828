//! Four carts want an item of which the shop has two. The types are in `src/shop.rs`.

use std::thread;
use std::time::Duration;

use redis::TypedCommands;
use redis_script::Millis;
use redis_script_examples::shop::{Delivery, ItemId, find_hold, reserve};
use test_servers::Example;

const QUARTER_HOUR: Millis = Millis(Duration::from_secs(15 * 60));
const MOMENT: Millis = Millis(Duration::from_millis(10));

fn main() -> redis::RedisResult<()> {
    let server = Example::start()?;
    let mut con = server.client.get_connection()?;
    let tenant = std::env::var("TENANT").unwrap_or_else(|_| "example".to_owned());
    let lamp = ItemId(7);

    // The script's header gives the key to a plain command too.
    con.set_ex(reserve::keys::stock(&tenant, lamp), 2, 60)?;

    // Bob's hold expires at once, so Cleo gets his lamp, and none is left for Dan.
    for (cart, delivery, lifetime) in [
        ("ann", Delivery::NextDay, QUARTER_HOUR),
        ("bob", Delivery::Standard, MOMENT),
        ("cleo", Delivery::Standard, QUARTER_HOUR),
        ("dan", Delivery::NextDay, QUARTER_HOUR),
    ] {
        match reserve(&tenant, lamp, cart, delivery, lifetime).invoke(&mut con)? {
            reserve::Reply::Held { left } => println!("{cart} holds a lamp, {left} left"),
            reserve::Reply::SoldOut => println!("{cart} is too late: sold out"),
        }
        thread::sleep(2 * MOMENT.0);
    }

    for cart in ["ann", "bob"] {
        match find_hold(&tenant, lamp, cart).invoke(&mut con)? {
            Some(hold) => println!("{cart} chose {:?}", hold.delivery),
            None => println!("{cart} holds nothing"),
        }
    }
    Ok(())
}
