=== compare and delete | redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then
  return redis.call('DEL', KEYS[1]) --! native_cas
end
return 0
=== compare and set, with an early return | redis=8.8
local current = redis.call('GET', KEYS[1])
if current ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', 100) --! native_cas
return 1
=== sound: the server is not known to have the command
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('DEL', KEYS[1]) end
=== sound: no command compares and sets an expiry | redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
=== sound: another key is deleted | redis=8.4
if redis.call('GET', KEYS[1]) == ARGV[2] then return redis.call('DEL', KEYS[2]) end
=== sound: the old value is returned | redis=8.4
local current = redis.call('GET', KEYS[1])
if current == ARGV[2] then redis.call('SET', KEYS[1], ARGV[1]) end
return current
