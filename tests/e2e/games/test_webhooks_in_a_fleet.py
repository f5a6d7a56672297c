import shutil

import pytest
from daemon import INSIDE, OUTSIDE, RING, wait_until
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
    wait_until(lambda: len(bot.events) >= 6 and len(channel.lines) >= 2)
    await_webhooks("bot", "channel")
    assert sorted((event["epoch"], event["type"]) for event in bot.events) == [
        (1, "alarm"), (1, "clear"), (1, "offline"), (2, "alarm"), (2, "breach"), (2, "online")]
    assert sorted(channel.heads_at(SECRET_PATH)) == ["Handed over", "Taken over"]

    a.client.ok("webhook.delete", world="w", name="bot")
    await_webhooks("channel")
    assert SECRET_PATH not in a.log + b.log + str(a.client.history() + b.client.history())


@pytest.mark.parametrize("successor", ["another node", "a fresh journal"])
def test_webhooks_are_told_that_a_dead_nodes_alarms_are_void(stage, endpoint, tmp_path, successor):
    bot, channel, alarms_only = hooks = endpoint(), endpoint(), endpoint()
    nats = stage.stack.enter_context(Nats(tmp_path / "nats"))
    a, b = (stage.stack.enter_context(Node(tmp_path, name, nats, webhook_urls=[each.origin for each in hooks])).join()
            for name in "ab")
    a.client.ok("webhook.set", world="w", name="bot", url=bot.url, owners=["blue"])
    a.client.ok("webhook.set", world="w", name="channel", url=channel.url, format="discord")
    a.client.ok("webhook.set", world="w", name="alarms", url=alarms_only.url, types=["alarm"])
    a.client.report(["e", "red", *RING], run="r", time=1)
    wait_until(lambda: bot.events and channel.lines and alarms_only.events and b.holder() == ("a", 1))
    a.kill()
    node = b
    if successor == "a fresh journal":
        shutil.rmtree(a.data)
        node = a.start().join()
    node.client.report(["e", "red", *OUTSIDE], run="r", time=2)
    wait_until(lambda: len(bot.events) == 2 and len(channel.lines) == 2)
    assert [(event["type"], event.get("takeover")) for event in bot.events] == [("alarm", None), ("online", True)]
    assert channel.heads_at(SECRET_PATH) == ["Alarm", "Taken over"]
    node.client.report(["e", "red", *RING], run="r", time=3)
    wait_until(lambda: len(alarms_only.events) == 2)
    assert [event["type"] for event in alarms_only.events] == ["alarm", "alarm"]
