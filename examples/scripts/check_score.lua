-- Tells whether the score in a key has reached a minimum.
--
-- KEYS[1] score: &str
-- ARGV[1] minimum: i64
-- RETURN Missing = nil
-- RETURN Below   = {'below', <score: i64>}
-- RETURN Reached = {'reached', <score: i64>}
local score = redis.call('GET', KEYS[1])
if not score then return nil end
if tonumber(score) < tonumber(ARGV[1]) then return {'below', score} end
return {'reached', score}
