//! One POST. The game's callbacks only note the outcome, so it is never deleted from inside one.
class PicketRequest : RestCallback
{
	bool m_IsDone;
	//! Empty if it failed.
	string m_Reply;

	void Send(string address, string path, string body)
	{
		RestApi api = GetRestApi();
		if (!api)
			api = CreateRestApi();
		RestContext context = api.GetRestContext(address);
		context.SetHeader("application/json");
		context.POST(this, path, body);
	}

	override void OnSuccess(string data, int dataSize)
	{
		m_Reply = data;
		m_IsDone = true;
	}

	override void OnError(int errorCode)
	{
		m_IsDone = true;
	}

	override void OnTimeout()
	{
		m_IsDone = true;
	}
}
