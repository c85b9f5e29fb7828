===
return ARGV[1] > 5 --! types
===
local function over(limit) return redis.call('INCR', KEYS[1]) > limit end --! types
return over(ARGV[1])
===
return redis.call('SET', KEYS[1], {1}) --! types
===
return redis.call('SET', KEYS[1], ARGV[1] == '1') --! types
===
return 'count: ' + 1 --! types
===
return 'members: ' .. redis.call('SMEMBERS', KEYS[1]) --! types
===
return #redis.call('LLEN', KEYS[1]) --! types
===
local total
for i = 1, 3 do local total = i end
return total + 1 --! types
===
return redis.call('INCR', KEYS[1]).value --! types
===
for i = 1, redis.call('SMEMBERS', KEYS[1]) do end --! types
===
local count = 0
return count() --! types
===
return (redis.call('GET', KEYS[1]) or 0) > 5 --! types
===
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
===
local function size(value)
  if type(value) == 'table' then return #value elseif type(value) == 'string' then return value:len() end
  return value + 0
end
local function optional(extra, wanted) if wanted then return extra + 1 end end
optional(nil, ARGV[2] == 'never')
return size({}) + size('a') + size(1)
===
local money = {}
setmetatable(money, {__add = function() return 'sum' end, __call = function() return 1 end})
return (money + 1) < 'z' and money()
===
local function countdown(n) if n > 0 then return countdown(n - 1) end return 'done' end
local function counter() local n = 0; return function() n = n + 1; return n end end
return countdown(3) < 'e' and counter()() > 0
===
redis.setresp(3)
redis.call('ZADD', KEYS[1], 1, 'a')
if redis.call('GET', KEYS[2]) == nil then return redis.call('ZSCORE', KEYS[1], 'a').double > 0 end
===
if redis.call('INCRBY', KEYS[1], ARGV[1]) == ARGV[1] then --! constant_condition
  redis.call('EXPIRE', KEYS[1], 60)
end
===
if ARGV[1] == 5 then return 1 end --! constant_condition
if redis.call('GET', KEYS[1]) == nil then return 2 end --! constant_condition
if redis.call('TYPE', KEYS[1]) == 'string' then return 3 end --! constant_condition
if redis.call('SISMEMBER', KEYS[2], 'a') == true then return 4 end --! constant_condition
if redis.call('EXISTS', KEYS[1]) then return 5 end --! constant_condition
===
-- ARGV[1] flag: bool
-- ARGV[2] limit: Option<u32>
-- ARGV[3] other: bool
local limit = ARGV[2] or 10 --! constant_condition
if ARGV[3] == 'true' then return 0 end --! constant_condition
if ARGV[1] then return limit end --! constant_condition
=== allow=key_type
-- KEYS[1] key
-- ARGV[1] flag: bool
-- ARGV[2] limit: Option<u32>
-- ARGV[3?] extra: u32
local value, count = redis.call('GET', KEYS[1]), redis.call('LLEN', KEYS[1])
if value == nil or value == false then value = 0 end
if redis.call('HGET', KEYS[1], 'a') ~= false then return 1 end
if tonumber(redis.call('GET', KEYS[1])) == nil then value = 1 end
if ARGV[1] == 1 or ARGV[1] == '1' then value = 2 end
if ARGV[2] and ARGV[2] ~= '' then value = 3 end
if count and count > 0 then value = 4 end
if redis.call('TYPE', KEYS[1]).ok == 'none' and redis.call('SET', KEYS[1], 1, 'NX') then value = 5 end
if KEYS[1] == nil then value = 6 end
if ARGV[3] then return ARGV[3] end
===
redis.call('SET', KEYS[1], 1)
redis.call('SET', KEYS[2], redis.call('GET', KEYS[2]) + ARGV[1]) --! missing_value
===
local name = redis.call('HGET', KEYS[1], 'name')
local count = tonumber(redis.call('GET', KEYS[2]))
if count > 5 then return 0 end --! missing_value
return 'hello ' .. name --! missing_value
===
local count = redis.call('GET', KEYS[1])
if not count then redis.call('SET', KEYS[1], 0) end
return count + 1 --! missing_value
===
local fields = redis.call('HMGET', KEYS[1], 'a', 'b')
return fields[1] + 1 --! missing_value
===
local a, b = redis.call('GET', KEYS[1]), redis.call('GET', KEYS[1])
local c = (redis.call('GET', KEYS[2]) or 0) + 1
if a == false then a = 0 end
if b then c = b + 1 end
c = a + (b and b + 1 or 0)
if not b then return c end
return b .. ''
===
if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('GET', KEYS[1]) + 1 end
redis.call('SETNX', KEYS[2], 0)
return redis.call('GET', KEYS[2]) + 1
===
local bucket = redis.call('HMGET', KEYS[1], 'tokens', 'stamp')
local tokens, stamp = tonumber(bucket[1]), tonumber(bucket[2])
if tokens == nil then tokens = 5 else tokens = tokens + (10 - stamp) end
local value = redis.call('GET', KEYS[2])
local exists = value ~= false
if exists then return value + tokens end
===
local limit = ARGV[1]
if (redis.call('GET', KEYS[1]) or '0') > limit then return 1 end --! text_order
===
if ARGV[2] < 'm' and tonumber(ARGV[1]) < 5 then return 1 end
===
local a = "\x41" --! escape
local b = "\u{41}" --! escape
local c = 'a\z b' --! escape
return string.match(a, '\d+') --! escape
===
return {"\\x41", "\65\n\"", [[\x41]], '\-'} -- \x41
===
return unpack(ARGV[1]) --! types
===
for _ in ipairs(redis.call('LLEN', KEYS[1])) do end --! types
===
if not ARGV[2] == '1' then return 1 end --! constant_condition
if tonumber(ARGV[2]) == '1' then return 2 end --! constant_condition
===
-- KEYS[1] key
-- ARGV[1] fields: Option<&str>
if ARGV[1] and #ARGV[1] > 0 and not (ARGV[1] .. '' == 'x') == true then redis.call('SADD', KEYS[1], 1) end
local step = redis.call('SSCAN', KEYS[1], 0)
local members = step[2]
members[1] = tonumber(members[1])
return step[2][1] > 0
===
local stamp = redis.call('GET', KEYS[1]) or 0
if stamp == 0 then redis.call('MSET', KEYS[1], 1, KEYS[2], 2) end
local half = redis.call('GET', KEYS[2]) + 1
return (half - half % 2) / 2
===
for _, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  if tonumber(redis.call('HGET', KEYS[2], name)) > 0 then return name end
end
===
return 1, 2 --! lossy_reply
===
local version = redis.call('GET', KEYS[1]) or 0
if version == tonumber(ARGV[1]) then return 1 end --! constant_condition
return (redis.call('GET', KEYS[2]) or 0) ~= 1 --! constant_condition
===
local none, limit = -1, tonumber(ARGV[1])
local a, b = redis.call('GET', KEYS[1]) or none, redis.call('GET', KEYS[2]) or limit
local c, d = redis.call('GET', KEYS[1]) or 0, redis.call('GET', KEYS[2]) or 0
local e = redis.call('GET', KEYS[1]) or 0
if ARGV[2] == 'a' then c = c + 1 end
if ARGV[2] == 'a' then e = 7 end
return a == -1 or b == limit or c == 1 or d == 1 or d == '1' or e == 7
