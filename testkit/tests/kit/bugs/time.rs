//! Rate limiters that went wrong at one instant, or at the edge of a window.

use std::time::Duration;

use proptest::prelude::*;
use redis_script::redis_script;

use super::assert_finds;
use crate::SECOND;

#[derive(Clone, Copy, Debug)]
enum Step {
    Request,
    Wait(Duration),
}

/// Round waits add up to the very end of a window, which arbitrary ones would hardly ever hit.
fn step() -> impl Strategy<Value = Step> {
    prop_oneof![2 => Just(Step::Request), 1 => (1..=4_u32).prop_map(|it| Step::Wait(it * SECOND / 4))]
}

/// Two requests in any one second.
#[redis_script]
fn sliding(#[key] log: &str, mended: bool) -> bool {
    "local time = redis.call('TIME')
     local now = time[1] * 1000 + math.floor(time[2] / 1000)
     redis.call('ZREMRANGEBYSCORE', KEYS.log, 0, now - 1000)
     local used = redis.call('ZCARD', KEYS.log)
     if used >= 2 then return 0 end
     local member = string.format('%d', now)
     if ARGV.mended == '1' then member = member .. ':' .. used end
     redis.call('ZADD', KEYS.log, now, member)
     return 1"
}

/// cameri/nostream, pull request 593
#[test]
fn requests_in_the_same_millisecond_count_as_one() {
    assert_finds(3, step(), |server, steps, mended| {
        let mut granted = Vec::new();
        for &step in steps {
            match step {
                Step::Wait(duration) => server.advance(duration),
                Step::Request if server.run(sliding("log", mended)).unwrap() => {
                    granted.push(server.now());
                }
                Step::Request => {}
            }
        }
        let is_within_rate = granted.windows(3).all(|it| it[2] >= it[0] + SECOND);
        assert!(is_within_rate, "invariant: two a second at most");
    });
}

/// Counts a request in a window of one second. Returns the count, and the milliseconds that are left.
#[redis_script]
fn fixed(#[key] counter: &str, mended: bool) -> (u32, u64) {
    "if ARGV.mended == '1' and redis.call('PTTL', KEYS.counter) == 0 then redis.call('DEL', KEYS.counter) end
     local count = redis.call('INCR', KEYS.counter)
     if count == 1 then redis.call('PEXPIRE', KEYS.counter, 1000) end
     return {count, redis.call('PTTL', KEYS.counter)}"
}

/// express-rate-limit/rate-limit-redis, pull request 218, and taskforcesh/bullmq 0b88e5b94b
#[test]
fn a_window_goes_on_at_the_millisecond_that_it_ends() {
    assert_finds(4, step(), |server, steps, mended| {
        for &step in steps {
            match step {
                Step::Wait(duration) => server.advance(duration),
                Step::Request => {
                    let (_, left) = server.run(fixed("counter", mended)).unwrap();
                    assert!(left > 0, "invariant: a request counts in a window that is still open");
                }
            }
        }
    });
}

#[redis_script]
fn finish(#[key] job: &str) {
    "local now = redis.call('TIME')[1]
     redis.call('HSETNX', KEYS.job, 'created', now)
     redis.call('HSET', KEYS.job, 'finished', now)"
}

/// Deletes the job if it is two seconds old.
#[redis_script]
fn clean(#[key] job: &str, mended: bool) -> bool {
    "local since = redis.call('HGET', KEYS.job, ARGV.mended == '1' and 'finished' or 'created')
     if not since or redis.call('TIME')[1] - since < 2 then return 0 end
     return redis.call('DEL', KEYS.job)"
}

/// taskforcesh/bullmq 8c3cb72235
#[test]
fn a_jobs_age_is_counted_from_a_stale_time() {
    let step = prop_oneof![Just(Step::Request), (1..=2_u32).prop_map(|it| Step::Wait(it * SECOND))];
    assert_finds(4, step, |server, steps, mended| {
        let mut finished = server.now();
        for &step in steps {
            match step {
                Step::Wait(duration) => server.advance(duration),
                Step::Request => {
                    server.run(finish("job")).unwrap();
                    finished = server.now();
                }
            }
            if server.run(clean("job", mended)).unwrap() {
                assert!(
                    server.now() >= finished + 2 * SECOND,
                    "invariant: a result is kept for 2 s"
                );
            }
        }
    });
}
