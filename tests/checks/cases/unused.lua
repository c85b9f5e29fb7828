=== an argument and a list that are never read
-- KEYS[1] key
-- ARGV[1] used
-- ARGV[2] forgotten --! unused
-- ARGV[3..] rest --! unused
return redis.call('SET', KEYS[1], ARGV[1])
=== an error case whose text the script never makes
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
if ARGV[1] == '5' then error('too ' .. ARGV[2]) end --! raised_error
return 1
=== an error case that only `redis.call` could raise
-- KEYS[1] key
-- RETURN Done = _
-- RETURN Wrong = {err = 'WRONGTYPE'} --! unused
return redis.call('GET', KEYS[1])
=== a case that is never returned
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Full = 'full' --! unused
-- RETURN None = nil
if ARGV[1] == '1' then return 1 end
=== sound: entries that only an uncalled helper or a callback reads
-- ARGV[1] only_in_dead_code
-- ARGV[2] only_in_a_callback
local function never() return ARGV[1] end
return string.gsub('a', 'a', function() return ARGV[2] end)
=== sound: a name with a leading underscore, in a boxed header
--[[
 * KEYS[1] key          *
 * ARGV[1] _reserved    *
]]
-- bare
return redis.call('GET', KEYS[1])
=== sound: an error case that a function in a table makes
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
local errors = {fail = redis.error_reply}
if ARGV[1] == '2' then return errors.fail('lock lost') end
return 1
=== sound: an error case that is built field by field
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Lost = {err = 'lock lost'}
local reply = {}
reply.err = 'lock lost'
return ARGV[1] == '1' and 1 or reply
=== sound: an error case that `redis.pcall` can return
-- KEYS[1] key
-- RETURN Done = _
-- RETURN Wrong = {err = 'WRONGTYPE'}
return redis.pcall('GET', KEYS[1])
=== sound: cases that a helper returns
-- ARGV[1] mode
-- RETURN Done = 1
-- RETURN Full = 'full'
local function main(flag)
    if not redis.call('PING') then return 1 end
    if flag == '2' then return 'full' end
    return 1
end
return main(ARGV[1])
