=== NOSCRIPT is returned
return redis.error_reply('NOSCRIPT try later') --! reserved_error
=== a helper returns TRYAGAIN
local function busy() return {err = 'TRYAGAIN in ' .. ARGV[1]} end --! reserved_error
return busy()
=== MOVED is raised as a table
error({err = 'MOVED 1 somewhere'}) --! reserved_error
=== sound: texts that only look like a reserved error
if ARGV[2] == 'a' then return redis.error_reply('ASKED twice') end
if ARGV[2] == 'b' then return redis.error_reply('ASK' .. ARGV[2]) end
if ARGV[2] == 'c' then error('MOVED becomes an ERR') end
if ARGV[2] == 'd' then return 'LOADING' end
return cjson.encode({err = 'LOADING data'})
