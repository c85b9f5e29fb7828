-- ARGV[1] how: &str
-- ARGV[2] text: &str
-- RETURN Other     = _
-- RETURN Lost      = {err = 'lock lost'}
-- RETURN Gone      = {err = 'Gone'}
-- RETURN Coded     = {err = 'ERR too late'}
-- RETURN Missing   = {err = 'no such key'}
-- RETURN WrongType = {err = 'WRONGTYPE'}
-- RETURN Attempt   = {err = 'attempt to'}
-- allow(version, undeclared_key, key_type, raised_error, reserved_error)
--- @include "includes/fail"
local how, text = ARGV[1], ARGV[2]
if how == 'error_reply' then return redis.error_reply(text) end
if how == 'table' then return {err = text} end
if how == 'error' then error(text) end
if how == 'level 0' then error(text, 0) end
if how == 'level 2' then fail(text) end
if how == 'assert' then
    assert(false,
        text)
end
if how == 'again' then error(select(2, pcall(function() error(text) end))) end
if how == 'raised table' then error({err = text}) end

-- The errors below are not the script's own, though their lines can raise one.
redis.call('SET', 'text', 1)
if how == 'command' and redis.call('LPOP', 'text') then error(text, 0) end
if how == 'rename' and redis.call('RENAME', 'absent', 'other') then error('no such key') end
if how == 'lua' and cjson.decode('[]')[1][1] then error(text) end
if how == 'alone' then redis.call('LPOP', 'text') end

if how == 'passed on' then return redis.pcall('LPOP', 'text') end
return text
