===
-- KEYS[1] post
redis.call('GET', KEYS[1])
return redis.call('GET', KEYS[2]) --! numkeys
===
return redis.call('GET', KEYS[0]) --! numkeys
===
local base = 1
return redis.call('SET', KEYS[1], ARGV[base + 2]) --! numargs
===
local args = ARGV
local function arg_at(n) return args[n] end --! numargs
return redis.call('SET', KEYS[1], arg_at(3))
===
-- bare
local key = KEYS[1] --! numkeys
return redis.call('SET', key, ARGV[1])
===
-- KEYS[1] key
-- ARGV[1] used
-- ARGV[2] forgotten --! unused
-- ARGV[3..] rest --! unused
return redis.call('SET', KEYS[1], ARGV[1])
===
-- None of these is an access: KEYS[9]
local text = "KEYS[9]" .. [[ARGV[9] ]] --[[ ARGV[9] ]]
local function first(KEYS) return KEYS[9] end
local ARGV = {}
return {text, first({}), ARGV[9]}
===
local KEYS = KEYS
return redis.call('GET', KEYS[2])
===
-- KEYS[1] key
-- ARGV[1] name
-- ARGV[2..] rest
local name = table.remove(ARGV, 1)
return redis.call('RPUSH', KEYS[1], name, ARGV[1], unpack(ARGV))
===
-- KEYS[1..] keys
-- ARGV[1] a
-- ARGV[2] b
for i = 1, #KEYS do redis.call('SET', KEYS[i], ARGV[i]) end
return KEYS[40]
===
-- ARGV[1] a
-- ARGV[2] b
if #ARGV > 2 then return ARGV[3] end
===
ARGV[3] = tonumber(ARGV[1])
ARGV[1] = tonumber(ARGV[1])
return ARGV[3] > 0 and ARGV[1] > 0
===
-- ARGV[1] only_in_dead_code
-- ARGV[2] only_in_a_callback
local function never() return ARGV[1] end
return string.gsub('a', 'a', function() return ARGV[2] end)
===
pcall(function() return ARGV[7] end)
===
return redis.call('HGET', KEYS[1], KEYS[2]) --! key_as_value
===
redis.call('SADD', KEYS[1], KEYS[2])
return redis.call('EXISTS', KEYS[2])
===
return redis.call('PUBLISH', KEYS[2], redis.call('INCR', KEYS[1]))
===
local both = {KEYS[2]}
redis.call('SADD', KEYS[1], KEYS[2])
return redis.call('DEL', unpack(both))
===
return redis.call('GET', 'user:' .. ARGV[1]) --! undeclared_key
===
redis.call('DEL', KEYS[1], ARGV[2]) --! undeclared_key
redis.call('INCR', 'counter') --! undeclared_key
redis.call('GET', string.format('a:%s', ARGV[1])) --! undeclared_key
for _, key in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  redis.call('DEL', key) --! undeclared_key
end
redis.call('ZUNIONSTORE', KEYS[1], 2, KEYS[2], 'other') --! undeclared_key
redis.call('XREAD', 'COUNT', 1, 'STREAMS', 'events', '0') --! undeclared_key
=== cluster
local function bump(key) return redis.call('INCR', key) end --! undeclared_key
return bump(KEYS[1]) + bump(KEYS[1] .. ':total')
=== cluster
-- KEYS[1] settings = settings
local key = 'unset'
if redis.call('EXISTS', 'settings') == 0 then key = KEYS[1] end
redis.call('MSET', key, 'a', KEYS[1], 'b')
redis.call('ZUNION', 0 + 0 + 1, KEYS[1] and cjson.decode('"z"'), 'WEIGHTS', 2)
return redis.call('PUBLISH', 'channel', 'news')
=== warn=aliased_key
local key = KEYS[1]
redis.call('GET', KEYS[1])
return redis.call('GET', key) --! aliased_key
=== cluster
-- allow(unused)
-- KEYS[1] one = k1
-- KEYS[2] two = k2 --! cross_slot
-- KEYS[3] empty = {}{k1} --! cross_slot
=== cluster
-- allow(unused)
-- KEYS[1] marker = user:<u>:article:{<a>}
-- KEYS[2] tally = vote:article:{<a>}
-- KEYS[3] second_tag_is_ignored = {<a>}{<u>}
-- KEYS[4] passed
-- KEYS[5] whole = <a>
=== cluster
-- allow(unused)
-- KEYS[1] nested = {{a}}
-- KEYS[2] unclosed = {a
===
-- allow(unused)
-- KEYS[1] one = k1
-- KEYS[2] two = k2
=== cluster
#!lua flags=no-cluster
--^ cross_slot
===
--[[
 * KEYS[1] key          *
 * ARGV[1] _reserved    *
]]
-- bare
return redis.call('GET', KEYS[1])
