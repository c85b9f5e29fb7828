=== flags in a library's shebang
#!lua name=l flags=no-writes --! syntax
redis.register_function('f', function() return 1 end)
=== a hyphen in a library's name
#!lua name=my-lib --! syntax
redis.register_function('f', function() return 1 end)
=== sound: a library's shebang in capitals, with a quoted name
#!LUA NAME="9_l"
redis.register_function('f', function() return 1 end)
