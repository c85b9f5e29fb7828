//! The shop's holds, on a clock that the test moves.

use std::time::Duration;

use redis_script::Millis;
use redis_script_examples::shop::{Delivery, ItemId, find_hold, reserve};
use redis_script_testkit::Server;

const LAMP: ItemId = ItemId(7);
const QUARTER_HOUR: Duration = Duration::from_secs(15 * 60);

#[test]
fn a_piece_is_for_sale_again_when_its_hold_expires() -> redis_script::Result<()> {
    let server = Server::start();
    let hold =
        |cart| server.run(reserve("shop", LAMP, cart, Delivery::Standard, Millis(QUARTER_HOUR)));
    assert_eq!(hold("ann")?, reserve::Reply::SoldOut);
    server.query::<()>([&b"SET"[..], reserve::keys::stock("shop", LAMP).as_ref(), b"1"])?;

    assert_eq!(hold("ann")?, reserve::Reply::Held { left: 0 });
    let found = server.run(find_hold("shop", LAMP, "ann"))?.expect("a hold");
    assert_eq!(found.expires.0, server.now() + QUARTER_HOUR);

    server.advance(QUARTER_HOUR / 2);
    assert_eq!(hold("bob")?, reserve::Reply::SoldOut);
    server.advance(QUARTER_HOUR);
    assert_eq!(hold("bob")?, reserve::Reply::Held { left: 0 });
    assert!(server.run(find_hold("shop", LAMP, "ann"))?.is_none());
    Ok(())
}
