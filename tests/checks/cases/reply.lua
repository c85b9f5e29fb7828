=== a helper returns what no case matches
-- RETURN Done = 0
local function main()
  if ARGV[2] == 'a' then return 'busy' end --! reply
  return 0
end
return main()
=== each function of a library has its own reply
#!lua name=l
-- RETURN i64
local function f() return 'text' end --! reply
redis.register_function('f', f)
-- RETURN i64
redis.register_function('g', function()
    redis.call('PING')
end) --! missing_return
redis.register_function('h', function() return 'any' end)
=== values that match no case
-- RETURN Done = 1
-- RETURN Full = {0, <size: u32>}
if ARGV[2] == 'a' then return 'busy' end --! reply
if ARGV[2] == 'b' then return -3 end --! reply
if ARGV[2] == 'c' then return {0} end --! reply
if ARGV[2] == 'd' then return {0, 'many'} end --! reply
if ARGV[2] == 'e' then return end --! reply
if ARGV[2] == 'f' then return {0, 1, 2} end --! reply
return true
=== a negative number, a function and an array for `u32`
-- RETURN u32
if ARGV[2] == 'a' then return -1 end --! reply
if ARGV[2] == 'b' then return redis.status_reply end --! reply
return redis.call('SMEMBERS', KEYS[1]) --! reply
=== a number for `String`
-- RETURN String
return redis.call('INCR', KEYS[1]) --! reply
=== a value for `()`
-- RETURN ()
return 1 --! reply
=== a number among the items of `Vec<String>`
-- RETURN Vec<String>
local names = {'a', 1}
return names --! reply
=== sound: helpers that raise, and a branch that this call does not take
-- RETURN u32
local function fail(why) error(why) end
if ARGV[2] == 'a' then return error('busy') end
if ARGV[2] == 'b' then return fail('busy') end
local function describe(options)
  if options[1] then return {'long'} end
  return 1
end
return describe({})
=== sound: errors, and tables that are built in any way, for a tuple
-- RETURN (bool, i64)
local function rest() return 1, 2 end
local built, changed = {}, {1}
built[1], built[2] = 1, 2
table.insert(changed, 2)
if ARGV[2] == 'a' then return redis.error_reply('BUSY now') end
if ARGV[2] == 'b' then return {err = 'BUSY now'} end
if ARGV[2] == 'c' then return {false, '12'} end
if ARGV[2] == 'd' then return {rest()} end
if ARGV[2] == 'e' then return built end
if ARGV[2] == 'f' then return changed end
if ARGV[2] == 'g' then return redis.pcall('GET', KEYS[1]) end
if ARGV[2] == 'h' then return {1, 2, tonumber(ARGV[2])} end
if ARGV[2] == 'i' then error('no') end
return {ARGV[1] == '1', redis.call('INCR', KEYS[1])}
=== sound: a status, a missing value and a nested table that match their cases
-- RETURN Set = 'OK'
-- RETURN Taken = false
-- RETURN Nested = {1, {_, <id: MyId>}}
local nested = {1, {}}
nested[2][1], nested[2][2] = 1, 2
if ARGV[2] == 'a' then return {ok = 'OK'} end
if ARGV[2] == 'b' then return nested end
return redis.call('SET', KEYS[1], 1, 'NX')
=== sound: a string for `Vec<u8>`
-- RETURN Vec<u8>
return 'bytes'
=== sound: a RESP3 map for `HashMap`
-- RETURN HashMap<String, u32>
return {map = {a = 1}}
