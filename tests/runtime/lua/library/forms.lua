#!lua name=forms
local register, READS = redis.register_function, {'NO-WRITES'}
local function reader(name, callback)
    register{function_name = 'get_' .. name, callback = callback, flags = READS}
end

-- ARGV[1] id: job::Id
-- ARGV[2] own: self::Own
-- ARGV[3] outer: super::Outer
-- RETURN {<id: job::Id>, <rest: Vec<u8>>}
register('job', function(_, a) return {a[1], a[2] .. a[3]} end)

-- RETURN i64
reader('one', function() return 1 end)

-- RETURN i64
reader('two', function() return 2 end)

--[[ RETURN i64 ]]
redis
    ['register_function']('3d', function() return 3 end)

-- RETURN i64
register('type', function() return 4 end)

-- RETURN i64
register('camelCase_and_a_name_that_is_a_good_deal_longer_than_the_room_that_the_hash_of_a_script_would_need_in_a_call', function() return 5 end)

-- A table of the library's own, whose member only has the same name.
local registry = {register_function = function(name, n) register(name, function() return n end) end}
for n = 6, 7 do registry.register_function('n' .. n, n) end
