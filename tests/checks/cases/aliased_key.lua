=== one key under two names | warn=aliased_key
local key = KEYS[1]
redis.call('GET', KEYS[1])
return redis.call('GET', key) --! aliased_key
