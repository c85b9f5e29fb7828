-- Stores a job, and returns the one that was there.
--
-- KEYS[1] slot: &str
-- ARGV[1] job: Json<&Job>
-- RETURN Option<Json<Job>>
return redis.call('GETSET', KEYS[1], ARGV[1])
