-- ARGV[1] case: u8
-- ARGV[2?] text: &str
-- ARGV[3?] any
-- RETURN Missing = nil                -- no such case
-- RETURN Yes = true
-- RETURN Code = -1
-- RETURN Done = 'OK'
-- RETURN Full = {false, _, {<text: Option<String>>}, <own: Reply>, <raw>}
local replies = {true, -1, {ok = 'OK'}, {false, 0, {ARGV[2] or false}, 7, ARGV[3] or 0}}
if ARGV[1] == '0' then error('no zero') end
return replies[tonumber(ARGV[1])]
