A reply is a flat array from 1. A list ends at its first nil.
=== a reply is read by name, or from 0
local user = redis.call('HMGET', KEYS[1], 'name', 'city')
local a = user.name --! table_shape
local b = redis.call('ZRANGE', KEYS[2], 0, 9, 'WITHSCORES')[ARGV[2]] --! table_shape
local c = redis.call('TIME')[0] --! table_shape
local all = redis.call('HKEYS', KEYS[1])
for i = #all, 0, -1 do a = all[i] end --! table_shape
for i = 0, #all - 1 do a = all[i] end --! table_shape
a = all[ARGV[1] % #all] --! table_shape
=== `pairs` over HGETALL, as if it were a map
for name, value in pairs(redis.call('HGETALL', KEYS[1])) do
  redis.call('HSET', KEYS[2], name, value) --! table_shape
  if name == 'city' then return value end --! table_shape
end
=== scores are taken for members
for _, member in ipairs(redis.call('ZRANGE', KEYS[1], 0, 9, 'WITHSCORES')) do
  redis.call('SADD', KEYS[2], member) --! table_shape
end
local top = redis.call('ZPOPMAX', KEYS[1])
if #top > 0 then redis.call('SREM', KEYS[2], top[2]) end --! table_shape
=== a member is taken for its score
local oldest = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if #oldest > 0 then return tonumber(oldest[1]) + 60 end --! table_shape
=== `tonumber` leaves holes in a returned list
local numbers = {}
for i, text in ipairs(redis.call('MGET', KEYS[1], KEYS[2])) do numbers[i] = tonumber(text) end
return {1, numbers} --! table_shape
=== items are set to nil before `table.concat`
local all = redis.call('LRANGE', KEYS[1], 0, 99)
for i = 1, #all do
  if all[i] == ARGV[2] then all[i] = nil end
end
return table.concat(all, ',') --! table_shape
=== a map's length
local seen = {}
for _, name in ipairs(redis.call('LRANGE', KEYS[1], 0, 99)) do seen[name] = true end
return #seen --! table_shape
=== a stream's field by name, and a record's length
local user = {kind = 'user'}
for _, event in ipairs(redis.call('XRANGE', KEYS[2], '-', '+', 'COUNT', 9)) do
  user.last = event[2].name --! table_shape
end
local settings = {retries = 3}
return #settings --! table_shape
=== a loop over KEYS from 0
for i = 0, #KEYS - 1 do redis.call('DEL', KEYS[i]) end --! table_shape
=== sound: flat replies that are read in pairs, and indices that start at 1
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
=== sound: a loop that fills two places in every other pass
local scored, words = redis.call('ZPOPMIN', KEYS[1], 9), {}
for i, item in ipairs(scored) do
  if i % 2 == 1 then
    words[i] = ARGV[1]
    words[i + 1] = item
  end
end
if #scored > 0 then redis.call('ZADD', KEYS[2], unpack(words)) end
=== pairs are walked backwards, from the wrong end
local scored = redis.call('ZRANGE', KEYS[1], 0, 9, 'WITHSCORES')
for i = #scored, 1, -2 do redis.call('ZREM', KEYS[1], scored[i]) end --! table_shape
=== sound: pairs are walked backwards
local scored, fields = redis.call('ZRANGE', KEYS[1], 0, 9, 'WITHSCORES'), redis.call('HGETALL', KEYS[2])
for i = #scored, 1, -2 do redis.call('ZREM', KEYS[1], scored[i - 1]) end
for i = #fields - 1, 0, -2 do redis.call('HDEL', KEYS[2], fields[i]) end
