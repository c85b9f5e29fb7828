-- Deletes two keys in one step.
--
-- KEYS[1] first: &str
-- KEYS[2] second: &str
-- RETURN u32  -- how many of them existed
return redis.call('DEL', KEYS[1], KEYS[2])
