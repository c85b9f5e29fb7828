A wrong command under `redis.pcall` is reported unless the script asks whether the server has it.
=== a misspelt command
return redis.call('GETT', KEYS[1]) --! unknown_command
=== a misspelt command that reaches an alias through a helper
local rcall = redis.call
local function send(...) return rcall(...) end
return send('hsett', KEYS[1], 'a', 1) --! unknown_command
=== a misspelt subcommand
return redis.call('XGROUP', 'CRATE', KEYS[1], 'g', '$') --! unknown_command
=== an allowed command that the tables lack
-- allow(unknown_command)
return redis.call('NEWER', KEYS[1])
=== a `pcall` of something else is no probe
local ok = pcall(cjson.decode, ARGV[2])
if not ok then return 0 end
return redis.call('GETT', KEYS[1]) --! unknown_command
=== a misspelt command under `redis.pcall`, whose error is returned
local reply = redis.pcall('HGETAL', KEYS[1]) --! unknown_command
if reply.err then return reply end
=== wrong calls under `redis.pcall` that probe nothing
redis.pcall('NOSUCHTHING') --! unknown_command
redis.pcall('EXPIRE', KEYS[1]) --! command
redis.pcall('EXPIRE', KEYS[1], 0.5) --! operand
return redis.pcall('SET', KEYS[2], {}) --! types
=== a misspelt command in a module table
local Queue = {}
function Queue.push(key) return redis.call('RPUHS', key, 1) end --! unknown_command
function Queue.fill(key) return Queue.push(key) end
return Queue.fill(KEYS[1])
=== a misspelt command in a library's wrapped callback
#!lua name=l
local function traced(callback) return function(keys, args) return callback(keys, args) end end
redis.register_function('f', traced(function() return redis.call('PINGG') end)) --! unknown_command
=== sound: a module's command, and wrong calls that probe the server
if ARGV[2] == 'module' then return redis.call('JSON.GET', KEYS[1]) end
local is_missing = redis.pcall('NOPE').err
pcall(redis.call, 'GET')
return 1
=== sound: probes and settings that are kept in tables, and a coroutine
local settings = {debug = false}
if settings.debug then dump() end
local can, info = {}, {}
can.stick = pcall(redis.call, 'STICK', KEYS[1])
for name, value in redis.call('INFO'):gmatch('(%S+):(%S+)') do info[name] = value end
if can.stick or info.dragonfly_version then redis.call('STICK', KEYS[1]) end
if info.dragonfly_version then redis.call('STICK', KEYS[1]) end
return coroutine.resume(coroutine.create(function() return undefined end))
