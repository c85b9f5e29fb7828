An expiry needs the key to exist, and does not survive an overwrite.
=== an expiry before the first ZADD
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, 5)
redis.call('PEXPIRE', KEYS[1], ARGV[1]) --! lost_expiry
if redis.call('ZCARD', KEYS[1]) < 5 then redis.call('ZADD', KEYS[1], 6, ARGV[2]) end
=== an expiry for a key that is known to be missing
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('EXPIRE', KEYS[1], 60) --! lost_expiry
end
redis.call('INCR', KEYS[1])
=== a helper sets the expiry before a loop fills the list
local function renew(key) redis.call('EXPIRE', key, 60) end --! lost_expiry
renew(KEYS[1])
for i = 1, 3 do redis.call('RPUSH', KEYS[1], i) end
=== GETSET and SET drop the expiry that was just set
redis.call('SETEX', KEYS[1], 60, 1)
redis.call('GETSET', KEYS[1], 2) --! lost_expiry
redis.call('INCR', KEYS[2])
redis.call('EXPIRE', KEYS[2], 60)
redis.call('SET', KEYS[2], 5) --! lost_expiry
=== one branch sets an expiry, and the other overwrites it
local count = redis.call('GET', KEYS[1])
if count then
  redis.call('SET', KEYS[1], count + 1) --! lost_expiry
else
  redis.call('SET', KEYS[1], 1, 'EX', 60)
end
=== an overwrite whose expiry is set only the first time
local count = redis.call('GET', KEYS[1])
redis.call('SET', KEYS[1], (count or 0) + 1) --! lost_expiry
if not count then redis.call('EXPIRE', KEYS[1], 60) end
=== an overwrite after SET with NX and an expiry
redis.call('SET', KEYS[1], 0, 'EX', 60, 'NX')
redis.call('SET', KEYS[1], ARGV[1] + 1) --! lost_expiry
=== SUNIONSTORE drops the expiry of its target
redis.call('SADD', KEYS[1], 1)
redis.call('EXPIRE', KEYS[1], 60)
redis.call('SUNIONSTORE', KEYS[1], KEYS[1], KEYS[2]) --! lost_expiry
=== an overwrite of a counter whose first write had an expiry
local count = tonumber(redis.call('GET', KEYS[1]) or '0')
if count == 0 then redis.call('SETEX', KEYS[1], 60, 1) else redis.call('SET', KEYS[1], count + 1) end --! lost_expiry
=== a test for an expiry that MSET has just dropped
redis.call('MSET', KEYS[1], 1)
if redis.call('PTTL', KEYS[1]) == -1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end --! lost_expiry
=== PTTL after an overwrite
redis.call('SET', KEYS[1], 1)
return redis.call('PTTL', KEYS[1]) --! lost_expiry
=== sound: the key exists, or the overwrite keeps or renews the expiry
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('EXPIRE', KEYS[1], 60)
  redis.call('INCR', KEYS[1])
end
if redis.call('EXPIRE', KEYS[2], 60) == 0 then redis.call('SET', KEYS[2], 1, 'EX', 60) end
redis.call('SET', KEYS[2], 2, 'KEEPTTL')
redis.call('SET', KEYS[2], 2, 'NX')
redis.call('SET', KEYS[2], 3)
if ARGV[1] ~= '0' then redis.call('EXPIRE', KEYS[2], ARGV[1]) end
=== sound: INCR keeps the expiry, and an argument may ask for none
local count = redis.call('GET', KEYS[1])
if count then redis.call('INCR', KEYS[1]) else redis.call('SET', KEYS[1], 1, 'EX', 60) end
if ARGV[1] == '0' then redis.call('SET', KEYS[2], 1) else redis.call('SET', KEYS[2], 1, 'EX', ARGV[1]) end
=== sound: a field shows that the key exists
if redis.call('HEXISTS', KEYS[1], 'owner') == 0 then return 0 end
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return redis.call('HINCRBY', KEYS[1], 'owner', 1)
=== GT and XX on keys that the script may make
local function extend(key, life) redis.call('PEXPIRE', key, life, 'gt') end --! lost_expiry
redis.call('ZADD', KEYS[1], 1, ARGV[2])
extend(KEYS[1], ARGV[1])
redis.call('SET', KEYS[2], 1)
redis.call('EXPIRE', KEYS[2], 60, 'XX') --! lost_expiry
=== GT on a field that is new
redis.call('HSET', KEYS[1], 'a', 1)
redis.call('HEXPIRE', KEYS[1], 60, 'GT', 'FIELDS', 1, 'a') --! lost_expiry
=== sound: GT beside NX, and on a key that the script does not make
redis.call('SADD', KEYS[1], 1)
redis.call('EXPIRE', KEYS[1], 60, 'GT')
redis.call('EXPIRE', KEYS[1], 60, 'NX')
redis.call('EXPIRE', KEYS[2], 60, 'GT')
=== sound: GT on a key that was found, and LT, which does set a first expiry
if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('INCR', KEYS[1])
  redis.call('EXPIRE', KEYS[1], 60, 'GT')
end
redis.call('INCR', KEYS[2])
redis.call('EXPIRE', KEYS[2], 60, 'LT')
=== sound: options that make the key
redis.call('XGROUP', 'CREATE', KEYS[1], 'all', 0, 'MKSTREAM')
redis.call('EXPIRE', KEYS[1], 60)
redis.call('XADD', KEYS[1], '*', 'a', 1)
redis.call('BITFIELD', KEYS[2], 'SET', 'u8', 0, 1)
redis.call('EXPIRE', KEYS[2], 60)
redis.call('SETBIT', KEYS[2], 9, 1)
=== sound: MSETEX with an expiry, and a removal that has a condition
redis.call('SET', KEYS[1], 1, 'EX', 60)
redis.call('MSETEX', 1, KEYS[1], 2, 'EX', 60)
redis.call('SET', KEYS[2], 1)
redis.call('DELEX', KEYS[2], 'IFEQ', 2)
redis.call('EXPIRE', KEYS[2], 60)
redis.call('INCR', KEYS[2])
return redis.call('TTL', KEYS[1])
=== sound: the conditional removal of Valkey
server.call('SET', KEYS[1], 1)
redis.call('DELIFEQ', KEYS[1], 2)
redis.call('EXPIRE', KEYS[1], 60)
redis.call('INCR', KEYS[1])
