//! Two clients, or two jobs, came in an order that nobody had thought of.

use proptest::prelude::*;
use redis_script::redis_script;

use super::assert_finds;
use crate::{SECOND, ask};

#[derive(Clone, Copy, Debug)]
enum Step {
    Take(u8),
    GiveUp(u8),
    Wait,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![(0..2_u8).prop_map(Step::Take), (0..2_u8).prop_map(Step::GiveUp), Just(Step::Wait)]
}

#[redis_script]
fn add_unless_duplicate(#[key] guard: &str, #[key] jobs: &str, id: u8) -> bool {
    "if not redis.call('SET', KEYS.guard, ARGV.id, 'NX', 'PX', 500) then return 0 end
     redis.call('SADD', KEYS.jobs, ARGV.id)
     return 1"
}

#[redis_script]
fn remove(#[key] guard: &str, #[key] jobs: &str, id: u8, mended: bool) {
    "if redis.call('SREM', KEYS.jobs, ARGV.id) == 0 then return end
     if ARGV.mended ~= '1' or redis.call('GET', KEYS.guard) == ARGV.id then
         redis.call('DEL', KEYS.guard)
     end"
}

/// taskforcesh/bullmq 192e82caa0
#[test]
fn removing_an_old_job_lifts_a_newer_jobs_guard_against_duplicates() {
    assert_finds(5, step(), |server, steps, mended| {
        let mut guarded = None;
        for &step in steps {
            match step {
                Step::Take(id)
                    if server.run(add_unless_duplicate("guard", "jobs", id)).unwrap() =>
                {
                    assert_eq!(guarded.replace(id), None, "invariant: no duplicate is added");
                }
                Step::Take(_) => {}
                Step::GiveUp(id) => {
                    server.run(remove("guard", "jobs", id, mended)).unwrap();
                    guarded.take_if(|it| *it == id);
                }
                Step::Wait => {
                    server.advance(SECOND);
                    guarded = None;
                }
            }
        }
    });
}

#[redis_script]
fn claim(#[key] lock: &str, #[key] state: &str, worker: u8) {
    "if redis.call('SET', KEYS.lock, ARGV.worker, 'NX', 'PX', 500) then
         redis.call('SET', KEYS.state, 'active')
     end"
}

#[redis_script]
fn postpone(#[key] lock: &str, #[key] state: &str, worker: u8, mended: bool) -> bool {
    "if redis.call('GET', KEYS.state) ~= 'active' then return 0 end
     if ARGV.mended == '1' then
         if redis.call('GET', KEYS.lock) ~= ARGV.worker then return 0 end
         redis.call('DEL', KEYS.lock)
     end
     redis.call('SET', KEYS.state, 'delayed')
     return 1"
}

/// taskforcesh/bullmq 37acf4109d
#[test]
fn a_postponed_job_stays_locked_against_the_next_worker() {
    assert_finds(2, step(), |server, steps, mended| {
        for &step in steps {
            match step {
                Step::Take(worker) => _ = server.run(claim("lock", "state", worker)).unwrap(),
                Step::GiveUp(worker) => {
                    let is_postponed =
                        server.run(postpone("lock", "state", worker, mended)).unwrap();
                    let is_locked: bool = ask(server, "EXISTS lock");
                    assert!(!(is_postponed && is_locked), "invariant: a postponed job is free");
                }
                Step::Wait => server.advance(SECOND),
            }
        }
    });
}
