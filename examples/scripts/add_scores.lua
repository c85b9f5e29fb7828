-- Adds scores to a game's board.
--
-- KEYS[1] board = game:<game: &str>:board
-- ARGV[1] seconds: Option<u32>     -- how long the board lives on; None leaves that as it is
-- ARGV[2..] scores: (f64, &str)    -- a score and a player
-- RETURN {<added: u64>, <players: u64>}
local added = 0
for i = 2, #ARGV, 2 do
    added = added + redis.call('ZADD', KEYS[1], ARGV[i], ARGV[i + 1])
end
if ARGV[1] ~= '' then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {added, redis.call('ZCARD', KEYS[1])}
