-- KEYS[2] key: &str
-- ARGV[1] the limit
return 1
