//! The functions of key templates.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis::TypedCommands;
use redis_script::{Arg, Key, Millis, redis_script};

use crate::any_server;
use crate::arguments::one;

#[derive(Clone, Copy, Arg)]
struct UserId(i64);

// Two pairs of its templates have one Rust name each, which must keep compiling.
#[redis_script("runtime/lua/keys.lua")]
fn all();

#[test]
fn a_key_function_gives_the_bytes_that_the_call_sends() {
    let (server, mut rng) = (any_server(), fastrand::Rng::with_seed(2));
    let mut con = server.connect();
    for _ in 0..300 {
        let mut text = || -> String {
            (0..rng.usize(..40))
                .map(|_| rng.choice("a{}<>: \r\n\0é字".chars().collect::<Vec<_>>()).unwrap())
                .collect()
        };
        let (prefix, name) = (text(), text());
        let raw: Vec<_> = (0..rng.usize(..200)).map(|_| rng.u8(..)).collect();
        let (user, any, shown) = (UserId(rng.i64(..)), rng.f64(), rng.bool());
        let at = Millis(UNIX_EPOCH + Duration::from_nanos(rng.u64(..)));

        let sent = all(&prefix, user, &raw, any, at, &name, shown).invoke(&mut con).unwrap();
        let built = [
            all::keys::cart(&prefix, user, &raw),
            all::keys::r#type(any, at, &name, &prefix, shown),
            all::keys::fixed(),
        ];
        assert_eq!(sent[..3], built.map(Key::into_bytes));
    }
}

#[test]
fn a_key_serves_scripts_and_plain_commands_and_prints() {
    let (server, key) = (any_server(), all::keys::cart("é", UserId(7), b"\xff"));
    let mut con = server.connect();
    con.set(&key, 1).unwrap();
    assert_eq!(redis::cmd("KEYS").arg("*").query(&mut con), Ok(vec![key.as_bytes().to_vec()]));
    assert_eq!(one(&key).invoke(&mut con).unwrap().1, key.as_bytes());
    assert_eq!(format!("{key:>9} {key:?}"), r#" é:{7}:�7 Key("\xc3\xa9:{7}:\xff7")"#);
}

#[test]
#[should_panic = "`at` cannot be part of a key: it is before the Unix epoch"]
fn a_hole_that_cannot_be_encoded_panics() {
    let at = Millis(UNIX_EPOCH - Duration::from_secs(1));
    _ = all::keys::r#type(1, at, &String::new(), "", 1);
}
