-- KEYS[7] is no annotation here.

local function push(list)
    local length = redis.call('LPUSH', list, 1)
    return length
end
