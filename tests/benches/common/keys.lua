-- KEYS[1] marker: &str
-- KEYS[2] tally: &str
-- ARGV[1] weight: u32
-- RETURN i64
redis.call('SET', KEYS[1], 1)
return redis.call('INCRBY', KEYS[2], ARGV[1])
