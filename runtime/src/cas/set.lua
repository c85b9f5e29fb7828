-- SET with IFEQ or IFNE, for servers without them.
--
-- KEYS[1] key: &[u8]
-- ARGV[1] equal: bool       -- whether the value must equal the operand, or differ from it
-- ARGV[2] operand: &[u8]
-- ARGV[3] value: &[u8]
-- ARGV[4..] options: &str   -- the expiry, as SET spells it
-- RETURN bool
if (redis.call('GET', KEYS[1]) == ARGV[2]) ~= (ARGV[1] == '1') then return 0 end
redis.call('SET', KEYS[1], unpack(ARGV, 3))
return 1
