-- One SCAN step, filtered, with what the client needs to tell whether its cursor still holds.
--
-- KEYS[1..] anchor: &[u8]      -- on a cluster, one key that only routes the call
-- ARGV[1] position: u64        -- stays text: a Lua number cannot hold every cursor
-- ARGV[2] count: usize
-- ARGV[3] glob: &[u8]
-- ARGV[4] prefix: &[u8]
-- ARGV[5] suffix: &[u8]
-- ARGV[6] substring: &[u8]
-- ARGV[7] pattern: &[u8]
-- ARGV[8] key_type: Option<&str>
-- RETURN NeedsAnchor = 'cluster'
-- RETURN Step = {<position: u64>, <keys: Vec<Vec<u8>>>, <process: String>, <own: String>, <layout: Vec<String>>}
local position, count, glob, prefix, suffix = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local substring, pattern, key_type = ARGV[6], ARGV[7], ARGV[8]

-- Every cluster client may run CLUSTER SLOTS, so an error means a single server.
if #KEYS == 0 and position == '0' and not redis.pcall('CLUSTER', 'SLOTS').err then
    return 'cluster'
end

-- A position means something only to the process that gave it out. An ACL may deny INFO.
local info = redis.pcall('INFO', 'server')
local process = type(info) == 'string' and string.match(info, 'run_id:(%x+)') or ''

local own, layout = '', {}
if #KEYS > 0 then
    for line in string.gmatch(redis.call('CLUSTER', 'NODES'), '[^\r\n]+') do
        local id, flags, slots = string.match(line, '^(%x+) %S+ (%S+) .*connected (%d.*)$')
        if slots then
            layout[#layout + 1] = slots
            if string.find(flags, 'myself', 1, true) then own, process = slots, process .. id end
        end
    end
end

local step
if key_type == '' then
    step = redis.call('SCAN', position, 'MATCH', glob, 'COUNT', count)
else
    step = redis.call('SCAN', position, 'MATCH', glob, 'COUNT', count, 'TYPE', key_type)
end

local keys = {}
for _, key in ipairs(step[2]) do
    if string.sub(key, 1, #prefix) == prefix
        and (suffix == '' or string.sub(key, -#suffix) == suffix)
        and string.find(key, substring, 1, true)
        and string.find(key, pattern)
    then
        keys[#keys + 1] = key
    end
end
return {step[1], keys, process, own, layout}
