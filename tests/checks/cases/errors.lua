The rules: an error reply does nothing until it is returned, and `redis.pcall` returns its failure as a table,
which is true. A wrong command under `redis.pcall` is reported unless the script asks whether the server has it.
===
local function refuse(why) return {err = 'REFUSED ' .. why} end
if ARGV[2] == 'a' then refuse('a') end --! ignored_error
if ARGV[2] == 'b' then redis.status_reply('DONE') end --! ignored_error
===
local function check() if ARGV[2] == 'a' then return redis.error_reply('BAD') end end
check() --! ignored_error
===
if redis.pcall('RENAME', KEYS[1], KEYS[2]) then redis.log(1, 'moved') end --! ignored_error
local count = redis.pcall('HINCRBY', KEYS[1], 'a', 1)
if count == nil or count == false then return 2 end --! ignored_error
===
local count = redis.pcall('INCR', KEYS[1])
if count.err then return count end --! ignored_error
===
local function failed(reply) return type(reply) == 'table' and reply.err end
local function refuse() error(redis.error_reply('REFUSED')) end
if ARGV[2] == 'a' then refuse() end
local count, status = redis.pcall('INCR', KEYS[1]), redis.pcall('SET', KEYS[2], 1)
if failed(count) or not count then return 0 end
if status.err then return status end
redis.pcall('DEL', KEYS[1])
===
local reply = redis.pcall('HGETAL', KEYS[1]) --! unknown_command
if reply.err then return reply end
===
redis.pcall('NOSUCHTHING') --! unknown_command
redis.pcall('EXPIRE', KEYS[1]) --! command
redis.pcall('EXPIRE', KEYS[1], 0.5) --! operand
return redis.pcall('SET', KEYS[2], {}) --! types
=== redis=6.2
redis.pcall('EXPIRE', KEYS[1], 60, 'NX') --! version
=== redis=6.2 checks=2
local reply = redis.pcall('EXPIRE', KEYS[1], 60, 'NX')
if type(reply) == 'table' then redis.call('EXPIRE', KEYS[1], 60) end
local fork = redis.pcall('STICKYKEY', KEYS[1])
return fork.err ~= nil and redis.pcall('DELEX').err ~= nil
=== redis=6.2 checks=2
return redis.call('SET', KEYS[1], 1, 'GET', 'PX', 5, 'NX') --! version
=== redis=7.0 checks=2
return redis.call('SET', KEYS[1], math.random(9), 'NX', 'GET')
=== redis=6.2
local function jitter() return math.random(1, 10) end --! version
math.randomseed(42)
redis.call('XADD', KEYS[1], ARGV[1] .. '-*', 'a', jitter()) --! version
if ARGV[2] == 'a' then error({err = 'BUSY now'}) end --! version
return redis.REDIS_VERSION_NUM >= 0x070000 --! version
=== redis=6.2
math.randomseed(ARGV[1])
if redis.REDIS_VERSION_NUM and redis.REDIS_VERSION_NUM >= 0x070000 then return 0 end
return math.random(9) + (redis.REDIS_VERSION_NUM or 0)
===
local empty = cjson.empty_array
redis.log(redis.LOG_INFO, 'started') --! global
local list = setmetatable({}, cjson.array_mt) --! global
local least = math.min(1, math.maxinteger) --! global
local text = cjson.encode({steps = empty}) --! global
return cjson.decode(ARGV[1]) == cjson.NULL --! global
===
local list = cjson.empty_array or {}
if cjson.array_mt then setmetatable(list, cjson.array_mt) end
return cjson.decode(ARGV[1]) == cjson.null or type(bit.bnand) == 'function' or cmsgpack.null == nil
===
-- KEYS[1] source
-- KEYS[2] target
-- ARGV[1] max_count: u32
-- ARGV[2] window: u32
local targetKey = KEYS[1] --! swapped
local from = KEYS[2]
local window, maxCount = unpack(ARGV) --! swapped
===
-- allow(unused)
-- ARGV[1] limit: u32
-- ARGV[2] cost: u32
local limit = tonumber(ARGV[2]) or 10 --! swapped
===
-- ARGV[1] limit: u32
-- ARGV[2] burst: u32
local limit = tonumber(ARGV[1])
do local limit = tonumber(ARGV[2]) end
local burst = ARGV[1] * 2
===
redis.error_reply('EARLY') --! ignored_error
redis.call('INCR', KEYS[1])
===
if redis.pcall('SREM', KEYS[1], 'a') ~= 0 then redis.log(1, 'removed') end --! ignored_error
if redis.pcall('SADD', KEYS[1], 'a') == 1 then redis.log(1, 'added') end
return #redis.pcall('LRANGE', KEYS[2], 0, 9) --! ignored_error
