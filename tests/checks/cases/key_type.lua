Within one run a key has one type.
=== a hash that is read as a string
redis.call('HSET', KEYS[1], 'a', 1)
return redis.call('GET', KEYS[1]) --! key_type
=== a sorted set that is used as a list, through an alias and a helper
local function add(key) redis.call('ZADD', key, 1, 'a') end
local queue = KEYS[1]
add(queue)
if ARGV[2] == 'a' then redis.call('LPUSH', KEYS[1], 'a') end --! key_type
=== a key that may be a counter is the target of a list command
if ARGV[2] == 'a' then redis.call('INCR', KEYS[1]) end
return redis.call('RPOPLPUSH', KEYS[2], KEYS[1]) --! key_type
=== sound: a test of TYPE, and a key that is deleted or overwritten in between
local kind = redis.call('TYPE', KEYS[1]).ok
if kind == 'hash' then redis.call('HLEN', KEYS[1]) end
if kind == 'list' then redis.call('LLEN', KEYS[1]) end
local members = redis.call('SCARD', KEYS[2])
redis.call('DEL', KEYS[2])
redis.call('RPUSH', KEYS[2], members)
redis.call('SET', KEYS[2], 1)
redis.call('INCR', KEYS[2])
=== two functions of a library with one template
#!lua name=lib
-- KEYS[1] job = job:<id>
redis.register_function('put', function(keys) return redis.call('HSET', keys[1], 'a', 1) end)
-- KEYS[1] job = job:<id>
redis.register_function('f', function(keys) return redis.call('GET', keys[1]) end) --! key_type
=== sound: a template that is only a hole can be any key
#!lua name=lib
-- KEYS[1] hash = <key>
redis.register_function('g', function(keys) return redis.call('HLEN', keys[1]) end)
-- KEYS[1] text = <key>
redis.register_function('f', function(keys) return redis.call('GET', keys[1]) end)
=== sound: STORE replaces its target
redis.call('SADD', KEYS[1], 1)
redis.call('SORT', KEYS[1], 'STORE', KEYS[1])
redis.call('LLEN', KEYS[1])
redis.call('GEOADD', KEYS[2], 1, 1, 'a')
redis.call('GEORADIUS', KEYS[2], 1, 1, 1, 'km', 'STORE', KEYS[1])
return redis.call('ZCARD', KEYS[1])
=== sound: NX leaves a key of another type as it is
redis.call('HSET', KEYS[1], 'a', 1)
redis.call('SET', KEYS[1], 1, 'NX', 'EX', 60)
redis.call('SETNX', KEYS[1], 1)
return redis.call('HGET', KEYS[1], 'a')
