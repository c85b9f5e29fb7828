#!lua name=bench

-- KEYS[1] marker: &str
-- KEYS[2] tally: &str
-- ARGV[1] weight: u32
-- RETURN i64
redis.register_function('with_keys', function(keys, args)
    redis.call('SET', keys[1], 1)
    return redis.call('INCRBY', keys[2], args[1])
end)
