-- Holds one piece of an item for a cart. When the hold expires, the piece is for sale again.
--
-- KEYS[1] stock = <tenant: &str>:{<item: ItemId>}:stock        -- how many pieces the shop has
-- KEYS[2] carts = <tenant>:{<item>}:carts                      -- who holds one, and until when
-- KEYS[3] hold  = <tenant>:{<item>}:hold:<cart: &str>
-- ARGV[1] cart
-- ARGV[2] delivery: Delivery
-- ARGV[3] lifetime: Millis
-- RETURN Held    = <left: u32>                                 -- how many are still for sale
-- RETURN SoldOut = {err = 'sold out'}
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local expires = now + tonumber(ARGV[3])

-- Expired holds do not count, and a cart may renew its own.
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
redis.call('ZREM', KEYS[2], ARGV[1])
local for_sale = tonumber(redis.call('GET', KEYS[1]) or 0) - redis.call('ZCARD', KEYS[2])
if for_sale < 1 then return redis.error_reply('sold out') end

redis.call('ZADD', KEYS[2], expires, ARGV[1])
redis.call('HSET', KEYS[3], 'delivery', ARGV[2], 'expires', expires)
redis.call('PEXPIRE', KEYS[3], ARGV[3])
return for_sale - 1
