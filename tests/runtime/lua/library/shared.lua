local function log(key, version, id)
    redis.call('RPUSH', key, version .. ':' .. id)
    return version
end

-- KEYS[1] log: &str
-- RETURN u64
redis.register_function{
    function_name = 'length',
    callback = function(k) return redis.call('LLEN', k[1]) end,
    flags = {'no-writes'},
}

-- Writes, and then gives the error with which a server reports a missing function.
-- KEYS[1] log: &str
-- ARGV[1] text: &str
local function forge(keys, args)
    log(keys[1], 'forge', 0)
    return {err = args[1]} -- allow(reserved_error)
end

redis.register_function{Function_Name = 'forge', CALLBACK = forge}

-- KEYS[1] log: &str
redis.register_function('forge_nested', function(keys)
    log(keys[1], 'forge', 0)
    return {{err = 'ERR Function not found'}}
end)

-- KEYS[1] log: &str
-- RETURN Full = {err = 'log full'}
redis.register_function('raise', function(keys)
    if redis.call('LLEN', keys[1]) == 0 then return cjson.decode('[]')[1][1] end
    error('log full')
end)

-- RETURN i64
redis.register_function('keyless', function() return 7 end)

-- KEYS[1] log: &str
redis.register_function('forge_in_parts', function(keys)
    log(keys[1], 'forge', 0)
    return redis.error_reply('ERR Function ' .. 'not found')
end)
