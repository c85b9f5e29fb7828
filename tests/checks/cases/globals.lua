===
total = 1 --! global
===
function helper() end --! global
===
if ARGV[1] == '1' then return redis.cal('GET', KEYS[1]) end --! global
===
local count = 1
return cuont --! global
===
return table.unpack({1}) --! global
===
return os.time() --! global
===
return ARGV[2]:trim() --! global
===
local spread = table.unpack
return spread({1}) --! global
===
function string.trim(s) return s end --! global
return string.trim('a')
===
local function first() return second() end --! global
local function second() return 1 end
return first()
===
table.sort({2, 1}, function(a, b) return a < c end) --! global
===
local function count(...) return arg.n end
local spread = table.unpack or unpack
local pack = table.pack and table.pack(1) or {1}
if table.unpack then table.unpack(pack) end
if type(redis.newer) == 'function' then redis.newer() end
pcall(redis.replicate_commands)
pcall(redis.nope)
return count(spread(pack))
===
local api = rawget(_G, 'server') or redis
local ok = pcall(function() return undefined end)
if false then return undefined end
local function unused() return undefined end
return api.call('GET', KEYS[1])
===
if redis.VALKEY_VERSION then return only_on_valkey end
===
local tasks = {run = function() return undefined end}
return pcall(tasks.run)
===
local object = {}
function object.f() return 1 end
function object:g() return self.f() end
local later
later = function() return object:g() end
repeat local done = true until done
return later()
===
-- allow(global)
return undefined
