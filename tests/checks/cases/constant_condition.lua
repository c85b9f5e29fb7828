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
=== a length is tested for truth
local function take(ids) if #ids then return ids[1] end end --! constant_condition
local due = redis.call('ZRANGE', KEYS[1], 0, 5)
local count = #due
if not count then return 0 end --! constant_condition
if ARGV[2] ~= '' and table.getn(due) then take(due) end --! constant_condition
return #ARGV[2] and 1 or 0 --! constant_condition
=== other numbers are tested for truth
local function is_open(key) if redis.call('GET', key) then return 1 end return 0 end
local life = tonumber(ARGV[2]) or 0
if life then redis.call('SET', KEYS[1], life) end --! constant_condition
if is_open(KEYS[1]) then redis.call('ECHO', 1) end --! constant_condition
if bit.band(ARGV[1], 4) then redis.call('ECHO', 2) end --! constant_condition
if redis.call('SMISMEMBER', KEYS[2], 'a')[1] then return 3 end --! constant_condition
=== sound: numbers that may be missing, are compared too, or are checked as input
local function expire(key, life) if life then redis.call('EXPIRE', key, life) end end
local items, size, rank = redis.call('LRANGE', KEYS[1], 0, 9), tonumber(ARGV[1]), redis.call('ZRANK', KEYS[2], 'a')
if not size then return redis.error_reply('BAD size') end
expire(KEYS[1], #items + 1)
if #items and #items > 0 then return 1 end
if rank or tonumber(ARGV[2]) then return #items or 0 end
=== the second half of a comparison is only a constant
local is_small = tonumber(ARGV[1]) == 1 or 2 --! constant_condition
if ARGV[2] == 'a' or ARGV[2] == 'b' or 'c' then return is_small end --! constant_condition
=== sound: a constant as one side of a choice
return {ARGV[2] == 'a' and 'x' or 'y', ARGV[2] == 'b' or 0}
=== a list that a loop fills is tested for truth
local found = {}
for _, key in ipairs(KEYS) do
  if redis.call('EXISTS', key) == 1 then found[#found + 1] = key end
end
if found then return 1 end --! constant_condition
