//! What a dump prints, and when two are equal.

use redis_script::Value;
use redis_script_testkit::Server;
use test_servers::with_each_program;

use crate::{SECOND, ask, run_all};

#[test]
fn every_type_prints_in_a_stable_order() {
    with_each_program(|| {
        let server = Server::start();
        assert_eq!(format!("{:?}", server.dump()), "no keys");
        run_all(&server, "ZADD z 2 a 1.5 b; SADD s y x; RPUSH l b a; HSET h g 2 f 1; EXPIRE h 60");
        server.query::<()>([&b"SET"[..], b"\x1b'\xff", &vec![b'x'; 1 << 20]]).unwrap();
        run_all(&server, "SELECT 2; SET a 1");
        let expected = format!(
            "'\\027\\'\\255' (string): '{}'... (1048576 bytes)\n\
             'h' (hash, expires in 60s): {{'f' = '1', 'g' = '2'}}\n\
             'l' (list): {{'b', 'a'}}\n\
             's' (set): {{'x', 'y'}}\n\
             'z' (zset): {{'b' = '1.5', 'a' = '2'}}\n\
             'a' (string, database 2): '1'\n",
            "x".repeat(60)
        );
        let dump = server.dump();
        assert_eq!(dump.to_string(), expected);
        assert_eq!(
            dump.keys().collect::<Vec<_>>(),
            [&b"\x1b'\xff"[..], b"h", b"l", b"s", b"z", b"a"]
        );
    });
}

#[test]
fn any_change_makes_a_dump_differ() {
    with_each_program(|| {
        let server = Server::start();
        let setup = "SETRANGE long 999 a; HSET h f 1; XGROUP CREATE s g 0 MKSTREAM; XADD s * a b";
        run_all(&server, setup);
        let before = server.dump();
        let mut changes =
            vec!["SETRANGE long 999 b", "EXPIRE h 5", "XREADGROUP GROUP g ann STREAMS s >"];
        if server.query::<Value>(["HPTTL", "h", "FIELDS", "1", "f"]).is_ok() {
            changes.push("HEXPIRE h 5 FIELDS 1 f");
        }
        for change in changes {
            server.reset();
            run_all(&server, setup);
            assert_eq!(server.dump(), before);
            ask::<Value>(&server, change);
            assert_ne!(server.dump(), before, "{change}");
        }
    });
}

#[test]
fn an_expired_key_is_not_in_it() {
    let server = Server::start();
    run_all(&server, "SET gone 1 PX 1");
    server.advance(SECOND);
    assert_eq!(server.dump().keys().count(), 0);
}
