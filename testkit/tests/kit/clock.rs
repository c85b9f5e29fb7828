//! The clock.

use std::thread;
use std::time::{Duration, SystemTime};

use redis_script::Value;
use redis_script_testkit::Server;
use test_servers::{wait_until, with_each_program};

use crate::{HOUR, MILLISECOND, SECOND, ask, connect, panic_of, run_all};

const START: u64 = 1_893_456_000_000;

fn milliseconds(server: &Server) -> u64 {
    let (seconds, microseconds): (u64, u64) =
        redis::cmd("TIME").query(&mut connect(&server.url())).unwrap();
    seconds * 1000 + microseconds / 1000
}

#[test]
fn time_expiry_and_stream_ids_follow_every_move() {
    with_each_program(|| {
        let server = Server::start();
        run_all(&server, "SET lease x PX 100000000");
        let mut elapsed = 0;
        for by in (0..200).map(|round| round * round % 1013) {
            server.advance(Duration::from_millis(by));
            elapsed += by;
            let now = START + elapsed;
            assert_eq!(ask::<u64>(&server, "PTTL lease"), 100_000_000 - elapsed);
            assert_eq!(ask::<String>(&server, "XADD log * a b"), format!("{now}-0"));
            assert_eq!(milliseconds(&server), now);
            assert_eq!(server.now(), SystemTime::UNIX_EPOCH + Duration::from_millis(now));
        }
    });
}

#[test]
fn a_key_lasts_through_its_last_millisecond_and_a_message_grows_idle() {
    with_each_program(|| {
        let server = Server::start();
        run_all(&server, "SET k v EX 3600; XGROUP CREATE s g 0 MKSTREAM; XADD s * a b");
        run_all(&server, "XREADGROUP GROUP g ann STREAMS s >");
        server.advance(HOUR);
        assert!(ask::<bool>(&server, "EXISTS k"));
        server.advance(MILLISECOND);
        assert!(!ask::<bool>(&server, "EXISTS k"));
        let pending: Vec<(Value, Value, u64, Value)> = ask(&server, "XPENDING s g - + 1");
        assert_eq!(pending[0].2, 3_600_001);
    });
}

#[test]
fn only_a_move_of_the_clock_deletes_expired_keys() {
    with_each_program(|| {
        let server = Server::start_with(["--hz", "500"]);
        run_all(&server, "SELECT 3; SET k v PX 20");
        server.advance(20 * MILLISECOND);
        // The server takes a sample in the same timer that would search for expired keys.
        let has_sample = || !ask::<String>(&server, "INFO stats").contains("ops_per_sec:0\r");
        wait_until("the server's timer has run", has_sample);
        assert_eq!(ask::<u64>(&server, "DBSIZE"), 1);
        server.advance(MILLISECOND);
        assert_eq!(ask::<u64>(&server, "DBSIZE"), 0);
    });
}

#[test]
fn reset_turns_the_clock_back_and_forgets_data_and_state() {
    with_each_program(|| {
        let server = Server::start();
        run_all(&server, "SET a 1; SELECT 3; SET b 1; MULTI");
        server.advance(HOUR);
        server.reset();
        assert_eq!(milliseconds(&server), START);
        run_all(&server, "SET c 1 PX 5");
        assert_eq!(server.dump().to_string(), "'c' (string, expires in 5ms): '1'\n");
    });
}

#[test]
fn reset_empties_a_server_that_is_over_its_maxmemory() {
    with_each_program(|| {
        let server = Server::start();
        run_all(&server, "SET a 1; CONFIG SET maxmemory 1");
        server.reset();
        assert_eq!(server.dump().keys().count(), 0);
    });
}

#[test]
fn a_blocking_command_times_out_when_the_clock_passes_its_timeout() {
    with_each_program(|| {
        let server = Server::start();
        let is_blocked = || ask::<String>(&server, "INFO clients").contains("blocked_clients:1");
        thread::scope(|scope| {
            let pop = scope.spawn(|| ask::<Value>(&server, "BLPOP empty 3600"));
            wait_until("the client blocks", is_blocked);
            server.advance(3599 * SECOND);
            assert!(is_blocked());
            server.advance(2 * SECOND);
            assert_eq!(pop.join().unwrap(), Value::Nil);
        });
    });
}

#[test]
fn parts_of_a_millisecond_add_up_and_an_overflow_is_refused() {
    let server = Server::start();
    (0..5).for_each(|_| server.advance(MILLISECOND / 2));
    assert!(panic_of(|| server.advance(Duration::MAX)).contains("later than a server can count"));
    assert_eq!(milliseconds(&server), START + 2);
}
