`cjson` cannot tell an empty array from an empty object, and writes numbers with 14 digits.
=== a stored job is decoded and encoded again
local job = redis.call('LPOP', KEYS[1])
if not job then return end
local decoded = cjson.decode(job)
decoded.attempts = 1
redis.call('RPUSH', KEYS[2], cjson.encode(decoded)) --! lossy_json
=== an argument is decoded and encoded inside another table
return cjson.encode({body = cjson.decode(ARGV[2])}) --! lossy_json
=== a reply that may be empty is encoded
return cjson.encode({tags = redis.call('SMEMBERS', KEYS[1])}) --! lossy_json
=== sound: the script's own state, and a list that is tested first
local state = cjson.decode(redis.call('GET', KEYS[1]) or '{}')
state.visits = (state.visits or 0) + 1
redis.call('SET', KEYS[1], cjson.encode(state))
local tags = redis.call('SMEMBERS', KEYS[2])
return #tags == 0 and '[]' or cjson.encode(tags)
