=== a helper compares an argument with a number
local function last(order, start)
  if order == 'asc' then return start == -1 end --! constant_condition
end
return last(ARGV[2], ARGV[1])
=== a missing item of a reply is false, and never nil
local a, b = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
if a ~= nil then return 1 end --! constant_condition
if redis.call('LPOP', KEYS[1], 2) == nil then return 2 end --! constant_condition
if b == nil or b == false then return 3 end
=== an array reply is tested for truth, or compared with a new table
local found = redis.call('ZRANGEBYSCORE', KEYS[1], 0, 9)
if found then redis.log(1, 'some') end --! constant_condition
if redis.call('HMGET', KEYS[2], 'a') == false then return 2 end --! constant_condition
local names = redis.call('HKEYS', KEYS[2]) or {'default'} --! constant_condition
if names ~= {} then return 3 end --! constant_condition
=== HGETALL of a missing key is empty, and not nil
local all = redis.call('HGETALL', KEYS[1])
if not all then return 'absent' end --! constant_condition
for i = 1, #all, 2 do redis.call('HSET', KEYS[2], all[i], all[i + 1]) end
=== a count is compared with an argument's text
if redis.call('INCRBY', KEYS[1], ARGV[1]) == ARGV[1] then --! constant_condition
  redis.call('EXPIRE', KEYS[1], 60)
end
=== comparisons across types, and a count that is tested for truth
if ARGV[1] == 5 then return 1 end --! constant_condition
if redis.call('GET', KEYS[1]) == nil then return 2 end --! constant_condition
if redis.call('TYPE', KEYS[1]) == 'string' then return 3 end --! constant_condition
if redis.call('SISMEMBER', KEYS[2], 'a') == true then return 4 end --! constant_condition
if redis.call('EXISTS', KEYS[1]) then return 5 end --! constant_condition
=== `bool` and `Option` arguments are always text
-- ARGV[1] flag: bool
-- ARGV[2] limit: Option<u32>
-- ARGV[3] other: bool
local limit = ARGV[2] or 10 --! constant_condition
if ARGV[3] == 'true' then return 0 end --! constant_condition
if ARGV[1] then return limit end --! constant_condition
=== `not` binds before `==`, and a number is compared with text
if not ARGV[2] == '1' then return 1 end --! constant_condition
if tonumber(ARGV[2]) == '1' then return 2 end --! constant_condition
=== a stored text with a numeric default is compared with a number
local version = redis.call('GET', KEYS[1]) or 0
if version == tonumber(ARGV[1]) then return 1 end --! constant_condition
return (redis.call('GET', KEYS[2]) or 0) ~= 1 --! constant_condition
=== sound: a library's top-level locals keep what other calls gave them
#!lua name=l
local calls, seen = 0, nil
local state = {ready = false}
redis.register_function('f', function() calls, seen, state.ready = calls + 1, {1}, true end)
-- RETURN i64
redis.register_function('g', function()
    if state.ready and seen then return seen[1] + calls end
    return 0
end)
=== sound: a needless test of an array reply that changes nothing
local found, state = redis.call('SMEMBERS', KEYS[1]), redis.call('HMGET', KEYS[2], 'a')
if not found or #found == 0 then return 0 end
if state and state[1] then return 1 end
local values = redis.call('HVALS', KEYS[2])
if values then
  for _, name in ipairs(redis.call('HKEYS', KEYS[2]) or {}) do end
end
=== sound: comparisons that can go either way, and harmless extra tests | allow=key_type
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
=== sound: the comparison is with the default, or the value may have become a number
local none, limit = -1, tonumber(ARGV[1])
local a, b = redis.call('GET', KEYS[1]) or none, redis.call('GET', KEYS[2]) or limit
local c, d = redis.call('GET', KEYS[1]) or 0, redis.call('GET', KEYS[2]) or 0
local e = redis.call('GET', KEYS[1]) or 0
if ARGV[2] == 'a' then c = c + 1 end
if ARGV[2] == 'a' then e = 7 end
return a == -1 or b == limit or c == 1 or d == 1 or d == '1' or e == 7
