-- Tells a zone's owners of its alarms, and lets an admin give factions out.

local CONTROL_LINES = {
	held = "%s is held.",
	contested = "%s is contested.",
	capturing = "%s is being captured by %s.",
	captured = "%s was captured by %s.",
}

local function describe(event)
	local zone = event.name or event.zone
	local who = event.label or event.kind or "an enemy"
	if event.type == "alarm" then
		return ("Alarm at %s: %s is near."):format(zone, who)
	elseif event.type == "breach" then
		return ("Breach at %s: %s is inside."):format(zone, who)
	elseif event.type == "escalate" then
		return ("More intruders at %s: %s has come."):format(zone, who)
	elseif event.type == "inbound" then
		return ("Inbound to %s: %s is %d seconds away."):format(zone, who, math.ceil(event.eta))
	elseif event.type == "control" then
		return CONTROL_LINES[event.status]:format(zone, event.faction)
	elseif event.vanished then
		return ("Alarm over at %s: an intruder died or logged out there."):format(zone)
	elseif event.stayed then
		return ("Alarm over at %s: an intruder is still there, but no longer counts."):format(zone)
	elseif event.reason ~= "quiet" then
		return ("Alarm closed at %s (%s)."):format(zone, event.reason)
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
	if event.type == "alarm" or event.type == "breach" or event.type == "clear" then
		open_alarms[event.zone] = event.type ~= "clear" and event or nil
	end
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
	for _, event_type in ipairs({"alarm", "breach", "escalate", "clear", "inbound", "control"}) do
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
