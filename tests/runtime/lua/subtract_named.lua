-- ARGV.from: i32
-- ARGV.take: i32
-- RETURN i32
return ARGV.from - ARGV.take
