-- KEYS[1] first = <prefix: &str>:{<tag: &str>}:a
-- KEYS[2] second = other:{<tag>}:b
-- RETURN u32
return redis.call('EXISTS', KEYS[1], KEYS[2])
