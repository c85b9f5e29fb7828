=== a key past the declared ones
-- KEYS[1] post
redis.call('GET', KEYS[1])
return redis.call('GET', KEYS[2]) --! numkeys
=== KEYS counts from 1
return redis.call('GET', KEYS[0]) --! numkeys
=== a script without a header reads a key
-- bare
local key = KEYS[1] --! numkeys
return redis.call('SET', key, ARGV[1])
=== each function of a library has its own entries
#!lua name=l
-- KEYS[1] first
-- KEYS[2] second
redis.register_function('f', function(k) return redis.call('DEL', k[1], k[2]) end)
-- KEYS[1] only
-- ARGV[1] spare --! unused
redis.register_function('g', function(k) return redis.call('DEL', k[1], k[2]) end) --! numkeys
=== sound: comments, strings and locals that are named KEYS or ARGV
-- None of these is an access: KEYS[9]
local text = "KEYS[9]" .. [[ARGV[9] ]] --[[ ARGV[9] ]]
local function first(KEYS) return KEYS[9] end
local ARGV = {}
return {text, first({}), ARGV[9]}
=== sound: a local copy of KEYS under the same name
local KEYS = KEYS
return redis.call('GET', KEYS[2])
=== sound: any index into a list
-- KEYS[1..] keys
-- ARGV[1] a
-- ARGV[2] b
for i = 1, #KEYS do redis.call('SET', KEYS[i], ARGV[i]) end
return KEYS[40]
