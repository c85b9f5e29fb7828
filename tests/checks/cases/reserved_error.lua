=== NOSCRIPT is returned
return redis.error_reply('NOSCRIPT try later') --! reserved_error
=== a helper returns TRYAGAIN
local function busy() return {err = 'TRYAGAIN in ' .. ARGV[1]} end --! reserved_error
return busy()
=== MOVED is raised as a table
error({err = 'MOVED 1 somewhere'}) --! reserved_error
=== an error starts with a text argument
if ARGV[2] == 'a' then return {err = ARGV[2] .. ' is unknown'} end --! reserved_error
return redis.error_reply(ARGV[2]) --! reserved_error
=== sound: an argument later in an error, or a number at its start
if ARGV[2] == 'a' then return {err = ARGV[1] .. ' is too many'} end
if ARGV[2] == 'b' then return redis.error_reply('UNKNOWN ' .. ARGV[2]) end
=== sound: texts that only look like a reserved error
if ARGV[2] == 'a' then return redis.error_reply('ASKED twice') end
if ARGV[2] == 'b' then return redis.error_reply('ASK' .. ARGV[2]) end
if ARGV[2] == 'c' then error('MOVED becomes an ERR') end
if ARGV[2] == 'd' then return 'LOADING' end
return cjson.encode({err = 'LOADING data'})
