=== members that no server's libraries have
local empty = cjson.empty_array
redis.log(redis.LOG_INFO, 'started') --! global
local list = setmetatable({}, cjson.array_mt) --! global
local least = math.min(1, math.maxinteger) --! global
local text = cjson.encode({steps = empty}) --! global
return cjson.decode(ARGV[1]) == cjson.NULL --! global
=== an assignment without `local`
total = 1 --! global
=== a function without `local`
function helper() end --! global
=== a misspelt function of `redis`
if ARGV[1] == '1' then return redis.cal('GET', KEYS[1]) end --! global
=== a misspelt local
local count = 1
return cuont --! global
=== `table.unpack` is not in Lua 5.1
return table.unpack({1}) --! global
=== `os.time` is not in the sandbox
return os.time() --! global
=== a method that strings lack
return ARGV[2]:trim() --! global
=== a missing function that is called through a local
local spread = table.unpack
return spread({1}) --! global
=== an addition to the library `string`
function string.trim(s) return s end --! global
return string.trim('a')
=== a local function that is called above its definition
local function first() return second() end --! global
local function second() return 1 end
return first()
=== an undefined name in a callback
table.sort({2, 1}, function(a, b) return a < c end) --! global
=== an allowed global
-- allow(global)
return undefined
=== an undefined name in a handler that an argument picks
local handlers = {['1'] = function() return undefined end} --! global
local handler = handlers[ARGV[2]]
return handler()
=== `math` while a library loads
#!lua name=l
local floor = math.floor --! global
redis.register_function('f', function() return floor(1.5) end)
=== `redis.call` while a library loads
#!lua name=l
local call = redis.call --! global
redis.register_function('f', function() return call('PING') end)
=== `pairs` in a helper that runs while a library loads
#!lua name=l
local function register_all(all)
    for name, callback in pairs(all) do --! global
        redis.register_function(name, callback)
    end
end
register_all{f = function() return 1 end}
=== a library's function without `local`
#!lua name=l
function helper() return 1 end --! global
redis.register_function('f', function() return 1 end)
=== KEYS and ARGV in a library
#!lua name=l
redis.register_function('f', function() return KEYS[1] end) --! global
redis.register_function('g', function() return #ARGV end) --! global
=== a library keeps the `redis` of load time, and calls through it
#!lua name=l
local r = redis
r.register_function('f', function() return r.call('PING') end) --! global
=== `register_function` inside a callback
#!lua name=l
redis.register_function('f', function() redis.register_function('g', function() end) end) --! global
=== sound: missing members with a fallback or a test
local list = cjson.empty_array or {}
if cjson.array_mt then setmetatable(list, cjson.array_mt) end
return cjson.decode(ARGV[1]) == cjson.null or type(bit.bnand) == 'function' or cmsgpack.null == nil
=== sound: `arg`, and missing members behind a test or `pcall`
local function count(...) return arg.n end
local spread = table.unpack or unpack
local pack = table.pack and table.pack(1) or {1}
if table.unpack then table.unpack(pack) end
if type(redis.newer) == 'function' then redis.newer() end
pcall(redis.replicate_commands)
pcall(redis.nope)
return count(spread(pack))
=== sound: undefined names under `pcall` or in code that cannot run
local api = rawget(_G, 'server') or redis
local ok = pcall(function() return undefined end)
if false then return undefined end
local function unused() return undefined end
return api.call('GET', KEYS[1])
=== sound: an undefined name behind a test for Valkey
if redis.VALKEY_VERSION then return only_on_valkey end
=== sound: a table's function that only runs under `pcall`
local tasks = {run = function() return undefined end}
return pcall(tasks.run)
=== sound: methods, a forward declaration, and a local in `until`
local object = {}
function object.f() return 1 end
function object:g() return self.f() end
local later
later = function() return object:g() end
repeat local done = true until done
return later()
=== sound: a library that uses only `redis` while it loads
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
=== sound: a callback whose parameters are named KEYS and ARGV
#!lua name=l
-- KEYS[1] key
-- ARGV[1] value
redis.register_function('f', function(KEYS, ARGV) return redis.call('SET', KEYS[1], ARGV[1]) end)
=== sound: the `redis` of load time can log
#!lua name=l
local r = redis
r.register_function('f', function() local own = redis; r.log(r.LOG_DEBUG, 'x'); return own.call('PING') end)
=== a member that only a script has, in a function
#!lua name=l
redis.register_function('f', function() redis.replicate_commands() end) --! global
redis.register_function('g', function() redis.breakpoint() end) --! global
redis.register_function('h', function() redis.debug('x') end) --! global
=== a global that only a script has, in a function
#!lua name=l
redis.register_function('f', function() print('x') end) --! global
redis.register_function('g', function() return type(__redis__err__handler) end) --! global
=== a function that asks for a script's member first
#!lua name=l
redis.register_function('f', function()
  if redis.replicate_commands then redis.replicate_commands() end
  pcall(redis.replicate_commands)
end)
