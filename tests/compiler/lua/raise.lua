-- Included by inline Lua.
if step == 3 then error('three') end
