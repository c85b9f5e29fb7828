-- Counts its run, and then fails in the given way.
--
-- KEYS[1] runs: &str
-- ARGV[1] how: &str
-- RETURN Lost = {err = 'lock lost'}
-- RETURN Done = <length: u64>
--- @include "includes/push"
local runs = redis.call('INCR', KEYS[1])
if ARGV[1] == 'command' then redis.call('LLEN', KEYS[1]) end
if ARGV[1] == 'included' then return push(KEYS[1]) end
if ARGV[1] == 'text' then error('it broke') end
if ARGV[1] == 'bare' then error('NOPE it broke', 0) end
if ARGV[1] == 'table' then error({err = 'LIMIT too many'}) end
if ARGV[1] == 'arithmetic' then return ARGV[1] + runs end
if ARGV[1] == 'global' then return _G[ARGV[1]] end
if ARGV[1] == 'returned' then return redis.error_reply('LIMIT too many') end
error('lock lost')
