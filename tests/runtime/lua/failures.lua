-- KEYS[1] text: &str
-- ARGV[1] how: &str
-- ARGV[2] secret: &str
-- RETURN u32
local key, how = KEYS[1], ARGV[1]
--- @include "includes/push"
redis.call('SET', key, ARGV[2])
if how == 'command' then return redis.call('LPUSH', key, 1) end
if how == 'included' then return push(key) end
if how == 'value' then return redis.call('INCR', key) end
if how == 'arithmetic' then return 1 + cjson.decode('{}') end
if how == 'global' then return undefined end -- allow(global)
if how == 'raised' then error('BOOM now') end
if how == 'library' then return cjson.decode('{') end
if how == 'unknown' then return redis.call(how) end
if how == 'returned' then return redis.error_reply('FULL the queue') end
if how == 'word' then return redis.error_reply('FULL') end
if how == 'table' then return {err = 'FULL the queue'} end
if how == 'caught' then return redis.pcall('LPUSH', key, 1) end
if how == 'nested' then return {1, {err = 'FULL the queue'}} end -- allow(reply)
return ARGV[2]
