=== KEYS walks the whole database
return redis.call('KEYS', ARGV[2]) --! scan
=== a `repeat` loop that scans to the end
local cursor = '0'
repeat
  local step = redis.call('SCAN', cursor) --! scan
  cursor = step[1]
until cursor == '0'
=== a loop that scans to the end, with a flag
local cursor, done = '0', false
while not done do
  cursor = redis.call('SCAN', cursor)[1] --! scan
  if cursor == '0' then done = true end
end
=== a cursor that is returned as a number
local step = redis.call('SCAN', ARGV[2])
return {tonumber(step[1]), step[2]} --! scan
=== sound: scans that stop after a bounded amount of work
local cursor, found = ARGV[2], 0
repeat
  local step = redis.call('SCAN', cursor)
  cursor, found = step[1], found + #step[2]
until tonumber(cursor) == 0 or found >= 10
while true do
  cursor = redis.call('SCAN', cursor)[1]
  found = found + 1
  if cursor == '0' or found > 20 then break end
end
for _ = 1, 3 do cursor = redis.call('SCAN', cursor)[1] end
return cursor
