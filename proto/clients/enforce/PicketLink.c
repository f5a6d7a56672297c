//! The talk with the daemon for one world, a request at a time. Each game supplies PicketRequest.
//! Positions are never queued: they are asked for when they can be sent.
class PicketLink
{
	//! Longer than either game's own timeout, in case it never calls back.
	protected static const int GIVE_UP_MS = 30000;
	protected static const int PAUSE_MIN_MS = 250;
	protected static const int PAUSE_MAX_MS = 5000;
	protected static const int EDIT_RETRY_MS = 1000;
	//! Events a reply. They are read in script, on the game's thread.
	protected static const string EVENTS_MAX = "50";

	ref PicketAlarms m_Alarms = new PicketAlarms();
	int m_IntervalMs = 1000;

	protected string m_World;
	protected string m_Token;
	protected string m_Run;
	protected ref array<string> m_Addresses = new array<string>();
	protected ref array<string> m_Types = new array<string>();
	protected ref array<ref PicketEdit> m_Edits = new array<ref PicketEdit>();
	protected ref array<string> m_Teleported = new array<string>();
	protected ref map<string, string> m_Told = new map<string, string>();

	protected ref PicketRequest m_Request;
	protected string m_Op;
	protected ref PicketEdit m_SentEdit;
	protected ref PicketBatch m_SentBatch;
	protected int m_SentTeleports;
	//! The bodies that the daemon has, or may have from a batch whose reply was lost.
	protected ref PicketBatch m_KnownBatch = new PicketBatch();
	protected bool m_HasReported;

	protected bool m_WantsEvents = true;
	protected string m_After;
	protected string m_Journal;

	protected int m_NowMs;
	protected int m_SentMs;
	protected int m_DueMs;
	protected int m_RetryMs;
	protected int m_EditRetryMs;
	protected int m_PauseMs = PAUSE_MIN_MS;
	protected int m_Index;
	protected int m_Failures;

	//! `run` must differ each time that a mission starts.
	void PicketLink(string world, string token, string run)
	{
		m_World = world;
		m_Token = token;
		m_Run = run;
		AddType("alarm");
		AddType("breach");
		AddType("escalate");
		AddType("clear");
		AddType("inbound");
		AddType("control");
	}

	//! Such as "http://127.0.0.1:7421". Give at least one.
	void AddAddress(string address)
	{
		string url = address.Trim();
		if (url == "")
			return;
		if (url.IndexOf("://") < 0)
			url = "http://" + url;
		if (url.Get(url.Length() - 1) != "/")
			url += "/";
		m_Addresses.Insert(url);
	}

	//! Asks for another type of event, such as "enter".
	void AddType(string type)
	{
		m_Types.Insert(PicketJson.Quote(type));
	}

	//! Any request about this world, such as "zone.set". `fields` is a JSON object. A transient edit
	//! ends with the mission. Null if `fields` is no object.
	PicketEdit Edit(string op, string fields, bool isTransient = true)
	{
		PicketJsonReader reader = new PicketJsonReader();
		PicketJson parsed = reader.ReadObject(fields);
		if (!parsed)
		{
			Complain(op, "was not sent: its fields are no JSON object");
			return null;
		}
		// Substring() would cut a long text short.
		string pairs;
		int last = fields.LastIndexOf("}");
		for (int i = fields.IndexOf("{") + 1; i < last; i++)
		{
			pairs += fields.Get(i);
		}
		if (parsed.m_Keys.Count() > 0)
			pairs = "," + pairs;
		return QueueEdit(op, "", pairs, isTransient);
	}

	//! An empty owner gives the zone back to its owner in the zone file. A transient change ends
	//! with the mission.
	void SetOwner(string zone, string owner, bool isTransient = true)
	{
		string fields = PicketJson.Pair("owner", PicketJson.Quote(owner));
		string change = PicketJson.Wrap("id", PicketJson.Quote(zone), fields);
		QueueEdit("zone.set", PicketJson.Quote(zone), PicketJson.Pair("zone", change), isTransient);
	}

	//! How `owner` sees `faction`: "enemy", "neutral" or "friendly".
	void SetRelation(string owner, string faction, string relation, bool isTransient = true)
	{
		string subject = PicketJson.Pair("owner", PicketJson.Quote(owner));
		subject += PicketJson.Pair("faction", PicketJson.Quote(faction));
		QueueEdit("relation.set", subject, subject + PicketJson.Pair("relation", PicketJson.Quote(relation)), isTransient);
	}

