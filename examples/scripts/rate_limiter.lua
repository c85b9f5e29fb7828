-- A token bucket on the server's clock. It has no annotations, like a script from another project.
local tokens_key, stamp_key = KEYS[1], KEYS[2]
local rate, burst = tonumber(ARGV[1]), tonumber(ARGV[2])

local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
local idle = now - (tonumber(redis.call('GET', stamp_key)) or now)
local tokens = tonumber(redis.call('GET', tokens_key)) or burst
tokens = math.min(burst, tokens + math.max(0, idle) * rate)

local allowed = tokens >= 1
if allowed then tokens = tokens - 1 end

-- By then the bucket is full again, which is what a missing key means.
local seconds = math.ceil(burst / rate) + 1
redis.call('SET', tokens_key, tokens, 'EX', seconds)
redis.call('SET', stamp_key, now, 'EX', seconds)
return {allowed, math.floor(tokens)}
