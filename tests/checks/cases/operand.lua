Each place of a command takes a kind of number, and a value that is expected to be a fraction, zero,
negative or infinite does not fit all of them. A constant that every server refuses is an error.
=== a constant fraction as an expiry
return redis.call('EXPIRE', KEYS[1], 1.5) --! operand
=== a constant zero as the expiry of SET
return redis.call('SET', KEYS[1], 'v', 'PX', 0) --! operand
=== a field and its increment are exchanged
return redis.call('HINCRBY', KEYS[1], 1, 'visits') --! operand
=== an exclusive bound as a rank
return redis.call('ZREMRANGEBYRANK', KEYS[1], 0, '(' .. ARGV[1]) --! operand
=== a lexical bound without its bracket
return redis.call('ZRANGEBYLEX', KEYS[1], 'a', '[b') --! operand
=== lexical bounds as scores
return redis.call('ZCOUNT', KEYS[1], '-', '[5') --! operand
=== a negative count that reaches SPOP through a helper
local function take(count) return redis.call('SPOP', KEYS[1], count) end --! operand
return take(-1)
=== fractions that reach an integer's place
-- allow(unused)
-- KEYS[1] key
-- ARGV[1] capacity: u32
-- ARGV[2] rate: NonZeroU32
-- ARGV[3] wait: f64
-- ARGV[4] left: Text<f32>
local fill = ARGV[1] / ARGV[2]
redis.call('EXPIRE', KEYS[1], fill * 2) --! operand
redis.call('PEXPIRE', KEYS[1], ARGV[3] * 1000) --! operand
redis.call('SET', KEYS[1], 1, 'EX', tostring(ARGV[1] * 1.5)) --! operand
redis.call('DECRBY', KEYS[1], ARGV[4]) --! operand
redis.call('EXPIRE', KEYS[1], math.max(1, fill)) --! operand
redis.call('EXPIRE', KEYS[1], 60 + math.random() * 10) --! operand
local function renew(life) redis.call('EXPIRE', KEYS[1], life) end --! operand
renew(fill)
local settings = {life = fill}
redis.call('EXPIRE', KEYS[1], settings.life) --! operand
local total = 0
for i = 1, 3 do total = total + ARGV[3] end
redis.call('INCRBY', KEYS[1], total) --! operand
=== quotients that can be zero, infinite or a fraction
-- KEYS[1] bucket
-- KEYS[2] log
-- ARGV[1] size: u32
-- ARGV[2] rate: u32
redis.call('SETEX', KEYS[1], math.floor(ARGV[1] / 60), 1) --! operand
redis.call('EXPIRE', KEYS[1], math.floor(ARGV[1] / 60) * 2) --! operand
redis.call('PEXPIRE', KEYS[1], math.ceil(1000 / ARGV[2])) --! operand
redis.call('INCRBY', KEYS[1], math.floor(ARGV[1] / redis.call('LLEN', KEYS[2]))) --! operand
redis.call('EXPIRE', KEYS[1], math.huge) --! operand
redis.call('LINDEX', KEYS[2], redis.call('LLEN', KEYS[2]) / 3 + 0.5) --! operand
redis.call('LRANGE', KEYS[2], 0, redis.call('LLEN', KEYS[2]) / 2) --! operand
=== a TTL, which can be negative, as an expiry
-- KEYS[1] from
-- KEYS[2] to
-- ARGV[1] extra: u32
local left = redis.call('TTL', KEYS[1])
redis.call('SETEX', KEYS[2], left, 1) --! operand
redis.call('EXPIRE', KEYS[2], left + ARGV[1]) --! operand
if left ~= -2 then redis.call('SET', KEYS[2], 1, 'EX', left) end --! operand
redis.call('RESTORE', KEYS[2], redis.call('PTTL', KEYS[1]), 'payload') --! operand
=== arguments and differences that can be zero or negative
-- KEYS[1] key
-- ARGV[1] life: u32  -- 0 for no expiry
-- ARGV[2] hold: i64  -- -1 keeps it
-- ARGV[3] grace: Option<u32>
-- ARGV[4] reset_at: u64
-- ARGV[5] now: u64
-- ARGV[6] top: u32  -- may be zero
redis.call('SET', KEYS[1], 1, 'EX', ARGV[1]) --! operand
redis.call('EXPIRE', KEYS[1], tonumber(ARGV[2])) --! operand
redis.call('EXPIRE', KEYS[1], tonumber(ARGV[3]) or 0) --! operand
redis.call('SETEX', KEYS[1], ARGV[4] - ARGV[5], 1) --! operand
redis.call('SETEX', KEYS[1], math.max(0, ARGV[4] - ARGV[5]), 1) --! operand
redis.call('DEL', KEYS[1])
redis.call('LTRIM', KEYS[1], 0, ARGV[6] - 1) --! operand
=== a rank that turns negative when the set is small
-- KEYS[1] log
-- ARGV[1] most: u32
return redis.call('ZREMRANGEBYRANK', KEYS[1], 0, redis.call('ZCARD', KEYS[1]) - ARGV[1] - 1) --! operand
=== operands in the wrong order
-- allow(unused)
-- KEYS[1] board
-- KEYS[2] hash
-- KEYS[3] text
-- KEYS[4] list
-- ARGV[1] name: &str
-- ARGV[2] step: i32
-- ARGV[3] ttl: u32
-- ARGV[4] user_id: u32
-- ARGV[5] now: u64
redis.call('ZINCRBY', KEYS[1], ARGV[1], 1) --! operand
redis.call('ZADD', KEYS[1], 'NX', ARGV[4], ARGV[5]) --! operand
redis.call('HINCRBY', KEYS[2], ARGV[2], ARGV[1]) --! operand
redis.call('PSETEX', KEYS[3], ARGV[2], ARGV[3]) --! operand
redis.call('EXPIRE', KEYS[3], ARGV[1]) --! operand
redis.call('LREM', KEYS[4], ARGV[1], 0) --! operand
redis.call('ZRANGEBYSCORE', KEYS[1], '+inf', '-inf', 'LIMIT', 0, 1) --! operand
redis.call('ZREVRANGEBYSCORE', KEYS[1], '-inf', ARGV[2], 'LIMIT', 0, 1) --! operand
redis.call('ZREMRANGEBYSCORE', KEYS[1], ARGV[5], 0) --! operand
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, ARGV[5] - ARGV[3]) --! operand
local all = redis.call('ZRANGE', KEYS[1], 0, 9, 'WITHSCORES')
for i = 1, #all, 2 do
  redis.call('ZADD', KEYS[1], all[i], all[i + 1]) --! operand
