===
-- ARGV[1] mode
-- ARGV[2] text
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'} --! unused
-- RETURN Late = {err = 'too late'}
-- RETURN Gone = {err = "gone"}
-- RETURN Wide = {err = 'too wide'}
if ARGV[1] == '2' then return redis.error_reply('lock lost!') end
if ARGV[1] == '3' then return {err = 'too late by ' .. ARGV[2]} end
assert(ARGV[1] ~= '4', 'gone')
if ARGV[1] == '5' then error('too ' .. ARGV[2]) end
return 1
===
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
local errors = {fail = redis.error_reply}
if ARGV[1] == '2' then return errors.fail('lock lost') end
return 1
===
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
local reply = {}
reply.err = 'lock lost'
return ARGV[1] == '1' and 1 or reply
===
-- KEYS[1] key
-- RETURN Done = _
-- RETURN Wrong = {err = 'WRONGTYPE'}
return redis.pcall('GET', KEYS[1])
===
-- KEYS[1] key
-- RETURN Done = _
-- RETURN Wrong = {err = 'WRONGTYPE'} --! unused
return redis.call('GET', KEYS[1])
===
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Full = 'full' --! unused
-- RETURN None = nil
if ARGV[1] == '1' then return 1 end
===
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Full = 'full'
local function main(flag)
    if not redis.call('PING') then return 1 end
    if flag == '2' then return 'full' end
    return 1
end
return main(ARGV[1])
===
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
if ARGV[1] == '2' then error({err = 'lock lost'}) end --! version
return 1
=== redis=7.0
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
if ARGV[1] == '2' then error(redis.error_reply('lock lost')) end
return 1
=== redis=6.2
-- RETURN Lost = {err = 'lock lost'}
error(redis.error_reply('lock lost')) --! version
