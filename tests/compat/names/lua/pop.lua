-- KEYS.seen = <self.tenant>:{<self.place.name>}:seen
-- RETURN Popped = <key: String>
-- RETURN Empty  = nil
local id = redis.call('LPOP', KEYS.due)
if not id then return nil end
redis.call('SADD', KEYS.seen, id)
redis.call('DEL', KEYS.job(id))
return KEYS.job(id)
