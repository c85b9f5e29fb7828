-- Counts a request against the user's limit.
--
-- KEYS[1] counter = hits:<user: u64>
-- ARGV[1] limit: u32
-- ARGV[2] window: Millis
-- RETURN Allowed = {'allowed', <left: u32>}
-- RETURN Refused = {'refused', <wait: Millis>}
local hits = redis.call('INCR', KEYS[1])
if hits == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
local left = ARGV[1] - hits
if left < 0 then return {'refused', redis.call('PTTL', KEYS[1])} end
return {'allowed', left}
