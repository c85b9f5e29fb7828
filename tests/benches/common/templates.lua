-- KEYS[1] marker = user:<user: u64>:article:{<article: u64>}
-- KEYS[2] tally = vote:article:{<article>}
-- ARGV[1] weight: u32
-- RETURN i64
redis.call('SET', KEYS[1], 1)
return redis.call('INCRBY', KEYS[2], ARGV[1])
