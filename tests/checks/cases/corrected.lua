A release reported a false error in each of these.
=== ZREVRANGE takes a LIMIT that limits nothing
return redis.call('ZREVRANGE', KEYS[1], 0, 9, 'LIMIT', 0, -1)
=== a key that is named `weights`
-- KEYS[1] weights = weights
redis.call('DEL', KEYS[1])
return redis.call('ZUNION', 1, 'weights')
=== a key that is named `streams`, among the streams of XREAD | deny=key_as_value
-- KEYS[1] other
-- KEYS[2] own = streams
-- ARGV[1] id
return redis.call('XREAD', 'STREAMS', KEYS[1], 'streams', KEYS[2], 0, 0, ARGV[1])
