local function fail(text)
    error(text, 2)
end
