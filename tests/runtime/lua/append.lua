-- Leaves a trace of every execution.
--
-- KEYS[1] log: &str
-- ARGV[1] id: u64
-- RETURN usize
return redis.call('RPUSH', KEYS[1], ARGV[1])
