=== fractions, holes and named fields
if ARGV[2] == 'a' then return 3.99 end --! lossy_reply
if ARGV[2] == 'b' then return {1, ARGV[1] / 3} end --! lossy_reply
if ARGV[2] == 'c' then return {1, nil, 3} end --! lossy_reply
if ARGV[2] == 'd' then return {count = 1} end --! lossy_reply
if ARGV[2] == 'e' then return {tonumber(redis.call('GET', KEYS[1])), 1} end --! lossy_reply
local result = {}
result.total = 1 --! lossy_reply
return result
=== a product of an `f64` argument
-- ARGV[1] price: f64
return tonumber(ARGV[1]) * 2 --! lossy_reply
=== a second returned value
return 1, 2 --! lossy_reply
=== sound: whole numbers, text, `false` and RESP3 doubles
if ARGV[2] == 'a' then return {math.floor(ARGV[1] / 3), tostring(1 / 3), 6 / 3} end
if ARGV[2] == 'b' then return {1, false, redis.call('GET', KEYS[1])} end
if ARGV[2] == 'c' then return {double = 3.5} end
if ARGV[2] == 'd' then return #redis.call('HGETALL', KEYS[1]) / 2 end
return cjson.encode({count = 0.5})
