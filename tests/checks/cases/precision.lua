The rules: a Lua number holds integers up to 2^53, and becomes text with 14 digits. `cjson` cannot tell an empty
array from an empty object.
===
local seconds, micros = unpack(redis.call('TIME'))
local now = tonumber(seconds) * 1e6 + tonumber(micros)
redis.call('SET', KEYS[1], tostring(now)) --! precision
redis.call('ZCOUNT', KEYS[2], '(' .. now - 1000, '+inf') --! precision
redis.call('SET', KEYS[1], cjson.encode({event = {at = now}})) --! precision
redis.call('SET', KEYS[1], table.concat({'at', now}, ':')) --! precision
redis.call('SET', KEYS[1], string.format('%d%%:%s', 5, now)) --! precision
redis.call('SET', KEYS[1], seconds .. micros) --! precision
redis.call('SET', KEYS[1], string.format('%d.%d', seconds, micros)) --! precision
redis.call('SET', KEYS[1], now * 1000) --! precision
===
-- KEYS[1] key
-- KEYS[2] set
-- ARGV[1] order_id: u64
-- ARGV[2] amount: i64
-- ARGV[3] now_us: u64
local id = tonumber(ARGV[1])
redis.call('SADD', KEYS[2], id) --! precision
redis.call('SET', KEYS[1], ARGV[1] + 1) --! precision
redis.call('INCRBY', KEYS[1], -ARGV[2]) --! precision
if id > (tonumber(redis.call('GET', KEYS[1])) or 0) then return 'order:' .. id end --! precision
if tonumber(redis.call('GET', KEYS[1])) == tonumber(ARGV[2]) then return 1 end --! precision
return 'at:' .. (ARGV[3] + 5) --! precision
===
-- KEYS[1] key
-- ARGV[1] order_id: u64
-- ARGV[2] limit: u64
-- ARGV[3] now_ms: u64
-- ARGV[4] cost: u64
local clock = redis.call('TIME')
local micros = clock[1] * 1000000 + clock[2]
redis.call('SET', KEYS[1], micros)
redis.call('SET', KEYS[1], string.format('%d:%s', micros, clock[1]) .. string.format('%d.%06d', clock[1], clock[2]))
redis.call('SET', KEYS[1], clock[1] .. ':' .. clock[2] .. 'order:' .. ARGV[1] .. tonumber(ARGV[3]))
redis.call('SET', KEYS[1], tonumber(ARGV[3]))
redis.call('INCRBY', KEYS[1], tonumber(ARGV[4]))
if redis.call('INCR', KEYS[1]) > tonumber(ARGV[2]) or tonumber(ARGV[1]) == 0 then return ARGV[2] - 1 end
===
local job = redis.call('LPOP', KEYS[1])
if not job then return end
local decoded = cjson.decode(job)
decoded.attempts = 1
redis.call('RPUSH', KEYS[2], cjson.encode(decoded)) --! lossy_json
===
return cjson.encode({body = cjson.decode(ARGV[2])}) --! lossy_json
===
return cjson.encode({tags = redis.call('SMEMBERS', KEYS[1])}) --! lossy_json
===
local state = cjson.decode(redis.call('GET', KEYS[1]) or '{}')
state.visits = (state.visits or 0) + 1
redis.call('SET', KEYS[1], cjson.encode(state))
local tags = redis.call('SMEMBERS', KEYS[2])
return #tags == 0 and '[]' or cjson.encode(tags)
===
-- ARGV[1] sequence: i64
local clock = redis.call('TIME')
local millis = clock[1] .. string.sub(clock[2], 1, 3) --! precision
local seconds = tostring(clock[1] + clock[2] / 1e6) --! precision
return {millis, seconds, tonumber(ARGV[1])} --! precision
