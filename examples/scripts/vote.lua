-- Counts a vote, at most once a minute for each user and article.
--
-- KEYS[1] marker = user:<user: u64>:article:{<article: u64>}  -- exists while the user must wait
-- KEYS[2] tally  = vote:article:{<article>}
-- ARGV[1] weight: u32                                         -- 2 or 3 for a VIP
-- RETURN Counted = {200, <total: u64>}
-- RETURN TooSoon = 500
if redis.call('EXISTS', KEYS[1]) == 1 then return 500 end
local total = redis.call('INCRBY', KEYS[2], ARGV[1])
redis.call('SETEX', KEYS[1], 60, 1)
return {200, total}
