-- KEYS[1] seen = seen:<host: Text<IpAddr>>:<day: Seconds<SystemTime>>
-- ARGV[1] host
-- ARGV[2] day
-- ARGV[3] ttl: Seconds
-- ARGV[4] at: Option<Millis<SystemTime>>
-- ARGV[5..] waits: Millis
-- RETURN {<key: String>, <host: Text<IpAddr>>, <day: Seconds<SystemTime>>, <ttl: Seconds>, <at: Millis<SystemTime>>, <wait: Millis>}
return {KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5]}
