-- ARGV[1] never: u32
for _, name in ipairs({'a'}) do
    redis.call('DEL', 'a', 'b', 'c', 'd', 'e', 'f', 'g')
end
