-- KEYS.hits = <tenant: &str>:hits:<user: u64>
-- KEYS.more..
-- ARGV.limit: u32
-- ARGV.end?: u32
-- RETURN {<key: String>, <more: Vec<String>>,
--         <limit: String>, <last: Option<String>>}
--- @include "includes/limit"
return {KEYS.hits, KEYS.more, limit(), ARGV['end'] or false}
