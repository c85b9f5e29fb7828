=== PUBLISH under `no-writes`
#!lua flags=no-writes
return redis.call('PUBLISH', 'news', 1) --! read_only
=== a subcommand that writes, with `no-writes` as the second flag
#!lua flags=allow-stale,no-writes
return redis.call('XGROUP', 'CREATE', KEYS[1], 'g', '$', 'MKSTREAM') --! read_only
=== a writing helper that a `no-writes` function shares
#!lua name=l
local function touch(key) return redis.call('INCR', key) end --! read_only
-- KEYS[1] key
redis.register_function('f', function(keys) return touch(keys[1]) end)
-- KEYS[1] key
redis.register_function{function_name = 'g', flags = {'no-writes'}, callback = function(keys) return touch(keys[1]) end}
=== sound: a read, and a write that probes under `redis.pcall`
#!lua flags=no-writes
local is_read_only = redis.pcall('SET', KEYS[1], 1).err
return redis.call('ZRANGE', KEYS[1], 0, -1)
=== sound: another flag permits writes
#!lua flags=allow-oom
return redis.call('SET', KEYS[1], 1)
=== sound: a module table whose writing functions are never called
#!lua flags=no-writes
local Queue = {first = function() return KEYS[9] end}
function Queue.push(key, v) return redis.call('RPUSH', key, v) end
function Queue.fill(key) return Queue.push(key, 1) end
function Queue:size(key) return redis.call('LLEN', key) end
return Queue:size(KEYS[1])
=== sound: a `no-writes` function that does not take the shared helper's write
#!lua name=l
local function get(key, renew)
    if renew then redis.call('EXPIRE', key, 60) end
    return redis.call('GET', key)
end
local function traced(callback) return function(keys, args) return callback(keys, args) end end
local writers = {function(key) return redis.call('DEL', key) end}
-- KEYS[1] key
redis.register_function('f', traced(function(keys) redis.call('SET', keys[1], 1) return writers[1](keys[1]) end))
-- KEYS[1] key
redis.register_function{function_name = 'g', flags = {'no-writes'}, callback = function(keys) return get(keys[1], false) end}
