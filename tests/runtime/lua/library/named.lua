#!lua name=named

-- KEYS.list
-- ARGV.first: &str
-- ARGV.rest..: u32
-- RETURN Vec<String>
redis.register_function('fill', function(k, a)
    redis.call('RPUSH', k.list, unpack(a.rest))
    redis.call('LPUSH', k.list, a.first)
    return redis.call('LRANGE', k.list, 0, -1)
end)
