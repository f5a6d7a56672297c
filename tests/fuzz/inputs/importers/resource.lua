Config.Lots = {quay = {points = {vec3(0, 0, 1), vec3(9, 0, 1), vec3(0, 9, 1)}, thickness = 4}}
local function add(name, at)
    if not at then return end
    exports.target:AddBoxZone(name .. 1, at + vec3(1, 0, 0), 2, 4, {minZ = at.z - 1})
end
CreateThread(function()
    for name, lot in pairs(Config.Lots) do
        for i = 1, #lot.points do add(name, lot.points[i]) end
        lib.zones.poly(lot)
    end
end)
