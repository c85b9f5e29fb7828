//! The token bucket, on a clock that the tests move.

use std::time::Duration;

use proptest::prelude::*;
use redis_script_examples::rate_limit;
use redis_script_testkit::{Server, explore};

const SECOND: Duration = Duration::from_secs(1);

/// Two a second, and three at once.
const RATE: f64 = 2.0;
const BURST: u32 = 3;

fn is_allowed(server: &Server) -> bool {
    server.run(rate_limit("tokens", "stamp", RATE, BURST)).unwrap().0
}

/// Takes tokens until one is refused.
fn drain(server: &Server) -> usize {
    (0..100).take_while(|_| is_allowed(server)).count()
}

#[test]
fn the_bucket_refills_at_its_rate_and_no_higher_than_its_burst() {
    let server = Server::start();
    assert_eq!(drain(&server), 3);
    server.advance(SECOND / 4);
    assert_eq!(drain(&server), 0);
    server.advance(SECOND / 4);
    assert_eq!(drain(&server), 1);
    server.advance(3600 * SECOND);
    assert_eq!(drain(&server), 3);
}

#[test]
fn an_idle_client_leaves_no_keys() {
    let server = Server::start();
    drain(&server);
    assert_eq!(server.dump().keys().count(), 2);
    server.advance(4 * SECOND);
    assert_eq!(server.dump().keys().count(), 0);
}

#[derive(Clone, Debug)]
enum Step {
    Request,
    Wait(Duration),
}

#[test]
fn no_stretch_of_time_gets_more_than_the_burst_and_the_rate() {
    let wait = (1..=8_u32).prop_map(|eighths| Step::Wait(eighths * SECOND / 8));
    explore(prop_oneof![3 => Just(Step::Request), 1 => wait], |server, steps| {
        let mut grants = Vec::new();
        for step in steps {
            match step {
                Step::Wait(duration) => server.advance(*duration),
                Step::Request => grants.extend(is_allowed(server).then(|| server.now())),
            }
            for (count, &since) in (1..).zip(grants.iter().rev()) {
                let seconds = server.now().duration_since(since).unwrap().as_secs_f64();
                assert!(f64::from(count) <= f64::from(BURST) + RATE * seconds);
            }
        }
    });
}
