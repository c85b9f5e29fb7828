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
=== a declared key is only ever a number
return redis.call('INCR', KEYS[1]) > tonumber(KEYS[2]) --! key_as_value
=== sound: what a key holds, an argument, and an id that also serves as a key | allow=undeclared_key
local id = ARGV[1]
redis.call('SET', id, tonumber(id) + 1)
return (tonumber(redis.call('GET', KEYS[1])) or 0) + #KEYS[2]
