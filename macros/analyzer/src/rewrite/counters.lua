-- Follows probes.lua in a script whose coverage is measured. Each hit is logged at once, since an error
-- may end the script at any time.
do
    local probe, start, hits, waiting = $PROBE, $PROBE.start, {}, {}
    local MOST_HITS = 1000

    -- A library cannot log while it loads. It has a `redis` of its own then.
    local loading = $IS_LIBRARY and redis

    function probe.start()
        for counter in next, hits do hits[counter], probe[counter] = nil, nil end
        start()
    end

    -- `probe[counter]` is true once it has counted enough for one call. A long loop then runs nearly
    -- at full speed, and an endless recursion overflows the stack in the user's own call.
    function probe.hit(counter)
        hits[counter] = (hits[counter] or 0) + 1
        probe[counter] = hits[counter] == MOST_HITS
        waiting[#waiting + 1] = counter
        for at = redis == loading and 0 or #waiting, 1, -1 do
            redis.log(redis.LOG_WARNING, 'redis-script-probe hit $ID ' .. waiting[at])
            waiting[at] = nil
        end
        return true
    end
end
