-- KEYS[1] cart = <prefix: &str>:{<user: UserId>}:<raw: &[u8]><user>
-- KEYS[2] type = "<any> \<é> <at: Millis<SystemTime>>/<name: &'a String>/<prefix>/<shown: impl Arg + Copy>"
-- KEYS[3] fixed = settings
-- KEYS[4] self = a
-- KEYS[5] self_ = b
-- KEYS[6] twice = c
-- KEYS[7] twice = d
-- RETURN Vec<Vec<u8>>
return KEYS
