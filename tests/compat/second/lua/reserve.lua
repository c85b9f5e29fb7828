-- KEYS[1] stock = <tenant: &str>:{<item: ItemId>}:stock
-- KEYS[2] hold = <tenant>:{<item>}:hold
-- ARGV[1] size: Size
-- ARGV[2] lifetime: Millis
-- RETURN Held = <left: u32>
-- RETURN SoldOut = {err = 'sold out'}
if tonumber(redis.call('GET', KEYS[1]) or 0) < 1 then return redis.error_reply('sold out') end
redis.call('HSET', KEYS[2], 'size', ARGV[1], 'item-id', 7, 'other', 1)
redis.call('PEXPIRE', KEYS[2], ARGV[2])
return redis.call('DECR', KEYS[1])
