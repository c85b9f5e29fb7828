-- KEYS.stamp: &str
-- RETURN ()
--- @include "now"
redis.call('SET', KEYS.stamp, now)
