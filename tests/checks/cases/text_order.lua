=== two numbers are compared as text
local limit = ARGV[1]
if (redis.call('GET', KEYS[1]) or '0') > limit then return 1 end --! text_order
=== sound: text is compared with a letter, and a number with a number
if ARGV[2] < 'm' and tonumber(ARGV[1]) < 5 then return 1 end
