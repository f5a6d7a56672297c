//! One POST. The game's callbacks only note the outcome, so it is never deleted from inside one.
class PicketRequest
{
	bool m_IsDone;
	//! Empty if it failed.
	string m_Reply;

	protected ref RestCallback m_Callback = new RestCallback();

	void Send(string address, string path, string body)
	{
		m_Callback.SetOnSuccess(OnSuccess);
		m_Callback.SetOnError(OnError);
		RestContext context = GetGame().GetRestApi().GetContext(address);
		context.SetHeaders("Content-Type,application/json");
		context.SetTimeout(10);
		context.POST(m_Callback, path, body);
	}

	protected void OnSuccess(RestCallback callback)
	{
		m_Reply = callback.GetData();
		m_IsDone = true;
	}

	protected void OnError(RestCallback callback)
	{
		m_IsDone = true;
	}
}
