-- Takes the job that has been due longest. If its lease runs out, it is due again.
-- A due job that has no attempts left becomes a dead letter.
--
-- ARGV.lease: Millis
-- RETURN Claimed = {<id: String>, <body: String>,
--                   <ticket: u64>}  -- `finish` and `retry` need the ticket
-- RETURN Empty   = nil
--- @include "now"
while true do
    local id = redis.call('ZRANGEBYSCORE', KEYS.due, '-inf', now, 'LIMIT', 0, 1)[1]
    if not id then return nil end
    local job = KEYS.job(id)
    if redis.call('HINCRBY', job, 'attempts', -1) >= 0 then
        local ticket = redis.call('INCR', KEYS.tickets)
        redis.call('HSET', job, 'ticket', ticket)
        redis.call('ZADD', KEYS.due, now + ARGV.lease, id)
        return {id, redis.call('HGET', job, 'body') or '', ticket}
    end
    redis.call('HDEL', job, 'ticket')
    redis.call('ZREM', KEYS.due, id)
    redis.call('RPUSH', KEYS.dead, id)
end
