#!lua name=bank

-- KEYS[1] account
-- RETURN i64
redis.register_function('deposit', function(keys)
    return redis.call('INCR', keys.account)
end)
