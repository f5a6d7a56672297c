[ComponentEditorProps(category: "Picket", description: "Reports living characters to Picket. Add it to the game mode.")]
class PicketComponentClass : SCR_BaseGameModeComponentClass
{
}

class PicketComponent : SCR_BaseGameModeComponent
{
	protected static const int TICK_MS = 50;

	[Attribute(defvalue: "", desc: "This server's name in the daemon. If empty, reforger- and its port. -picketWorld goes before it.")]
	protected string m_sWorld;

	[Attribute(defvalue: "http://127.0.0.1:7421", desc: "With commas between. -picketAddresses goes before it.")]
	protected string m_sAddresses;

	[Attribute(defvalue: "1000", desc: "Milliseconds between reports.")]
	protected int m_iIntervalMs;

	[Attribute(defvalue: "1", desc: "Report AI characters as well as players.")]
	protected bool m_bReportAI;

	protected static PicketComponent s_Instance;
	protected ref PicketLink m_Link;
	//! An entity that is deleted becomes null here.
	protected ref map<string, IEntity> m_Anchors = new map<string, IEntity>();

	//! Null on a client, and until the game mode has been created.
	static PicketLink GetLink()
	{
		if (!s_Instance)
			return null;
		return s_Instance.m_Link;
	}

	//! Reports a vehicle or any other entity under that id, for zones to follow. Null stops it.
	static void SetAnchor(string id, IEntity entity)
	{
		if (s_Instance && entity)
			s_Instance.m_Anchors.Set(id, entity);
		else if (s_Instance)
			s_Instance.m_Anchors.Remove(id);
	}

	//! What Picket calls a character.
	static string GetIdOf(IEntity character)
	{
		int playerId = GetGame().GetPlayerManager().GetPlayerIdFromControlledEntity(character);
		// The id's 16 digits alone, as in the game's own statistics.
		if (playerId <= 0)
			return "ai-" + character.GetID().ToString().Substring(2, 16);
		UUID identity = SCR_PlayerIdentityUtils.GetPlayerIdentityId(playerId);
		if (identity.IsNull())
			return "player-" + playerId.ToString();
		return identity;
	}

	override void OnPostInit(IEntity owner)
	{
		super.OnPostInit(owner);
		if (!GetGame().InPlayMode() || !Replication.IsServer())
			return;

		// The token is no attribute, because players download the scenario.
		string run = System.GetUnixTime().ToString() + "-" + Math.RandomInt(0, 30000).ToString();
		m_Link = new PicketLink(GetWorldName(), ReadOption("picketToken", ""), run);
		m_Link.m_IntervalMs = m_iIntervalMs;
		string listed = ReadOption("picketAddresses", m_sAddresses);
		array<string> addresses = new array<string>();
		listed.Split(",", addresses, true);
		foreach (string address : addresses)
		{
			m_Link.AddAddress(address);
		}
		s_Instance = this;
		GetGame().GetCallqueue().CallLater(Tick, TICK_MS, true);
	}

	override void OnDelete(IEntity owner)
	{
		if (m_Link)
			GetGame().GetCallqueue().Remove(Tick);
		super.OnDelete(owner);
	}

	protected string ReadOption(string name, string fallback)
	{
		string given;
		if (System.GetCLIParam(name, given))
			return given;
		return fallback;
	}

	protected string GetWorldName()
	{
		string given = ReadOption("picketWorld", m_sWorld);
		if (given != "")
			return given;
		// In containers, servers bind one port and differ in the public one.
		int port = 2001;
		SCR_DSConfig config = new SCR_DSConfig();
		GetGame().GetBackendApi().GetRunningDSConfig(config);
		if (config.publicPort > 0)
			port = config.publicPort;
		else if (config.bindPort > 0)
			port = config.bindPort;
		return "reforger-" + ReadOption("bindPort", port.ToString());
	}

	protected void Tick()
	{
		int nowMs = GetGame().GetWorld().GetWorldTime();
		if (!m_Link.Tick(nowMs))
			return;

		PicketBatch batch = new PicketBatch();
		PlayerManager players = GetGame().GetPlayerManager();
		array<int> playerIds = new array<int>();
		players.GetPlayers(playerIds);
		foreach (int playerId : playerIds)
		{
			AddCharacter(batch, players.GetPlayerControlledEntity(playerId), players.GetPlayerName(playerId));
		}

		array<AIAgent> agents = new array<AIAgent>();
		if (m_bReportAI && GetGame().GetAIWorld())
			GetGame().GetAIWorld().GetAIAgents(agents);
		foreach (AIAgent agent : agents)
		{
			// A player's character has an agent too.
			IEntity body = agent.GetControlledEntity();
			if (body && players.GetPlayerIdFromControlledEntity(body) <= 0)
				AddCharacter(batch, body, "");
		}
		foreach (string id, IEntity anchor : m_Anchors)
		{
			if (anchor)
				AddAnchor(batch, id, anchor);
		}
		m_Link.Report(batch);
	}

	protected void AddAnchor(PicketBatch batch, string id, IEntity anchor)
	{
		string factionKey;
		Vehicle vehicle = Vehicle.Cast(anchor);
		if (vehicle && vehicle.GetDamageManager() && vehicle.GetDamageManager().IsDestroyed())
			return;
		if (vehicle && vehicle.GetFaction())
			factionKey = vehicle.GetFaction().GetFactionKey();
		vector angles = anchor.GetYawPitchRoll();
		batch.Add(id, anchor.GetID().ToString(), factionKey, anchor.GetOrigin(), "anchor", "", angles[0]);
	}

	protected void AddCharacter(PicketBatch batch, IEntity entity, string label)
	{
		SCR_ChimeraCharacter character = SCR_ChimeraCharacter.Cast(entity);
		if (!character || character.GetCharacterController().IsDead())
			return;
		string body = character.GetID().ToString();
		vector angles = character.GetRootParent().GetYawPitchRoll();
		batch.Add(GetIdOf(character), body, character.GetFactionKey(), character.GetOrigin(), GetKindOf(character), label, angles[0]);
	}

	protected string GetKindOf(IEntity character)
	{
		if (!CompartmentAccessComponent.GetVehicleIn(character))
			return "infantry";
		// A door gunner sits in a turret, which is only a part of the helicopter.
		IEntity vehicle = character.GetRootParent();
		if (vehicle.FindComponent(VehicleHelicopterSimulation))
			return "heli";
		if (vehicle.FindComponent(VehicleFixedWingSimulation))
			return "plane";
		if (Vehicle.Cast(vehicle))
			return "vehicle";
		return "static";
	}
}
