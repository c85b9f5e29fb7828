-- Counts a request against the user's limit for this minute.
--
-- KEYS[1] counter = hits:<user: u64>
-- ARGV[1] limit: u32
-- RETURN Allowed = <left: u32>
-- RETURN Refused = 'refused'
local left = ARGV[1] - redis.call('INCR', KEYS[1])
if redis.call('TTL', KEYS[1]) < 0 then redis.call('EXPIRE', KEYS[1], 60) end
if left < 0 then return 'refused' end
return left
