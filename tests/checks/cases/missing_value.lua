A reply for a missing key, an item of an empty reply, an entry or a parameter that is left out, and
`None` must not reach a place that raises on them.
=== a field that one branch reads goes into a sum
local count
if ARGV[2] == 'peek' then count = tonumber(redis.call('HGET', KEYS[1], 'n')) else count = redis.call('HINCRBY', KEYS[1], 'n', 1) end
return count + 1 --! missing_value
=== a helper's reply goes to `math.max`
local function stored(key) return tonumber(redis.call('GET', key)) end
return math.max(stored(KEYS[1]), 1) --! missing_value
=== a popped item goes into a command
redis.call('RPUSH', KEYS[2], redis.call('LPOP', KEYS[1])) --! missing_value
=== one of two fields has a default
local left, stamp = unpack(redis.call('HMGET', KEYS[1], 'left', 'stamp'))
return (tonumber(left) or 0) + tonumber(stamp) --! missing_value
=== the items of MGET are decoded in a loop
local values = redis.call('MGET', KEYS[1], KEYS[2])
local all = {}
for i, value in ipairs(values) do all[#all + 1] = cmsgpack.unpack(value) end --! missing_value
=== the fields of HMGET go to `table.concat`
return table.concat(redis.call('HMGET', KEYS[1], 'a', 'b'), ',') --! missing_value
=== the fields of HMGET are unpacked into a command
redis.call('RPUSH', KEYS[2], unpack(redis.call('HMGET', KEYS[1], 'a', 'b'))) --! missing_value
=== string functions, a length and a loop's limit
local text = redis.call('GET', KEYS[1])
local a = string.sub(text, 1, 2) --! missing_value
local b = #redis.call('HGET', KEYS[2], 'a') --! missing_value
local c = redis.call('HGET', KEYS[2], 'b'):upper() --! missing_value
local d = string.format('%d', redis.call('HGET', KEYS[2], 'c')) --! missing_value
for i = 1, tonumber(redis.call('HGET', KEYS[2], 'd')) do end --! missing_value
=== an array reply that is nil for a missing key
for _, item in ipairs(redis.call('LPOP', KEYS[1], 5)) do end --! missing_value
return redis.call('XREAD', 'STREAMS', KEYS[2], 0)[1] --! missing_value
=== the first item of a range that may be empty
local first = redis.call('ZRANGE', KEYS[1], 0, 0)[1]
redis.call('ZREM', KEYS[1], first) --! missing_value
local events = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)
return events[1][1] --! missing_value
=== the score and the last item of replies that may be empty
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1])
local member, score = unpack(redis.call('ZPOPMIN', KEYS[1]))
local last = redis.call('LRANGE', KEYS[2], 0, 9)
redis.call('ECHO', last[#last]) --! missing_value
return score + 1 --! missing_value
=== a test that neither returns nor gives a default
local value = redis.call('GET', KEYS[1])
if not value then redis.call('INCR', KEYS[2]) end
return cjson.decode(value) --! missing_value
=== arguments that may be `None` or left out
-- KEYS[1] key
-- ARGV[1] life: Option<u32>
-- ARGV[2] step: Option<u32>
-- ARGV[3?] label: &str
redis.call('EXPIRE', KEYS[1], ARGV[1]) --! missing_value
local next = tonumber(ARGV[2]) + 1 --! missing_value
return 'label:' .. ARGV[3] --! missing_value
=== a helper's parameter that one call leaves out goes into a command
local function put(key, value, life)
  redis.call('SET', key, value)
  redis.call('EXPIRE', key, life) --! missing_value
end
put(KEYS[1], 1, 60)
put(KEYS[2], 1)
=== a helper's parameter that one call leaves out goes into a sum
local function after(start, step) return start + step end --! missing_value
return after(1, 2) + after(1)
=== the first field gets a default, and the second is used anyway
local state = redis.call('HMGET', KEYS[1], 'left', 'stamp')
local left, stamp = tonumber(state[1]), tonumber(state[2])
if left == nil then left = 5 end
return math.min(left, stamp) --! missing_value
=== a sum with a key that was not the one written
redis.call('SET', KEYS[1], 1)
redis.call('SET', KEYS[2], redis.call('GET', KEYS[2]) + ARGV[1]) --! missing_value
=== a comparison and a concatenation
local name = redis.call('HGET', KEYS[1], 'name')
local count = tonumber(redis.call('GET', KEYS[2]))
if count > 5 then return 0 end --! missing_value
return 'hello ' .. name --! missing_value
=== the default is stored in the key, and not in the local
local count = redis.call('GET', KEYS[1])
if not count then redis.call('SET', KEYS[1], 0) end
return count + 1 --! missing_value
=== a field of HMGET goes into a sum
local fields = redis.call('HMGET', KEYS[1], 'a', 'b')
return fields[1] + 1 --! missing_value
=== sound: optional entries and parameters behind a test or a default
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
=== sound: each way to test a reply before it is used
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
=== sound: tests of the first item, of a length, and in loops that pop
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
=== sound: a member that was just added, and a default that is stored into the reply
redis.call('ZADD', KEYS[1], 1, 'a')
redis.call('ECHO', redis.call('ZRANGE', KEYS[1], 0, 0)[1])
local state = redis.call('HMGET', KEYS[2], 'a', 'b')
if not state[1] then state[1] = 0 end
return math.max(state[1], tonumber(state[2]) or 0)
=== sound: fields that are stored together are tested together
local left, stamp = unpack(redis.call('HMGET', KEYS[1], 'left', 'stamp'))
if not left then left, stamp = 5, 0 end
local a, b = unpack(redis.call('HMGET', KEYS[2], 'a', 'b'))
if not a and not b then return math.min(left, stamp) end
for i = 1, #ARGV do if i < #ARGV then redis.call('ECHO', ARGV[i + 1]) end end
return math.min(a, b)
=== sound: defaults and tests of a stored number
local a, b = redis.call('GET', KEYS[1]), redis.call('GET', KEYS[1])
local c = (redis.call('GET', KEYS[2]) or 0) + 1
if a == false then a = 0 end
if b then c = b + 1 end
c = a + (b and b + 1 or 0)
if not b then return c end
return b .. ''
=== sound: the key was tested or written first
if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('GET', KEYS[1]) + 1 end
redis.call('SETNX', KEYS[2], 0)
return redis.call('GET', KEYS[2]) + 1
=== sound: one field stands for both, and a test is kept in a local
local bucket = redis.call('HMGET', KEYS[1], 'tokens', 'stamp')
local tokens, stamp = tonumber(bucket[1]), tonumber(bucket[2])
if tokens == nil then tokens = 5 else tokens = tokens + (10 - stamp) end
local value = redis.call('GET', KEYS[2])
local exists = value ~= false
if exists then return value + tokens end
=== sound: a key that is written whenever another is missing
local stamp = redis.call('GET', KEYS[1]) or 0
if stamp == 0 then redis.call('MSET', KEYS[1], 1, KEYS[2], 2) end
local half = redis.call('GET', KEYS[2]) + 1
return (half - half % 2) / 2
=== sound: a field that is named by a set's member
for _, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  if tonumber(redis.call('HGET', KEYS[2], name)) > 0 then return name end
end
