#!lua name=counter

-- KEYS[1] counter: &str
-- RETURN i64
redis.register_function('add', function(keys) return redis.call('INCR', keys[1]) end)
