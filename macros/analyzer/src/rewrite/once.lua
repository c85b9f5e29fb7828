-- What follows the body of a `once` script. The lines above it define `body`, `lifetime` and `name`.
-- The marker's contents are a stored format, which docs/once.md describes.

-- The runtime appends one key and one argument, which the body must not see.
local marker, claim = KEYS[#KEYS], ARGV[#ARGV]
KEYS[#KEYS], ARGV[#ARGV] = nil, nil
local command, pack = redis.pcall, cmsgpack.pack

-- Not every server has `replicate_commands`, `setresp` or `set_repl`, so each is called by `pcall`.
-- Redis 6.2 may be set to replicate scripts as text. After a write, the body could not change that.
pcall(redis.replicate_commands)

local claimed = command('SET', marker, claim, 'NX', 'PX', lifetime)
if not (claimed and claimed.ok) then
    -- The token has been used, or the server takes no writes. It may still be able to replay.
    local stored = command('GET', marker)
    if type(stored) ~= 'string' then
        return claimed or stored or {err = 'ERR the marker cannot be read'}
    elseif stored:sub(1, #claim) ~= claim then
        return {err = 'TOKENREUSED the token is that of another call'}
    elseif stored == claim then
        return {err = 'REPLYLOST the call has run, but its reply was not kept'}
    end

    local shape, leaves, is_resp3 = cmsgpack.unpack(stored:sub(#claim + 1))
    if not leaves then return shape end
    if is_resp3 then pcall(redis.setresp, 3) end
    local position, used = 0, 0
    -- Gives nil for `,` and `)`, which end a table's items and its fields.
    local function read()
        position = position + 1
        local tag = shape:sub(position, position)
        if tag == 'v' then
            used = used + 1
            return leaves[used]
        elseif tag == 'z' then
            return -1 / math.huge
        elseif tag == 'n' then
            return function() end
        elseif tag == '(' then
            local value, item = {}, read()
            while item ~= nil do
                value[#value + 1] = item
                item = read()
            end
            local key = read()
            while key ~= nil do
                value[key] = read()
                key = read()
            end
            return value
        end
    end
    return read()
end

-- An error is a reply like any other here, so it is stored too.
$RUN_BODY
pcall(redis.set_repl, redis.REPL_ALL)

local kind = type(reply)
if kind == 'number' or kind == 'string' or kind == 'nil' then
    command('SET', marker, claim .. pack(reply), 'PX', lifetime)
    return reply
end

-- `cmsgpack` alone would change nulls, deep tables and negative zero. So the reply is walked as the
-- server walks it, into a shape and a flat list of leaves.
local shape, leaves, has_boolean = {}, {}, false
local fields = {'err', 'string', 'ok', 'string', 'double', 'number', 'big_number', 'string',
    'verbatim_string', 'table', 'map', 'table', 'set', 'table'}
-- Only Redis 6.2 follows metatables.
local get = redis.REDIS_VERSION and rawget or function(value, key) return value[key] end

local function write(value, depth)
    local kind = type(value)
    if kind == 'table' then
        assert(depth < 1000)
        shape[#shape + 1] = '('
        local index, item = 1, get(value, 1)
        while item ~= nil do
            write(item, depth + 1)
            index = index + 1
            item = get(value, index)
        end
        shape[#shape + 1] = ','
        for at = 1, #fields, 2 do
            local name = fields[at]
            local field = get(value, name)
            if field and type(field) == fields[at + 1] then
                write(name)
                if name == 'verbatim_string' then
                    field = {format = get(field, 'format'), string = get(field, 'string')}
                end
                if type(field) == 'table' then
                    shape[#shape + 1] = '(,'
                    for key, member in pairs(field) do
                        write(key, depth + 1)
                        write(name == 'set' or member, depth + 1)
                    end
                    shape[#shape + 1] = ')'
                else
                    write(field)
                end
            end
        end
        shape[#shape + 1] = ')'
    elseif value == 0 and 1 / value < 0 then
        shape[#shape + 1] = 'z'
    elseif kind == 'string' or kind == 'number' or kind == 'boolean' then
        has_boolean = has_boolean or kind == 'boolean'
        shape[#shape + 1], leaves[#leaves + 1] = 'v', value
    else
        shape[#shape + 1] = 'n'
    end
end

if pcall(write, reply, 0) then
    -- `redis.setresp(3)` changes how booleans are sent. It also makes a refused SET nil, not false.
    -- The first SET succeeds if the body deleted the marker.
    local function reclaim() return command('SET', marker, claim, 'NX', 'PX', lifetime) end
    local is_resp3 = has_boolean and (reclaim() and reclaim()) == nil
    command('SET', marker, claim .. pack(table.concat(shape), leaves, is_resp3), 'PX', lifetime)
end
return reply
