//! Hands events to the game, and sees to it that each `alarm` gets its `clear`.
class PicketAlarms
{
	//! Invoked with each event, a PicketJson.
	ref ScriptInvoker m_OnEvent = new ScriptInvoker();
	//! For each zone in alarm, its owner.
	protected ref map<string, string> m_Open = new map<string, string>();

	bool IsOpen(string zone)
	{
		return m_Open.Contains(zone);
	}

	void Tell(PicketJson news)
	{
		if (news.Text("type") == "alarm")
			m_Open.Set(news.Text("zone"), news.Text("owner"));
		else if (news.Text("type") == "clear")
			m_Open.Remove(news.Text("zone"));
		m_OnEvent.Invoke(news);
	}

	//! Takes the game from the alarms that it knew to those in a reply to `state`.
	void Restart(PicketJson state)
	{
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
			if (zone.Text("status") != "clear")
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
