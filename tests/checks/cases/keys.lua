The rules: within one run a key has one type, an expiry needs the key to exist and does not survive an overwrite,
a counter holds no fraction, and a member is unique.
===
redis.call('HSET', KEYS[1], 'a', 1)
return redis.call('GET', KEYS[1]) --! key_type
===
local function add(key) redis.call('ZADD', key, 1, 'a') end
local queue = KEYS[1]
add(queue)
if ARGV[2] == 'a' then redis.call('LPUSH', KEYS[1], 'a') end --! key_type
===
if ARGV[2] == 'a' then redis.call('INCR', KEYS[1]) end
return redis.call('RPOPLPUSH', KEYS[2], KEYS[1]) --! key_type
===
redis.call('HINCRBY', KEYS[1], 'left', -1) --! key_type
redis.call('HINCRBY', KEYS[1], 'taken', 1)
redis.call('HSET', KEYS[1], 'taken', 0, 'left', ARGV[1] * 0.5)
redis.call('INCRBYFLOAT', KEYS[2], 0.25)
redis.call('INCR', KEYS[2]) --! key_type
===
local kind = redis.call('TYPE', KEYS[1]).ok
if kind == 'hash' then redis.call('HLEN', KEYS[1]) end
if kind == 'list' then redis.call('LLEN', KEYS[1]) end
local members = redis.call('SCARD', KEYS[2])
redis.call('DEL', KEYS[2])
redis.call('RPUSH', KEYS[2], members)
redis.call('SET', KEYS[2], 1)
redis.call('INCR', KEYS[2])
===
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, 5)
redis.call('PEXPIRE', KEYS[1], ARGV[1]) --! lost_expiry
if redis.call('ZCARD', KEYS[1]) < 5 then redis.call('ZADD', KEYS[1], 6, ARGV[2]) end
===
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('EXPIRE', KEYS[1], 60) --! lost_expiry
end
redis.call('INCR', KEYS[1])
===
local function renew(key) redis.call('EXPIRE', key, 60) end --! lost_expiry
renew(KEYS[1])
for i = 1, 3 do redis.call('RPUSH', KEYS[1], i) end
===
redis.call('SETEX', KEYS[1], 60, 1)
redis.call('GETSET', KEYS[1], 2) --! lost_expiry
redis.call('INCR', KEYS[2])
redis.call('EXPIRE', KEYS[2], 60)
redis.call('SET', KEYS[2], 5) --! lost_expiry
===
local count = redis.call('GET', KEYS[1])
if count then
  redis.call('SET', KEYS[1], count + 1) --! lost_expiry
else
  redis.call('SET', KEYS[1], 1, 'EX', 60)
end
===
local count = redis.call('GET', KEYS[1])
redis.call('SET', KEYS[1], (count or 0) + 1) --! lost_expiry
if not count then redis.call('EXPIRE', KEYS[1], 60) end
===
redis.call('SET', KEYS[1], 0, 'EX', 60, 'NX')
redis.call('SET', KEYS[1], ARGV[1] + 1) --! lost_expiry
===
redis.call('SADD', KEYS[1], 1)
redis.call('EXPIRE', KEYS[1], 60)
redis.call('SUNIONSTORE', KEYS[1], KEYS[1], KEYS[2]) --! lost_expiry
===
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('EXPIRE', KEYS[1], 60)
  redis.call('INCR', KEYS[1])
end
if redis.call('EXPIRE', KEYS[2], 60) == 0 then redis.call('SET', KEYS[2], 1, 'EX', 60) end
redis.call('SET', KEYS[2], 2, 'KEEPTTL')
redis.call('SET', KEYS[2], 2, 'NX')
redis.call('SET', KEYS[2], 3)
if ARGV[1] ~= '0' then redis.call('EXPIRE', KEYS[2], ARGV[1]) end
===
local count = redis.call('GET', KEYS[1])
if count then redis.call('INCR', KEYS[1]) else redis.call('SET', KEYS[1], 1, 'EX', 60) end
if ARGV[1] == '0' then redis.call('SET', KEYS[2], 1) else redis.call('SET', KEYS[2], 1, 'EX', ARGV[1]) end
===
if redis.call('HEXISTS', KEYS[1], 'owner') == 0 then return 0 end
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return redis.call('HINCRBY', KEYS[1], 'owner', 1)
===
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
redis.call('ZADD', KEYS[1], now, tostring(now)) --! same_member
redis.call('ZADD', KEYS[2], clock[1], 'hit:' .. clock[1]) --! same_member
===
-- KEYS[1] a
-- ARGV[1] b
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1] - 60)
if redis.call('ZCARD', KEYS[1]) < 5 then redis.call('ZADD', KEYS[1], ARGV[1], ARGV[1]) end --! same_member
===
local now = redis.call('TIME')[1]
redis.call('ZADD', KEYS[1], now, now .. ':' .. ARGV[2])
redis.call('ZADD', KEYS[1], now, now .. math.random())
redis.call('ZADD', KEYS[1], now, ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[1], ARGV[1])
===
local count = tonumber(redis.call('GET', KEYS[1]) or '0')
if count == 0 then redis.call('SETEX', KEYS[1], 60, 1) else redis.call('SET', KEYS[1], count + 1) end --! lost_expiry
===
redis.call('MSET', KEYS[1], 1)
if redis.call('PTTL', KEYS[1]) == -1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end --! lost_expiry
===
redis.call('SET', KEYS[1], 1)
return redis.call('PTTL', KEYS[1]) --! lost_expiry
