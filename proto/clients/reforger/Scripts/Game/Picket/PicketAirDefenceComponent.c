[ComponentEditorProps(category: "Picket", description: "Holds an AI group's fire until an enemy is inbound or its zone is in alarm. Add it to the group.")]
class PicketAirDefenceComponentClass : ScriptComponentClass
{
}

class PicketAirDefenceComponent : ScriptComponent
{
	[Attribute(defvalue: "airspace", desc: "The id of the zone that this group defends.")]
	protected string m_sZone;

	[Attribute(defvalue: "1", desc: "Arm when an enemy is inbound, if the zone has `warn`.")]
	protected bool m_bArmOnInbound;

	[Attribute(defvalue: "15", desc: "Seconds to stay armed after an inbound enemy was due, if no alarm comes.")]
	protected int m_iInboundGraceSeconds;

	//! How many inbound enemies are still awaited.
	protected int m_iInbound;
	protected bool m_bIsArmed;

	override void OnPostInit(IEntity owner)
	{
		super.OnPostInit(owner);
		// The game mode may be created after this group.
		if (GetGame().InPlayMode() && Replication.IsServer())
			GetGame().GetCallqueue().CallLater(Attach, 100, false);
	}

	override void OnDelete(IEntity owner)
	{
		GetGame().GetCallqueue().Remove(Attach);
		GetGame().GetCallqueue().Remove(OnInboundOverdue);
		PicketLink link = PicketComponent.GetLink();
		if (link)
			link.m_Alarms.m_OnEvent.Remove(OnPicketEvent);
		super.OnDelete(owner);
	}

	protected void Attach()
	{
		PicketLink link = PicketComponent.GetLink();
		if (!link || !SCR_AIGroup.Cast(GetOwner()))
		{
			Print("Picket: air defence belongs on an AI group, and needs PicketComponent on the game mode");
			return;
		}
		link.m_Alarms.m_OnEvent.Insert(OnPicketEvent);
		// A group that spawns in mid-raid has missed the alarm.
		m_bIsArmed = link.m_Alarms.IsOpen(m_sZone);
		SetArmed(m_bIsArmed);
	}

	protected void OnPicketEvent(PicketJson news)
	{
		if (news.Text("zone") != m_sZone)
			return;
		if (news.Text("type") == "inbound" && m_bArmOnInbound)
		{
			// No clear follows an enemy who turns away.
			int delayMs = 1000 * (news.Text("eta").ToFloat() + m_iInboundGraceSeconds);
			m_iInbound++;
			GetGame().GetCallqueue().CallLater(OnInboundOverdue, delayMs, false);
		}
		UpdateArming();
	}

	protected void OnInboundOverdue()
	{
		m_iInbound--;
		UpdateArming();
	}

	protected void UpdateArming()
	{
		PicketLink link = PicketComponent.GetLink();
		bool isArmed = m_iInbound > 0 || (link && link.m_Alarms.IsOpen(m_sZone));
		if (isArmed == m_bIsArmed)
			return;
		m_bIsArmed = isArmed;
		SetArmed(isArmed);
	}

	//! Override this to sound a siren or raise a launcher as well.
	protected void SetArmed(bool isArmed)
	{
		SCR_AIGroup group = SCR_AIGroup.Cast(GetOwner());
		SCR_AIGroupUtilityComponent utility = group.GetGroupUtilityComponent();
		if (isArmed)
			utility.SetCombatMode(EAIGroupCombatMode.FIRE_AT_WILL);
		else
			utility.SetCombatMode(EAIGroupCombatMode.HOLD_FIRE);
	}
}
