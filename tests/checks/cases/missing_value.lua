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
=== a local that one branch leaves unassigned
local life, label = nil, false
if ARGV[2] == 'short' then life = 60 end
redis.call('EXPIRE', KEYS[1], life) --! missing_value
if redis.call('EXISTS', KEYS[2]) == 1 then label = 'old' else redis.call('INCR', KEYS[2]) end
return 'is:' .. label --! missing_value
=== a local that only an inner branch assigns, in a module's function
local M = {}
function M.delay(retries)
  local delay
  if retries > 0 then
    if retries < 9 then delay = 2 ^ retries end
  else
    delay = 0
  end
  return math.max(delay, 1) --! missing_value
end
return M.delay(tonumber(ARGV[1]))
=== a choice between a value and nil
local step = ARGV[2] ~= '' and #ARGV[2] or nil
return step * 2 --! missing_value
=== a search that may find nothing, and the last item of a list that may be empty
local place, last
for i, name in ipairs({'a', 'b'}) do
  if name == ARGV[2] then place = i break end
end
redis.call('SET', KEYS[1], place) --! missing_value
for _, item in ipairs(redis.call('LRANGE', KEYS[2], 0, 9)) do last = item end
return #last --! missing_value
=== a helper returns nil for no limit, and a test lets that through
local function free(size, taken)
  if size then return size - taken end
  return nil
end
local size = tonumber(redis.call('HGET', KEYS[1], 'size'))
local before, after = free(size, 2), free(size, 1)
if (before ~= nil and after == nil) or (before and after and after > before) then
  redis.call('PUBLISH', 'seats', 'free:' .. after) --! missing_value
end
=== helpers that run off their end, or return early without a value
local function position(list, wanted)
  for i = 1, #list do if list[i] == wanted then return i end end
end
local function load(key)
  local text = redis.call('GET', key)
  if not text then return end
  return cjson.decode(text)
end
local at = position({'a', 'b'}, ARGV[2]) - 1 --! missing_value
return load(KEYS[1]).name --! missing_value
=== a helper's `false` goes through another helper
local function rate(plan) if plan == 'free' then return false end return 5 end
local function doubled(plan) return rate(plan) end
return doubled(ARGV[2]) * 2 --! missing_value
=== a field that is tested for nil may be `cjson.null`
local function stored(key)
  local text = redis.call('GET', key)
  if not text then return nil end
  return cjson.decode(text)
end
local function starts(id) return string.sub(id, 1, 4) end --! missing_value
local job = stored(KEYS[1])
if job == nil then return 0 end
if job.due ~= nil and job.due > 5 then return 1 end --! missing_value
if job.lease ~= nil and starts(job.lease) == 'open' then return 2 end
local parent = cjson.decode(ARGV[2]).parent
if parent == nil then return 3 end
return parent.id --! missing_value
=== sound: the test that decided an assignment is made again, or a flag stands for it
local life, owner, found, size
if ARGV[2] ~= '' then life = 60 end
if ARGV[2] ~= '' then redis.call('EXPIRE', KEYS[1], life) end
if redis.call('EXISTS', KEYS[2]) == 1 then owner, found = 'ann', true end
if found then redis.call('SET', KEYS[2], owner) end
if tonumber(ARGV[1]) > 5 then size = 5 end
return (size or 1) + (size and size * 2 or 0)
=== sound: branches that list all modes, and a loop that assigns in its first pass
local function factor(unit)
  if unit == '1' then return 1 elseif unit == 'k' then return 1000 end
end
local side, first, best
if ARGV[2] == '1' then side = 'a' elseif ARGV[2] == '2' then side = 'b' end
redis.call('SET', KEYS[1], side .. factor(ARGV[2]))
for i = 1, #KEYS do
  if i == 1 then first = KEYS[i] end
  redis.call('ECHO', first)
  if not best or #KEYS[i] > best then best = #KEYS[i] end
end
return best + 1
=== sound: a helper's nil is tested, defaulted, or ruled out beforehand
local function load(key)
  local text = redis.call('GET', key)
  if not text then return nil, 'gone' end
  return text .. '!'
