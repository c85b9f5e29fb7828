-- DELEX with IFEQ or IFNE, for servers without it.
--
-- KEYS[1] key: &[u8]
-- ARGV[1] equal: bool       -- whether the value must equal the operand, or differ from it
-- ARGV[2] operand: &[u8]
-- RETURN bool
if (redis.call('GET', KEYS[1]) == ARGV[2]) ~= (ARGV[1] == '1') then return 0 end
return redis.call('DEL', KEYS[1])
