=== an argument, a key and stored data in each form of raising
if ARGV[2] == 'a' then error('unknown user ' .. ARGV[2]) end --! raised_error
if ARGV[2] == 'b' then error(KEYS[1], 0) end --! raised_error
if ARGV[2] == 'c' then error({err = 'NOPE ' .. ARGV[2] .. ' in ' .. KEYS[1]}) end --! raised_error
if ARGV[2] == 'd' then error(redis.error_reply('NOPE ' .. ARGV[2])) end --! raised_error
local owner = redis.call('GET', KEYS[1])
assert(not owner, 'held by ' .. tostring(owner)) --! raised_error
=== text that passes through locals, helpers and the libraries
local function fail(why) error(why) end --! raised_error
if ARGV[2] == 'a' then fail('bad ' .. ARGV[2]) end
local text = string.format('bad %s at %d', ARGV[2]:upper(), 1)
if ARGV[2] == 'b' then error(text) end --! raised_error
if ARGV[2] == 'c' then error('bad ' .. cjson.decode(ARGV[2]).name) end --! raised_error
if ARGV[2] == 'd' then error(table.concat(redis.call('LRANGE', KEYS[1], 0, 9), ',')) end --! raised_error
if ARGV[2] == 'e' then error('bad ' .. ARGV[2]:gsub('x', 'y')) end --! raised_error
=== an argument of a library's function
#!lua name=l
-- ARGV[1] user: &str
redis.register_function('f', function(keys, args) error('unknown ' .. args[1]) end) --! raised_error
=== text that is only trimmed, is a helper's second result, or is raised again
local function find() return nil, 'bad ' .. ARGV[2] end
local fields, list = {}, {}
fields.name = ARGV[2]
table.insert(list, ARGV[2])
if ARGV[2] == 'a' then error('bad ' .. ARGV[2]:gsub('%s+$', '')) end --! raised_error
if ARGV[2] == 'b' then assert(find()) end --! raised_error
if ARGV[2] == 'c' then error('bad ' .. fields.name) end --! raised_error
if ARGV[2] == 'd' then error(table.concat(list)) end --! raised_error
local ok, why = pcall(function() error('bad ' .. ARGV[2]) end)
if not ok then error(why) end --! raised_error
=== a table without a text
if ARGV[2] == 'a' then error({}) end --! raised_error
if ARGV[2] == 'b' then error({code = 1, message = 'no'}) end --! raised_error
if ARGV[2] == 'c' then error({err = {'no'}}) end --! raised_error
if ARGV[2] == 'd' then error(redis.status_reply('no')) end --! raised_error
=== numbers, constants and returned errors
-- KEYS[1] user = user:<id: u64>
-- ARGV[1] count: u32
-- ARGV[2] text: &str
-- ARGV[3] flag: bool
local text = ARGV[2]
if text == 'a' then error('over ' .. ARGV[1] .. ARGV[3] .. ' for ' .. KEYS[1]) end
if text == 'b' then error('length ' .. #text .. type(text) .. (tonumber(text) or 0)) end
if text == 'c' then error('at ' .. redis.call('TIME')[1] .. redis.call('ZCARD', KEYS[1])) end
if text == 'd' then error(text == 'x' and 'one' or 'other') end
if text == 'e' then error(({e = 'known'})[text]) end
if text == 'f' then error(string.format('over %d', text)) end
if text == 'g' then return redis.error_reply('NOPE ' .. text) end
if text == 'h' then return {err = 'NOPE ' .. text} end
=== text without its line breaks
if ARGV[2] == 'a' then error('bad ' .. string.gsub(ARGV[2], '[\r\n]', ' ')) end
if ARGV[2] == 'b' then error((ARGV[2]:gsub('%c', '?'))) end
if ARGV[2] == 'c' then error('bad ' .. cjson.encode(ARGV[2]) .. redis.sha1hex(ARGV[2])) end
=== an error that is caught, or is the server's own
local ok = pcall(function() error('bad ' .. ARGV[2]) end)
local reply = redis.pcall('INCR', KEYS[1])
if type(reply) == 'table' and reply.err then error('failed: ' .. reply.err) end
local failure = {}
failure.err = 'NOPE'
if ok then error(failure) end
=== text that passes through the script's own tables
local names, failure = {}, {err = 'NOPE ' .. ARGV[2]} --! raised_error
names[#names + 1] = ARGV[2]
if ARGV[2] == 'a' then error('bad ' .. table.concat(names, ',')) end --! raised_error
if ARGV[2] == 'b' then error(failure) end
=== sound: a constant that is a helper's second result, or is raised again
local function find() return ARGV[2] ~= 'a', 'missing' end
assert(find())
local ok, why = pcall(function() if ARGV[2] == 'b' then error('bad') end end)
if not ok then error(why) end
