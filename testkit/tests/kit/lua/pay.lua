-- KEYS[1] account
-- ARGV[1] amount: u32
-- RETURN i64
--- @include "balance"
if balance(KEYS[1]) < tonumber(ARGV[1]) then return -1 end
return call('DECRBY', KEYS[1], ARGV[1])
