#!lua name=queue

-- KEYS[1] list: &str
-- RETURN u64
redis.register_function('qLength', function(keys) return redis.call('LLEN', keys[1]) end)

redis.register_function('qClear', function(keys) return redis.call('DEL', keys[1]) end)
