-- KEYS[1] list: &str
-- ARGV[1..] items: u32
-- RETURN usize
return redis.call('RPUSH', KEYS[1], unpack(ARGV))
