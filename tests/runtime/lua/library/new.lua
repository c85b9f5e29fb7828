#!lua name=journal
--- @include "shared"

-- KEYS[1] log: &str
-- ARGV[1] id: u64
-- RETURN String
redis.register_function('append', function(keys, args) return log(keys[1], 'new', args[1]) end)

-- RETURN i64
redis.register_function('added', function() return 1 end)
