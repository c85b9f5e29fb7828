-- Stands before a script that is traced. It reports to the server's log, because that is allowed in a
-- `no-writes` script, and outlasts an error. testkit/src/trace/log.rs reads the lines.
-- While a library loads, the only global is `redis`, so nothing else is touched until a call.
local $PROBE = {}
do
    -- Lua 5.1 keeps one constant for 0 and -0 in a function, so a 0 here would change the script's -0.
    local probe, count = $PROBE, #''
    local MOST_COMMANDS, MOST_ITEMS, MOST_BYTES, LONGEST_LINE = 1000, 12, 60, 800

    -- Valkey cuts off a longer line.
    local function report(text)
        if #text > LONGEST_LINE then text = text:sub(1, LONGEST_LINE) .. '...' end
        redis.log(redis.LOG_WARNING, 'redis-script-probe ' .. text)
    end

    local function escape(char)
        if char == "'" or char == '\\' then return '\\' .. char end
        return ('\\%03d'):format(char:byte())
    end

    -- It calls no metamethod, because that would run the script's own code.
    local function show(value, depth)
        local kind = type(value)
        if kind == 'string' then
            local text = "'" .. value:sub(1, MOST_BYTES):gsub('[^ -&(-Z%[%]^-~]', escape) .. "'"
            return #value > MOST_BYTES and text .. '... (' .. #value .. ' bytes)' or text
        elseif kind == 'number' then
            local text = tostring(value)
            return tonumber(text) == value and not text:find('e') and text or ('%.17g'):format(value)
        elseif kind ~= 'table' then
            return (kind == 'nil' or kind == 'boolean') and tostring(value) or kind
        elseif depth == 4 then
            return '{...}'
        elseif type(rawget(value, 'err')) == 'string' then
            -- Servers add fields of their own to an error.
            return '{err = ' .. show(value.err) .. '}'
        end
        local items = {}
        for key, item in next, value do
            if #items == MOST_ITEMS then
                items[#items + 1] = #value > MOST_ITEMS and '... (' .. #value .. ' items)' or '...'
                break
            end
            local label = ''
            if key ~= #items + 1 then
                label = type(key) == 'string' and key:match('^%l+$') or '[' .. show(key, depth + 1) .. ']'
                label = label .. ' = '
            end
            items[#items + 1] = label .. show(item, depth + 1)
        end
        return '{' .. table.concat(items, ', ') .. '}'
    end

    function probe.start()
        count = 0
        report('start')
    end

    -- `place` numbers the call in the script. The rest are the command's words, which it hands on.
    function probe.command(place, ...)
        count = count + 1
        if count <= MOST_COMMANDS then
            local words, total = {...}, select('#', ...)
            local line = {'command', place}
            for at = 1, math.min(total, 2 * MOST_ITEMS) do line[at + 2] = show(words[at], 1) end
            if total > 2 * MOST_ITEMS then line[#line + 1] = '... (' .. total .. ' words)' end
            report(table.concat(line, ' '))
        elseif count == MOST_COMMANDS + 1 then
            report('more')
        end
        return ...
    end

    function probe.reply(...)
        if count <= MOST_COMMANDS then report('reply ' .. show((...), 1)) end
        return ...
    end

    -- For the results of `pcall(redis.call, ...)`.
    function probe.caught(succeeded, ...)
        if count <= MOST_COMMANDS then
            report('reply ' .. (succeeded and '' or 'raised ') .. show((...), 1))
        end
        return succeeded, ...
    end

    -- Makes a library's `register_function` add a `start` to each callback.
    function probe.register(register)
        local function wrap(callback)
            return callback and function(keys, args)
                probe.start()
                local reply = callback(keys, args)
                return reply
            end
        end
        return register and function(first, callback)
            if callback then return register(first, wrap(callback)) end
            local own = first.callback
            first.callback = wrap(own)
            register(first)
            first.callback = own
        end
    end
end
