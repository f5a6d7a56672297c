-- Who is reported, and as what.

local FACTION_KEY = "picket:faction"

local default_faction = minetest.settings:get("picket.default_faction") or ""
local tracked = {}
-- The engine's own numbers are used again at once, so each entity gets a serial one.
local serials, last_serial = setmetatable({}, {__mode = "k"}), 0
local pending_marks = {}
-- Ids that a mod has chosen, so that zones can follow them.
local anchors = setmetatable({}, {__mode = "k"})

local function id_of(object)
	if object:is_player() then
		return object:get_player_name()
	end
	local entity = object:get_luaentity()
	if anchors[entity] then
		return anchors[entity].id
	end
	if entity and not serials[entity] then
		last_serial = last_serial + 1
		serials[entity] = "#" .. last_serial
	end
	return serials[entity]
end

local function mark(object, name)
	local id = id_of(object)
	if id then
		pending_marks[id] = pending_marks[id] or {}
		pending_marks[id][name] = true
	end
end

function picket.get_faction(player)
	return player:get_meta():get(FACTION_KEY) or default_faction
end

function picket.set_faction(player, faction)
	player:get_meta():set_string(FACTION_KEY, faction or "")
end

function picket.track(name, definition)
	tracked[name] = definition or {}
end

function picket.anchor(id, object, faction)
	for entity, anchor in pairs(anchors) do
		anchors[entity] = anchor.id ~= id and anchor or nil
	end
	local entity = object and object:get_luaentity()
	if entity then
		anchors[entity] = {id = id, faction = faction, kind = "anchor"}
		mark(object, "respawned")
	end
end

function picket.teleported(object)
	mark(object, "teleported")
end

-- The callback must return nothing: true would keep the engine from placing the player.
minetest.register_on_respawnplayer(function(player)
	mark(player, "respawned")
end)

minetest.register_on_joinplayer(function(player)
	mark(player, "respawned")
end)

for item in (minetest.settings:get("picket.entities") or ""):gmatch("[^,]*[^,%s][^,]*") do
	local name, faction = item:match("^%s*([^%s=]+)%s*=%s*([^=]-)%s*$")
	if not name then
		error(("picket.entities: %q is not name=faction"):format(item), 0)
	end
	picket.track(name, {faction = faction})
end

minetest.register_on_mods_loaded(function()
	for name in pairs(tracked) do
		if not minetest.registered_entities[name] then
			minetest.log("warning", ("[picket] no mod registers the entity %q"):format(name))
		end
	end
end)

-- A yaw is in radians, and runs counter-clockwise from +z.
local function add(batch, object, faction, details, yaw)
	local pos = object:get_pos()
	if pos and object:get_hp() > 0 then
		local id = id_of(object)
		details.heading = yaw and -math.deg(yaw) % 360
		batch.rows[#batch.rows + 1] = {id, faction or "", pos.x, pos.y, pos.z, details}
		batch.marks[id] = pending_marks[id] or {}
	end
end

-- Everyone who is alive now, as a batch for the link.
return function(time)
	local batch = {time = time, rows = {}, marks = {}}
	for _, player in ipairs(minetest.get_connected_players()) do
		local mount = player:get_attach()
		local vehicle = mount and mount:get_luaentity()
		add(batch, player, picket.get_faction(player),
			{kind = vehicle and vehicle.name or "player", label = player:get_player_name()},
			vehicle and mount:get_yaw() or player:get_look_horizontal())
	end
	for _, entity in pairs(minetest.luaentities) do
		local definition = anchors[entity] or tracked[entity.name]
		if definition then
			local faction = definition.faction
			if type(faction) == "function" then
				faction = faction(entity)
			end
			add(batch, entity.object, faction, {kind = definition.kind or entity.name}, entity.object:get_yaw())
		end
	end
	pending_marks = {}
	return batch
end
