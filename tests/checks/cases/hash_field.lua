=== one function misspells what another writes
#!lua name=lib
-- KEYS[1] job = job:<id>
redis.register_function('put', function(keys) return redis.call('HSET', keys[1], 'owner', 1) end)
-- KEYS[1] job = job:<id>
redis.register_function('f', function(keys) return redis.call('HGET', keys[1], 'onwer') end) --! hash_field
=== sound: the templates differ
#!lua name=lib
-- KEYS[1] job = job:<id>
redis.register_function('put', function(keys) return redis.call('HSET', keys[1], 'owner', 1) end)
-- KEYS[1] team = team:<id>
redis.register_function('f', function(keys) return redis.call('HGET', keys[1], 'owners') end)
