=== items are removed from the list that is being walked
local all = redis.call('LRANGE', KEYS[1], 0, 99)
for i, item in ipairs(all) do
  if item == ARGV[2] then table.remove(all, i) end --! loop
end
=== sound: a removal before `break`, matching indices, and cursors that advance
local all = {'a', 'b'}
for i, item in ipairs(all) do
  if item == ARGV[2] then table.remove(all, i) break end
end
for i = 1, #KEYS do redis.call('SADD', KEYS[i], ARGV[i]) end
for k = 1, #KEYS do for a = 1, #ARGV do redis.call('SADD', KEYS[k], ARGV[a]) end end
local cursor, done = '0', false
while not done do
  local page = redis.call('SSCAN', KEYS[2], cursor)
  if page[1] == '0' then done = true else cursor = page[1] end
end
repeat
  local members
  cursor, members = unpack(redis.call('SSCAN', KEYS[2], cursor))
until cursor == '0'
