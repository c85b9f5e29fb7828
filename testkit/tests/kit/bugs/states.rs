//! A job ended up in the wrong state.

use proptest::sample::select;
use redis_script::redis_script;

use super::assert_finds;
use crate::{ask, run_all};

#[derive(Clone, Copy, Debug)]
enum Step {
    Start,
    Stall,
    Delay,
}

#[redis_script]
fn shift(#[key] from: &str, #[key] to: &str) {
    "redis.call('RPOPLPUSH', KEYS.from, KEYS.to)"
}

#[redis_script]
fn delay(#[key] active: &str, #[key] delayed: &str, id: &str, mended: bool) {
    "local was_active = redis.call('LREM', KEYS.active, 0, ARGV.id) > 0
     if was_active or ARGV.mended ~= '1' then redis.call('SADD', KEYS.delayed, ARGV.id) end"
}

/// taskforcesh/bullmq 4e63f70aac
#[test]
fn a_job_that_is_not_active_is_delayed() {
    assert_finds(1, select(&[Step::Start, Step::Stall, Step::Delay]), |server, steps, mended| {
        run_all(server, "RPUSH waiting job");
        for step in steps {
            let call = match step {
                Step::Start => shift("waiting", "active"),
                Step::Stall => shift("active", "waiting"),
                Step::Delay => delay("active", "delayed", "job", mended),
            };
            server.run(call).unwrap();
            let states: u32 = ask(server, "EXISTS waiting active delayed");
            assert_eq!(states, 1, "invariant: a job is in exactly one state");
        }
    });
}

#[derive(Clone, Copy, Debug)]
enum FlowStep {
    Claim,
    AddChild,
    FinishChild,
    Finish,
}

#[redis_script]
fn claim(#[key] active: &str, #[key] lock: &str) {
    "redis.call('MSET', KEYS.active, 'job', KEYS.lock, 'held')"
}

#[redis_script]
fn finish(#[key] active: &str, #[key] lock: &str, #[key] children: &str, mended: bool) {
    "local must_wait = redis.call('SCARD', KEYS.children) > 0
     if must_wait and ARGV.mended == '1' then return end
     if redis.call('DEL', KEYS.lock) == 0 or must_wait then return end
     redis.call('DEL', KEYS.active)"
}

/// taskforcesh/bullmq 8d59e3b808
#[test]
fn a_refused_finish_gives_up_the_lock() {
    use FlowStep::{AddChild, Claim, Finish, FinishChild};
    assert_finds(3, select(&[Claim, AddChild, FinishChild, Finish]), |server, steps, mended| {
        for step in steps {
            match step {
                Claim => _ = server.run(claim("active", "lock")).unwrap(),
                AddChild => run_all(server, "SADD children child"),
                FinishChild => run_all(server, "SREM children child"),
                Finish => _ = server.run(finish("active", "lock", "children", mended)).unwrap(),
            }
            let keys: u32 = ask(server, "EXISTS active lock");
            assert_ne!(keys, 1, "invariant: an active job is locked");
        }
    });
}
