-- Goes before line 2 of a library, without these comments and as a part of that line.
-- While it runs, the only global is `redis`.
local __versioned
do
    local register, suffix = redis.register_function, '$SUFFIX'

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

    local function rename(name) return name .. suffix end

    -- The server takes a field's name in any letter case.
    local function change(fields, spellings, how)
        for i = 1, #spellings do
            local field = spellings[i]
            if fields[field] then fields[field] = how(fields[field]) end
        end
    end

    local function register_version(first, callback)
        if callback then return register(rename(first), wrap(callback)) end
        change(first, {$FUNCTION_NAME}, rename)
        change(first, {$CALLBACK}, wrap)
        return register(first)
    end

    -- Batches call this to see whether the library is loaded, and `prune` knows a version by it.
    register{function_name = suffix, callback = function() return 1 end, flags = {'no-writes', 'allow-stale'}}

    __versioned = function(other) return other == register and register_version or other end
end;
