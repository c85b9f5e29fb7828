-- ARGV[1] code: &str
-- RETURN Nothing = nil
-- RETURN Yes = true
-- RETURN Code = -3
-- RETURN Done = 'OK'
-- RETURN Small = {'n', <n: u8>}
-- RETURN Large = {'n', <n: i64>}
-- RETURN Nested = {_, {<name: String>, <rest: Option<Vec<u32>>>}, false}
return loadstring(ARGV[1])()
