The rules: `unpack` needs a list that is short, not empty where the command needs an item, and last.
A reply is a flat array from 1, which is true even when it is empty. A list ends at its first nil.
===
local all = redis.call('SMEMBERS', KEYS[1])
if #all > 0 then redis.call('RPUSH', KEYS[2], unpack(all)) end --! unpack
===
local function fields(key) return redis.call('HGETALL', key) end
local all = fields(KEYS[1])
if next(all) then redis.call('HSET', KEYS[2], unpack(all, 1, #all)) end --! unpack
===
local names = {}
for _, id in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do names[#names + 1] = 'job:' .. id end
if #names > 0 then redis.call('SADD', KEYS[2], unpack(names)) end --! unpack
===
local all, cursor = {}, '0'
repeat
  local page = redis.call('SSCAN', KEYS[1], cursor)
  cursor = page[1]
  for _, member in ipairs(page[2]) do table.insert(all, member) end
until cursor == '0'
if #all > 0 then redis.call('SREM', KEYS[1], unpack(all)) end --! unpack
===
local page = redis.call('SSCAN', KEYS[1], 0)
redis.call('SREM', KEYS[1], unpack(page[2])) --! unpack
===
local due = redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1], 'LIMIT', 0, 100)
if #due > 0 then redis.call('RPUSH', KEYS[2], unpack(due)) end
redis.call('ZREM', KEYS[1], unpack(due)) --! unpack
===
-- KEYS[1] key
-- ARGV[1..] names: &str
local kept = {}
for _, name in ipairs(ARGV) do
  if name ~= '' then table.insert(kept, name) end
end
redis.call('SADD', KEYS[1], unpack(kept)) --! unpack
===
-- KEYS[1] key
-- ARGV[1..] names: &str  -- may be empty
redis.call('SADD', KEYS[1], unpack(ARGV)) --! unpack
===
local some = redis.call('SPOP', KEYS[1], 5)
if #some == 0 then return end
redis.call('ZADD', KEYS[2], 1, unpack(some), 2, 'last') --! unpack
return {unpack(some), 'end'} --! unpack
===
local all = redis.call('SMEMBERS', KEYS[1])
for i = 1, #all, 1000 do redis.call('SADD', KEYS[2], unpack(all, i, math.min(i + 999, #all))) end
if #all > 0 and #all < 5000 then redis.call('SADD', KEYS[2], unpack(all)) end
local batch = {}
for _, member in ipairs(all) do
  batch[#batch + 1] = member
  if #batch == 1000 then
    redis.call('SADD', KEYS[2], unpack(batch))
    batch = {}
  end
end
if #batch > 0 then redis.call('SADD', KEYS[2], unpack(batch)) end
local first, count = {}, 0
for _, member in ipairs(all) do
  count = count + 1
  first[count] = member
  if count == 100 then break end
end
if count > 0 then redis.call('SADD', KEYS[2], unpack(first)) end
redis.call('SADD', KEYS[2], 'own', unpack(redis.call('SPOP', KEYS[1], 5)))
===
local last = redis.call('LRANGE', KEYS[1], -10, -1)
local page = redis.call('LRANGE', KEYS[1], 0, ARGV[1])
local copy = {}
for i = 1, #page do copy[i] = page[i] end
if #page > 0 then redis.call('RPUSH', KEYS[2], unpack(copy)) end
if last[1] then redis.call('RPUSH', KEYS[2], unpack(last)) end
redis.call('LTRIM', KEYS[1], 0, 99)
return {(unpack(last)), unpack(redis.call('LRANGE', KEYS[1], 0, -1))}
===
local user = redis.call('HMGET', KEYS[1], 'name', 'city')
local a = user.name --! table_shape
local b = redis.call('ZRANGE', KEYS[2], 0, 9, 'WITHSCORES')[ARGV[2]] --! table_shape
local c = redis.call('TIME')[0] --! table_shape
local all = redis.call('HKEYS', KEYS[1])
for i = #all, 0, -1 do a = all[i] end --! table_shape
for i = 0, #all - 1 do a = all[i] end --! table_shape
a = all[ARGV[1] % #all] --! table_shape
===
for name, value in pairs(redis.call('HGETALL', KEYS[1])) do
  redis.call('HSET', KEYS[2], name, value) --! table_shape
  if name == 'city' then return value end --! table_shape
end
===
for _, member in ipairs(redis.call('ZRANGE', KEYS[1], 0, 9, 'WITHSCORES')) do
  redis.call('SADD', KEYS[2], member) --! table_shape
end
local top = redis.call('ZPOPMAX', KEYS[1])
if #top > 0 then redis.call('SREM', KEYS[2], top[2]) end --! table_shape
===
local oldest = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if #oldest > 0 then return tonumber(oldest[1]) + 60 end --! table_shape
===
local numbers = {}
for i, text in ipairs(redis.call('MGET', KEYS[1], KEYS[2])) do numbers[i] = tonumber(text) end
return {1, numbers} --! table_shape
===
local all = redis.call('LRANGE', KEYS[1], 0, 99)
for i = 1, #all do
  if all[i] == ARGV[2] then all[i] = nil end
end
return table.concat(all, ',') --! table_shape
===
local seen, slots = {}, {}
for _, name in ipairs(redis.call('LRANGE', KEYS[1], 0, 99)) do seen[name] = true end
for i = 0, 2 do slots[i] = i end
if ARGV[2] == 'a' then return slots end --! table_shape
return #seen --! table_shape
===
local flat, user, both, counts = redis.call('HGETALL', KEYS[1]), {}, {}, {}
for i = 1, #flat, 2 do user[flat[i]] = flat[i + 1] end
for i, item in ipairs(flat) do
  if i % 2 == 1 then redis.call('SADD', KEYS[2], item) end
  if item == '' then both[i] = false else both[i] = item end
end
for i = 0, #flat - 1 do counts[i] = flat[i + 1] end
for i = 0, 3 do if i > 0 then user.last = flat[i] end end
user.any = flat[ARGV[1] % 2 + 1] or counts[0] or user.city
return both
===
local found = redis.call('ZRANGEBYSCORE', KEYS[1], 0, 9)
if found then redis.log(1, 'some') end --! constant_condition
if redis.call('HMGET', KEYS[2], 'a') == false then return 2 end --! constant_condition
local names = redis.call('HKEYS', KEYS[2]) or {'default'} --! constant_condition
if names ~= {} then return 3 end --! constant_condition
===
local all = redis.call('HGETALL', KEYS[1])
if not all then return 'absent' end --! constant_condition
for i = 1, #all, 2 do redis.call('HSET', KEYS[2], all[i], all[i + 1]) end
===
local found, state = redis.call('SMEMBERS', KEYS[1]), redis.call('HMGET', KEYS[2], 'a')
if not found or #found == 0 then return 0 end
if state and state[1] then return 1 end
local values = redis.call('HVALS', KEYS[2])
if values then
  for _, name in ipairs(redis.call('HKEYS', KEYS[2]) or {}) do end
end
===
for k = 1, #KEYS do
  for a = 1, #ARGV do redis.call('SADD', KEYS[a], ARGV[a]) end --! loop
end
===
local all = redis.call('LRANGE', KEYS[1], 0, 99)
for i, item in ipairs(all) do
  if item == ARGV[2] then table.remove(all, i) end --! loop
end
===
local cursor = '0'
repeat
  local page = redis.call('HSCAN', KEYS[1], cursor) --! loop
  local cursor = page[1]
until cursor == '0'
local at = '0'
repeat
  local page = redis.call('ZSCAN', KEYS[2], at) --! loop
  if #page[2] > 0 then at = page[1] end
until at == '0'
===
local all = {'a', 'b'}
for i, item in ipairs(all) do
  if item == ARGV[2] then table.remove(all, i) break end
end
for i = 1, #KEYS do redis.call('SADD', KEYS[i], ARGV[i]) end
for k = 1, #KEYS do for a = 1, #ARGV do redis.call('SADD', KEYS[k], ARGV[a]) end end
local cursor, done = '0', false
while not done do
  local page = redis.call('SSCAN', KEYS[2], cursor)
  if page[1] == '0' then done = true else cursor = page[1] end
end
repeat
  local members
  cursor, members = unpack(redis.call('SSCAN', KEYS[2], cursor))
until cursor == '0'
===
local flat, user = redis.call('HGETALL', KEYS[1]), {kind = 'user'}
for i = 1, #flat do user[flat[i]] = flat[i + 1] end --! table_shape
for _, event in ipairs(redis.call('XRANGE', KEYS[2], '-', '+', 'COUNT', 9)) do
  user.last = event[2].name --! table_shape
end
local settings = {retries = 3}
return #settings --! table_shape
===
for i = 0, #KEYS - 1 do redis.call('DEL', KEYS[i]) end --! table_shape
===
local scored, words = redis.call('ZPOPMIN', KEYS[1], 9), {}
for i, item in ipairs(scored) do
  if i % 2 == 1 then
    words[i] = ARGV[1]
    words[i + 1] = item
  end
end
if #scored > 0 then redis.call('ZADD', KEYS[2], unpack(words)) end
