-- The first reply is too large for a server with a small output limit, which then drops the client.
--
-- KEYS[1] counter: &str
local runs = redis.call('INCR', KEYS[1])
return runs == 1 and string.rep('x', 2 ^ 25) or runs
