=== a computed index past the declared arguments
local base = 1
return redis.call('SET', KEYS[1], ARGV[base + 2]) --! numargs
=== an index that reaches an alias through a helper
local args = ARGV
local function arg_at(n) return args[n] end --! numargs
return redis.call('SET', KEYS[1], arg_at(3))
=== sound: ARGV is shifted by `table.remove`
-- KEYS[1] key
-- ARGV[1] name
-- ARGV[2..] rest
local name = table.remove(ARGV, 1)
return redis.call('RPUSH', KEYS[1], name, ARGV[1], unpack(ARGV))
=== sound: an index behind a test of the length
-- ARGV[1] a
-- ARGV[2] b
if #ARGV > 2 then return ARGV[3] end
=== sound: the script assigns to ARGV
ARGV[3] = tonumber(ARGV[1])
ARGV[1] = tonumber(ARGV[1])
return ARGV[3] > 0 and ARGV[1] > 0
=== sound: an index past the end under `pcall`
pcall(function() return ARGV[7] end)
