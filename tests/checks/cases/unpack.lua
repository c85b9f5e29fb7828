`unpack` needs a list that is short, not empty where the command needs an item, and last.
=== a whole set
local all = redis.call('SMEMBERS', KEYS[1])
if #all > 0 then redis.call('RPUSH', KEYS[2], unpack(all)) end --! unpack
=== a whole hash from a helper, with explicit bounds
local function fields(key) return redis.call('HGETALL', key) end
local all = fields(KEYS[1])
if next(all) then redis.call('HSET', KEYS[2], unpack(all, 1, #all)) end --! unpack
=== a list that is built from a whole range
local names = {}
for _, id in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do names[#names + 1] = 'job:' .. id end
if #names > 0 then redis.call('SADD', KEYS[2], unpack(names)) end --! unpack
=== a list that is gathered from every page of a scan
local all, cursor = {}, '0'
repeat
  local page = redis.call('SSCAN', KEYS[1], cursor)
  cursor = page[1]
  for _, member in ipairs(page[2]) do table.insert(all, member) end
until cursor == '0'
if #all > 0 then redis.call('SREM', KEYS[1], unpack(all)) end --! unpack
=== a page of a scan that may be empty
local page = redis.call('SSCAN', KEYS[1], 0)
redis.call('SREM', KEYS[1], unpack(page[2])) --! unpack
=== a range that may be empty, tested for only one of two commands
local due = redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1], 'LIMIT', 0, 100)
if #due > 0 then redis.call('RPUSH', KEYS[2], unpack(due)) end
redis.call('ZREM', KEYS[1], unpack(due)) --! unpack
=== a filtered list that may be empty
-- KEYS[1] key
-- ARGV[1..] names: &str
local kept = {}
for _, name in ipairs(ARGV) do
  if name ~= '' then table.insert(kept, name) end
end
redis.call('SADD', KEYS[1], unpack(kept)) --! unpack
=== a list of arguments that may be empty
-- KEYS[1] key
-- ARGV[1..] names: &str  -- may be empty
redis.call('SADD', KEYS[1], unpack(ARGV)) --! unpack
=== `unpack` that is not last gives one value
local some = redis.call('SPOP', KEYS[1], 5)
if #some == 0 then return end
redis.call('ZADD', KEYS[2], 1, unpack(some), 2, 'last') --! unpack
return {unpack(some), 'end'} --! unpack
=== sound: lists that are sent in pieces, capped or tested
local all = redis.call('SMEMBERS', KEYS[1])
for i = 1, #all, 1000 do redis.call('SADD', KEYS[2], unpack(all, i, math.min(i + 999, #all))) end
if #all > 0 and #all < 5000 then redis.call('SADD', KEYS[2], unpack(all)) end
local batch = {}
for _, member in ipairs(all) do
  batch[#batch + 1] = member
  if #batch == 1000 then
    redis.call('SADD', KEYS[2], unpack(batch))
    batch = {}
  end
end
if #batch > 0 then redis.call('SADD', KEYS[2], unpack(batch)) end
local first, count = {}, 0
for _, member in ipairs(all) do
  count = count + 1
  first[count] = member
  if count == 100 then break end
end
if count > 0 then redis.call('SADD', KEYS[2], unpack(first)) end
redis.call('SADD', KEYS[2], 'own', unpack(redis.call('SPOP', KEYS[1], 5)))
=== sound: bounded ranges, a trimmed list, and one value on purpose
local last = redis.call('LRANGE', KEYS[1], -10, -1)
local page = redis.call('LRANGE', KEYS[1], 0, ARGV[1])
local copy = {}
for i = 1, #page do copy[i] = page[i] end
if #page > 0 then redis.call('RPUSH', KEYS[2], unpack(copy)) end
if last[1] then redis.call('RPUSH', KEYS[2], unpack(last)) end
redis.call('LTRIM', KEYS[1], 0, 99)
return {(unpack(last)), unpack(redis.call('LRANGE', KEYS[1], 0, -1))}
=== lists that loops fill from a document
for name, groups in pairs(cjson.decode(ARGV[2])) do
  local labels, sizes = {}, {}
  for _, group in ipairs(groups) do table.insert(labels, name .. group) end
  redis.call('SADD', KEYS[1], unpack(labels)) --! unpack
  for i = 1, #groups do sizes[#sizes + 1] = #groups[i] end
  redis.call('RPUSH', KEYS[2], unpack(sizes)) --! unpack
end
=== sound: the document's list is tested, before the loop or after it
local doc = cjson.decode('{"a": [], "b": [], "c": []}')
local a, b, c = {}, {}, {}
for _, item in ipairs(doc.b) do table.insert(b, item) end
if #b > 0 then redis.call('SADD', KEYS[1], unpack(b)) end
if next(doc.c) then
  for _, item in ipairs(doc.c) do table.insert(c, item) end
  redis.call('SADD', KEYS[1], unpack(c))
end
if #doc.a == 0 then return end
for _, item in ipairs(doc.a) do table.insert(a, item) end
redis.call('SADD', KEYS[1], unpack(a))
=== the arguments after the first may be none
-- KEYS[1] key
-- ARGV[1] id
-- ARGV[2..] fields
redis.call('HSET', KEYS[1], unpack(ARGV, 2, #ARGV)) --! unpack
return ARGV[1]
=== sound: the arguments after the first are counted
-- KEYS[1] key
-- ARGV[1] id
-- ARGV[2..] fields
if #ARGV > 1 then redis.call('HSET', KEYS[1], unpack(ARGV, 2, #ARGV)) end
return ARGV[1]
=== a loop may stop before it adds its first item
local taken = {}
for _ = 1, 10 do
  local item = redis.call('LPOP', KEYS[1])
  if not item then break end
  taken[#taken + 1] = item
end
redis.call('RPUSH', KEYS[2], unpack(taken)) --! unpack
=== a list is built from a split text, from msgpack, or from a queue that may be empty
local tags, ids, jobs = {}, {}, {}
for tag in string.gmatch(ARGV[2], '[^,]+') do tags[#tags + 1] = tag end
redis.call('SADD', KEYS[1], unpack(tags)) --! unpack
for _, id in ipairs(cmsgpack.unpack(ARGV[2])) do ids[#ids + 1] = id end
redis.call('SADD', KEYS[1], unpack(ids)) --! unpack
local job = redis.call('LPOP', KEYS[2])
while job do
  jobs[#jobs + 1] = job
  job = redis.call('LPOP', KEYS[2])
end
redis.call('SADD', KEYS[1], unpack(jobs)) --! unpack
=== a list is built from the arguments after the first
-- KEYS[1] tags
-- ARGV[1..] args: &str
local tags = {}
for i = 2, #ARGV do tags[#tags + 1] = ARGV[i] end
redis.call('SADD', KEYS[1], unpack(tags)) --! unpack
return ARGV[1]
=== sound: a text is tested before it is split
if ARGV[2] == '' then return 0 end
local tags = {}
for tag in string.gmatch(ARGV[2], '[^,]+') do tags[#tags + 1] = tag end
redis.call('SADD', KEYS[1], unpack(tags))
=== sound: a pattern always matches, or a decoded table gets a field
local tags, words, job = {}, {}, cmsgpack.unpack(cmsgpack.pack({ARGV[2]}))
for tag in (ARGV[2] .. ','):gmatch('(.-),') do tags[#tags + 1] = tag end
redis.call('SADD', KEYS[1], unpack(tags))
job.state = 'new'
for field in pairs(job) do words[#words + 1] = field end
redis.call('SADD', KEYS[2], unpack(words))
=== a test of one list guards those of the same loop, and not that of another
local ids, words, locks = {}, {}, {}
for _, id in ipairs(redis.call('LRANGE', KEYS[1], 0, 9)) do
  if id ~= '' then
    ids[#ids + 1] = id
    words[#words + 1] = 'job:' .. id
  end
end
for i = 1, 3 do
  if redis.call('HEXISTS', KEYS[2], i) == 1 then locks[#locks + 1] = i end
end
if #ids > 0 then redis.call('RPUSH', KEYS[1], unpack(words)) end
redis.call('HDEL', KEYS[2], unpack(locks)) --! unpack
