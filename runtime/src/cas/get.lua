-- GET on the primary, for a user who may not send GETEX.
--
-- KEYS[1] key: &[u8]
-- RETURN Option<Vec<u8>>
return redis.call('GET', KEYS[1])
