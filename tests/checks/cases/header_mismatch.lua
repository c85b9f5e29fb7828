=== a library's header above something that is no registration
#!lua name=l
-- KEYS[1] key --! header_mismatch
local unrelated = 1
redis.register_function('f', function() return unrelated end)
