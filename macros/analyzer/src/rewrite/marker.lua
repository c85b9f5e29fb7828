-- Registers a function that is named by the suffix alone. Batches call it to see whether the library
-- is loaded, and `prune` knows a version by it. Kvrocks has no version field, and no table form.
do
    local name, callback = '$SUFFIX', function() return 1 end
    if redis.REDIS_VERSION then
        redis.register_function{function_name = name, callback = callback, flags = {'no-writes', 'allow-stale'}}
    else
        redis.register_function(name, callback)
    end
end;
