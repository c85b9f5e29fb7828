-- KEYS[1] first = k1
-- KEYS[2] second = k2
return redis.call('DEL', KEYS[1], KEYS[2])
