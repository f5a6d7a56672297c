from daemon import INSIDE, RING, wait_until
from endpoints import SECRET_PATH, endpoint_fixture  # noqa: F401
from nats import Nats
from node import Node


def test_a_games_webhook_follows_its_world_and_gets_each_event_once(stage, endpoint, tmp_path):
    bot, channel = endpoint(), endpoint()
    nats = stage.stack.enter_context(Nats(tmp_path / "nats"))
    a, b = (stage.stack.enter_context(Node(tmp_path, name, nats, webhook_urls=[bot.origin, channel.origin])).join()
            for name in "ab")

    def await_webhooks(*names):
        for node in a, b:
            wait_until(lambda: [(each["name"], each["backlog"]) for each in node.client.ok("webhooks", world="w")[
                "webhooks"]] == [(name, 0) for name in names])

    a.client.report(run="r", time=0)
    b.client.ok("webhook.set", world="w", name="bot", url=bot.url, owners=["blue"])
    a.client.ok("webhook.set", world="w", name="channel", url=channel.url, format="discord", types=["offline"])
    await_webhooks("bot", "channel")
    a.client.report(["e", "red", *RING], run="r", time=1)
    a.client.ok("zone.set", world="w", zone={"id": "A", "name": "An edit leaves the webhooks as they are"})
    b.client.report(["e", "red", *INSIDE], run="r", time=2)
    wait_until(lambda: len(bot.events) >= 5 and len(channel.lines) >= 2)
    await_webhooks("bot", "channel")
    assert sorted((event["epoch"], event["type"]) for event in bot.events) == [
        (1, "alarm"), (1, "clear"), (1, "offline"), (2, "alarm"), (2, "breach")]
    assert sorted(channel.heads_at(SECRET_PATH)) == ["Contact is back", "Handed over"]

    a.client.ok("webhook.delete", world="w", name="bot")
    await_webhooks("channel")
    assert SECRET_PATH not in a.log + b.log + str(a.client.history() + b.client.history())
