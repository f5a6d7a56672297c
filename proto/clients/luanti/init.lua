-- Reports players and chosen entities to Picket, and hands its events to other mods.

-- This works only here, in the mod's main scope, and no other mod may get hold of the result.
local http = minetest.request_http_api and minetest.request_http_api()
if not http then
	error("Picket needs HTTP: add picket to secure.http_mods in minetest.conf", 0)
end

picket = {}

local folder = minetest.get_modpath(minetest.get_current_modname())
local Link = dofile(folder .. "/link.lua")
local take_batch = dofile(folder .. "/players.lua")

local function setting(name, default)
	local value = minetest.settings:get("picket." .. name)
	return value ~= "" and value or default
end

local function words(text)
	local list = {}
	for word in text:gmatch("[^,%s]+") do
		list[#list + 1] = word
	end
	return list
end

local addresses = words(setting("addresses", "127.0.0.1:7421"))
assert(#addresses > 0, "picket.addresses lists no address")
for i, address in ipairs(addresses) do
	addresses[i] = (address:find("://") and "" or "http://") .. address:gsub("/+$", "")
end

local interval = tonumber(setting("interval", "1"))
if not (interval and interval > 0) then
	error(("picket.interval: %q is not a number of seconds"):format(setting("interval")), 0)
end

-- The port alone would not do: mods are not told of one that is given on the command line.
local function default_world()
	local name = minetest.get_worldpath():match("([^/\\]*)[/\\]*$"):gsub("[^%w_.-]", "_")
	return ("luanti-%s-%s"):format(name:sub(1, 64), minetest.settings:get("port") or "30000")
end

local handlers = {}

local link = Link.new({
	fetch = http.fetch,
	addresses = addresses,
	token = setting("token"),
	world = setting("world", default_world()),
	run = ("%d-%.0f"):format(os.time(), minetest.get_us_time()),
	types = words("alarm,breach,escalate,clear,inbound,control," .. setting("types", "")),
	on_event = function(event)
		for _, handler in ipairs(handlers[event.type] or {}) do
			handler(event)
		end
	end,
	log = function(level, text)
		minetest.log(level, "[picket] " .. text:gsub("%c", " "))
	end,
})

function picket.register_on_event(event_type, handler)
	handlers[event_type] = handlers[event_type] or {}
	table.insert(handlers[event_type], handler)
end

function picket.set_owner(zone, owner, transient)
	link:set_owner(tostring(zone), owner and tostring(owner), transient and true or false)
end

function picket.edit(op, fields, transient, on_reply)
	-- What cannot be sent is an error now, in the mod that asked.
	local copy = table.copy(fields or {})
	assert(minetest.write_json(copy))
	link:edit({op = tostring(op), fields = copy, transient = transient, on_reply = on_reply})
end

dofile(folder .. "/chat.lua")

local time, due = 0, 0
minetest.register_globalstep(function(elapsed)
	time = time + elapsed
	if time >= due then
		due = time + interval
		link:report(take_batch(time))
	end
end)
