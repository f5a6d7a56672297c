local Box, points, i = BoxZone, {vec2(0, 0), vec2(9, 0), vec2(9, 9), vec2(0, 9)}, 0
local function make(at)
    local zone = Box:Create(at, 2, math.max(1, i), {name = type(at) .. i})
    zone:setHeading(i * 30)
    zone.minZ = 1
end
CreateThread(function()
    while i < 2 do i = i + 1 make(vec3(i, 0, 0)) end
    repeat local last = table.remove(points, 1) until #points == 3
    table.insert(points, 2, vec2(12, 4))
    for name, list in next, {yard = points} do exports["ps-zones"]:CreatePolyZone(name, list) end
    lib.points.new({coords = vec3(5, 5, 5), distance = 3})
end)
