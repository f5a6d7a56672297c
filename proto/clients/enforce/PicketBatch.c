//! Everyone who is alive at one time.
class PicketBatch
{
	protected static const int LABEL_BYTES_MAX = 128;

	//! For each id, what names the body that it has now.
	ref map<string, string> m_Bodies = new map<string, string>();
	protected ref array<string> m_Rows = new array<string>();

	//! `body` changes when the entity respawns. `faction`, `kind` and `label` may be empty.
	void Add(string id, string body, string faction, vector position, string kind, string label)
	{
		string details;
		// Players choose their names, and one that the daemon rejects would hide its bearer.
		if (label != "" && label.Length() <= LABEL_BYTES_MAX && HasWholeCharacters(label))
			details = PicketJson.Pair("label", PicketJson.Quote(label));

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

	//! False for UTF-8 that was cut in mid-character, and for most text in other encodings.
	protected bool HasWholeCharacters(string text)
	{
		int awaited = 0;
		for (int i = 0; i < text.Length(); i++)
		{
			string character = text.Get(i);
			int code = (character.ToAscii() + 256) % 256;
			bool isTail = code >= 128 && code < 192;
			bool wantsTail = awaited > 0;
			if (isTail != wantsTail)
				return false;
			if (isTail)
				awaited--;
			else if (code >= 240)
				awaited = 3;
			else if (code >= 224)
				awaited = 2;
			else if (code >= 192)
				awaited = 1;
		}
		return awaited == 0;
	}

	//! Its pairs in a request. Whoever had another body in `known`, which may be null, has respawned.
	string Pairs(PicketBatch known)
	{
		array<string> gone = new array<string>();
		foreach (string id, string body : m_Bodies)
		{
			if (known && known.m_Bodies.Contains(id) && known.m_Bodies.Get(id) != body)
				gone.Insert(PicketJson.Quote(id));
		}
		string pairs = PicketJson.Pair("full", "true");
		pairs += PicketJson.Pair("gone", PicketJson.List(gone));
		return pairs + PicketJson.Pair("entities", PicketJson.List(m_Rows));
	}
}
