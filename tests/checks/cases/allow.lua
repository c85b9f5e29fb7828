===
-- allow(undeclared_key)
redis.call('GET', 'a')
redis.call('GET', 'b') --! undeclared_key
redis.call('GET', 'c') -- allow(undeclared_key) because the name is fixed
redis.call('GET', 'd') --! undeclared_key
-- allow(undeclared_key, scan)
-- A comment may stand between.
if ARGV[2] == 'a' then
  redis.call('GET', 'e')
  redis.call('KEYS', '*')
end
redis.call('GET', -- allow(undeclared_key)
  'f')
redis.call('GET', 'g') -- allow(scan) --! undeclared_key
===
-- allow(undeclared_key)
-- KEYS[1] spare -- allow(unused)
-- KEYS[2] other --! unused
local a = 1
return redis.call('GET', 'a')
===
-- allow(undeclard_key) --! unnamed
-- allow(users) to vote is prose.
return 1
===
-- allow(syntax) --! unnamed
return ) --! syntax
=== allow=warnings
return redis.call('GET', 'a')
