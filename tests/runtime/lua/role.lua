#!lua flags=no-writes
-- KEYS[1] key: &str
-- RETURN {<role: String>, <value: Option<String>>}
return {string.match(redis.call('INFO', 'replication'), 'role:(%a+)'), redis.call('GET', KEYS[1])}
