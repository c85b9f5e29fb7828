=== a log line while the library loads
#!lua name=l
redis.log(redis.LOG_NOTICE, 'loading') --! registration
redis.register_function('f', function() return 1 end)
=== a library that registers nothing
#!lua name=l --! registration
local function f() return 1 end
=== one name in both forms of registration
#!lua name=l
redis.register_function('push', function() return 1 end)
redis.register_function{function_name = 'push', callback = function() return 2 end} --! registration
=== a computed name that comes up twice
#!lua name=l
local function add(name) redis.register_function('q_' .. name, function() return 1 end) end
add('a')
add('b')
add('a') --! registration
=== a name with a hyphen, and an empty one
#!lua name=l
redis.register_function('my-name', function() return 1 end) --! registration
redis.register_function('', function() return 1 end) --! registration
=== flags as a third argument
#!lua name=l
redis.register_function('f', function() return 1 end, {'no-writes'}) --! registration
=== no callback
#!lua name=l
redis.register_function('f') --! registration
=== a callback that is a string
#!lua name=l
redis.register_function('f', 'g') --! registration
=== an unknown field
#!lua name=l
redis.register_function{name = 'f', callback = function() return 1 end} --! registration
=== a misspelt flag
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, flags = {'no_writes'}} --! registration
=== flags that are no list
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, flags = 'no-writes'} --! registration
=== sound: one name in branches that exclude each other, and names from loops
#!lua name=l
local settings = {mode = 'fast'}
if settings.mode == 'fast' then redis.register_function('f', function() return 1 end) end
if settings.mode == 'slow' then redis.register_function('f', function() return 2 end) end
if redis.REDIS_VERSION_NUM >= 0x080000 then
    redis.register_function('g', function() return 1 end)
else
    redis.register_function('g', function() return 2 end)
end
for n = 1, 3 do redis.register_function('h' .. n, function() return n end) end
for n = 1, 1 do redis.register_function('once', function() return n end) end
=== sound: a table that is filled in steps, with flags in any case
#!lua name=l
local spec = {function_name = 'f', description = 'Text.', Flags = {'ALLOW-OOM', 'no-cluster'}}
spec.callback = function() return 1 end
redis.register_function(spec)
=== a description that is a table
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, description = {}} --! registration
=== a flag that is no string
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, flags = {true}} --! registration
=== a field under a number
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, [1] = 'x'} --! registration
=== a registration without arguments
#!lua name=l
redis.register_function('f', function() return 1 end)
redis.register_function() --! registration
=== descriptions that the server takes
#!lua name=l
redis.register_function{function_name = 'f', callback = function() return 1 end, description = 'one'}
redis.register_function{function_name = 'g', callback = function() return 1 end, description = 2}
