local function limit()
    if ARGV
        .limit == '0' then return redis.call('INCRBY', KEYS.hits, ARGV.limit .. 'x') end
    return ARGV.limit
end
