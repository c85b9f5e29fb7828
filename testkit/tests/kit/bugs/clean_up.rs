//! Something was left behind.

use proptest::prelude::*;
use redis_script::redis_script;

use super::assert_finds;
use crate::ask;

#[derive(Clone, Copy, Debug)]
enum Step {
    Add(u8),
    Annotate(u8),
    Delete(u8),
}

fn step() -> impl Strategy<Value = Step> {
    (0..3_u8).prop_flat_map(|id| {
        prop_oneof![Just(Step::Add(id)), Just(Step::Annotate(id)), Just(Step::Delete(id))]
    })
}

#[redis_script]
fn add(#[key] job: String, #[key] waiting: &str, id: u8) {
    "if redis.call('HSET', KEYS.job, 'id', ARGV.id) == 1 then
         redis.call('RPUSH', KEYS.waiting, ARGV.id)
     end"
}

#[redis_script]
fn log(#[key] job: String, #[key] logs: String) {
    "if redis.call('EXISTS', KEYS.job) == 1 then redis.call('RPUSH', KEYS.logs, 'a line') end"
}

#[redis_script]
fn delete(#[key] job: String, #[key] logs: String, #[key] waiting: &str, id: u8, mended: bool) {
    "redis.call('LREM', KEYS.waiting, 0, ARGV.id)
     redis.call('DEL', KEYS.job)
     if ARGV.mended == '1' then redis.call('DEL', KEYS.logs) end"
}

/// taskforcesh/bullmq b11c6c7c9f
#[test]
fn a_deleted_job_leaves_its_logs() {
    assert_finds(3, step(), |server, steps, mended| {
        let (job, logs) = (|id| format!("job:{id}"), |id| format!("job:{id}:logs"));
        for &step in steps {
            match step {
                Step::Add(id) => _ = server.run(add(job(id), "waiting", id)).unwrap(),
                Step::Annotate(id) => _ = server.run(log(job(id), logs(id))).unwrap(),
                Step::Delete(id) => {
                    server.run(delete(job(id), logs(id), "waiting", id, mended)).unwrap();
                    let is_left =
                        server.dump().keys().any(|key| key.starts_with(job(id).as_bytes()));
                    assert!(!is_left, "invariant: a deleted job has no keys");
                }
            }
        }
    });
}

#[redis_script]
fn prioritise(#[key] job: String, #[key] priorities: &str, id: u8) {
    "if redis.call('EXISTS', KEYS.job) == 1 then redis.call('ZADD', KEYS.priorities, 1, ARGV.id) end"
}

#[redis_script]
fn clean(#[key] job: String, #[key] waiting: &str, #[key] priorities: &str, id: u8, mended: bool) {
    "redis.call('DEL', KEYS.job)
     redis.call('LREM', KEYS.waiting, 0, ARGV.id)
     if ARGV.mended == '1' then redis.call('ZREM', KEYS.priorities, ARGV.id) end"
}

/// taskforcesh/bullmq ced5be1c95
#[test]
fn a_cleaned_job_keeps_its_priority() {
    assert_finds(3, step(), |server, steps, mended| {
        let job = |id| format!("job:{id}");
        for &step in steps {
            let call = match step {
                Step::Add(id) => add(job(id), "waiting", id),
                Step::Annotate(id) => prioritise(job(id), "priorities", id),
                Step::Delete(id) => clean(job(id), "waiting", "priorities", id, mended),
            };
            server.run(call).unwrap();
            let waiting: Vec<u32> = ask(server, "LRANGE waiting 0 -1");
            let ranked: Vec<u32> = ask(server, "ZRANGE priorities 0 -1");
            assert!(ranked.iter().all(|id| waiting.contains(id)), "invariant: a ranked job waits");
        }
    });
}