	//! Says that an entity's next step is no journey.
	void MarkTeleported(string id)
	{
		string json = PicketJson.Quote(id);
		for (int i = m_SentTeleports; i < m_Teleported.Count(); i++)
		{
			if (m_Teleported[i] == json)
				return;
		}
		m_Teleported.Insert(json);
	}

	//! Call it several times a second with the mission's time. If it returns true, call Report().
	bool Tick(int nowMs)
	{
		if (nowMs < m_NowMs)
			StartAgain(nowMs);
		m_NowMs = nowMs;
		if (m_Request && (m_Request.m_IsDone || nowMs - m_SentMs > GIVE_UP_MS))
			Conclude();
		if (m_Request || nowMs < m_RetryMs || m_Addresses.Count() == 0)
			return false;
		if (m_WantsEvents && m_After == "")
		{
			// The reply is read in script, so it must not list every zone and player.
			string brief = PicketJson.Pair("alarmed", "true") + PicketJson.Pair("present", "false");
			Ask("state", PicketJson.Pair("worlds", "[" + PicketJson.Quote(m_World) + "]") + brief);
			return false;
		}
		// A batch that is due goes first, so that a stream of edits cannot hide an intruder.
		if (nowMs >= m_DueMs)
			return true;
		if (IsEditReady())
			SendEdit();
		return false;
	}

	void Report(PicketBatch batch)
	{
		string pairs = PicketJson.Pair("run", PicketJson.Quote(m_Run));
		pairs += PicketJson.Pair("time", m_NowMs.ToString() + "e-3");
		pairs += PicketJson.Pair("teleported", PicketJson.List(m_Teleported));
		if (m_After != "")
		{
			pairs += PicketJson.Pair("after", m_After);
			pairs += PicketJson.Pair("journal", PicketJson.Quote(m_Journal));
			pairs += PicketJson.Pair("types", PicketJson.List(m_Types));
			pairs += PicketJson.Pair("limit", EVENTS_MAX);
		}
		m_HasReported = true;
		m_SentBatch = batch;
		m_SentTeleports = m_Teleported.Count();
		m_DueMs = m_NowMs + m_IntervalMs;
		Ask("positions", pairs + batch.Pairs(m_KnownBatch));
	}

	//! The daemon would refuse every batch of a run whose clock went back.
	protected void StartAgain(int nowMs)
	{
		m_Run += "+";
		m_Request = null;
		m_SentEdit = null;
		m_DueMs = nowMs;
		m_RetryMs = nowMs;
		m_EditRetryMs = nowMs;
	}

	protected PicketEdit QueueEdit(string op, string subject, string pairs, bool isTransient)
	{
		for (int i = m_Edits.Count() - 1; i >= 0 && subject != ""; i--)
		{
			// A lasting change matters again when the run ends, so a transient one leaves it be.
			PicketEdit old = m_Edits[i];
			if (old.m_Subject == subject && (old.m_IsTransient || !isTransient))
				m_Edits.RemoveOrdered(i);
		}
		PicketEdit edit = new PicketEdit();
		edit.m_Op = op;
		edit.m_Subject = subject;
		edit.m_Pairs = pairs;
		edit.m_IsTransient = isTransient;
		m_Edits.Insert(edit);
		return edit;
	}

	protected bool IsEditReady()
	{
		return m_Edits.Count() > 0 && m_NowMs >= m_EditRetryMs;
	}

	protected void SendEdit()
	{
		m_SentEdit = m_Edits[0];
		string pairs = m_SentEdit.m_Pairs;
		if (m_SentEdit.m_IsTransient)
			pairs += PicketJson.Pair("transient", "true") + PicketJson.Pair("run", PicketJson.Quote(m_Run));
		Ask(m_SentEdit.m_Op, pairs);
	}

	//! DayZ can set no header and read no failed reply, hence the token's place and the status.
	protected void Ask(string op, string pairs)
	{
		string token = PicketJson.Pair("token", PicketJson.Quote(m_Token));
		string body = PicketJson.Wrap("world", PicketJson.Quote(m_World), token + pairs);
		m_Op = op;
		m_SentMs = m_NowMs;
		m_Request = new PicketRequest();
		m_Request.Send(m_Addresses[m_Index], "v1/" + op + "?status=200", body);
	}

