#!lua name=echo

-- ARGV[1..] words: &str
-- RETURN Vec<String>
redis.register_function('echo', function(_, args) return args end)
