[ComponentEditorProps(category: "Picket", description: "Holds an AI group's fire until its zone is in alarm. Add it to the group.")]
class PicketAirDefenceComponentClass : ScriptComponentClass
{
}

class PicketAirDefenceComponent : ScriptComponent
{
	[Attribute(defvalue: "airspace", desc: "The id of the zone that this group defends.")]
	protected string m_sZone;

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
		SetArmed(link.m_Alarms.IsOpen(m_sZone));
	}

	protected void OnPicketEvent(PicketJson news)
	{
		if (news.Text("zone") != m_sZone)
			return;
		if (news.Text("type") == "alarm")
			SetArmed(true);
		else if (news.Text("type") == "clear")
			SetArmed(false);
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
