-- KEYS.own = <self.place.0>:own:<n: u8>
-- KEYS.rest..
-- ARGV.id
-- RETURN {<keys: Vec<String>>, <rest: Vec<String>>, <id: String>}
local _ = KEYS.own, KEYS.job
return {KEYS, KEYS.rest, ARGV.id}
