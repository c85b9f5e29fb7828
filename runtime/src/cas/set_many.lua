-- MSETEX, for servers without it.
--
-- KEYS[1..] keys: &[u8]
-- ARGV[1] condition: Option<&str>   -- NX or XX
-- ARGV[2..] rest: &[u8]             -- a value for each key, then the expiry as SET spells it
-- RETURN bool
if ARGV[1] ~= '' then
    local wanted = ARGV[1] == 'XX' and 1 or 0
    for _, key in ipairs(KEYS) do
        if redis.call('EXISTS', key) ~= wanted then return 0 end
    end
end
for i, key in ipairs(KEYS) do
    redis.call('SET', key, ARGV[i + 1], unpack(ARGV, #KEYS + 2))
end
return 1
