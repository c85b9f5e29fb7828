-- Tries a call from each of several states, and returns what happened, as JSON.
-- ARGV[1] is {words, states, expiring, tails}; a state is the type of each key, and a tail is more words.
-- With tails, it only says whether the call succeeds with each.
local job = cjson.decode(ARGV[1])

local FILL = {
  none = function() end,
  string = function(key, command) redis.call(command:find('^pf') and 'PFADD' or 'SET', key, 1) end,
  list = function(key) redis.call('RPUSH', key, 1, 2, 3) end,
  set = function(key) redis.call('SADD', key, 1, 2, 3) end,
  zset = function(key) redis.call('ZADD', key, 1, 1, 2, 2, 3, 3) end,
  hash = function(key) redis.call('HSET', key, 1, 1, 2, 2) end,
  stream = function(key) redis.call('XADD', key, '0-1', 1, 1) end,
  group = function(key) redis.call('XGROUP', 'CREATE', key, 1, 0, 'MKSTREAM') end,
}

local function try(words, state)
  redis.call('DEL', 'k1', 'k2', 'k3', '1', unpack(words))
  for index, kind in ipairs(state) do
    FILL[kind]('k' .. index, words[1])
    if job.expiring then redis.call('EXPIRE', 'k' .. index, 9999) end
  end
  if words[1] == 'restore' and words[4] == '1' then
    redis.call('SET', 'dumped', 1)
    words[4] = redis.call('DUMP', 'dumped')
  end
  local reply = redis.pcall(unpack(words))
  local outcome = {error = type(reply) == 'table' and reply.err or nil, types = {}, ttls = {}}
  for index = 1, #state do
    outcome.types[index] = redis.call('TYPE', 'k' .. index).ok
    outcome.ttls[index] = redis.call('TTL', 'k' .. index)
  end
  return outcome
end

local outcomes = {}
if job.tails then
  for index, tail in ipairs(job.tails) do
    local words = {unpack(job.words)}
    for _, word in ipairs(tail) do words[#words + 1] = word end
    outcomes[index] = try(words, job.states[1]).error == nil
  end
else
  for index, state in ipairs(job.states) do outcomes[index] = try(job.words, state) end
end
return cjson.encode(outcomes)