	protected void Conclude()
	{
		PicketJsonReader reader = new PicketJsonReader();
		PicketJson reply = reader.ReadObject(m_Request.m_Reply);
		PicketEdit edit = m_SentEdit;
		m_Request = null;
		m_SentEdit = null;
		if (!reply || reply.Text("ok") == "")
		{
			BackOff("no answer");
			return;
		}

		string code;
		PicketJson refusal = reply.Field("error");
		if (refusal)
			code = refusal.Text("code");
		bool isPassing = code == "busy" || code == "storage";
		// A daemon may put edits off and still take batches, as a fleet's does without NATS.
		if (isPassing && edit)
		{
			Complain(m_Op, "was put off: " + refusal.Text("message"));
			m_EditRetryMs = m_NowMs + EDIT_RETRY_MS;
			return;
		}
		if (isPassing || code == "unauthorized")
		{
			BackOff(refusal.Text("message"));
			return;
		}
		if (refusal)
			Complain(m_Op, "was refused: " + refusal.Text("message"));
		m_Told.Remove(m_Addresses[m_Index]);
		m_Failures = 0;
		m_PauseMs = PAUSE_MIN_MS;

		if (edit)
			OnEdit(edit, reply);
		else if (m_Op == "state")
			OnState(reply);
		else
			OnPositions(reply, code);
	}

	protected void OnEdit(PicketEdit edit, PicketJson reply)
	{
		if (m_Edits.Find(edit) >= 0)
			m_Edits.RemoveOrdered(m_Edits.Find(edit));
		edit.m_OnReply.Invoke(reply);
	}

	protected void OnState(PicketJson reply)
	{
		// With a token that cannot watch, asking for events would have each batch refused.
		m_WantsEvents = reply.Text("ok") == "true";
		m_After = reply.Text("seq");
		m_Journal = "";
		m_Alarms.Restart(reply, m_HasReported);
	}

	protected void OnPositions(PicketJson reply, string code)
	{
		// Events were lost, or what the token may do has changed.
		if (reply.Text("gap") == "true" || code == "forbidden")
		{
			m_WantsEvents = true;
			m_After = "";
		}
		if (code != "")
			return;

		m_KnownBatch = m_SentBatch;
		while (m_SentTeleports > 0)
		{
			m_Teleported.RemoveOrdered(0);
			m_SentTeleports--;
		}
		PicketJson rejected = reply.Field("rejected");
		if (rejected.m_Items.Count() > 0)
		{
			PicketJson fault = rejected.m_Items[0];
			Complain("an entity", "was left out: " + fault.Text("error"));
		}
		// However slow the daemon is, an edit gets its turn between two batches.
		if (IsEditReady() && m_DueMs <= m_NowMs)
			m_DueMs = m_NowMs + 1;
		else if (!IsEditReady() && reply.Text("more") == "true")
			m_DueMs = m_NowMs;
		if (m_After != "")
			TakeEvents(reply);
	}

	protected void TakeEvents(PicketJson reply)
	{
		m_After = reply.Text("next");
		m_Journal = reply.Text("journal");
		PicketJson page = reply.Field("events");
		foreach (PicketJson news : page.m_Items)
		{
			m_Alarms.Take(news);
		}
	}

	protected void BackOff(string cause)
	{
		Complain(m_Addresses[m_Index], "is out of contact, still trying: " + cause);
		// A place in a history whose name is not known yet could be taken for one in another.
		if (m_Journal == "")
			m_After = "";
		if (m_Op == "positions")
			m_KnownBatch.AddNewcomers(m_SentBatch);
		m_SentTeleports = 0;
		m_DueMs = m_NowMs;

		// The address that served is tried again first: only it can resume without a gap.
		int count = m_Addresses.Count();
		if (m_Failures > 0)
			m_Index = (m_Index + 1) % count;
		int place = m_Failures % count;
		m_Failures++;
		if (place > 0)
			return;
		m_RetryMs = m_NowMs + Math.RandomInt(m_PauseMs / 2, m_PauseMs);
		m_PauseMs = Math.Min(2 * m_PauseMs, PAUSE_MAX_MS);
	}

	//! Logs a lasting fault once.
	protected void Complain(string subject, string complaint)
	{
		if (m_Told.Get(subject) != complaint)
			Print("Picket: " + subject + " " + complaint);
		m_Told.Set(subject, complaint);
	}
}
