===
#!lua name=l
local VERSION, level = redis.REDIS_VERSION, redis.LOG_NOTICE
local name = ('F'):lower()
local function helper(key) return tostring(math.floor(redis.call('INCR', key))) end
if redis then
    -- KEYS[1] key
    -- RETURN String
    redis.register_function('f', function(k) return helper(k[1]) end)
else
    print(table.concat({name}))
end
===
#!lua name=l
redis.log(redis.LOG_NOTICE, 'loading') --! registration
redis.register_function('f', function() return 1 end)
===
#!lua name=l
local floor = math.floor --! global
redis.register_function('f', function() return floor(1.5) end)
===
#!lua name=l
local call = redis.call --! global
redis.register_function('f', function() return call('PING') end)
===
#!lua name=l
local function register_all(all)
    for name, callback in pairs(all) do --! global
        redis.register_function(name, callback)
    end
end
register_all{f = function() return 1 end}
===
#!lua name=l
function helper() return 1 end --! global
redis.register_function('f', function() return 1 end)
===
#!lua name=l
redis.register_function('f', function() return KEYS[1] end) --! global
redis.register_function('g', function() return #ARGV end) --! global
===
#!lua name=l
-- KEYS[1] key
-- ARGV[1] value
redis.register_function('f', function(KEYS, ARGV) return redis.call('SET', KEYS[1], ARGV[1]) end)
===
#!lua name=l
local r = redis
r.register_function('f', function() return r.call('PING') end) --! global
===
#!lua name=l
local r = redis
r.register_function('f', function() local own = redis; r.log(r.LOG_DEBUG, 'x'); return own.call('PING') end)
===
#!lua name=l
redis.register_function('f', function() redis.register_function('g', function() end) end) --! global
===
#!lua name=l --! registration
local function f() return 1 end
===
#!lua name=l flags=no-writes --! syntax
redis.register_function('f', function() return 1 end)
===
#!lua name=my-lib --! syntax
redis.register_function('f', function() return 1 end)
===
#!LUA NAME="9_l"
redis.register_function('f', function() return 1 end)
=== redis=6.2
#!lua name=l --! version
redis.register_function('f', function() return 1 end)
===
#!lua name=l
redis.register_function('push', function() return 1 end)
redis.register_function{function_name = 'push', callback = function() return 2 end} --! registration
===
#!lua name=l
local function add(name) redis.register_function('q_' .. name, function() return 1 end) end
add('a')
add('b')
add('a') --! registration
===
#!lua name=l
local settings = {mode = 'fast'}
if settings.mode == 'fast' then redis.register_function('f', function() return 1 end) end
if settings.mode == 'slow' then redis.register_function('f', function() return 2 end) end
if redis.REDIS_VERSION_NUM >= 0x080000 then
    redis.register_function('g', function() return 1 end)
else
    redis.register_function('g', function() return 2 end)
end
for n = 1, 3 do redis.register_function('h' .. n, function() return n end) end
for n = 1, 1 do redis.register_function('once', function() return n end) end
===
#!lua name=l
redis.register_function('my-name', function() return 1 end) --! registration
redis.register_function('', function() return 1 end) --! registration
===
#!lua name=l
redis.register_function('f', function() return 1 end, {'no-writes'}) --! registration
===
#!lua name=l
redis.register_function('f') --! registration
===
#!lua name=l
redis.register_function('f', 'g') --! registration
===
#!lua name=l
redis.register_function{name = 'f', callback = function() return 1 end} --! registration
===
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, flags = {'no_writes'}} --! registration
===
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, flags = 'no-writes'} --! registration
===
#!lua name=l
local spec = {function_name = 'f', description = 'Text.', Flags = {'ALLOW-OOM', 'no-cluster'}}
spec.callback = function() return 1 end
redis.register_function(spec)
===
#!lua name=l
local function touch(key) return redis.call('INCR', key) end --! read_only
-- KEYS[1] key
redis.register_function('f', function(keys) return touch(keys[1]) end)
-- KEYS[1] key
redis.register_function{function_name = 'g', flags = {'no-writes'}, callback = function(keys) return touch(keys[1]) end}
===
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
===
#!lua name=l
local function traced(callback) return function(keys, args) return callback(keys, args) end end
redis.register_function('f', traced(function() return redis.call('PINGG') end)) --! unknown_command
===
#!lua name=l
local calls, seen = 0, nil
local state = {ready = false}
redis.register_function('f', function() calls, seen, state.ready = calls + 1, {1}, true end)
-- RETURN i64
redis.register_function('g', function()
    if state.ready and seen then return seen[1] + calls end
    return 0
end)
===
#!lua name=l
-- KEYS[1] first
-- KEYS[2] second
redis.register_function('f', function(k) return redis.call('DEL', k[1], k[2]) end)
-- KEYS[1] only
-- ARGV[1] spare --! unused
redis.register_function('g', function(k) return redis.call('DEL', k[1], k[2]) end) --! numkeys
===
#!lua name=l
-- RETURN i64
local function f() return 'text' end --! reply
redis.register_function('f', f)
-- RETURN i64
redis.register_function('g', function()
    redis.call('PING')
end) --! missing_return
redis.register_function('h', function() return 'any' end)
===
#!lua name=l
-- KEYS[1] key --! header_mismatch
local unrelated = 1
redis.register_function('f', function() return unrelated end)
===
#!lua name=l
-- allow(scan)

-- RETURN Vec<String>
redis.register_function('f', function() return redis.call('KEYS', '*') end)
-- allow(undeclared_key)
redis.register_function('g', function() return redis.call('GET', 'a'), redis.call('KEYS', '*') end) --! lossy_reply
redis.register_function('h', function() return redis.call('GET', 'b') end) --! undeclared_key
