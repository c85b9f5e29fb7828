-- Counts a request against the user's limit.
--
-- KEYS.counter = hits:<user: u64>
-- ARGV.limit: u32
-- ARGV.window: Millis
-- RETURN Allowed = {'allowed', <left: u32>}
-- RETURN Refused = {'refused', <wait: Millis>}
local hits = redis.call('INCR', KEYS.counter)
if hits == 1 then redis.call('PEXPIRE', KEYS.counter, ARGV.window) end
local left = ARGV.limit - hits
if left < 0 then return {'refused', redis.call('PTTL', KEYS.counter)} end
return {'allowed', left}
