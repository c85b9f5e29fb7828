local call = redis.call
local function balance(key)
    return tonumber(call('GET', key)) or 0
end
