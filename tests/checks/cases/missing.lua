The rule: a reply for a missing key, an item of an empty reply, an entry or a parameter that is left out, and
`None` must not reach a place that raises on them.
===
local count
if ARGV[2] == 'peek' then count = tonumber(redis.call('HGET', KEYS[1], 'n')) else count = redis.call('HINCRBY', KEYS[1], 'n', 1) end
return count + 1 --! missing_value
===
local function stored(key) return tonumber(redis.call('GET', key)) end
return math.max(stored(KEYS[1]), 1) --! missing_value
===
redis.call('RPUSH', KEYS[2], redis.call('LPOP', KEYS[1])) --! missing_value
===
local left, stamp = unpack(redis.call('HMGET', KEYS[1], 'left', 'stamp'))
return (tonumber(left) or 0) + tonumber(stamp) --! missing_value
===
local values = redis.call('MGET', KEYS[1], KEYS[2])
local all = {}
for i, value in ipairs(values) do all[#all + 1] = cmsgpack.unpack(value) end --! missing_value
===
return table.concat(redis.call('HMGET', KEYS[1], 'a', 'b'), ',') --! missing_value
===
redis.call('RPUSH', KEYS[2], unpack(redis.call('HMGET', KEYS[1], 'a', 'b'))) --! missing_value
===
local text = redis.call('GET', KEYS[1])
local a = string.sub(text, 1, 2) --! missing_value
local b = #redis.call('HGET', KEYS[2], 'a') --! missing_value
local c = redis.call('HGET', KEYS[2], 'b'):upper() --! missing_value
local d = string.format('%d', redis.call('HGET', KEYS[2], 'c')) --! missing_value
for i = 1, tonumber(redis.call('HGET', KEYS[2], 'd')) do end --! missing_value
===
for _, item in ipairs(redis.call('LPOP', KEYS[1], 5)) do end --! missing_value
return redis.call('XREAD', 'STREAMS', KEYS[2], 0)[1] --! missing_value
===
local first = redis.call('ZRANGE', KEYS[1], 0, 0)[1]
redis.call('ZREM', KEYS[1], first) --! missing_value
local events = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)
return events[1][1] --! missing_value
===
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1])
local member, score = unpack(redis.call('ZPOPMIN', KEYS[1]))
local last = redis.call('LRANGE', KEYS[2], 0, 9)
redis.call('ECHO', last[#last]) --! missing_value
return score + 1 --! missing_value
===
local value = redis.call('GET', KEYS[1])
if not value then redis.call('INCR', KEYS[2]) end
return cjson.decode(value) --! missing_value
===
-- KEYS[1] key
-- ARGV[1] life: Option<u32>
-- ARGV[2] step: Option<u32>
-- ARGV[3?] label: &str
redis.call('EXPIRE', KEYS[1], ARGV[1]) --! missing_value
local next = tonumber(ARGV[2]) + 1 --! missing_value
return 'label:' .. ARGV[3] --! missing_value
===
local function put(key, value, life)
  redis.call('SET', key, value)
  redis.call('EXPIRE', key, life) --! missing_value
end
put(KEYS[1], 1, 60)
put(KEYS[2], 1)
===
local function after(start, step) return start + step end --! missing_value
return after(1, 2) + after(1)
===
-- KEYS[1] key
-- KEYS[2..] spare
-- ARGV[1] life: Option<u32>
-- ARGV[2?] label: &str
-- ARGV[3?] more: &str
local function put(key, value, life)
  redis.call('SET', key, value)
  if life then redis.call('EXPIRE', key, life) end
end
local function after(start, step) step = step or 1; return start + step end
put(KEYS[1], ARGV[1])
if ARGV[1] ~= '' then put(KEYS[1], after(1), ARGV[1]) end
redis.call('EXPIRE', KEYS[1], tonumber(ARGV[1]) or 60)
if #KEYS > 1 then redis.call('GET', KEYS[2]) end
if ARGV[3] then return ARGV[2] .. ARGV[3] end
===
local function need(value) if not value then error('missing') end end
local text = redis.call('GET', KEYS[1])
if text then redis.call('SET', KEYS[2], text) end
if type(text) == 'string' then redis.call('SET', KEYS[2], text) end
if text == ARGV[2] then redis.call('SET', KEYS[2], text) end
if text ~= false then redis.call('SET', KEYS[2], text:upper()) end
local size = text and #text or 0
pcall(cjson.decode, text)
if ARGV[2] == 'need' then
  need(text)
  redis.call('SET', KEYS[2], text)
end
if not text then text = '{}' end
return cjson.decode(text)
===
local first = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
if first[1] then return first[2] + 1 end
if redis.call('LLEN', KEYS[2]) > 0 then redis.call('ECHO', redis.call('LRANGE', KEYS[2], 0, 0)[1]) end
while true do
  local item = redis.call('LPOP', KEYS[2])
  if not item then break end
  redis.call('ECHO', item)
end
local item = redis.call('LPOP', KEYS[2])
while item do
  redis.call('ECHO', item)
  item = redis.call('LPOP', KEYS[2])
end
===
redis.call('ZADD', KEYS[1], 1, 'a')
redis.call('ECHO', redis.call('ZRANGE', KEYS[1], 0, 0)[1])
local state = redis.call('HMGET', KEYS[2], 'a', 'b')
if not state[1] then state[1] = 0 end
return math.max(state[1], tonumber(state[2]) or 0)
===
local a, b = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
if a ~= nil then return 1 end --! constant_condition
if redis.call('LPOP', KEYS[1], 2) == nil then return 2 end --! constant_condition
if b == nil or b == false then return 3 end
===
local state = redis.call('HMGET', KEYS[1], 'left', 'stamp')
local left, stamp = tonumber(state[1]), tonumber(state[2])
if left == nil then left = 5 end
return math.min(left, stamp) --! missing_value
===
for i = 1, #ARGV do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end --! missing_value
===
local left, stamp = unpack(redis.call('HMGET', KEYS[1], 'left', 'stamp'))
if not left then left, stamp = 5, 0 end
local a, b = unpack(redis.call('HMGET', KEYS[2], 'a', 'b'))
if not a and not b then return math.min(left, stamp) end
for i = 1, #ARGV do if i < #ARGV then redis.call('ECHO', ARGV[i + 1]) end end
return math.min(a, b)
