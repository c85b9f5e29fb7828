=== a copied line
-- KEYS[1] due = jobs:<queue>:due
-- KEYS[2] dead = jobs:<queue>:due --! same_key
return redis.call('DEL', KEYS[1], KEYS[2])
=== sound: the holes differ
-- KEYS[1] source = wallet:<from>
-- KEYS[2] target = wallet:<to>
return redis.call('DEL', KEYS[1], KEYS[2])
