A `local` must not stand where an assignment to an outer variable was meant.
=== a result that a branch declares again
local done = 0
if redis.call('EXISTS', KEYS[1]) == 1 then
  local done = 1 --! shadowed
end
return done
=== the inner one is used, and the outer one never gets a value
local owner
if ARGV[2] ~= '' then
  local owner = redis.call('GET', KEYS[1]) --! shadowed
  if owner then redis.call('DEL', KEYS[2]) end
end
return owner
=== a parameter's default, and a sum in a loop
local function total(sizes, start)
  if not start then local start = 0 end --! shadowed
  local sum = 0
  for _, size in ipairs(sizes) do
    local sum = sum + size --! shadowed
  end
  return {sum, start}
end
return total({1, 2}, tonumber(ARGV[2]))
=== a cursor that never moves
local cursor = '0'
repeat
  local page = redis.call('SSCAN', KEYS[1], cursor)
  local cursor = page[1] --! shadowed
until cursor == '0'
=== sound: both are used, the outer one is done with, or the inner one is a function's own
local name, count, _ = ARGV[2], 0, nil
local function describe() local name = 1 end
local step = redis.call('INCR', KEYS[1])
for _, key in ipairs(KEYS) do
  local name = name .. key
  local step, _ = 2, 3
  count = count + #name
end
local count = count + 1
return {name, count, _ or 0}
=== an empty table that nothing fills
local items = {}
if ARGV[2] ~= '' then
  local items = redis.call('LRANGE', KEYS[1], 0, 9) --! shadowed
  redis.call('SET', KEYS[2], #items)
end
return items
=== a default for a missing value is put into a new local
local value = redis.call('GET', KEYS[1])
if not value then
  local value = ARGV[2] --! shadowed
  redis.call('SET', KEYS[1], value)
end
return value
=== sound: a value that is there is converted in a new local
local value = redis.call('GET', KEYS[1])
if value then
  local value = value .. '!'
  redis.call('SET', KEYS[2], value)
end
return value
