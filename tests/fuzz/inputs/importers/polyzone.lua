local a = PolyZone:Create({vector2(0, 0), vector2(9, 0), vector2(0, 9), vec(9, 9),}, {name="a", maxZ='4'})
--[[ note ]] BoxZone:Create(vector3(1, 2, 3), 20, 2, {heading=45, minZ = 2.5 - 1, scale={1, 5, 2}, offset={9,0,0,0,0,0}})
CircleZone:Create(vector3(5, -5, 30), 2.0, {name=[[c]], useZ=true}) -- end
