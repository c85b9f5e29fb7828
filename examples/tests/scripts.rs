//! Each case of the smaller scripts, and of those that only the manual declares.

use std::time::Duration;

use redis_script::{Millis, Result, redis_script};
use redis_script_examples::{check_score, delete_both, vote, wallet};
use redis_script_testkit::Server;

const MINUTE: Duration = Duration::from_secs(60);

#[redis_script("scripts/add_scores.lua")]
fn add_scores();

#[redis_script("scripts/hit.lua")]
fn hit();

#[redis_script("../runtime/doc/hit.lua")]
fn hit_of_the_rustdoc();

#[test]
fn a_user_may_vote_again_after_a_minute() -> Result<()> {
    let server = Server::start();
    assert_eq!(server.run(vote(1, 7, 2))?, vote::Reply::Counted { total: 2 });
    server.advance(MINUTE / 2);
    assert_eq!(server.run(vote(1, 7, 2))?, vote::Reply::TooSoon);
    server.advance(MINUTE);
    assert_eq!(server.run(vote(1, 7, 2))?, vote::Reply::Counted { total: 4 });
    Ok(())
}

#[test]
fn a_score_reaches_the_minimum_when_it_equals_it() -> Result<()> {
    let server = Server::start();
    server.query::<()>(["SET", "ann", "50"])?;
    assert_eq!(server.run(check_score("ann", 51))?, check_score::Reply::Below { score: 50 });
    assert_eq!(server.run(check_score("ann", 50))?, check_score::Reply::Reached { score: 50 });
    assert_eq!(server.run(delete_both("ann", "{ann}:other"))?, 1);
    assert_eq!(server.run(check_score("ann", 50))?, check_score::Reply::Missing);
    Ok(())
}

#[test]
fn a_wallet_pays_no_more_than_it_holds() -> Result<()> {
    let server = Server::start();
    assert_eq!(server.run(wallet::balance(1))?, 0);
    assert_eq!(server.run(wallet::deposit(1, 500))?, 500);
    assert_eq!(server.run(wallet::pay(1, 501))?, wallet::pay::Reply::TooLittle);
    assert_eq!(server.run(wallet::pay(1, 500))?, wallet::pay::Reply::Paid { left: 0 });
    Ok(())
}

#[test]
fn a_board_keeps_its_lifetime_unless_it_gets_another() -> Result<()> {
    let server = Server::start();
    server.run(add_scores("go", Some(60), [(7.0, "black")]))?;
    let reply = server.run(add_scores("go", None, [(8.0, "black"), (1.5, "white")]))?;
    assert_eq!((reply.added, reply.players), (1, 2));
    assert_eq!(server.query::<i64>(["TTL", "game:go:board"])?, 60);
    Ok(())
}

#[test]
fn a_refused_user_learns_how_long_to_wait() -> Result<()> {
    let server = Server::start();
    assert_eq!(server.run(hit(1, 1, Millis(MINUTE)))?, hit::Reply::Allowed { left: 0 });
    server.advance(MINUTE / 2);
    let refused = hit::Reply::Refused { wait: Millis(MINUTE / 2) };
    assert_eq!(server.run(hit(1, 1, Millis(MINUTE)))?, refused);
    Ok(())
}

#[test]
fn a_limit_holds_for_a_minute() -> Result<()> {
    use hit_of_the_rustdoc::Reply;
    let server = Server::start();
    assert_eq!(server.run(hit_of_the_rustdoc(1, 1))?, Reply::Allowed { left: 0 });
    assert_eq!(server.run(hit_of_the_rustdoc(1, 1))?, Reply::Refused);
    server.advance(2 * MINUTE);
    assert_eq!(server.run(hit_of_the_rustdoc(1, 1))?, Reply::Allowed { left: 0 });
    Ok(())
}
