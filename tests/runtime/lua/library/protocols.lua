#!lua name=protocols
local function use_resp3() redis.setresp(3) end

-- ARGV[1] n: u32
-- RETURN Missing = false
-- RETURN Count = <n: u64>
redis.register_function('count', function(_, args)
    return args[1] ~= '9' and tonumber(args[1])
end)

-- ARGV[1] n: u32
-- RETURN Missing = false
-- RETURN Count = <n: u64>
redis.register_function('modern', function(_, args)
    use_resp3()
    return args[1] ~= '9' and tonumber(args[1])
end)
