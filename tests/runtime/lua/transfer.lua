-- Moves money between two accounts of a bank, and counts how often it has run.
--
-- KEYS[1] payer = {<bank: &str>}:account:<from: usize>
-- KEYS[2] payee = {<bank>}:account:<to: usize>
-- KEYS[3] runs = {<bank>}:runs
-- ARGV[1] amount: i64
-- ARGV[2] id: usize
-- RETURN usize
redis.call('DECRBY', KEYS[1], ARGV[1])
redis.call('INCRBY', KEYS[2], ARGV[1])
redis.call('HINCRBY', KEYS[3], ARGV[2], 1)
return ARGV[2]