end
=== members and scores are unpacked in the wrong order
-- KEYS[1] board
-- ARGV[1..] entries: (&str, f64)
for i = 1, #ARGV, 2 do redis.call('ZADD', KEYS[1], ARGV[i + 1], ARGV[i]) end
redis.call('ZADD', KEYS[1], unpack(ARGV)) --! operand
=== a count of zero as the end of a range, and a deadline that has passed
-- KEYS[1] log
-- ARGV[1] count: u32
-- ARGV[2] most: NonZeroU32
-- ARGV[3] until_ms: u64
-- ARGV[4] now_ms: u64
redis.call('LTRIM', KEYS[1], 0, ARGV[2] - 1)
redis.call('LRANGE', KEYS[1], 0, redis.call('LLEN', KEYS[1]) - 1)
if ARGV[1] ~= '0' then redis.call('LRANGE', KEYS[1], 0, ARGV[1] - 1) end
redis.call('LRANGE', KEYS[1], 0, ARGV[1] - 1) --! operand
redis.call('PEXPIRE', KEYS[1], ARGV[3] - ARGV[4]) --! operand
=== a reply with scores goes back to ZADD as it is
local highest = redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')
if highest[1] then redis.call('ZADD', KEYS[2], 'GT', unpack(highest)) end --! operand
=== sound: constants that fit their places
redis.call('ZRANGE', KEYS[1], '(1', '+inf', 'BYSCORE', 'LIMIT', 0, 10)
redis.call('ZRANGE', KEYS[1], '-', '(b', 'BYLEX')
redis.call('ZRANGE', KEYS[1], '-inf', 5, string.upper('byscore'))
redis.call('ZADD', KEYS[1], 'XX', 'GT', '+inf', 'a', '1e3', 'b')
redis.call('XADD', KEYS[2], 'MAXLEN', '~', 0, '*', 'a', 1)
redis.call('EXPIRE', KEYS[1], 0)
redis.call('EXPIRE', KEYS[1], 120 / 2)
redis.call('ZRANGE', KEYS[1], '-2', '-1')
=== sound: numbers that are rounded, clamped or tested
-- KEYS[1] key
-- ARGV[1] size: u32
-- ARGV[2] rate: u32
-- ARGV[3] wait: f64
-- ARGV[4..] pairs: &str
local size, rate, wait = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
redis.call('SETEX', KEYS[1], math.max(1, math.floor(size / 60)), 1)
redis.call('SETEX', KEYS[1], math.floor(size / 60) + 1, 1)
redis.call('SETEX', KEYS[1], string.format('%d', wait), 1)
redis.call('SETEX', KEYS[1], size * 1000 / 10, 1)
redis.call('INCRBY', KEYS[1], (size - size % 2) / 2)
redis.call('INCRBY', KEYS[1], #ARGV / 5)
redis.call('EXPIRE', KEYS[1], math.min(60, math.ceil(size / rate)))
redis.call('EXPIRE', KEYS[1], math.ceil(size / math.max(rate, 1)))
redis.call('EXPIRE', KEYS[1], rate > 0 and math.ceil(size / rate) or 60)
if wait % 1 == 0 then redis.call('EXPIRE', KEYS[1], wait) end
if wait == math.floor(wait) then redis.call('EXPIRE', KEYS[1], wait) end
local life = math.floor(wait * 2)
if life > 0 then redis.call('SETEX', KEYS[1], life, 1) end
if math.floor(wait) > 0 then redis.call('SETEX', KEYS[1], math.floor(wait), 1) end
if wait >= 1 then redis.call('SETEX', KEYS[1], math.floor(wait), 1) end
if life < 1 then life = 1 end
redis.call('SETEX', KEYS[1], life, 1)
assert(rate ~= 0)
redis.call('EXPIRE', KEYS[1], math.ceil(size / rate))
=== sound: a TTL that is tested or clamped first
-- KEYS[1] from
-- KEYS[2] to
local function is_positive(n) return n > 0 end
local left = redis.call('TTL', KEYS[1])
local expires = left > 0
if expires then redis.call('SETEX', KEYS[2], left, 1) end
if is_positive(left) then redis.call('SETEX', KEYS[2], left, 1) end
if left ~= -1 and left ~= -2 then redis.call('SETEX', KEYS[2], left, 1) end
redis.call('SETEX', KEYS[2], math.max(left, 1), 1)
if left < 0 then left = 60 end
redis.call('SETEX', KEYS[2], left, 1)
redis.call('EXPIRE', KEYS[2], redis.call('TTL', KEYS[2]))
=== sound: a zero is tested for, or the header rules it out
-- KEYS[1] key
-- ARGV[1] life: u32  -- 0 for no expiry
-- ARGV[2] window: NonZeroU32  -- 0 is refused
-- ARGV[3] reset_at: u64
-- ARGV[4] now: u64
-- ARGV[5] hold: u32  -- must not be 0
local life, reset_at, now = ARGV[1], tonumber(ARGV[3]), tonumber(ARGV[4])
if life ~= '0' then redis.call('SET', KEYS[1], 1, 'EX', life) end
if ARGV[1] == '0' then life = 60 end
redis.call('SETEX', KEYS[1], life, 1)
redis.call('SETEX', KEYS[1], ARGV[2], 1)
redis.call('SETEX', KEYS[1], ARGV[5], 1)
redis.call('SETEX', KEYS[1], ARGV[2] - now % ARGV[2], 1)
if reset_at > now then redis.call('SETEX', KEYS[1], reset_at - now, 1) end
=== sound: operands in the right order
-- KEYS[1] board
-- ARGV[1] bound: &str
-- ARGV[2] member: &str
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZREVRANGEBYSCORE', KEYS[1], '+inf', ARGV[1], 'LIMIT', 0, 1)
redis.call('ZCOUNT', KEYS[1], '+inf', '+inf')
local all = redis.call('ZPOPMAX', KEYS[1], 5)
for i = 2, #all, 2 do redis.call('ZADD', KEYS[1], all[i], all[i - 1]) end
=== sound: rounding that is unlikely to give zero, and ranks from the end
-- KEYS[1] text
-- KEYS[2] log
-- ARGV[1] count: u32
redis.call('SETEX', KEYS[1], math.floor((ARGV[1] + 999) / 1000), 1)
redis.call('SETEX', KEYS[1], math.floor(ARGV[1] * 1.5), 1)
redis.call('SETEX', KEYS[1], math.floor(ARGV[1] + math.random() * 5), 1)
redis.call('SETEX', KEYS[1], math.floor(ARGV[1] / 2 + 0.5), 1)
redis.call('ZREMRANGEBYRANK', KEYS[2], 0, -ARGV[1] - 1)
redis.call('ZRANGE', KEYS[2], (ARGV[1] - 1) * 10, ARGV[1] * 10)
=== a count as the last position, by an entry's name, its description or a local's name
-- KEYS[1] list
-- KEYS[2] board
-- ARGV[1] batch_size: u32
-- ARGV[2] most: u32  -- how many to keep
-- ARGV[3] first
-- ARGV[4] second
local function page(offset, limit) return redis.call('ZREVRANGE', KEYS[2], offset, offset + limit) end --! operand
local maxItems = tonumber(ARGV[4]) or 100
redis.call('LRANGE', KEYS[1], 0, ARGV[1]) --! operand
redis.call('LTRIM', KEYS[1], '0', ARGV[2]) --! operand
redis.call('ZRANGE', KEYS[2], 0, math.min(maxItems, 1000)) --! operand
return page(tonumber(ARGV[3]), tonumber(ARGV[4]))
=== sound: a count less one, a position, a whole list, and one more on purpose
-- KEYS[1] list
-- ARGV[1] limit: NonZeroU32
-- ARGV[2] max_index: u32
local limit = tonumber(ARGV[1])
local count, size = limit - 1, redis.call('LLEN', KEYS[1])
redis.call('LRANGE', KEYS[1], 0, count)
redis.call('LRANGE', KEYS[1], 0, ARGV[2])
redis.call('LRANGE', KEYS[1], 0, size)
redis.call('LRANGE', KEYS[1], 1, limit)
redis.call('LRANGE', KEYS[1], limit, limit)
redis.call('LTRIM', KEYS[1], limit, -1)
return #redis.call('LRANGE', KEYS[1], 0, limit) > limit
=== sound: numbers from a list that is declared as text
-- KEYS[1] key
-- ARGV[1..] args: &str
redis.call('SETEX', KEYS[1], ARGV[1], 5)
redis.call('PEXPIRE', KEYS[1], ARGV[2])
=== a field named like a count, and a surplus, are last positions
local options = cjson.decode(ARGV[2])
redis.call('LRANGE', KEYS[1], 0, options.limit) --! operand
local over = redis.call('ZCARD', KEYS[2]) - tonumber(ARGV[1])
if over > 0 then redis.call('ZREMRANGEBYRANK', KEYS[2], 0, over) end --! operand
=== sound: one less than a surplus is a last position
local size, kept = redis.call('ZCARD', KEYS[1]), tonumber(ARGV[1])
if size > kept then redis.call('ZREMRANGEBYRANK', KEYS[1], 0, size - (kept + 1)) end
