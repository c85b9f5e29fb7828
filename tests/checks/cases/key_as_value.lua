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
