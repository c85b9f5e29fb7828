-- Counts a vote.
-- allow(scan)
--- @include "documented_part"
--
-- KEYS[1] tally = vote|<article: u64>  -- one | for each article
-- ARGV[1] weight: u32
-- ARGV[2?] note                        -- allow(unused)
-- RETURN Counted = {<total: u64>}      -- with this vote
-- RETURN TooSoon = nil
return is_open and {redis.call('INCRBY', KEYS[1], ARGV[1])}