end
if redis.call('EXISTS', KEYS[2]) == 1 then redis.call('ECHO', load(KEYS[2])) end
local text, why = load(KEYS[1])
if text == nil or text == '' then redis.call('ECHO', text or 'none') end
if why then return why end
return #text
=== sound: `cjson.null` is ruled out, or does no harm
local job = cjson.decode('{"due": null, "tries": null, "name": null, "size": null}')
if job.due ~= nil and job.due ~= cjson.null and job.due > 5 then return 1 end
if job.tries ~= nil and type(job.tries) == 'number' then return job.tries + 1 end
if job.name == cjson.null then job.name = nil end
if job.name ~= nil then return #job.name end
if job.size ~= nil then return (tonumber(job.size) or 0) + 1 end
=== replies that are missing with their key, of commands with two words
local bytes = redis.call('MEMORY', 'USAGE', KEYS[1]) + 1 --! missing_value
return 'is ' .. redis.call('OBJECT', 'ENCODING', KEYS[2]) --! missing_value
=== keys that an index names are measured | allow=undeclared_key
local ids, total = redis.call('LRANGE', KEYS[1], 0, 9), 0
if #ids == 0 then return 0 end
for _, id in ipairs(ids) do total = total + redis.call('MEMORY', 'USAGE', 'job:' .. id) end --! missing_value
=== `None` in a `Json` argument is true, and gets no default
-- ARGV[1] options: Json<Options>
local options = cjson.decode(ARGV[1])
if options.delay then return options.delay * 1000 end --! missing_value
return (options.tries or 0) + 1 --! missing_value
=== without types, a field that is compared with nil alone may be null
-- ARGV[1] job
local job = cjson.decode(ARGV[1])
if job.lease ~= nil and #job.lease > 8 then return 1 end --! missing_value
if job.tries ~= nil and job.tries > 0 then return 2 end
if job.parent then return job.parent.id end
=== a value is tested, and then used on both sides of the test
local options, used = cmsgpack.unpack(ARGV[2]), tonumber(redis.call('GET', KEYS[1]))
local parent = options.parent
if parent then redis.call('SADD', KEYS[2], parent) end
redis.call('PUBLISH', 'jobs', 'child of ' .. parent) --! missing_value
if used and used > 5 then return 0 end
return used + 1 --! missing_value
=== a method that may run off its end is a command's last word
local Queue = {}
function Queue:first(key)
  local ids = redis.call('ZRANGE', key, 0, 0)
  if #ids > 0 then return ids[1] end
end
redis.call('ZREM', KEYS[1], Queue:first(KEYS[1])) --! missing_value
=== the first item of a list that a loop may leave empty
local open = {}
for _, key in ipairs(KEYS) do
  if redis.call('EXISTS', key) == 1 then open[#open + 1] = key end
end
return 'first:' .. open[1] --! missing_value
=== sound: a built list is measured, before its item is read or after
local open = {}
for _, key in ipairs(KEYS) do
  if redis.call('EXISTS', key) == 1 then open[#open + 1] = key end
end
local last = open[#open]
if #open > 0 then return open[1] .. last end
=== sound: a helper's result is known to be there, and a loop assigns before its `break`
local function first(key)
  local ids = redis.call('ZRANGE', key, 0, 0)
  if #ids > 0 then return ids[1] end
end
local function size(key) if redis.call('EXISTS', key) == 1 then return 5 end end
if redis.call('ZCARD', KEYS[1]) > 0 then return 'id:' .. first(KEYS[1]) end
if size(KEYS[2]) then return size(KEYS[2]) + 1 end
local count
for _ = 1, 3 do
  count = redis.call('INCR', KEYS[2])
  if count > 5 then break end
end
return count + 1
=== one path through a helper gives no second result
local function size(key)
  if redis.call('EXISTS', key) == 0 then return 0 end
  return 1, redis.call('STRLEN', key)
end
local found, length = size(KEYS[1])
return found + length --! missing_value
=== sound: a test of a helper's first result guards its second, and an option may be left out
local function take(key)
  local count = redis.call('LLEN', key)
  if count == 0 then return -1 end
  return count, count * 2
end
local function expiry() if ARGV[2] == 'short' then return 'EX', 5 end end
redis.call('SET', KEYS[2], 1, expiry())
local count, double = take(KEYS[1])
if count < 0 then return 0 end
return double + 1
=== tests of unrelated variables do not guard a local that one path leaves nil
local ttl
if ARGV[2] ~= '' then ttl = 60 end
local total = 0
for i = 1, 3 do total = total + redis.call('INCR', KEYS[2]) end
if total > 50 then return 0 end
redis.call('EXPIRE', KEYS[1], ttl) --! missing_value
=== sound: a guard is repeated, or tests what was set beside the local, or the list that a loop walked
local options, ttl, wait, last = cmsgpack.unpack(cmsgpack.pack({})), nil, nil, nil
if options.ttl then ttl = tonumber(options.ttl) end
if options.ttl then redis.call('SETEX', KEYS[1], ttl, 0) end
local state = ARGV[2]
if redis.call('INCR', KEYS[1]) > 5 then state, wait = 'limited', 60 end
if state == 'limited' then return wait * 1000 end
local ids = redis.call('LRANGE', KEYS[2], 0, 9)
for _, id in ipairs(ids) do last = id end
if #ids > 0 then return 'id:' .. last end
=== sound: a text is split into its agreed parts
local parts = {}
for part in string.gmatch(ARGV[2] .. ':b:c', '[^:]+') do parts[#parts + 1] = part end
return redis.call('HSET', KEYS[1], parts[1], parts[2])
=== sound: a field of the script's own table guards a local
local job, id = {}, nil
if ARGV[1] ~= '0' then job.name, id = ARGV[2], 7 end
if job.name then redis.call('SET', KEYS[1], id) end
