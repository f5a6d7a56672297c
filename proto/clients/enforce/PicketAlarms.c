//! Hands events to the game, and sees to it that each `alarm` gets its `clear`.
class PicketAlarms
{
	//! Invoked with each event, a PicketJson.
	ref ScriptInvoker m_OnEvent = new ScriptInvoker();
	//! For each zone in alarm, its owner.
	protected ref map<string, string> m_Open = new map<string, string>();
	//! The same for the alarms of the last match, which were not told.
	protected ref map<string, string> m_Inherited = new map<string, string>();

	bool IsOpen(string zone)
	{
		return m_Open.Contains(zone);
	}

	//! The first batch ends the last match's alarms. One is told of only if it goes on.
	void Take(PicketJson news)
	{
		string zone = news.Text("zone");
		if (news.Text("episode") != "" && m_Inherited.Contains(zone))
		{
			string owner = m_Inherited.Get(zone);
			m_Inherited.Remove(zone);
			if (news.Text("type") == "clear")
				return;
			if (news.Text("type") != "alarm")
				TellOwn("alarm", zone, owner, "standing", "true");
		}
		Tell(news);
	}

	protected void Tell(PicketJson news)
	{
		if (news.Text("type") == "alarm")
			m_Open.Set(news.Text("zone"), news.Text("owner"));
		else if (news.Text("type") == "clear")
			m_Open.Remove(news.Text("zone"));
		m_OnEvent.Invoke(news);
	}

	//! Takes the game from the alarms that it knew to those in a reply to `state`.
	void Restart(PicketJson state, bool hasReported)
	{
		m_Inherited.Clear();
		while (m_Open.Count() > 0)
		{
			TellOwn("clear", m_Open.GetKey(0), m_Open.GetElement(0), "reason", "gap");
		}
		PicketJson worlds = state.Field("worlds");
		if (!worlds || worlds.m_Items.Count() == 0)
			return;
		PicketJson world = worlds.m_Items[0];
		PicketJson zones = world.Field("zones");
		foreach (PicketJson zone : zones.m_Items)
		{
			if (zone.Text("status") == "clear")
				continue;
			if (!hasReported)
			{
				m_Inherited.Set(zone.Text("zone"), zone.Text("owner"));
				continue;
			}
			TellOwn("alarm", zone.Text("zone"), zone.Text("owner"), "standing", "true");
			if (zone.Text("status") == "breach")
				TellOwn("breach", zone.Text("zone"), zone.Text("owner"), "standing", "true");
		}
	}

	//! An event that the daemon did not send, with one field that says so.
	protected void TellOwn(string type, string zone, string owner, string key, string text)
	{
		PicketJson news = new PicketJson();
		news.Put("type", type);
		news.Put("zone", zone);
		news.Put("owner", owner);
		news.Put(key, text);
		Tell(news);
	}
}
