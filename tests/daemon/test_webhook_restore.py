"""What webhooks are told when the journal is restored from a backup."""

import shutil
import socket
import subprocess

from commands import picket
from daemon import INSIDE, Daemon, types, wait_until
from endpoints import endpoint_fixture, raid  # noqa: F401

NOTICE = "Earlier alarms may never be cleared"


def restore(daemon, copy):
    shutil.rmtree(daemon.data)
    daemon.data.mkdir()
    shutil.copy(copy, daemon.data / "journal.db")


def test_each_webhook_hears_of_a_restore_without_waiting_for_an_event(tmp_path, endpoint):
    bots, channels = [endpoint(), endpoint()], [endpoint(), endpoint()]
    settings = {"webhook_urls": [bots[1].url, channels[1].url],
                "webhooks": [{"url": bots[0].url}, {"url": channels[0].url, "format": "discord"}]}
    with Daemon(tmp_path, settings=settings) as daemon:
        game = daemon.connect()
        game.ok("webhook.set", world="w", name="bot", url=bots[1].url, owners=["blue"])
        game.ok("webhook.set", world="w", name="channel", url=channels[1].url, owners=["blue"], format="discord")
        picket("backup", tmp_path / "copy", "--data", daemon.data)
        game.report(["raider", "red", *INSIDE])
        wait_until(lambda: all(len(bot.events) == 2 for bot in bots) and all(len(c.lines) == 2 for c in channels))
        daemon.stop()
        restore(daemon, tmp_path / "copy")
        game = daemon.start().connect()
        wait_until(lambda: all(len(bot.accepted) == 2 for bot in bots) and all(len(c.lines) == 3 for c in channels))
        raid(game)
        wait_until(lambda: all(len(bot.events) == 4 for bot in bots) and all(len(c.lines) == 5 for c in channels))
        journal = game.ok("hello")["journal"]
    for bot in bots:
        assert [(body["journal"], body["events"]) for body in bot.accepted if body.get("gap")] == [(journal, [])]
    for channel in channels:
        assert [line.split("**")[1] for line in channel.lines] == [
            "Alarm", "Breach", NOTICE, "Alarm", "Intruder vanished"]


def test_the_gap_outlasts_a_failed_start_a_kill_and_a_new_url_and_is_told_once(tmp_path, endpoint):
    dead, moved = endpoint(usual=500), endpoint()
    with Daemon(tmp_path, settings={"webhooks": [{"name": "bot", "url": dead.url}]}) as daemon:
        picket("backup", tmp_path / "copy", "--data", daemon.data)
        daemon.stop()
        restore(daemon, tmp_path / "copy")
        with socket.create_server(("127.0.0.1", 0)) as taken:
            daemon.write_settings({**daemon.settings, "listen": f"127.0.0.1:{taken.getsockname()[1]}"})
            assert subprocess.run(daemon.command, capture_output=True, timeout=60).returncode == 1
        del daemon.settings["listen"]
        raid(daemon.start().connect(), "first")
        dead.wait_for_posts(1)
        daemon.kill()

        daemon.settings = {"webhooks": [{"name": "bot", "url": moved.url}]}
        game = daemon.start().connect()
        wait_until(lambda: len(moved.events) == 2)
        # A second body is sent only once the answer to the first has been taken in.
        raid(game, "second")
        wait_until(lambda: len(moved.events) == 4)
        daemon.stop()
        raid(daemon.start().connect(), "third")
        wait_until(lambda: [event.get("entity") for event in moved.events[-2:]] == ["third", None])
    assert [body.get("gap", False) for body in moved.accepted] == [True] + [False] * (len(moved.accepted) - 1)
    assert types(moved.events[:2]) == ["alarm", "clear"]
