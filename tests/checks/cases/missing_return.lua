=== a path without `return`
-- RETURN u32
if ARGV[2] == 'a' then return 1 end --! missing_return
=== sound: `Option` takes the path without `return`
-- RETURN Option<u32>
if ARGV[2] == 'a' then return 1 end
=== sound: a loop that ends only by `return` or `error`
-- RETURN u32
while true do
  if ARGV[2] == '1' then return 1 else error('no') end
end
