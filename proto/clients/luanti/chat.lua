-- Tells a zone's owners of its alarms, and lets an admin give factions out.

local function describe(event)
	local zone = event.name or event.zone
	local who = event.label or event.kind or "an enemy"
	if event.type == "alarm" then
		return ("Alarm at %s: %s is near."):format(zone, who)
	elseif event.type == "breach" then
		return ("Breach at %s: %s is inside."):format(zone, who)
	end
	return ("%s is clear."):format(zone)
end

local function tell(player, event)
	if event.owner and picket.get_faction(player) == event.owner then
		-- Control characters would start a new line or a colour.
		minetest.chat_send_player(player:get_player_name(), "[Picket] " .. describe(event):gsub("%c", " "))
	end
end

-- For each zone in alarm, its latest event.
local open_alarms = {}

local function tell_owners(event)
	open_alarms[event.zone] = event.type ~= "clear" and event or nil
	for _, player in ipairs(minetest.get_connected_players()) do
		tell(player, event)
	end
end

local function tell_open_alarms(player)
	for _, event in pairs(open_alarms) do
		tell(player, event)
	end
end

minetest.register_on_joinplayer(tell_open_alarms)

if minetest.settings:get_bool("picket.chat", true) then
	for _, event_type in ipairs({"alarm", "breach", "clear"}) do
		picket.register_on_event(event_type, tell_owners)
	end
end

minetest.register_chatcommand("picket_faction", {
	params = "<player> [<faction>]",
	description = "Put an online player in a faction, or back in the default one",
	privs = {server = true},
	func = function(_, parameters)
		local name, faction = parameters:match("^%s*(%S*)%s*(.-)%s*$")
		if name == "" then
			return false, "Usage: /picket_faction <player> [<faction>]"
		end
		local player = minetest.get_player_by_name(name)
		if not player then
			return false, ("No player named %q is online."):format(name)
		end
		if #faction > 128 or faction == "*" then
			return false, "A faction has at most 128 bytes, and is not *."
		end
		picket.set_faction(player, faction)
		tell_open_alarms(player)
		return true, ("%s is in the faction %q."):format(name, picket.get_faction(player))
	end,
})
