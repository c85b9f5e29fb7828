-- ARGV[1] from
-- ARGV[2] amount
return ARGV[1] - ARGV[2]
