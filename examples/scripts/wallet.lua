#!lua name=wallet

local function balance_of(key)
    return tonumber(redis.call('GET', key) or 0)
end

-- Adds money, and returns the new balance.
--
-- KEYS.wallet = wallet:<user: u64>
-- ARGV.cents: u32
-- RETURN u64
redis.register_function('deposit', function(keys, args)
    return redis.call('INCRBY', keys.wallet, args.cents)
end)

-- Takes money out, if there is enough.
--
-- KEYS.wallet = wallet:<user: u64>
-- ARGV.cents: u32
-- RETURN Paid      = <left: u64>
-- RETURN TooLittle = {err = 'too little'}
redis.register_function('pay', function(keys, args)
    if balance_of(keys.wallet) < tonumber(args.cents) then return redis.error_reply('too little') end
    return redis.call('DECRBY', keys.wallet, args.cents)
end)

-- KEYS.wallet = wallet:<user: u64>
-- RETURN u64
redis.register_function{
    function_name = 'balance',
    callback = function(keys) return balance_of(keys.wallet) end,
    flags = {'no-writes'},
}
