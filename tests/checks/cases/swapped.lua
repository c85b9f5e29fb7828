=== locals that are named after other entries
-- KEYS[1] source
-- KEYS[2] target
-- ARGV[1] max_count: u32
-- ARGV[2] window: u32
local targetKey = KEYS[1] --! swapped
local from = KEYS[2]
local window, maxCount = unpack(ARGV) --! swapped
=== a local with a default that is named after another argument
-- allow(unused)
-- ARGV[1] limit: u32
-- ARGV[2] cost: u32
local limit = tonumber(ARGV[2]) or 10 --! swapped
=== sound: a shadowing local, and a value that is computed from an entry
-- ARGV[1] limit: u32
-- ARGV[2] burst: u32
local limit = tonumber(ARGV[1])
do local limit = tonumber(ARGV[2]) end
local burst = ARGV[1] * 2
