-- Looks up a cart's hold on an item.
--
-- KEYS[1] hold = <tenant: &str>:{<item: ItemId>}:hold:<cart: &str>
-- RETURN Option<Hold>
local fields = redis.call('HGETALL', KEYS[1])
if #fields == 0 then return nil end
return fields
