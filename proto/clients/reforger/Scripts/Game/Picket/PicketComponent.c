[ComponentEditorProps(category: "Picket", description: "Reports living characters to Picket. Add it to the game mode.")]
class PicketComponentClass : SCR_BaseGameModeComponentClass
{
}

class PicketComponent : SCR_BaseGameModeComponent
{
	protected static const int TICK_MS = 50;

	[Attribute(defvalue: "reforger", desc: "This server's name in the daemon. -picketWorld goes before it.")]
	protected string m_sWorld;

	[Attribute(defvalue: "http://127.0.0.1:7421", desc: "With commas between. -picketAddresses goes before it.")]
	protected string m_sAddresses;

	[Attribute(defvalue: "1000", desc: "Milliseconds between reports.")]
	protected int m_iIntervalMs;

	[Attribute(defvalue: "1", desc: "Report AI characters as well as players.")]
	protected bool m_bReportAI;

	protected static PicketComponent s_Instance;
	protected ref PicketLink m_Link;

	//! Null on a client, and until the game mode has been created.
	static PicketLink GetLink()
	{
		if (!s_Instance)
			return null;
		return s_Instance.m_Link;
	}

	//! What Picket calls a character.
	static string GetIdOf(IEntity character)
	{
		int playerId = GetGame().GetPlayerManager().GetPlayerIdFromControlledEntity(character);
		if (playerId <= 0)
			return "ai-" + character.GetID().ToString();
		string identity = GetGame().GetBackendApi().GetPlayerIdentityId(playerId);
		if (identity == "")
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
		m_Link = new PicketLink(ReadOption("picketWorld", m_sWorld), ReadOption("picketToken", ""), run);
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
		m_Link.Report(batch);
	}

	protected void AddCharacter(PicketBatch batch, IEntity entity, string label)
	{
		SCR_ChimeraCharacter character = SCR_ChimeraCharacter.Cast(entity);
		if (!character || character.GetCharacterController().IsDead())
			return;
		string body = character.GetID().ToString();
		batch.Add(GetIdOf(character), body, character.GetFactionKey(), character.GetOrigin(), GetKindOf(character), label);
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
