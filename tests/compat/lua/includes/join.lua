local function join(first, second)
    local all = {}
    for _, item in ipairs(first) do all[#all + 1] = item end
    for _, item in ipairs(second) do all[#all + 1] = item end
    return all
end
