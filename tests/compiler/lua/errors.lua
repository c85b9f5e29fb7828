#!lua flags=no-writes
-- KEYS[1] first = k1
-- KEYS[2] second = k2
-- ARGV[1] limit: u32
-- RETURN Done = 1
total = redis.call('GET', KEYS[3]) or ARGV[2]
redis.call('GETT', KEYS[1])
redis.call('HGET', KEYS[1])
redis.call('DEL', KEYS[2])
redis.call('DIGEST', 'user:' .. ARGV[1])
if ARGV[1] > 5 then return redis.error_reply('TRYAGAIN later') end
return 'busy'
