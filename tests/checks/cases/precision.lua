A Lua number holds integers up to 2^53, and becomes text with 14 digits.
=== a time in microseconds becomes text or grows past 2^53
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
=== 64-bit arguments become Lua numbers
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
=== the parts of TIME are joined as text, and a 64-bit argument is returned
-- ARGV[1] sequence: i64
local clock = redis.call('TIME')
local millis = clock[1] .. string.sub(clock[2], 1, 3) --! precision
local seconds = tostring(clock[1] + clock[2] / 1e6) --! precision
return {millis, seconds, tonumber(ARGV[1])} --! precision
=== sound: large integers that stay text or are formatted, and amounts that are small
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
