#!lua name=shop

-- KEYS[1] stock = stock:{<item: ItemId>}
-- ARGV[1] count: u32
-- RETURN i64
redis.register_function('restock', function(keys, args)
    return redis.call('INCRBY', keys[1], args[1])
end)

-- KEYS[1] stock: &str
-- RETURN Option<i64>
local function level(keys)
    return redis.call('GET', keys[1])
end
redis.register_function{function_name = 'stockLevel', callback = level, flags = {'no-writes'}}
