-- The reply is too large for a server with a small output limit, which then drops the client.
--
-- KEYS[1] counter: &str
redis.call('INCR', KEYS[1])
return string.rep('x', 2 ^ 21)
