=== a misspelt name
-- KEYS.lock
-- ARGV.token
redis.call('SET', KEYS.lock, ARGV.token)
return redis.call('GET', KEYS.lcok) --! name
=== an argument's name on KEYS
-- KEYS.lock
-- ARGV.token
redis.call('SET', KEYS.lock, ARGV.token)
return redis.call('GET', KEYS.token) --! name
=== an unknown name under a numbered header
return redis.call('SET', KEYS[1], ARGV.nothing) --! name
=== a name that the script assigns
-- ARGV.n: u32
ARGV.n = tonumber(ARGV.n) --! name
=== a name that a helper may assign
-- ARGV.n: u32
local function count(t) t.n = #t end
count(ARGV)
return ARGV.n --! name
=== a name after a shift
-- ARGV.mode
-- ARGV.ttl
local remove = table.remove
remove(ARGV, 1)
return ARGV.ttl --! name
=== a name after a shift in a helper
-- ARGV.mode
-- ARGV.ttl
local function shift(t) return table.remove(t, 1) end
shift(ARGV)
return ARGV.ttl --! name
=== a name on a helper's parameter
-- ARGV.ttl
local function ttl(args) return args.ttl end --! name
return {ARGV.ttl, ttl(ARGV)}
=== an unknown name in a function that only another one mentions
-- KEYS.a
local function inner() return redis.call('GET', KEYS.b) end --! name
local function outer() return inner() end
return {KEYS.a, outer()}
=== sound: names, a keyword and an alias
-- KEYS.lock
-- ARGV.token
-- ARGV.end: u32
local args = ARGV
return redis.call('SET', KEYS.lock, args.token, 'EX', ARGV['end'])
=== sound: functions that nothing mentions need no names
-- KEYS.a
local function inner() table.remove(KEYS, 1) return KEYS.b, inner end
local function outer() return inner(), ARGV.c end
return redis.call('GET', KEYS.a)
=== sound: lists
-- KEYS.first
-- KEYS.others..
-- ARGV.ttl: u32
-- ARGV.ids..: u32
for _, key in ipairs(KEYS.others) do redis.call('EXPIRE', key, ARGV.ttl) end
for i = 1, #ARGV.ids do redis.call('SADD', KEYS.first, ARGV.ids[i]) end
return redis.call('SREM', KEYS.first, unpack(ARGV.ids))
=== sound: a list is shifted, and not ARGV
-- ARGV.mode
-- ARGV.rest..
return {table.remove(ARGV.rest, 1), ARGV.mode}
=== sound: another table has a field of that name
-- ARGV.n
local result = {}
result.n = #ARGV + #table.concat(ARGV)
return {result.n, ARGV.n}
=== sound: entries are converted in place
-- ARGV.n: u32
for i = 1, #ARGV do ARGV[i] = tonumber(ARGV[i]) end
return ARGV.n
=== sound: the other table is shifted
-- KEYS.key
-- ARGV.values..
table.remove(ARGV, 1)
return redis.call('RPUSH', KEYS.key, unpack(ARGV))
=== sound: a local hides ARGV
-- ARGV[1] json
local ARGV = {ttl = ARGV[1]}
return ARGV.ttl
=== sound: a callback decodes its arguments into the same variable
#!lua name=lib
-- ARGV[1] json
redis.register_function('f', function(keys, args)
    args = {ttl = args[1]}
    return args.ttl
end)
=== sound: names on a callback's parameters
#!lua name=lib
-- KEYS.set
-- ARGV.ttl: u32
-- ARGV.ids..
redis.register_function('f', function(k, a)
    redis.call('SADD', k.set, unpack(a.ids))
    return redis.call('EXPIRE', k.set, a.ttl)
end)
