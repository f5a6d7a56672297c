-- The talk with the daemon, a request at a time. Events come in the reply to each batch.

local TIMEOUT_SECONDS = 10
local EDIT_RETRY_SECONDS = 1
-- Edits go before later batches, but a long series of them must not hide an intruder.
local BATCH_HOLD_SECONDS = 1
-- Refusals after which the same request may succeed.
local PASSING = {busy = true, storage = true}
local STAGES = {alarm = {"alarm"}, breach = {"alarm", "breach"}}

local Link = {}
Link.__index = Link

local function seconds()
	return minetest.get_us_time() / 1e6
end

-- options: fetch, addresses, token, world, run, types, on_event, log.
function Link.new(options)
	options.edits, options.open_alarms, options.inherited, options.told = {}, {}, {}, {}
	options.edit_retry_at, options.hold_until = 0, math.huge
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

-- edit: op, fields, transient, and optionally on_reply.
function Link:edit(edit)
	table.insert(self.edits, edit)
end

function Link:set_owner(zone, owner, transient)
	for i = #self.edits, 1, -1 do
		-- A lasting change matters again when the run ends, so a transient one leaves it be.
		if self.edits[i].owned_zone == zone and (self.edits[i].transient or not transient) then
			table.remove(self.edits, i)
		end
	end
	-- An empty table is how write_json spells null.
	local fields = {zone = {id = zone, owner = owner or {}}}
	self:edit({op = "zone.set", fields = fields, transient = transient, owned_zone = zone})
end

function Link:advance()
	local now = seconds()
	if self.is_busy or now < self.retry_at then
		return
	end
	if self.wants_events and not self.after then
		return self:take_snapshot()
	end
	if self.edits[1] and now >= self.edit_retry_at and (not self.batch or now < self.hold_until) then
		self.hold_until = math.min(self.hold_until, now + BATCH_HOLD_SECONDS)
		return self:send_edit(self.edits[1])
	end
	self.hold_until = math.huge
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
local function read_reply(result, can_wait)
	if not result.succeeded then
		return nil, result.timeout and "no answer" or "cannot connect; with TLS, use https:// and a trusted certificate"
	end
	local reply = result.data:sub(1, 1) == "{" and minetest.parse_json(result.data)
	if not reply or not (reply.ok or type(reply.error) == "table") then
		return nil, ("status %d, and not from Picket"):format(result.code)
	end
	if not reply.ok and (reply.error.code == "unauthorized" or PASSING[reply.error.code] and not can_wait) then
		return nil, reply.error.message
	end
	return reply
end

-- With `can_wait`, a refusal that will pass is a reply like any other.
function Link:ask(op, request, on_reply, on_loss, can_wait)
	local address = self.addresses[self.index]
	request.token = self.token
	local data = assert(minetest.write_json(request))
	self.is_busy = true
	self.fetch({url = address .. "/v1/" .. op, method = "POST", data = data, timeout = TIMEOUT_SECONDS}, function(result)
		self.is_busy = false
		local reply, cause = read_reply(result, can_wait)
		if not reply then
			self:back_off(cause)
			return on_loss and on_loss()
		end
		if self.told[address] then
			self.log("action", "in contact with " .. address)
		end
		self.failures, self.told[address] = 0, nil
		if not reply.ok then
			local verdict = PASSING[reply.error.code] and "put off" or "refused"
			self:complain(op, ("%s was %s: %s"):format(op, verdict, reply.error.message))
		end
		on_reply(reply)
		self:advance()
	end)
end

function Link:send_edit(edit)
	local request = edit.fields
	request.world = self.world
	if edit.transient then
		request.transient, request.run = true, self.run
	end
	self:ask(edit.op, request, function(reply)
		-- A daemon may put edits off and still take batches, as a fleet's does without NATS.
		if not reply.ok and PASSING[reply.error.code] then
			self.edit_retry_at = seconds() + EDIT_RETRY_SECONDS
			return
		end
		if self.edits[1] == edit then
			table.remove(self.edits, 1)
		end
		return edit.on_reply and edit.on_reply(reply)
	end, nil, true)
end

function Link:send_batch()
	local batch = self.batch
	self.batch, self.has_reported = nil, true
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
	local fault = reply.rejected[1]
	if fault then
		self:complain("row", ("%s was left out: %s"):format(batch.rows[fault.index + 1][1], fault.error))
	end
	if reply.gap then
		self.after, self.journal = nil, nil
	elseif reply.events then
		self.after, self.journal = reply.next, reply.journal
		for _, event in ipairs(reply.events) do
			self:take(event)
		end
	end
end

-- Takes the game from the alarms that it knew to those that are open now.
function Link:take_snapshot()
	self:ask("state", {worlds = {self.world}, alarmed = true, present = false}, function(state)
		-- With a token that cannot watch, asking for events would have each batch refused.
		self.wants_events, self.after = state.ok, state.seq
		for zone, alarm in pairs(self.open_alarms) do
			self:tell({type = "clear", zone = zone, owner = alarm.owner, episode = alarm.episode, reason = "gap"})
		end
		self.inherited = {}
		local world = state.ok and state.worlds[1]
		for _, zone in ipairs(world and world.zones or {}) do
			for _, stage in ipairs(STAGES[zone.status] or {}) do
				local event = {type = stage, zone = zone.zone, owner = zone.owner, episode = zone.episode, standing = true}
				if self.has_reported then
					self:tell(event)
				elseif stage == "alarm" then
					self.inherited[zone.zone] = event
				end
			end
		end
	end)
end

-- The first batch ends the last match's alarms. One is told of only if it goes on.
function Link:take(event)
	local inherited = event.episode and self.inherited[event.zone]
	if inherited then
		self.inherited[event.zone] = nil
		if event.type == "clear" then
			return
		elseif event.type ~= "alarm" then
			self:tell(inherited)
		end
	end
	self:tell(event)
end

function Link:tell(event)
	if event.type == "alarm" or event.type == "clear" then
		self.open_alarms[event.zone] = event.type == "alarm" and event or nil
	end
	self.on_event(event)
end

return Link
