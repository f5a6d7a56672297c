//! What $profile:picket.json may hold.
class PicketSettings
{
	//! If empty, "dayz-" and the server's port.
	string world;
	string addresses = "http://127.0.0.1:7421";
	string token;
	int intervalMs = 1000;
	string defaultFaction = "survivors";
	//! For a player's id or Steam id, their faction.
	ref map<string, string> factions = new map<string, string>();
}

//! Reports living players, and tells a zone's owners of its alarms.
class PicketWatch
{
	protected static const string SETTINGS_FILE = "$profile:picket.json";

	//! Null if the settings cannot be read.
	ref PicketLink m_Link;
	protected ref PicketSettings m_Settings;

	void PicketWatch()
	{
		PicketSettings settings = new PicketSettings();
		string fault;
		if (FileExist(SETTINGS_FILE) && !JsonFileLoader<PicketSettings>.LoadFile(SETTINGS_FILE, settings, fault))
		{
			Print("Picket: no zone is watched: " + fault);
			return;
		}
		m_Settings = settings;
		if (settings.world == "")
			settings.world = MakeWorldName();
		m_Link = new PicketLink(settings.world, settings.token, MakeRun());
		m_Link.m_IntervalMs = settings.intervalMs;
		m_Link.m_Alarms.m_OnEvent.Insert(OnPicketEvent);
		array<string> addresses = new array<string>();
		settings.addresses.Split(",", addresses);
		foreach (string address : addresses)
		{
			m_Link.AddAddress(address);
		}
	}

	void Tick()
	{
		if (!m_Link || !m_Link.Tick(GetGame().GetTime()))
			return;

		PicketBatch batch = new PicketBatch();
		array<Man> players = new array<Man>();
		GetGame().GetPlayers(players);
		foreach (Man man : players)
		{
			PlayerBase player = PlayerBase.Cast(man);
			if (!player || !player.IsAlive() || !player.GetIdentity())
				continue;
			// GetPlayerId() would pass from one player to the next.
			PlayerIdentity identity = player.GetIdentity();
			int body = player.GetID();
			vector angles = player.GetOrientation();
			batch.Add(identity.GetId(), body.ToString(), GetFactionOf(player), player.GetPosition(), GetKindOf(player), identity.GetName(), angles[0]);
		}
		m_Link.Report(batch);
	}

	//! DayZ has no factions. Override this in a modded class to use those of a groups mod.
	protected string GetFactionOf(PlayerBase player)
	{
		PlayerIdentity identity = player.GetIdentity();
		if (m_Settings.factions && m_Settings.factions.Contains(identity.GetId()))
			return m_Settings.factions.Get(identity.GetId());
		if (m_Settings.factions && m_Settings.factions.Contains(identity.GetPlainId()))
			return m_Settings.factions.Get(identity.GetPlainId());
		return m_Settings.defaultFaction;
	}

	protected string GetKindOf(PlayerBase player)
	{
		HumanCommandVehicle seat = player.GetCommand_Vehicle();
		if (!seat)
			return "foot";
		if (Boat.Cast(seat.GetTransport()))
			return "boat";
		if (Helicopter.Cast(seat.GetTransport()))
			return "heli";
		return "car";
	}

	protected void OnPicketEvent(PicketJson news)
	{
		string title = GetTitleOf(news);
		if (news.Text("owner") == "" || title == "")
			return;
		string zone = news.Text("name");
		if (zone == "")
			zone = news.Text("zone");

		array<Man> players = new array<Man>();
		GetGame().GetPlayers(players);
		foreach (Man man : players)
		{
			PlayerBase player = PlayerBase.Cast(man);
			if (player && player.GetIdentity() && GetFactionOf(player) == news.Text("owner"))
				NotificationSystem.SendNotificationToPlayerExtended(player, 8, "Picket: " + title, zone);
		}
	}

	//! Empty for an event that players are not told of.
	protected string GetTitleOf(PicketJson news)
	{
		string type = news.Text("type");
		if (news.Text("vanished") == "true")
			return "intruder died or logged out";
		if (news.Text("stayed") == "true")
			return "intruder stayed, but no longer counts";
		if (type == "clear" && news.Text("reason") != "quiet")
			return "alarm closed";
		if (type == "escalate")
			return "more intruders";
		if (type == "control")
			return news.Text("status");
		if (type == "alarm" || type == "breach" || type == "clear" || type == "inbound")
			return type;
		return "";
	}

	protected string MakeWorldName()
	{
		string port;
		if (!GetCLIParam("port", port))
			port = "2302";
		return "dayz-" + port;
	}

	protected string MakeRun()
	{
		int year;
		int month;
		int day;
		int hour;
		int minute;
		int second;
		GetYearMonthDayUTC(year, month, day);
		GetHourMinuteSecondUTC(hour, minute, second);
		return string.Format("%1-%2-%3-%4-%5-%6-%7", year, month, day, hour, minute, second, Math.RandomInt(0, 30000));
	}
}

modded class MissionServer
{
	protected ref PicketWatch m_PicketWatch;

	//! Null if Picket's settings cannot be read.
	PicketLink GetPicketLink()
	{
		return m_PicketWatch.m_Link;
	}

	override void OnInit()
	{
		m_PicketWatch = new PicketWatch();
		super.OnInit();
	}

	override void OnUpdate(float timeslice)
	{
		super.OnUpdate(timeslice);
		if (m_PicketWatch)
			m_PicketWatch.Tick();
	}
}
