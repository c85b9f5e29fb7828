=== a stream that is named `streams`
return redis.call('XREAD', 'STREAMS', 'streams', 0) --! undeclared_key
=== a key that is built from an argument
return redis.call('GET', 'user:' .. ARGV[1]) --! undeclared_key
=== keys from arguments, constants and replies, in any place of a command
redis.call('DEL', KEYS[1], ARGV[2]) --! undeclared_key
redis.call('INCR', 'counter') --! undeclared_key
redis.call('GET', string.format('a:%s', ARGV[1])) --! undeclared_key
for _, key in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  redis.call('DEL', key) --! undeclared_key
end
redis.call('ZUNIONSTORE', KEYS[1], 2, KEYS[2], 'other') --! undeclared_key
redis.call('XREAD', 'COUNT', 1, 'STREAMS', 'events', '0') --! undeclared_key
=== on a cluster, a key that is built from another and passed to a helper | cluster
local function bump(key) return redis.call('INCR', key) end --! undeclared_key
return bump(KEYS[1]) + bump(KEYS[1] .. ':total')
=== sound: a group and a consumer that are named `streams`
-- KEYS[1] events
redis.call('XGROUP', 'CREATE', KEYS[1], 'streams', 0, 'MKSTREAM')
return redis.call('XREADGROUP', 'GROUP', 'streams', 'streams', 'STREAMS', KEYS[1], '>')
=== sound: a declared key by its text, an unknown value, and a channel | cluster
-- KEYS[1] settings = settings
local key = 'unset'
if redis.call('EXISTS', 'settings') == 0 then key = KEYS[1] end
redis.call('MSET', key, 'a', KEYS[1], 'b')
redis.call('ZUNION', 0 + 0 + 1, KEYS[1] and cjson.decode('"z"'), 'WEIGHTS', 2)
return redis.call('PUBLISH', 'channel', 'news')
