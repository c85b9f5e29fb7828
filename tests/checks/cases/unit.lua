A time has a unit and is a duration or an instant. Both must fit the command, and the other side of a
sum or a comparison.
=== arguments whose type, name or comment gives another unit than the command's
-- KEYS[1] key
-- ARGV[1] life: Millis
-- ARGV[2] hold: Seconds
-- ARGV[3] end_: Millis<SystemTime>
-- ARGV[4] timeoutSecs: u32
-- ARGV[5] keep: u32  -- in minutes
redis.call('EXPIRE', KEYS[1], ARGV[1]) --! unit
redis.call('SET', KEYS[1], 1, 'PX', ARGV[2]) --! unit
redis.call('PEXPIRE', KEYS[1], ARGV[3]) --! unit
redis.call('EXPIREAT', KEYS[1], ARGV[3]) --! unit
redis.call('EXPIREAT', KEYS[1], ARGV[2]) --! unit
redis.call('PSETEX', KEYS[1], tonumber(ARGV[4]) * 2, 1) --! unit
redis.call('EXPIRE', KEYS[1], ARGV[5]) --! unit
redis.call('EXPIRE', KEYS[1], ARGV[2] * 1000) --! unit
redis.call('PEXPIRE', KEYS[1], ARGV[1] * 1000) --! unit
redis.call('PEXPIRE', KEYS[1], math.ceil(ARGV[1] / 1000)) --! unit
redis.call('PEXPIREAT', KEYS[1], ARGV[3] + ARGV[2]) --! unit
=== the units of TIME, TTL and locals' names are mixed
-- KEYS[1] key
-- KEYS[2] other
-- ARGV[1] a
-- ARGV[2] b
local clock, window_ms = redis.call('TIME'), tonumber(ARGV[1])
local function renew(seconds) redis.call('EXPIRE', KEYS[1], seconds) end --! unit
renew(window_ms)
redis.call('PEXPIREAT', KEYS[1], clock[1] + 60) --! unit
redis.call('EXPIRE', KEYS[1], clock[1] + ARGV[2]) --! unit
redis.call('EXPIRE', KEYS[1], ARGV[2] * 1000) --! unit
local wrong = clock[1] * 1000 + clock[2] --! unit
local left = redis.call('PTTL', KEYS[2])
if left > 0 then redis.call('EXPIRE', KEYS[1], left) end --! unit
if redis.call('TTL', KEYS[2]) < window_ms then return 1 end --! unit
redis.call('ZADD', KEYS[2], clock[1] * 1000, 'a')
redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, '(' .. clock[1]) --! unit
=== PTTL is returned as `Seconds`
-- ARGV[1] _unused
-- KEYS[1] key
-- RETURN Seconds
return math.max(0, redis.call('PTTL', KEYS[1])) --! unit
=== a duration where an instant belongs
-- KEYS[1] key
-- ARGV[1] seconds: u32
return redis.call('EXPIREAT', KEYS[1], ARGV[1]) --! unit
=== sound: times that are converted to the unit that is needed
-- KEYS[1] key
-- ARGV[1] life: Millis
-- ARGV[2] hold: Seconds
-- ARGV[3] keep: u32  -- in minutes
-- ARGV[4] limit: u32  -- requests per 10 seconds
-- ARGV[5] now_ms: u64
local clock, MILLIS = redis.call('TIME'), 1000
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
redis.call('SET', KEYS[1], now, 'PX', ARGV[1])
redis.call('PEXPIREAT', KEYS[1], now + ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2] * MILLIS + ARGV[1] * 2)
redis.call('EXPIRE', KEYS[1], math.ceil(ARGV[1] / 1000) + ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[3] * 60)
redis.call('PEXPIRE', KEYS[1], ARGV[3] * 60 * 1000)
redis.call('PEXPIRE', KEYS[1], ARGV[4])
if now > tonumber(ARGV[5]) then redis.call('PEXPIRE', KEYS[1], now - ARGV[5] + ARGV[1]) end
redis.call('EXPIREAT', KEYS[1], math.floor(now / 1000) + ARGV[2])
redis.call('EXPIREAT', KEYS[1], (math.floor(clock[1] / 60) + 1) * 60)
local seconds = now / 1000
return seconds > clock[1] + clock[2] / 1e6 and ARGV[1] / ARGV[2] > 1
