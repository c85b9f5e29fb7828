=== an option that is newer than the server | redis=7.2
return redis.call('SET', KEYS[1], ARGV[1], 'IFEQ', ARGV[2]) --! version
=== a command that is newer than the server | redis=7.2
return redis.call('HEXPIRE', KEYS[1], 10, 'FIELDS', 1, 'a') --! version
=== a command that only Valkey has | redis=7.2
return redis.call('DELIFEQ', KEYS[1], 'a') --! version
=== the global `server` on Redis | redis=7.2
return server.call('GET', KEYS[1]) --! version
=== an option of EXPIRE on 6.2 | redis=6.2
return redis.call('EXPIRE', KEYS[1], 10, 'NX') --! version
=== a blocking command on 6.2 | redis=6.2
return redis.call('BLPOP', KEYS[1], 0) --! version
=== a function of `redis` that 6.2 lacks | redis=6.2
return redis.acl_check_cmd('GET', KEYS[1]) --! version
=== a shebang on 6.2 | redis=6.2
#!lua
--^ version
=== varargs at the top level on 6.2 | redis=6.2
return ... --! version
=== nested long brackets on 6.2 | redis=6.2
return [[a[[b]] --! version
=== a blocking command on 7.0 | redis=7.0
return redis.call('BLPOP', KEYS[1], 0) --! version
=== an error case raised as a table, when the server may be 6.2
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
if ARGV[1] == '2' then error({err = 'lock lost'}) end --! version
return 1
=== an error case raised as a table on 6.2 | redis=6.2
-- RETURN Lost = {err = 'lock lost'}
error(redis.error_reply('lock lost')) --! version
=== a new option under `redis.pcall`, with no fallback | redis=6.2
redis.pcall('EXPIRE', KEYS[1], 60, 'NX') --! version
=== SET with both GET and NX on 6.2 | redis=6.2
return redis.call('SET', KEYS[1], 1, 'GET', 'PX', 5, 'NX') --! version
=== what 6.2 does otherwise: random numbers, stream ids, raised tables and its version | redis=6.2
local function jitter() return math.random(1, 10) end --! version
math.randomseed(42)
redis.call('XADD', KEYS[1], ARGV[1] .. '-*', 'a', jitter()) --! version
if ARGV[2] == 'a' then error({err = 'BUSY now'}) end --! version
return redis.REDIS_VERSION_NUM >= 0x070000 --! version
=== a library on 6.2 | redis=6.2
#!lua name=l --! version
redis.register_function('f', function() return 1 end)
=== sound: values spelt like new options, and new commands behind a version test or a probe | redis=7.2
redis.call('SET', KEYS[1], 'IFEQ')
redis.call('EXPIRE', KEYS[1], 10, 'NX')
redis.call('XADD', KEYS[2], '*', 'KEEPREF', 'ACKED')
if redis.REDIS_VERSION_NUM >= 0x080400 then return redis.call('DELEX', KEYS[1]) end
local native = redis.pcall('DIGEST', KEYS[1])
if type(native) ~= 'table' then return redis.call('DELEX', KEYS[1], 'IFDEQ', native) end
=== sound: probes that are kept in a helper or a flag | redis=6.2
local function has(command) return (pcall(redis.call, command, KEYS[1])) end
local supported = false
if redis.acl_check_cmd then supported = true end
if supported then redis.call('EXPIRE', KEYS[1], 10, 'NX') end
if not has('EXPIRETIME') then return 0 end
return redis.call('PEXPIRETIME', KEYS[1])
=== sound: a test of the version in INFO | redis=6.2
if not string.find(redis.call('INFO', 'server'), 'redis_version:6') then
  return redis.call('EXPIRETIME', KEYS[1])
end
=== sound: without the option `redis`, the newest server counts
return redis.call('SET', KEYS[1], ARGV[1], 'IFEQ', ARGV[2])
=== sound: an error case raised as a table on 7.0 | redis=7.0
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
if ARGV[1] == '2' then error(redis.error_reply('lock lost')) end
return 1
=== sound: `redis.pcall` with a fallback, or as a probe | redis=6.2
local reply = redis.pcall('EXPIRE', KEYS[1], 60, 'NX')
if type(reply) == 'table' then redis.call('EXPIRE', KEYS[1], 60) end
local fork = redis.pcall('STICKYKEY', KEYS[1])
return fork.err ~= nil and redis.pcall('DELEX').err ~= nil
=== sound: SET with both GET and NX on 7.0 | redis=7.0
return redis.call('SET', KEYS[1], math.random(9), 'NX', 'GET')
=== sound: a seed from an argument, and a version number that may be missing | redis=6.2
math.randomseed(ARGV[1])
if redis.REDIS_VERSION_NUM and redis.REDIS_VERSION_NUM >= 0x070000 then return 0 end
return math.random(9) + (redis.REDIS_VERSION_NUM or 0)
