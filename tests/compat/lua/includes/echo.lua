-- @include 'join.lua'
--- @include "join"
return join(KEYS, ARGV)
