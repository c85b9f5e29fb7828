#!lua name=bank

-- KEYS[1] account
-- ARGV[1] amount: u32
-- RETURN i64
redis.register_function('deposit', function(keys, args)
    return redis.call('INCRBY', keys.account, args.amount)
end)

-- KEYS[1] account
-- RETURN Option<i64>
redis.register_function{function_name = 'peek', flags = {'no-writes'}, callback = function(keys)
    return redis.call('GET', keys[1])
end}
