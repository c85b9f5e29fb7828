-- KEYS[1] order = order:<id: Id<u64>>
-- ARGV[1] size: &Size
-- ARGV[2] gift: Flag
-- ARGV[3] hold: Hold
-- ARGV[4..] labels: (Label<'a>, Id<&str>)
-- RETURN Order
redis.call('HSET', KEYS[1], 'size', ARGV[1], 'isGift', ARGV[2], 'ttl', ARGV[3], unpack(ARGV, 4))
return redis.call('HGETALL', KEYS[1])
