===
local function put(v)
  local kind = type(v)
  if kind == 'table' then return redis.call('SADD', KEYS[1], unpack(v)) end
  return redis.call('SADD', KEYS[1], v)
end
local function is_plain(v) return type(v) == 'string' or type(v) == 'number' end
local function encode(v)
  if is_plain(v) then return 'v:' .. v end
  return cjson.encode(v)
end
local function next_of(v) if tonumber(v) then return v + 1 end end
return {put('a'), put({'b'}), encode({}), next_of('none')}
===
local function add(key, ...) if select('#', ...) > 0 then redis.call('SADD', key, ...) end end
local function set(option, n)
  if n then return redis.call('SET', KEYS[2], 1, option, n) end
  return redis.call('SET', KEYS[2], 1, option)
end
add(KEYS[1])
return set('EX', tonumber(ARGV[2]))
===
local parent = nil
local function add(delayed, delay)
  if delayed == 'yes' then redis.call('ZADD', parent, delay * 1000, 'a') end
end
add(ARGV[2], '')
===
local function over(strict, limit)
  if strict == '1' then return redis.call('INCR', KEYS[1]) > limit end --! types
end
return over(ARGV[2], ARGV[1])
===
local function flag(on)
  if on == '1' then return redis.call('SET', KEYS[1], {}) end --! types
end
return flag(ARGV[2])
===
local function count()
  local total
  return total + 1 --! types
end
return count()
===
#!lua flags=no-writes
local Queue = {first = function() return KEYS[9] end}
function Queue.push(key, v) return redis.call('RPUSH', key, v) end
function Queue.fill(key) return Queue.push(key, 1) end
function Queue:size(key) return redis.call('LLEN', key) end
return Queue:size(KEYS[1])
===
local Queue = {}
function Queue.push(key) return redis.call('RPUHS', key, 1) end --! unknown_command
function Queue.fill(key) return Queue.push(key) end
return Queue.fill(KEYS[1])
===
local handlers = {['1'] = function() return undefined end} --! global
local handler = handlers[ARGV[2]]
return handler()
===
local settings = {debug = false}
if settings.debug then dump() end
local can, info = {}, {}
can.stick = pcall(redis.call, 'STICK', KEYS[1])
for name, value in redis.call('INFO'):gmatch('(%S+):(%S+)') do info[name] = value end
if can.stick or info.dragonfly_version then redis.call('STICK', KEYS[1]) end
if info.dragonfly_version then redis.call('STICK', KEYS[1]) end
return coroutine.resume(coroutine.create(function() return undefined end))
===
-- RETURN u32
local function fail(why) error(why) end
if ARGV[2] == 'a' then return error('busy') end
if ARGV[2] == 'b' then return fail('busy') end
local function describe(options)
  if options[1] then return {'long'} end
  return 1
end
return describe({})
===
-- RETURN Done = 0
local function main()
  if ARGV[2] == 'a' then return 'busy' end --! reply
  return 0
end
return main()
===
local function last(order, start)
  if order == 'asc' then return start == -1 end --! constant_condition
end
return last(ARGV[2], ARGV[1])
