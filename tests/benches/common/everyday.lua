-- KEYS[1] session = user:<user: UserId>:session
-- ARGV[1] plan: Plan
-- ARGV[2] host: Text<Ipv4Addr>
-- ARGV[3] since: Millis<SystemTime>
-- ARGV[4] lifetime: Seconds
-- RETURN Count
redis.call('HSET', KEYS[1], 'plan', ARGV[1], 'host', ARGV[2], 'since', ARGV[3])
return redis.call('EXPIRE', KEYS[1], ARGV[4])
