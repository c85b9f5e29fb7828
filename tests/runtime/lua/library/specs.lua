#!lua name=specs

local own = {function_name = 'whoami'}
own.callback = function() return own.function_name end
redis.register_function(own)

local spec = {function_name = 'read', callback = function() return 7 end}
redis.register_function(spec)
spec.function_name, spec.flags = spec.function_name .. '_ro', {'no-writes'}
redis.register_function(spec)
