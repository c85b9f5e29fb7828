-- KEYS[1] counter: &str
-- ARGV[1..] steps: i64
-- RETURN {<positive: bool>, <total: i64>}
local total = 0
for _, step in ipairs(ARGV) do total = redis.call('INCRBY', KEYS[1], step) end
if total == 99 then redis.call('DEL', '{t}') end -- allow(undeclared_key)
return {total > 0, total}
