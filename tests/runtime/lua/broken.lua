-- Each branch has a mistake that a check reports as an error.
--
-- KEYS[1] counter = {a}:counter
-- ARGV[1] check: &str
-- RETURN Counted = 1
redis.call('INCR', KEYS[1])
if ARGV[1] == 'reply' then return 'busy' end
if ARGV[1] == 'reserved_error' then return redis.error_reply('NOSCRIPT try again') end
if ARGV[1] == 'undeclared_key' then redis.call('GET', '{b}:other') end
return 1
