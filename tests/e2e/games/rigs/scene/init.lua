-- Acts out the file `scene`. Its walks are of real entities, and its units are stand-ins for players.

local folder = minetest.get_worldpath()
local news = assert(io.open(folder .. "/news", "a"))

local function tell(item)
	news:write(minetest.write_json(item), "\n")
	news:flush()
end

for _, event_type in ipairs({"alarm", "breach", "escalate", "clear", "inbound", "control"}) do
	picket.register_on_event(event_type, function(event)
		tell({event = event})
	end)
end

local log = minetest.log
function minetest.log(level, text)
	tell({log = text or level})
	log(level, text)
end

minetest.register_on_joinplayer(function(player)
	tell({log = player:get_player_name() .. " joined"})
end)

local players, by_name = {}, {}
local get_real_players, get_real_player = minetest.get_connected_players, minetest.get_player_by_name

function minetest.get_connected_players()
	return #players > 0 and players or get_real_players()
end

function minetest.get_player_by_name(name)
	return by_name[name] or get_real_player(name)
end

local function balloon(unit)
	return {
		get_luaentity = function() return {name = "scene:balloon"} end,
		get_yaw = function() return -math.rad(unit.heading) end,
	}
end

local function new_player(unit)
	local fields = {}
	local meta = {
		get = function(_, key) return fields[key] end,
		set_string = function(_, key, value) fields[key] = value ~= "" and value or nil end,
	}
	return {
		unit = unit,
		is_player = function() return true end,
		get_player_name = function() return unit.id end,
		get_meta = function() return meta end,
		get_pos = function(self) return vector.new(unpack(self.unit.pos)) end,
		get_hp = function(self) return self.unit.is_alive and 20 or 0 end,
		get_attach = function(self) return self.unit.is_flying and balloon(self.unit) or nil end,
		get_look_horizontal = function(self) return -math.rad(self.unit.heading) end,
	}
end

local function show(unit)
	if not by_name[unit.id] then
		by_name[unit.id] = new_player(unit)
		table.insert(players, by_name[unit.id])
	end
	local player = by_name[unit.id]
	assert(minetest.registered_chatcommands.picket_faction.func("admin", unit.id .. " " .. unit.faction))
	if unit.life ~= player.unit.life then
		for _, callback in ipairs(minetest.registered_on_respawnplayers) do
			assert(not callback(player))
		end
	end
	if unit.jumps ~= player.unit.jumps then
		picket.teleported(player)
	end
	player.unit = unit
end

for _, name in ipairs({"scene:wolf", "scene:sheep"}) do
	minetest.register_entity(name, {initial_properties = {static_save = false}})
end

-- Sends a new entity from one place to another in a second, and removes it there or lets it stay.
local function walk(order)
	local from, to = vector.new(unpack(order.from)), vector.new(unpack(order.to))
	local object = assert(minetest.add_entity(from, order.name))
	object:set_velocity(to - from)
	if order.anchor then
		object:set_yaw(minetest.dir_to_yaw(to - from))
		picket.anchor(order.anchor, object, "blue")
	end
	minetest.after(1, order.stays and object.set_velocity or object.remove, object, vector.zero())
end

local function is_ground_ready()
	local is_ready = true
	for x = -16, 16, 16 do
		local pos = vector.new(x, 0, 0)
		if not minetest.compare_block_status(pos, "active") then
			minetest.forceload_block(pos, true)
			minetest.emerge_area(pos, pos)
			is_ready = false
		end
	end
	return is_ready
end

local handed, edited, walked = 0, 0, 0
minetest.register_globalstep(function()
	local file = assert(io.open(folder .. "/scene"))
	local scene = minetest.parse_json(file:read("*a"))
	file:close()
	for _, unit in ipairs(scene.units) do
		show(unit)
	end
	for i = handed + 1, #scene.owners do
		picket.set_owner(scene.owners[i].zone, scene.owners[i].owner, scene.owners[i].transient)
	end
	handed = #scene.owners
	for i = edited + 1, #scene.edits do
		picket.edit(scene.edits[i].op, scene.edits[i].fields, scene.edits[i].transient, function(reply)
			tell({reply = reply})
		end)
	end
	edited = #scene.edits
	if walked < #scene.walks and is_ground_ready() then
		walked = walked + 1
		walk(scene.walks[walked])
	end
	tell({tick = true})
end)
