-- KEYS[1] key: &str
if redis.call("EXISTS", KEYS[1]) != 0 then return `1` end
