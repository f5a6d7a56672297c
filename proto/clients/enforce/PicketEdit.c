//! An edit that waits to be answered.
class PicketEdit
{
	//! Invoked with the reply, a PicketJson, which may be a refusal.
	ref ScriptInvoker m_OnReply = new ScriptInvoker();

	string m_Op;
	//! What it changes, so that a later one can replace it. Empty if none can.
	string m_Subject;
	string m_Pairs;
	bool m_IsTransient;
}
