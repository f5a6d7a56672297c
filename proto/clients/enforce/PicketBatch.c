//! Everyone who is alive at one time.
class PicketBatch
{
	//! For each id, what names the body that it has now.
	ref map<string, string> m_Bodies = new map<string, string>();
	protected ref array<string> m_Rows = new array<string>();

	//! `body` changes when the entity respawns. `faction`, `kind` and `label` may be empty. `heading`
	//! is the game's yaw: degrees clockwise from north.
	void Add(string id, string body, string faction, vector position, string kind, string label, float heading = 0)
	{
		string details = PicketJson.Pair("heading", PicketJson.Number(heading));
		if (label != "")
			details += PicketJson.Pair("label", PicketJson.Quote(label));

		array<string> row = new array<string>();
		row.Insert(PicketJson.Quote(id));
		row.Insert(PicketJson.Quote(faction));
		for (int axis = 0; axis < 3; axis++)
		{
			row.Insert(PicketJson.Number(position[axis]));
		}
		row.Insert(PicketJson.Wrap("kind", PicketJson.Quote(kind), details));
		m_Rows.Insert(PicketJson.List(row));
		m_Bodies.Set(id, body);
	}

	//! Notes the bodies of those in `other` whom it does not have.
	void AddNewcomers(PicketBatch other)
	{
		foreach (string id, string body : other.m_Bodies)
		{
			if (!m_Bodies.Contains(id))
				m_Bodies.Set(id, body);
		}
	}

	//! Its pairs in a request. Whoever had another body in `known` has respawned.
	string Pairs(PicketBatch known)
	{
		array<string> gone = new array<string>();
		foreach (string id, string body : m_Bodies)
		{
			if (known.m_Bodies.Contains(id) && known.m_Bodies.Get(id) != body)
				gone.Insert(PicketJson.Quote(id));
		}
		string pairs = PicketJson.Pair("full", "true");
		pairs += PicketJson.Pair("gone", PicketJson.List(gone));
		return pairs + PicketJson.Pair("entities", PicketJson.List(m_Rows));
	}
}
