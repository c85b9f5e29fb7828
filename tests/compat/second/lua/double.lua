local function double(number) return number * 2 end
