=== an argument that a helper compares with a number, behind a condition
local function over(strict, limit)
  if strict == '1' then return redis.call('INCR', KEYS[1]) > limit end --! types
end
return over(ARGV[2], ARGV[1])
=== a table that a helper sends, behind a condition
local function flag(on)
  if on == '1' then return redis.call('SET', KEYS[1], {}) end --! types
end
return flag(ARGV[2])
=== arithmetic on a helper's unassigned local
local function count()
  local total
  return total + 1 --! types
end
return count()
=== an argument is compared with a number
return ARGV[1] > 5 --! types
=== a helper compares a count with an argument
local function over(limit) return redis.call('INCR', KEYS[1]) > limit end --! types
return over(ARGV[1])
=== a table as a command's argument
return redis.call('SET', KEYS[1], {1}) --! types
=== a boolean as a command's argument
return redis.call('SET', KEYS[1], ARGV[1] == '1') --! types
=== `+` in place of `..`
return 'count: ' + 1 --! types
=== an array reply is concatenated
return 'members: ' .. redis.call('SMEMBERS', KEYS[1]) --! types
=== the length of a number
return #redis.call('LLEN', KEYS[1]) --! types
=== an inner `local` leaves the outer one nil
local total
for i = 1, 3 do local total = i end --! shadowed
return total + 1 --! types
=== a field of a number
return redis.call('INCR', KEYS[1]).value --! types
=== a table as a loop's limit
for i = 1, redis.call('SMEMBERS', KEYS[1]) do end --! types
=== a number is called
local count = 0
return count() --! types
=== a stored text is compared with a number, which only its default survives
return (redis.call('GET', KEYS[1]) or 0) > 5 --! types
=== `unpack` of a string
return unpack(ARGV[1]) --! types
=== `ipairs` of a number
for _ in ipairs(redis.call('LLEN', KEYS[1])) do end --! types
=== sound: helpers that test the type of their parameter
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
=== sound: a nil behind a helper's condition, which may never hold
local parent = nil
local function add(delayed, delay)
  if delayed == 'yes' then redis.call('ZADD', parent, delay * 1000, 'a') end
end
add(ARGV[2], '')
=== sound: text that Lua converts, and locals whose type changes
local sum = ARGV[1] + 1 - '0x10' * ' 2 ' .. ''
for i = ARGV[1], '3' do end
local value = ARGV[1]
value = tonumber(value)
local previous
for i = 1, 3 do
  if i > 1 then redis.call('SET', KEYS[1], previous + 1) end
  previous = i
end
local shared = 'text'
local function convert() shared = 1 end
convert()
return value > 0 and shared > 0 and (tonumber(redis.call('GET', KEYS[1])) or 0) > 0
=== sound: a helper that branches on `type`, and a nil behind a condition
local function size(value)
  if type(value) == 'table' then return #value elseif type(value) == 'string' then return value:len() end
  return value + 0
end
local function optional(extra, wanted) if wanted then return extra + 1 end end
optional(nil, ARGV[2] == 'never')
return size({}) + size('a') + size(1)
=== sound: a table with metamethods
local money = {}
setmetatable(money, {__add = function() return 'sum' end, __call = function() return 1 end})
return (money + 1) < 'z' and money()
=== sound: the results of recursion and of closures
local function countdown(n) if n > 0 then return countdown(n - 1) end return 'done' end
local function counter() local n = 0; return function() n = n + 1; return n end end
return countdown(3) < 'e' and counter()() > 0
=== sound: replies after `redis.setresp(3)`
redis.setresp(3)
redis.call('ZADD', KEYS[1], 1, 'a')
if redis.call('GET', KEYS[2]) == nil then return redis.call('ZSCORE', KEYS[1], 'a').double > 0 end
=== sound: a nested reply that is changed through an alias
-- KEYS[1] key
-- ARGV[1] fields: Option<&str>
if ARGV[1] and #ARGV[1] > 0 and not (ARGV[1] .. '' == 'x') == true then redis.call('SADD', KEYS[1], 1) end
local step = redis.call('SSCAN', KEYS[1], 0)
local members = step[2]
members[1] = tonumber(members[1])
return step[2][1] > 0
=== text that only some paths convert, or that a table hands on, is ordered against a number
local function is_late(offset) return offset and offset > 0 end --! types
local used, settings = redis.call('GET', KEYS[1]), {most = ARGV[1]}
if not used then used = 0 end
if used >= 5 then return 1 end --! types
if settings.most < 5 then return 2 end --! types
return is_late(redis.call('HMGET', KEYS[2], 'offset')[1] or cmsgpack.unpack(ARGV[2]))
=== sound: text that every path converts
local used, settings, step = redis.call('GET', KEYS[1]), {most = ARGV[1]}, redis.call('GET', KEYS[2]) or 1
if used then used = tonumber(used) else used = 0 end
for name, text in pairs(settings) do settings[name] = tonumber(text) end
if type(step) == 'string' then step = tonumber(step) or 1 end
return used < 5 and settings.most < 5 and step < 5
