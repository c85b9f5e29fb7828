===
return redis.call('GETT', KEYS[1]) --! unknown_command
===
local rcall = redis.call
local function send(...) return rcall(...) end
return send('hsett', KEYS[1], 'a', 1) --! unknown_command
===
return redis.call('XGROUP', 'CRATE', KEYS[1], 'g', '$') --! unknown_command
===
return redis.call('GET') --! command
===
return server.call('GET', KEYS[1], 'extra') --! command
===
return redis.call('HSET', KEYS[1], 'a', 1, 'b') --! command
===
return redis.call('ZADD', KEYS[1], 'NX', ARGV[1], 'a', 2) --! command
===
return redis.call('SET', KEYS[1], 'v', 'EX') --! command
===
return redis.call('SET', KEYS[1], 'PX', ARGV[1]) --! command
===
return redis.call('SET', KEYS[1], 'v', 'EXPIRE', 10) --! command
===
return redis.call('ZRANGE', KEYS[1], 0, 'WITHSCORES') --! command
===
return redis.call('XADD', KEYS[1], 'MAXLEN', '~', 10, '*', 'a', 1, 'b') --! command
===
return redis.call('XADD', KEYS[1], 'MAXLEN', '~', 10, 'event', 'added', 'a') --! command
===
return redis.call('MULTI') --! command
===
return redis.call('CONFIG', 'GET', 'port') --! command
===
return redis.call() --! command
===
local function pair() return 'a', 1 end
local name = ARGV[2] == 'x' and 'LPUSH' or 'RPUSH'
redis.call(name, KEYS[2], 1)
redis.call('HSET', KEYS[1], pair())
redis.call('HSET', KEYS[1], unpack({'a', 1}))
redis.call('HSET', KEYS[1], unpack(ARGV))
redis.call('DEL', KEYS[1], KEYS[2])
redis.call('ZADD', KEYS[1], 'NX', 'CH', 1, 'NX')
redis.call('ZADD', KEYS[1], string.upper('nx'), 1, 'a')
redis.call('ZRANGE', KEYS[1], 0, -1, 'withscores')
redis.call('XADD', KEYS[2], 'MAXLEN', '~', 10, 'LIMIT', 5, '*', 'a', '*')
redis.call('XADD', KEYS[2], 'MAXLEN', string.sub('~', 1), '10', '*', 'a', 1)
redis.call('SET', KEYS[1], 'EX')
redis.call('SET', KEYS[1], 'v', string.upper('ex'), 10)
redis.call('EXPIRE', KEYS[1], 10, 'GT')
redis.call('OBJECT', 'encoding', KEYS[1])
return redis.call('COMMAND', 'COUNT')
===
if ARGV[2] == 'module' then return redis.call('JSON.GET', KEYS[1]) end
local is_missing = redis.pcall('NOPE').err
pcall(redis.call, 'GET')
return 1
===
-- allow(unknown_command)
return redis.call('NEWER', KEYS[1])
===
#!lua flags=no-writes
return redis.call('PUBLISH', 'news', 1) --! read_only
===
#!lua flags=allow-stale,no-writes
return redis.call('XGROUP', 'CREATE', KEYS[1], 'g', '$', 'MKSTREAM') --! read_only
===
#!lua flags=no-writes
local is_read_only = redis.pcall('SET', KEYS[1], 1).err
return redis.call('ZRANGE', KEYS[1], 0, -1)
===
#!lua flags=allow-oom
return redis.call('SET', KEYS[1], 1)
=== redis=7.2
return redis.call('SET', KEYS[1], ARGV[1], 'IFEQ', ARGV[2]) --! version
=== redis=7.2
return redis.call('HEXPIRE', KEYS[1], 10, 'FIELDS', 1, 'a') --! version
=== redis=7.2
return redis.call('DELIFEQ', KEYS[1], 'a') --! version
=== redis=7.2
return server.call('GET', KEYS[1]) --! version
=== redis=6.2
return redis.call('EXPIRE', KEYS[1], 10, 'NX') --! version
=== redis=6.2
return redis.call('BLPOP', KEYS[1], 0) --! version
=== redis=6.2
return redis.acl_check_cmd('GET', KEYS[1]) --! version
=== redis=6.2
#!lua
--^ version
=== redis=6.2
return ... --! version
=== redis=6.2
return [[a[[b]] --! version
=== redis=7.2
redis.call('SET', KEYS[1], 'IFEQ')
redis.call('EXPIRE', KEYS[1], 10, 'NX')
redis.call('XADD', KEYS[2], '*', 'KEEPREF', 'ACKED')
if redis.REDIS_VERSION_NUM >= 0x080400 then return redis.call('DELEX', KEYS[1]) end
local native = redis.pcall('DIGEST', KEYS[1])
if type(native) ~= 'table' then return redis.call('DELEX', KEYS[1], 'IFDEQ', native) end
=== redis=6.2
local function has(command) return (pcall(redis.call, command, KEYS[1])) end
local supported = false
if redis.acl_check_cmd then supported = true end
if supported then redis.call('EXPIRE', KEYS[1], 10, 'NX') end
if not has('EXPIRETIME') then return 0 end
return redis.call('PEXPIRETIME', KEYS[1])
=== redis=6.2
if not string.find(redis.call('INFO', 'server'), 'redis_version:6') then
  return redis.call('EXPIRETIME', KEYS[1])
end
===
local ok = pcall(cjson.decode, ARGV[2])
if not ok then return 0 end
return redis.call('GETT', KEYS[1]) --! unknown_command
===
return redis.call('SET', KEYS[1], ARGV[1], 'IFEQ', ARGV[2])
===
local keys, cursor = redis.call('SCAN', tonumber(ARGV[1])) --! extra_value scan
===
local ok, reply
ok, reply = redis.pcall('GET', KEYS[1]) --! extra_value
===
local a, b = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
local ok, reply = pcall(redis.call, 'GET', KEYS[1])
local c, d = redis.call('GET', KEYS[1]), 1
===
return redis.call('KEYS', ARGV[2]) --! scan
===
local cursor = '0'
repeat
  local step = redis.call('SCAN', cursor) --! scan
  cursor = step[1]
until cursor == '0'
===
local cursor, done = '0', false
while not done do
  cursor = redis.call('SCAN', cursor)[1] --! scan
  if cursor == '0' then done = true end
end
===
local step = redis.call('SCAN', ARGV[2])
return {tonumber(step[1]), step[2]} --! scan
===
local cursor, found = ARGV[2], 0
repeat
  local step = redis.call('SCAN', cursor)
  cursor, found = step[1], found + #step[2]
until tonumber(cursor) == 0 or found >= 10
while true do
  cursor = redis.call('SCAN', cursor)[1]
  found = found + 1
  if cursor == '0' or found > 20 then break end
end
for _ = 1, 3 do cursor = redis.call('SCAN', cursor)[1] end
return cursor
=== redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then
  return redis.call('DEL', KEYS[1]) --! native_cas
end
return 0
=== redis=8.8
local current = redis.call('GET', KEYS[1])
if current ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', 100) --! native_cas
return 1
===
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('DEL', KEYS[1]) end
=== redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
=== redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('DEL', KEYS[2]) end
=== redis=8.4
local current = redis.call('GET', KEYS[1])
if current == ARGV[2] then redis.call('SET', KEYS[1], ARGV[1]) end
return current
===
return redis.call('ZADD', KEYS[1], tonumber(ARGV[2]), 'a', 2) --! command
===
redis.call('HTTL', KEYS[1], 'FIELDS', 1, 'fields')
return redis.call('HGETEX', KEYS[1], 'EX', 60, 'FIELDS', 1, 'px')
=== redis=7.0
return redis.call('BLPOP', KEYS[1], 0) --! version
===
-- KEYS[1] events
redis.call('XGROUP', 'CREATE', KEYS[1], 'streams', 0, 'MKSTREAM')
return redis.call('XREADGROUP', 'GROUP', 'streams', 'streams', 'STREAMS', KEYS[1], '>')
===
return redis.call('XREAD', 'STREAMS', 'streams', 0) --! undeclared_key
