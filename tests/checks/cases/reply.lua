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
=== a reply that may be missing, for `String`
-- RETURN String
local name
if ARGV[2] == 'a' then return redis.call('GET', KEYS[1]) end --! reply
if tonumber(ARGV[1]) > 5 then name = 'big' end
return name --! reply
=== the codes of PTTL for `Millis`
-- RETURN Millis
return redis.call('PTTL', KEYS[1]) --! reply
=== the codes of TTL in a case's unsigned hole
-- RETURN Free = {0}
-- RETURN Held = {1, <left: u32>}
if ARGV[2] == 'a' then return {0} end
return {1, redis.call('TTL', KEYS[1])} --! reply
=== three fields for two holes
-- RETURN {<a: Option<String>>, <b: Option<String>>}
return redis.call('HMGET', KEYS[1], 'a', 'b', 'c') --! reply
=== keys that may be missing, for `Vec<String>`
-- RETURN Vec<String>
return redis.call('MGET', KEYS[1], KEYS[2]) --! reply
=== rows that a loop builds do not fit
-- RETURN Vec<(String, u32, u32)>
local short, wrong = {}, {}
for i, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  table.insert(short, {name, i})
  local row = {i, i, i}
  wrong[#wrong + 1] = row
end
if ARGV[2] == 'a' then return short end --! reply
return wrong --! reply
=== rows of three for a list of pairs
-- RETURN Vec<(String, u32)>
local rows = {}
for i, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do table.insert(rows, {name, i, 0}) end
return rows --! reply
=== a tuple that is built item by item has one too many
-- RETURN (u32, u32)
local pair = {1}
table.insert(pair, 2)
table.insert(pair, 3)
return pair --! reply
=== cases that earlier ones take
-- RETURN Left = <n: i64>
-- RETURN Gone = -1 --! reply
-- RETURN Named = {1, <name: String>}
-- RETURN Busy = {1, 'busy'} --! reply
return redis.call('PTTL', KEYS[1])
=== sound: the narrow case comes first, or the wide one does not take it
-- RETURN Gone = -2
-- RETURN Left = <n: u64>
-- RETURN Endless = -1
return redis.call('PTTL', KEYS[1])
=== sound: replies that are tested, defaulted or known to be there
-- RETURN (String, Millis, Option<String>)
local life = redis.call('PTTL', KEYS[1])
if life > 0 then return {redis.call('GET', KEYS[1]), life, false} end
if ARGV[2] == 'a' then return {redis.call('GET', KEYS[2]) or '', math.max(0, life), false} end
redis.call('SET', KEYS[2], 1, 'PX', 9000)
return {redis.call('GET', KEYS[2]), redis.call('PTTL', KEYS[2]), redis.call('GET', KEYS[1])}
=== sound: rows that fit, though they grow after they are stored
-- RETURN Vec<(String, u32, u32)>
local rows = {}
for i, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  local row = {name}
  table.insert(rows, row)
  table.insert(row, i)
  row[#row + 1] = #name
  table.insert(rows, {name, i, 0})
end
return rows
=== sound: pairs as rows, and flat
-- RETURN Vec<(String, u32)>
local rows, flat = {}, {}
for i, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  table.insert(rows, {name, i})
  table.insert(flat, name)
  table.insert(flat, i)
end
if ARGV[2] == 'a' then return flat end
return rows
=== sound: the half of a flat pair is an array
-- RETURN Vec<(String, Vec<u32>)>
local flat = {}
for i, name in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  table.insert(flat, name)
  table.insert(flat, {i, i, i})
end
return flat
=== sound: the time that is left of a lock, which the script itself gives its expiry
-- RETURN Option<Millis>
if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('PTTL', KEYS[1]) end
redis.call('SET', KEYS[1], 1, 'PX', 9000)
