=== the reply of SCAN taken as two values
local keys, cursor = redis.call('SCAN', tonumber(ARGV[1])) --! extra_value scan
=== `redis.pcall` used like Lua's `pcall`
local ok, reply
ok, reply = redis.pcall('GET', KEYS[1]) --! extra_value
=== sound: `unpack`, Lua's `pcall`, and a value for each name
local a, b = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
local ok, reply = pcall(redis.call, 'GET', KEYS[1])
local c, d = redis.call('GET', KEYS[1]), 1
