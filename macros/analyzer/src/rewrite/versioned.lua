-- Each `x.register_function` in a library is passed through this function, which makes the server's
-- own add the version's suffix to a name. While a library loads, the only global is `redis`.
function(register)
    if not register or register ~= redis.register_function then return register end

    -- A client loads the library and calls again after this error, so no function may give it.
    local function mark(reply)
        local text = rawget(reply, 'err')
        if type(text) == 'string' and (text .. '\0'):find('^%W*ERR%s+Function%snot%sfound%s*%z') then
            reply.err = 'ERR Function not found (the function itself returned this)'
        end
        for _, item in ipairs(reply) do
            if type(item) == 'table' then mark(item) end
        end
    end

    local function wrap(callback)
        return function(keys, args)
            local reply = callback(keys, args)
            if type(reply) == 'table' then mark(reply) end
            return reply
        end
    end

    local function rename(name) return name .. '$SUFFIX' end

    return function(first, callback)
        if callback then return register(rename(first), wrap(callback)) end

        -- Without `pairs` the table cannot be copied, so it is changed and then changed back.
        -- The server takes a field's name in any letter case.
        local fields, saved = {$FIELDS}, {}
        for i = 1, #fields, 2 do
            local field, change = fields[i], fields[i + 1]
            saved[field] = first[field]
            if first[field] then first[field] = change(first[field]) end
        end
        register(first)
        for i = 1, #fields, 2 do first[fields[i]] = saved[fields[i]] end
    end
end
