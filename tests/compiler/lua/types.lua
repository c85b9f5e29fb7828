-- ARGV[1] ids: Vec<u32>
-- ARGV[2] user: Missing
return ARGV
