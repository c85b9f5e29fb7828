=== a comment covers the statement that it stands above or beside, and only the checks that it names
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
=== in the header, a comment covers the whole script, or the entry that it stands beside
-- allow(undeclared_key)
-- KEYS[1] spare -- allow(unused)
-- KEYS[2] other --! unused
local a = 1
return redis.call('GET', 'a')
=== a misspelt check is reported, and prose is not
-- allow(undeclard_key) --! unnamed
-- allow(users) to vote is prose.
return 1
=== a syntax error cannot be allowed
-- allow(syntax) --! unnamed
return ) --! syntax
=== the option silences every warning | allow=warnings
return redis.call('GET', 'a')
=== in a library, a comment covers one function, or from the top all of them
#!lua name=l
-- allow(scan)

-- RETURN Vec<String>
redis.register_function('f', function() return redis.call('KEYS', '*') end)
-- allow(undeclared_key)
redis.register_function('g', function() return redis.call('GET', 'a'), redis.call('KEYS', '*') end) --! lossy_reply
redis.register_function('h', function() return redis.call('GET', 'b') end) --! undeclared_key
