-- KEYS[1] tally = votes:<article: u64>
-- ARGV[1] weight: u32
-- ARGV[2] voter
-- ARGV[3..] tags: &str
-- RETURN Counted = {200, <total: u64>}
-- RETURN TooSoon = 500
if redis.call('EXISTS', KEYS[1]) == 1 then return 500 end
return {200, redis.call('HINCRBY', KEYS[1], ARGV[2], ARGV[1] + #ARGV)}
