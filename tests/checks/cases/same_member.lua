A member is unique, so two calls that add the same one count once.
=== the server's time as a member
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
redis.call('ZADD', KEYS[1], now, tostring(now)) --! same_member
redis.call('ZADD', KEYS[2], clock[1], 'hit:' .. clock[1]) --! same_member
=== a sliding window whose member is its score
-- KEYS[1] a
-- ARGV[1] b
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1] - 60)
if redis.call('ZCARD', KEYS[1]) < 5 then redis.call('ZADD', KEYS[1], ARGV[1], ARGV[1]) end --! same_member
=== sound: members with an id or a random part
local now = redis.call('TIME')[1]
redis.call('ZADD', KEYS[1], now, now .. ':' .. ARGV[2])
redis.call('ZADD', KEYS[1], now, now .. math.random())
redis.call('ZADD', KEYS[1], now, ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[1], ARGV[1])
=== sound: scores and members that a loop gathers
local words = {}
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1])
for i = 0, redis.call('ZCARD', KEYS[1]) do
  table.insert(words, ARGV[1])
  table.insert(words, ARGV[2] .. i)
end
redis.call('ZADD', KEYS[1], unpack(words))
