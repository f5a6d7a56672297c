//! A JSON value. The games' own readers differ, and bind to classes that cannot hold a null or a
//! zone's `meta`. Numbers stay text, since `seq` and `at` outgrow an int.
class PicketJson
{
	static const string QUOTE = "\"";
	static const string BACKSLASH = "\\";

	//! A string, or how a number or a boolean is spelled. Empty for anything else.
	string m_Text;
	ref array<string> m_Keys = new array<string>();
	ref array<ref PicketJson> m_Items = new array<ref PicketJson>();

	//! A field of an object, or null.
	PicketJson Field(string key)
	{
		int index = m_Keys.Find(key);
		if (index < 0)
			return null;
		return m_Items[index];
	}

	//! A field as text; empty if it is absent or null.
	string Text(string key)
	{
		PicketJson field = Field(key);
		if (!field)
			return "";
		return field.m_Text;
	}

	void Put(string key, string text)
	{
		PicketJson item = new PicketJson();
		item.m_Text = text;
		m_Keys.Insert(key);
		m_Items.Insert(item);
	}

	//! Text as a JSON string, or null if it is empty. Control characters become spaces.
	static string Quote(string text)
	{
		int length = text.Length();
		if (length == 0)
			return "null";
		string json = QUOTE;
		for (int i = 0; i < length; i++)
		{
			string character = text.Get(i);
			int code = character.ToAscii();
			if (character == QUOTE || character == BACKSLASH)
				json += BACKSLASH;
			if (code >= 0 && code < 32)
				character = " ";
			json += character;
		}
		return json + QUOTE;
	}

	//! A number to two places. A float's own ToString() keeps only six digits.
	static string Number(float number)
	{
		int hundredths = Math.Round(number * 100);
		return hundredths.ToString() + "e-2";
	}

	//! A pair to append to an object that has one already.
	static string Pair(string key, string json)
	{
		return "," + QUOTE + key + QUOTE + ":" + json;
	}

	//! An object of pairs from Pair(), after a first one.
	static string Wrap(string key, string json, string pairs)
	{
		return "{" + QUOTE + key + QUOTE + ":" + json + pairs + "}";
	}

	//! A list of values that are JSON already.
	static string List(array<string> items)
	{
		string json = "[";
		for (int i = 0; i < items.Count(); i++)
		{
			if (i > 0)
				json += ",";
			json += items[i];
		}
		return json + "]";
	}
}

//! Reads what the daemon writes. Anything else may give nonsense, but the reading always ends.
class PicketJsonReader
{
	protected static const int DEPTH_MAX = 16;

	protected string m_Source;
	protected int m_Length;
	protected int m_At;
	protected bool m_IsBroken;

	//! Null unless the source holds a whole object.
	PicketJson ReadObject(string source)
	{
		m_Source = source;
		m_Length = source.Length();
		m_At = 0;
		m_IsBroken = false;
		if (Peek() != "{")
			return null;
		PicketJson root = ReadValue(0);
		if (m_IsBroken)
			return null;
		return root;
	}

	//! The next character that is no separator.
	protected string Peek()
	{
		while (m_At < m_Length)
		{
			string character = m_Source.Get(m_At);
			if (character != "," && character != ":" && character.ToAscii() > 32)
				return character;
			m_At++;
		}
		m_IsBroken = true;
		return "";
	}

	protected PicketJson ReadValue(int depth)
	{
		PicketJson result = new PicketJson();
		string first = Peek();
		if (m_IsBroken || depth > DEPTH_MAX)
			m_IsBroken = true;
		else if (first == PicketJson.QUOTE)
			result.m_Text = ReadString();
		else if (first == "{")
			ReadItems(result, "}", depth);
		else if (first == "[")
			ReadItems(result, "]", depth);
		else
			result.m_Text = ReadWord();
		return result;
	}

	protected void ReadItems(PicketJson container, string closer, int depth)
	{
		m_At++;
		while (Peek() != closer && !m_IsBroken)
		{
			if (closer == "}")
				container.m_Keys.Insert(ReadString());
			container.m_Items.Insert(ReadValue(depth + 1));
		}
		m_At++;
	}

	protected string ReadWord()
	{
		string word;
		while (m_At < m_Length)
		{
			string character = m_Source.Get(m_At);
			if (character == "," || character == "}" || character == "]" || character.ToAscii() <= 32)
				break;
			word += character;
			m_At++;
		}
		if (word == "")
			m_IsBroken = true;
		if (word == "null")
			return "";
		return word;
	}

	protected string ReadString()
	{
		string text;
		m_At++;
		while (m_At < m_Length)
		{
			string character = m_Source.Get(m_At);
			m_At++;
			if (character == PicketJson.QUOTE)
				return text;
			if (character == PicketJson.BACKSLASH && m_At < m_Length)
				character = ReadEscape();
			text += character;
		}
		m_IsBroken = true;
		return "";
	}

	//! The daemon escapes only quotes, backslashes and control characters. Those become spaces.
	protected string ReadEscape()
	{
		string character = m_Source.Get(m_At);
		m_At++;
		if (character == "u")
			m_At += 4;
		if (character == PicketJson.QUOTE || character == PicketJson.BACKSLASH || character == "/")
			return character;
		return " ";
	}
}
