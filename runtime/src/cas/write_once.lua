-- A conditional write of one key, for `Cas::once()`. No native command could leave a marker.
--
-- KEYS[1] key: &[u8]
-- ARGV[1] test: &str      -- equals, differs, missing, or refused if the client has seen a conflict
-- ARGV[2] operand: &[u8]
-- ARGV[3..] set: &[u8]    -- the value and its expiry as SET spells it, or nothing to delete the key
-- RETURN Applied = 1
-- RETURN Failed = 0
-- RETURN Refused = -1
if ARGV[1] == 'refused' then return -1 end
if ARGV[1] == 'missing' then
    return redis.call('SET', KEYS[1], ARGV[3], 'NX', unpack(ARGV, 4)) and 1 or 0
end
if (redis.call('GET', KEYS[1]) == ARGV[2]) ~= (ARGV[1] == 'equals') then return 0 end
if #ARGV == 2 then return redis.call('DEL', KEYS[1]) end
redis.call('SET', KEYS[1], unpack(ARGV, 3))
return 1
