=== two numbers are compared as text
local limit = ARGV[1]
if (redis.call('GET', KEYS[1]) or '0') > limit then return 1 end --! text_order
=== sound: text is compared with a letter, and a number with a number
if ARGV[2] < 'm' and tonumber(ARGV[1]) < 5 then return 1 end
=== a type of the user's that the script also computes with, or compares with a stored count
-- KEYS[1] lock
-- KEYS[2] board
-- ARGV[1] fence: Fence
-- ARGV[2] version: Version
-- ARGV[3] points: Points
local newest = redis.call('HGET', KEYS[1], 'fence')
if newest and newest > ARGV[1] then return 0 end --! text_order
redis.call('HSET', KEYS[1], 'fence', ARGV[1] + 1)
if (redis.call('HGET', KEYS[1], 'version') or '0') >= ARGV[2] then return 1 end --! text_order
local best = redis.call('ZSCORE', KEYS[2], 'best')
return best and best < ARGV[3] --! text_order
=== sound: a type of the user's that may be text, and points in time
-- KEYS[1] lock
-- ARGV[1] id: Ulid
-- ARGV[2] now_ms
local newest, due = redis.call('HGET', KEYS[1], 'id') or '', redis.call('HGET', KEYS[1], 'due') or '0'
return newest < ARGV[1] and due < ARGV[2]
