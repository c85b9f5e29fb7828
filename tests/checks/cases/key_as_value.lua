=== a key that is only used as a field
return redis.call('HGET', KEYS[1], KEYS[2]) --! key_as_value
=== sound: the key is also used as a key
redis.call('SADD', KEYS[1], KEYS[2])
return redis.call('EXISTS', KEYS[2])
=== sound: a key as a channel
return redis.call('PUBLISH', KEYS[2], redis.call('INCR', KEYS[1]))
=== sound: the key reaches a command through a table
local both = {KEYS[2]}
redis.call('SADD', KEYS[1], KEYS[2])
return redis.call('DEL', unpack(both))
=== a key's name is converted in place of an argument, or of what the key holds
local function over(counter) return redis.call('INCR', counter) > tonumber(counter) end --! key_as_value
local limitKey = KEYS[2] .. ':limit'
if tonumber(limitKey) == 0 then return 0 end --! key_as_value
redis.call('EXPIRE', KEYS[2], KEYS[2]) --! key_as_value
return over(KEYS[1])
=== a key with a template goes into a sum
-- KEYS[1] hits = hits:<id>
return KEYS[1] + 1 --! key_as_value
=== sound: a caller that passes a number in KEYS, and an argument that is a number
local window = tonumber(KEYS[2]) or 1
return redis.call('INCRBY', KEYS[1], ARGV[1] * window)
