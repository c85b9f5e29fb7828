=== escapes of later versions of Lua, and of regular expressions
local a = "\x41" --! escape
local b = "\u{41}" --! escape
local c = 'a\z b' --! escape
return string.match(a, '\d+') --! escape
=== sound: Lua 5.1's escapes, long strings and comments
return {"\\x41", "\65\n\"", [[\x41]], '\-'} -- \x41
