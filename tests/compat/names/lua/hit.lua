-- KEYS.counter = hits:<user: u64>
-- ARGV.limit: u32
-- ARGV.end?: u32
-- RETURN {<key: String>,
--         <limit: String>, <last: Option<String>>}
return {KEYS.counter, ARGV.limit, ARGV['end'] or false}
