-- Calls `body`, and sets `reply`. A raised error becomes a returned one, in the words that the server
-- would use for a script called `name`. The server's handler, where it has one, finds the line.
local succeeded, reply = xpcall(body, rawget(_G, '__redis__err__handler') or tostring)

-- A NUL would end the text before its line number, and some servers send a CRLF as it is.
local function clean(text) return (tostring(text):match('^%Z*'):gsub('[\r\n]', ' ')) end

if not succeeded and type(reply) == 'table' then
    local text, source, line = rawget(reply, 'err'), rawget(reply, 'source'), rawget(reply, 'line')
    if type(text) ~= 'string' and type(text) ~= 'number' then text = 'ERR unknown error' end
    local place = tostring(source) .. ':' .. tostring(line)
    reply = {err = clean(text) .. ' script: ' .. name .. ', on ' .. place .. '.'}
elseif not succeeded then
    reply = {err = 'ERR Error running script (call to f_' .. name .. '): ' .. clean(reply)}
elseif type(reply) == 'table' and type(rawget(reply, 'err')) == 'string' then
    -- Like Redis, this drops the line breaks at the end of a returned error.
    reply = {err = clean((reply.err:gsub('[\r\n]+$', '')))}
end
