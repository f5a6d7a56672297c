-- The talk with the daemon, a request at a time. Events come in the reply to each batch.

local TIMEOUT_SECONDS = 10
-- Refusals after which the request is made again.
local PASSING = {busy = true, storage = true, unauthorized = true}
local STAGES = {alarm = {"alarm"}, breach = {"alarm", "breach"}}

local Link = {}
Link.__index = Link

local function seconds()
	return minetest.get_us_time() / 1e6
end

-- options: fetch, addresses, token, world, run, types, on_event, log.
function Link.new(options)
	options.handovers, options.open_alarms, options.told = {}, {}, {}
	options.index, options.failures, options.retry_at = 1, 0, 0
	options.wants_events = true
	return setmetatable(options, Link)
end

-- Lets `newer` stand for `older` too, which the daemon may never see.
local function absorb(newer, older)
	if older then
		for id, marks in pairs(newer.marks) do
			-- Whoever was missing in between died or left, and no path may be drawn from there.
			local was = older.marks[id] or {respawned = true}
			marks.respawned = marks.respawned or was.respawned
			marks.teleported = marks.teleported or was.teleported
		end
	end
	return newer
end

local function marked(batch, mark)
	local ids = {}
	for id, marks in pairs(batch.marks) do
		if marks[mark] then
			ids[#ids + 1] = id
		end
	end
	return ids
end

-- batch: time, rows, and for each row's id its marks, {respawned, teleported}.
function Link:report(batch)
	self.batch = absorb(batch, self.batch)
	self:advance()
end

function Link:drop_handovers(is_dropped)
	local kept = {}
	for _, handover in ipairs(self.handovers) do
		if not is_dropped(handover) then
			kept[#kept + 1] = handover
		end
	end
	self.handovers = kept
end

function Link:set_owner(zone, owner, transient)
	-- A lasting change matters again when the run ends, so a transient one leaves it be.
	self:drop_handovers(function(old)
		return old.zone == zone and (old.transient or not transient)
	end)
	table.insert(self.handovers, {zone = zone, owner = owner, transient = transient})
end

function Link:advance()
	if self.is_busy or seconds() < self.retry_at then
		return
	end
	if self.wants_events and not self.after then
		return self:take_snapshot()
	end
	for _, handover in ipairs(self.handovers) do
		-- A run's first batch would undo a transient change that came before it.
		if self.is_run_accepted or not handover.transient then
			return self:send_handover(handover)
		end
	end
	if self.batch then
		self:send_batch()
	end
end

-- Logs a lasting fault once.
function Link:complain(subject, complaint)
	if self.told[subject] ~= complaint then
		self.log("warning", complaint)
	end
	self.told[subject] = complaint
end

function Link:back_off(cause)
	local address = self.addresses[self.index]
	self:complain(address, ("no contact with %s, still trying: %s"):format(address, cause))
	-- A place in a history whose name is not known yet could be taken for one in another.
	self.after = self.journal and self.after
	self.is_run_accepted = false
	-- The address that served is tried again first: only it can resume without a gap.
	if self.failures > 0 then
		self.index = self.index % #self.addresses + 1
	end
	if self.failures % #self.addresses == 0 then
		local pause = math.min(0.25 * 2 ^ (self.failures / #self.addresses), 5)
		self.retry_at = seconds() + pause * (0.5 + math.random() / 2)
	end
	self.failures = self.failures + 1
end

-- The daemon's reply, or nil and why the request must be made again.
local function read_reply(result)
	if not result.succeeded then
		return nil, result.timeout and "no answer" or "cannot connect; with TLS, use https:// and a trusted certificate"
	end
	local reply = result.data:sub(1, 1) == "{" and minetest.parse_json(result.data)
	if not reply or not (reply.ok or type(reply.error) == "table") then
		return nil, ("status %d, and not from Picket"):format(result.code)
	end
	if not reply.ok and PASSING[reply.error.code] then
		return nil, reply.error.message
	end
	return reply
end

function Link:ask(op, request, on_reply, on_loss)
	local address = self.addresses[self.index]
	request.token = self.token
	local data = assert(minetest.write_json(request))
	self.is_busy = true
	self.fetch({url = address .. "/v1/" .. op, method = "POST", data = data, timeout = TIMEOUT_SECONDS}, function(result)
		self.is_busy = false
		local reply, cause = read_reply(result)
		if not reply then
			self:back_off(cause)
			return on_loss and on_loss()
		end
		if self.told[address] then
			self.log("action", "in contact with " .. address)
		end
		self.failures, self.told[address] = 0, nil
		if not reply.ok then
			self:complain(op, ("%s was refused: %s"):format(op, reply.error.message))
		end
		on_reply(reply)
		self:advance()
	end)
end

function Link:send_handover(handover)
	-- An empty table is how write_json spells null.
	local zone = {id = handover.zone, owner = handover.owner or {}}
	self:ask("zone.set", {world = self.world, zone = zone, transient = handover.transient}, function()
		self:drop_handovers(function(other)
			return other == handover
		end)
	end)
end

function Link:send_batch()
	local batch = self.batch
	self.batch = nil
	self:ask("positions", {
		world = self.world, run = self.run, time = batch.time, full = true, entities = batch.rows,
		gone = marked(batch, "respawned"), teleported = marked(batch, "teleported"),
		types = self.types, after = self.after, journal = self.journal,
	}, function(reply)
		if reply.ok then
			self:on_positions(reply, batch)
		elseif reply.error.code == "forbidden" then
			-- What the token may do has changed, so find out again whether it can watch.
			self.wants_events, self.after, self.journal = true, nil, nil
		end
	end, function()
		self.batch = self.batch and absorb(self.batch, batch) or batch
	end)
end

function Link:on_positions(reply, batch)
	self.is_run_accepted = true
	local fault = reply.rejected[1]
	if fault then
		self:complain("row", ("%s was left out: %s"):format(batch.rows[fault.index + 1][1], fault.error))
	end
	if reply.gap then
		self.after, self.journal = nil, nil
	elseif reply.events then
		self.after, self.journal = reply.next, reply.journal
		for _, event in ipairs(reply.events) do
			self:tell(event)
		end
	end
end

-- Takes the game from the alarms that it knew to those that are open now.
function Link:take_snapshot()
	self:ask("state", {worlds = {self.world}}, function(state)
		-- With a token that cannot watch, asking for events would have each batch refused.
		self.wants_events, self.after = state.ok, state.seq
		for zone, alarm in pairs(self.open_alarms) do
			self:tell({type = "clear", zone = zone, owner = alarm.owner, episode = alarm.episode, reason = "gap"})
		end
		local world = state.ok and state.worlds[1]
		for _, zone in ipairs(world and world.zones or {}) do
			for _, stage in ipairs(STAGES[zone.status] or {}) do
				self:tell({type = stage, zone = zone.zone, owner = zone.owner, episode = zone.episode, standing = true})
			end
		end
	end)
end

function Link:tell(event)
	if event.type == "alarm" or event.type == "clear" then
		self.open_alarms[event.zone] = event.type == "alarm" and event or nil
	end
	self.on_event(event)
end

return Link
