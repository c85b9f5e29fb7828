-- Runs any Lua, which the checks cannot see into.
--
-- ARGV[1] code: &str
return loadstring(ARGV[1])()
