===
-- RETURN Done = 1
-- RETURN Full = {0, <size: u32>}
if ARGV[2] == 'a' then return 'busy' end --! reply
if ARGV[2] == 'b' then return -3 end --! reply
if ARGV[2] == 'c' then return {0} end --! reply
if ARGV[2] == 'd' then return {0, 'many'} end --! reply
if ARGV[2] == 'e' then return end --! reply
if ARGV[2] == 'f' then return {0, 1, 2} end --! reply
return true
===
-- RETURN u32
if ARGV[2] == 'a' then return -1 end --! reply
if ARGV[2] == 'b' then return redis.status_reply end --! reply
return redis.call('SMEMBERS', KEYS[1]) --! reply
===
-- RETURN String
return redis.call('INCR', KEYS[1]) --! reply
===
-- RETURN ()
return 1 --! reply
===
-- RETURN Vec<String>
local names = {'a', 1}
return names --! reply
===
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
===
-- RETURN Set = 'OK'
-- RETURN Taken = false
-- RETURN Nested = {1, {_, <id: MyId>}}
local nested = {1, {}}
nested[2][1], nested[2][2] = 1, 2
if ARGV[2] == 'a' then return {ok = 'OK'} end
if ARGV[2] == 'b' then return nested end
return redis.call('SET', KEYS[1], 1, 'NX')
===
-- RETURN Vec<u8>
return 'bytes'
===
-- RETURN HashMap<String, u32>
return {map = {a = 1}}
===
-- RETURN u32
if ARGV[2] == 'a' then return 1 end --! missing_return
===
-- RETURN Option<u32>
if ARGV[2] == 'a' then return 1 end
===
-- RETURN u32
while true do
  if ARGV[2] == '1' then return 1 else error('no') end
end
===
return redis.error_reply('NOSCRIPT try later') --! reserved_error
===
local function busy() return {err = 'TRYAGAIN in ' .. ARGV[1]} end --! reserved_error
return busy()
===
error({err = 'MOVED 1 somewhere'}) --! reserved_error
===
if ARGV[2] == 'a' then return redis.error_reply('ASKED twice') end
if ARGV[2] == 'b' then return redis.error_reply('ASK' .. ARGV[2]) end
if ARGV[2] == 'c' then error('MOVED becomes an ERR') end
if ARGV[2] == 'd' then return 'LOADING' end
return cjson.encode({err = 'LOADING data'})
===
if ARGV[2] == 'a' then return 3.99 end --! lossy_reply
if ARGV[2] == 'b' then return {1, ARGV[1] / 3} end --! lossy_reply
if ARGV[2] == 'c' then return {1, nil, 3} end --! lossy_reply
if ARGV[2] == 'd' then return {count = 1} end --! lossy_reply
if ARGV[2] == 'e' then return {tonumber(redis.call('GET', KEYS[1])), 1} end --! lossy_reply
local result = {}
result.total = 1 --! lossy_reply
return result
===
-- ARGV[1] price: f64
return tonumber(ARGV[1]) * 2 --! lossy_reply
===
if ARGV[2] == 'a' then return {math.floor(ARGV[1] / 3), tostring(1 / 3), 6 / 3} end
if ARGV[2] == 'b' then return {1, false, redis.call('GET', KEYS[1])} end
if ARGV[2] == 'c' then return {double = 3.5} end
if ARGV[2] == 'd' then return #redis.call('HGETALL', KEYS[1]) / 2 end
return cjson.encode({count = 0.5})
