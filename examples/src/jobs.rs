//! A job queue with leases, retries and dead letters. All times come from the server's clock.

use redis_script::{Millis, redis_script};

/// One tenant's queue.
pub struct Queue {
    /// The first part of every key.
    pub tenant: String,
    /// The hash tag of every key, so a queue lies on one node of a cluster.
    pub name: String,
}

#[redis_script(cluster, checks = 3)]
impl Queue {
    /// The ids of the live jobs, each scored by the time from which a worker may claim it.
    #[key("<self.tenant>:{<self.name>}:due")]
    pub fn due(&self);

    /// A hash with a job's `body`, the `attempts` that it has left, and the `ticket` of its holder.
    #[key("<self.tenant>:{<self.name>}:job:<id>")]
    pub fn job(&self, id: &str);

    /// A list of the jobs that have used up their attempts.
    #[key("<self.tenant>:{<self.name>}:dead")]
    pub fn dead(&self);

    /// The last ticket that was given out.
    #[key("<self.tenant>:{<self.name>}:tickets")]
    fn tickets(&self);

    /// Adds a job that may be claimed `attempts` times. Returns false if there is one with this id.
    #[script]
    pub fn push(&self, id: &str, body: &str, attempts: u32) -> bool {
        r#"
        --- @include "scripts/now"
        if redis.call('EXISTS', KEYS.job) == 1 then return 0 end
        redis.call('HSET', KEYS.job, 'body', ARGV.body, 'attempts', ARGV.attempts)
        redis.call('ZADD', KEYS.due, now, ARGV.id)
        return 1
        "#
    }

    #[script("scripts/claim.lua")]
    pub fn claim(&self, lease: Millis);

    /// Deletes a job that is done. Returns false if the ticket no longer holds it.
    #[script]
    pub fn finish(&self, id: &str, ticket: u64) -> bool {
        r"
        if redis.call('HGET', KEYS.job, 'ticket') ~= ARGV.ticket then return 0 end
        redis.call('DEL', KEYS.job)
        redis.call('ZREM', KEYS.due, ARGV.id)
        return 1
        "
    }

    /// Gives a job back, to be claimed after `delay`. Returns false if the ticket no longer holds it.
    #[script]
    pub fn retry(&self, id: &str, ticket: u64, delay: Millis) -> bool {
        r#"
        --- @include "scripts/now"
        if redis.call('HGET', KEYS.job, 'ticket') ~= ARGV.ticket then return 0 end
        redis.call('HDEL', KEYS.job, 'ticket')
        redis.call('ZADD', KEYS.due, now + ARGV.delay, ARGV.id)
        return 1
        "#
    }

    /// The ids of the dead letters, oldest first.
    #[script]
    pub fn dead_letters(&self) -> Vec<String> {
        "return redis.call('LRANGE', KEYS.dead, 0, -1)"
    }
}
