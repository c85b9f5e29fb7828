=== too few arguments
return redis.call('GET') --! command
=== too many arguments, through `server.call`
return server.call('GET', KEYS[1], 'extra') --! command
=== a field without its value
return redis.call('HSET', KEYS[1], 'a', 1, 'b') --! command
=== a score without its member, after an option
return redis.call('ZADD', KEYS[1], 'NX', ARGV[1], 'a', 2) --! command
=== an option without its value
return redis.call('SET', KEYS[1], 'v', 'EX') --! command
=== SET without a value before its option
return redis.call('SET', KEYS[1], 'PX', ARGV[1]) --! command
=== an unknown option
return redis.call('SET', KEYS[1], 'v', 'EXPIRE', 10) --! command
=== an option where the end of the range belongs
return redis.call('ZRANGE', KEYS[1], 0, 'WITHSCORES') --! command
=== a stream's field without its value
return redis.call('XADD', KEYS[1], 'MAXLEN', '~', 10, '*', 'a', 1, 'b') --! command
=== XADD without an id
return redis.call('XADD', KEYS[1], 'MAXLEN', '~', 10, 'event', 'added', 'a') --! command
=== MULTI is not allowed in a script
return redis.call('MULTI') --! command
=== CONFIG is not allowed in a script
return redis.call('CONFIG', 'GET', 'port') --! command
=== a call without a command
return redis.call() --! command
=== a score without its member, after a computed score
return redis.call('ZADD', KEYS[1], tonumber(ARGV[2]), 'a', 2) --! command
=== NX with XX
return redis.call('SET', KEYS[1], 1, 'NX', 'EX', 5, 'XX') --! command
=== NX with GT
return redis.call('ZADD', KEYS[1], 'NX', 'GT', 1, 'a') --! command
=== LIMIT on a range of ranks
return redis.call('ZRANGE', KEYS[1], 0, -1, 'LIMIT', 0, 10) --! command
=== sound: computed names, unpacked arguments, and values that are spelt like options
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
redis.call('EXPIRE', KEYS[1], 10, 'LT')
redis.call('OBJECT', 'encoding', KEYS[1])
return redis.call('COMMAND', 'COUNT')
=== sound: fields that are spelt like options
redis.call('HTTL', KEYS[1], 'FIELDS', 1, 'fields')
return redis.call('HGETEX', KEYS[1], 'EX', 60, 'FIELDS', 1, 'px')
=== sound: helpers that test whether an argument was given
local function add(key, ...) if select('#', ...) > 0 then redis.call('SADD', key, ...) end end
local function set(option, n)
  if n then return redis.call('SET', KEYS[2], 1, option, n) end
  return redis.call('SET', KEYS[2], 1, option)
end
add(KEYS[1])
return set('EX', tonumber(ARGV[2]))
