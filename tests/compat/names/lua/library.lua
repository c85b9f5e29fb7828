#!lua name=lists
-- KEYS.set
-- ARGV.ids..: u64
-- RETURN u64
redis.register_function('add', function(k, a) return redis.call('SADD', k.set, unpack(a.ids)) end)
