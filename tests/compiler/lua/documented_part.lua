-- No part of the header.
local is_open = redis.call('EXISTS', KEYS[1]) == 1
