"""What `forget` does to webhooks, zone files and factions. Recordings are in tests/cli/test_recorder.py."""

import json

import pytest
from daemon import INSIDE, OUTSIDE, RING, Daemon, types, wait_until
from endpoints import SILENCE, endpoint_fixture  # noqa: F401

PERSON, LABEL = "76561198000000042", "Zbigniew Q"
HOOK_TYPES = ["enter", "exit", "alarm", "breach", "clear"]


@pytest.mark.parametrize("trouble", [503, SILENCE])
@pytest.mark.parametrize("visits", [1, 400], ids=["in memory", "and in the journal"])
def test_events_that_wait_for_a_webhook_go_out_renamed(tmp_path, endpoint, trouble, visits):
    def answer(body):
        return 200 if PERSON not in body and LABEL not in body else trouble

    bots, channel = [endpoint(usual=answer), endpoint(usual=answer)], endpoint(usual=answer)
    hooks = [{"url": bots[0].url, "types": HOOK_TYPES}, {"url": channel.url, "format": "discord", "types": ["breach"]}]
    with Daemon(tmp_path, settings={"webhook_urls": [bots[1].url], "webhooks": hooks}) as daemon:
        game = daemon.connect()
        game.ok("webhook.set", world="w", name="bot", url=bots[1].url, types=HOOK_TYPES)
        for step in range(2 * visits - 2):
            game.report([PERSON, "red", *(OUTSIDE if step % 2 else RING), {"label": LABEL}], time=step)
        game.report([PERSON, "red", *INSIDE, {"label": LABEL}], time=2 * visits)
        for server in *bots, channel:
            server.wait_for_posts(1)
        alias = game.ok("forget", world="w", entity=PERSON)["alias"]
        expected = game.history(types=HOOK_TYPES)
        wait_until(lambda: all(len(bot.events) == len(expected) for bot in bots) and channel.lines)
    assert types(expected[-2:]) == ["exit", "clear"] and expected[-2]["label"] == alias
    assert [bot.events for bot in bots] == [expected, expected]
    assert f"{alias} (red) is inside" in channel.lines[0] and PERSON not in json.dumps(expected)
