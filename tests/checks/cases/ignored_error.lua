An error reply does nothing until it is returned, and `redis.pcall` returns its failure as a table, which is true.
=== a helper's error and a status reply are dropped
local function refuse(why) return {err = 'REFUSED ' .. why} end
if ARGV[2] == 'a' then refuse('a') end --! ignored_error
if ARGV[2] == 'b' then redis.status_reply('DONE') end --! ignored_error
=== a helper that may return an error is called as a statement
local function check() if ARGV[2] == 'a' then return redis.error_reply('BAD') end end
check() --! ignored_error
=== the failure of `redis.pcall` is tested as if it were false
if redis.pcall('RENAME', KEYS[1], KEYS[2]) then redis.log(1, 'moved') end --! ignored_error
local count = redis.pcall('HINCRBY', KEYS[1], 'a', 1)
if count == nil or count == false then return 2 end --! ignored_error
=== `.err` of a reply that is a number on success
local count = redis.pcall('INCR', KEYS[1])
if count.err then return count end --! ignored_error
=== `redis.error_reply` without `return`
redis.error_reply('EARLY') --! ignored_error
redis.call('INCR', KEYS[1])
=== a failure passes for a count, or for an empty list
if redis.pcall('SREM', KEYS[1], 'a') ~= 0 then redis.log(1, 'removed') end --! ignored_error
if redis.pcall('SADD', KEYS[1], 'a') == 1 then redis.log(1, 'added') end
return #redis.pcall('LRANGE', KEYS[2], 0, 9) --! ignored_error
=== sound: failures that are tested by type, raised, or dropped on purpose
local function failed(reply) return type(reply) == 'table' and reply.err end
local function refuse() error(redis.error_reply('REFUSED')) end
if ARGV[2] == 'a' then refuse() end
local count, status = redis.pcall('INCR', KEYS[1]), redis.pcall('SET', KEYS[2], 1)
if failed(count) or not count then return 0 end
if status.err then return status end
redis.pcall('DEL', KEYS[1])
