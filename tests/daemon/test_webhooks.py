"""Webhooks, against endpoints that the tests run on loopback."""

import hashlib
import hmac
import json
import re
import subprocess
import time
import urllib.request

from daemon import INSIDE, OUTSIDE, PICKET, RING, SQUARE, ZONES, Daemon, types, wait_until
from endpoints import ENDLESS, HANG_UP, SECRET_PATH, SILENCE, endpoint_fixture, raid  # noqa: F401

DEFAULT_TYPES = ["alarm", "breach", "escalate", "clear", "offline"]


def metric(daemon, name, webhook="webhook-1"):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{daemon.http_port}/metrics") as reply:
        return int(re.search(rf'picket_webhook_{name}\S*{{webhook="{webhook}"}} (\d+)', reply.read().decode())[1])


def wait_until_delivered(daemon, *names):
    wait_until(lambda: all(metric(daemon, "backlog", name) == 0 for name in names or ["webhook-1"]))


def reload(daemon, client, *webhooks):
    daemon.write_settings({**daemon.settings, "webhooks": webhooks})
    return client.ok("reload")["seq"]


def test_every_alarm_arrives_in_order_through_refusals_silence_and_kills(tmp_path, endpoint):
    limited = (429, {"Retry-After": "1"}, "")
    flaky, sound = endpoint(200, limited, 500, SILENCE, 500, HANG_UP, 200, SILENCE), endpoint()
    hooks = [{"url": flaky.url, "secret": "signs-the-body"}, {"url": sound.url}]
    with Daemon(tmp_path, settings={"webhooks": hooks}) as daemon:
        client = daemon.connect()
        raid(client, "a")
        raid(client, "b")
        flaky.wait_for_posts(4)
        assert flaky.posts[2].time - flaky.posts[1].time >= 1
        assert metric(daemon, "failures") == 2 and metric(daemon, "backlog") > 0
        raid(client, "c")
        wait_until(lambda: len(sound.events) == 6)
        assert len(flaky.posts) == 4, "the sound endpoint had to wait for the silent one"
        assert "HTTP 429" in daemon.log and SECRET_PATH not in daemon.log
        daemon.kill()

        client = daemon.start().connect()
        flaky.wait_for_posts(7)
        client.report(["d", "red", *INSIDE])
        flaky.wait_for_posts(8)
        daemon.kill()

        client = daemon.start().connect()
        client.report(gone=["d"])
        wait_until_delivered(daemon, "webhook-1", "webhook-2")
        expected, journal = client.history(types=DEFAULT_TYPES), client.ok("hello")["journal"]
    assert types(expected) == ["alarm", "clear"] * 3 + ["alarm", "breach", "clear"]
    for server in flaky, sound:
        assert list({event["seq"]: event for event in server.events}.values()) == expected
    for post in flaky.posts:
        assert post.body == {"journal": journal, "seq": post.body["events"][-1]["seq"], "events": post.body["events"]}
        signature = hmac.new(b"signs-the-body", post.raw, hashlib.sha256).hexdigest()
        assert post.headers["X-Picket-Signature"] == f"sha256={signature}"
    assert not any(SECRET_PATH.encode() in file.read_bytes() for file in daemon.data.iterdir())


def test_silence_times_out_and_does_not_delay_a_stop(tmp_path, endpoint):
    server = endpoint(usual=SILENCE)
    with Daemon(tmp_path, settings={"webhooks": [{"url": server.url}]}) as daemon:
        raid(daemon.connect())
        server.wait_for_posts(2)
        assert types(server.posts[1].body["events"]) == ["alarm", "clear"]
        began = time.monotonic()
        daemon.stop()
        assert time.monotonic() - began < 5
        assert "Timeout" in daemon.log


def test_redirects_are_not_followed_and_replies_are_bounded(tmp_path, endpoint):
    elsewhere = endpoint()
    server = endpoint((307, {"Location": elsewhere.url}, ""), ENDLESS)
    with Daemon(tmp_path, settings={"webhooks": [{"url": server.url, "types": ["alarm"]}]}) as daemon:
        raid(daemon.connect())
        wait_until_delivered(daemon)
    assert [post.status for post in server.posts] == [307, ENDLESS]
    assert not elsewhere.posts and not server.was_read_to_the_end


def test_discord_gets_bursts_in_groups_at_its_own_pace(tmp_path, endpoint):
    limited = (429, {"Retry-After": "60"}, '{"retry_after": 0.7, "global": false}')
    spent = (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.8"}, "{}")
    server = endpoint(limited, spent)
    hook = {"url": server.url + "?thread_id=7", "format": "discord"}
    zones = {**ZONES, "zones": [{**ZONES["zones"][0], "id": f"z{i}"} for i in range(12)]}
    with Daemon(tmp_path, zones, {"webhooks": [hook], "offline_after": 1}) as daemon:
        daemon.connect().report(["e", "red", *INSIDE, {"label": "@everyone"}])
        wait_until(lambda: len(server.lines) == 37)
    heads = [line.split("**")[1] for line in server.lines]
    assert heads == ["Alarm", "Breach"] * 12 + ["Contact lost"] * 13
    assert len(server.posts) <= 4
    assert server.posts[1].time - server.posts[0].time >= 0.7 and server.posts[2].time - server.posts[1].time >= 0.8
    for post in server.posts:
        assert post.path == SECRET_PATH + "?thread_id=7&wait=true"
        assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", post.headers["User-Agent"])
        assert post.body["allowed_mentions"] == {"parse": []}
        assert len(post.body["content"]) <= 2000 and "@everyone" not in post.body["content"]


def test_discord_refusing_a_name_or_the_url_loses_nothing(tmp_path, endpoint):
    server = endpoint(400, 404)
    hook = {"url": server.url, "format": "discord", "types": ["alarm"]}
    with Daemon(tmp_path, settings={"webhooks": [hook]}) as daemon:
        client = daemon.connect()
        raid(client, "rude")
        wait_until(lambda: "wait for a reload" in daemon.log)
        client.ok("reload")
        wait_until_delivered(daemon)
    assert "rude" in server.posts[0].body["content"]
    assert len(server.lines) == 1 and "someone" in server.lines[0]


def test_a_line_that_discord_blocks_is_logged_and_passed(tmp_path, endpoint):
    blocked = (400, {}, '{"code": 200000, "message": "Message was blocked by automatic moderation"}')
    server = endpoint(usual=lambda body: blocked if "Rude" in body else 200)
    hook = {"url": server.url, "format": "discord", "types": ["alarm"]}
    zones = {**ZONES, "zones": [{**SQUARE, "name": "Rude"}, {**SQUARE, "id": "B"}]}
    with Daemon(tmp_path, zones, {"webhooks": [hook]}) as daemon:
        daemon.connect().report(["e", "red", *RING])
        wait_until(lambda: len(server.lines) == 2)
        assert "HTTP 400, code 200000: Message was blocked by automatic moderation" in daemon.log
    assert "**Alarm** at a zone whose name Discord refuses" in server.lines[0] and "**B** (blue): e" in server.lines[1]


def test_only_owners_in_a_world_hear_of_its_loss_and_return_across_a_restart(tmp_path, endpoint):
    server, bot = endpoint(), endpoint()
    hooks = [{"name": owner, "url": f"{server.origin}/{owner}", "format": "discord", "owners": [owner]}
             for owner in ("blue", "red", "green")]
    hooks += [{"name": "all", "url": f"{server.origin}/all", "format": "discord"}, {"name": "bot", "url": bot.url}]
    names = [hook["name"] for hook in hooks]
    with Daemon(tmp_path, settings={"webhooks": hooks, "offline_after": 0.5}) as daemon:
        client = daemon.connect()
        client.ok("zone.set", world="w", zone={**SQUARE, "id": "camp", "owner": "green"}, transient=True)
        client.report(run="first")
        wait_until(lambda: client.history(types=["offline"]))
        wait_until_delivered(daemon, *names)
        daemon.stop()
        daemon.settings["offline_after"] = 600
        daemon.start().connect().report(run="second")
        wait_until_delivered(daemon, *names)
    for path in "/blue", "/green", "/all":
        assert server.heads_at(path) == ["Contact lost", "Contact is back"]
    assert server.heads_at("/red") == [] and types(bot.events) == ["offline"]
    assert {post.path.partition("?")[0] for post in server.posts if not post.body["flags"] & 1 << 12} == {"/all"}


def test_an_owners_webhook_is_told_nothing_beyond_its_zones(tmp_path, endpoint):
    server = endpoint()
    hook = {"url": server.url, "owners": ["blue"], "types": ["exit", "config"], "relations": ["enemy"]}
    with Daemon(tmp_path, settings={"webhooks": [hook]}) as daemon:
        client = daemon.connect()
        client.report(["e", "red", *INSIDE], ["friend", "blue", *INSIDE])
        client.report(["e", "red", 7777, 0, 7777], ["friend", "blue", *OUTSIDE], teleported=["e"])
        client.ok("zone.set", world="w", zone={**SQUARE, "id": "secret", "owner": "red"})
        wait_until_delivered(daemon)
    [event] = server.events
    assert (event["type"], event["entity"]) == ("exit", "e") and not {"pos", "distance"} & set(event)


def test_waiting_events_follow_a_new_url_and_a_restore_or_are_named_in_the_log(tmp_path, endpoint):
    dead, moved = endpoint(usual=500), endpoint(usual=500)
    with Daemon(tmp_path, settings={"webhooks": [{"url": dead.url}, {"url": dead.url + "2", "zones": "A"}]}) as daemon:
        client = daemon.connect()
        raid(client)
        reload(daemon, client, {"url": moved.url})
        assert "its waiting events are dropped: `picket watch --after 2`" in daemon.log
        daemon.stop()
        subprocess.run([PICKET, "backup", "--data", daemon.data, tmp_path / "copy"], check=True, capture_output=True)
        for file in daemon.data.glob("journal.db*"):
            file.unlink()
        (tmp_path / "copy").rename(daemon.data / "journal.db")
        moved.usual = 200
        wait_until_delivered(daemon.start())
    assert types(moved.events) == ["alarm", "clear"]


def test_a_webhook_that_falls_far_behind_misses_and_repeats_nothing(tmp_path, endpoint):
    server = endpoint(usual=500)
    with Daemon(tmp_path, settings={"webhooks": [{"url": server.url, "types": ["enter"]}]}) as daemon:
        client = daemon.connect()
        for step in range(12):
            client.report(*([i, "blue", *(OUTSIDE if step % 2 else RING)] for i in range(500)))
            server.usual = 200 if step > 6 else 500
        wait_until_delivered(daemon)
        raid(client)
        wait_until_delivered(daemon)
        assert server.events == client.history(types=["enter"])


def test_reloads_neither_skip_nor_replay(tmp_path, endpoint):
    behind, ahead, late, moved = endpoint(usual=500), endpoint(), endpoint(), endpoint()
    with Daemon(tmp_path) as daemon:
        client = daemon.connect()
        raid(client, "before")
        reload(daemon, client, {"url": behind.url}, {"url": ahead.url})
        raid(client, "a")
        wait_until_delivered(daemon, "webhook-2")
        reload(daemon, client, {"url": ahead.url}, {"url": late.url}, {"url": behind.url, "name": "bot"})
        raid(client, "b")
        wait_until_delivered(daemon, "webhook-1", "webhook-2")
        reload(daemon, client, {"url": moved.url, "name": "bot"}, {"url": ahead.url, "zones": ["A"]})
        raid(client, "c")
        wait_until_delivered(daemon, "bot", "webhook-2")
        reload(daemon, client)
        raid(client, "unheard")
        daemon.stop()
        daemon.settings["webhooks"] = [{"url": late.url}]
        raid(daemon.start().connect(), "d")
        wait_until_delivered(daemon)
    for server, expected in (ahead, "abc"), (moved, "abc"), (late, "bd"):
        assert [event["entity"] for event in server.events if event["type"] == "alarm"] == list(expected)


def test_events_from_starting_are_delivered_even_if_it_is_killed_at_once(tmp_path, endpoint):
    server = endpoint(usual=SILENCE)
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["e", "red", *RING])
        daemon.stop()
        daemon.write_zones({**ZONES, "zones": []})
        daemon.settings["webhooks"] = [{"url": server.url}]
        daemon.start()
        server.wait_for_posts(1)
        daemon.kill()
        server.usual = 200
        wait_until_delivered(daemon.start())
    assert [(event["type"], event["reason"]) for event in server.events] == [("clear", "edit")]


def test_a_gap_is_reported_only_where_events_were_lost(tmp_path, endpoint):
    busy, choosy = endpoint(usual=SILENCE), endpoint()
    hooks = [{"url": busy.url, "types": ["enter"]}, {"url": choosy.url}]
    with Daemon(tmp_path, settings={"webhooks": hooks, "retain": {"megabytes": 1}}) as daemon:
        client = daemon.connect()
        for step in range(12):
            client.report(*([i, "blue", *(OUTSIDE if step % 2 else RING)] for i in range(1000)))
        assert client.ok("events", after=0, limit=1)["gap"]
        wait_until_delivered(daemon, "webhook-2")
        daemon.stop()
        busy.usual = 200
        raid(daemon.start().connect())
        wait_until_delivered(daemon, "webhook-1", "webhook-2")
        assert 'webhook "webhook-1" has a gap' in daemon.log
    assert [body.get("gap", False) for body in busy.accepted] == [True] + [False] * (len(busy.accepted) - 1)
    seqs = [event["seq"] for event in busy.events]
    assert seqs == sorted(set(seqs)) and busy.events[-1]["entity"] == "e"
    assert max(len(post.raw) for post in busy.posts) < 66000
    assert types(choosy.events) == ["alarm", "clear"] and not any("gap" in body for body in choosy.accepted)


def test_a_stop_straight_after_a_burst_leaves_no_false_gap(tmp_path, endpoint):
    server = endpoint()
    with Daemon(tmp_path, settings={"webhooks": [{"url": server.url}], "retain": {"megabytes": 1}}) as daemon:
        client = daemon.connect()
        client.report(*([i, "blue", *RING] for i in range(12000)))
        client.report(["prunes the burst", "blue", *RING])
        daemon.stop()
        client = daemon.start().connect()
        assert client.ok("events", after=0, limit=1)["gap"]
        raid(client)
        wait_until_delivered(daemon)
    assert types(server.events) == ["alarm", "clear"] and not any("gap" in body for body in server.accepted)


def test_the_command_sends_a_sample(tmp_path, endpoint):
    bot, channel = endpoint(), endpoint(404)
    hooks = [{"url": bot.url, "name": "bot"}, {"url": channel.url, "format": "discord"}]
    file = Daemon(tmp_path, settings={"webhooks": hooks}).daemon_file

    def run(*words):
        done = subprocess.run([PICKET, "webhook", *words, "--config", file], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert run("test") == (1, "bot: delivered (HTTP 200)\nwebhook-2: failed (HTTP 404)\n")
    assert bot.accepted[0]["test"] and types(bot.events) == ["alarm"]
    status, output = run("test", "webhook-2", "--json")
    assert (status, json.loads(output)) == (0, {"name": "webhook-2", "ok": True, "status": 200, "message": "HTTP 200"})
    assert len(bot.posts) == 1 and "not real" in channel.lines[0]
    status, output = run("test", "nobody")
    assert status == 1 and 'no webhook named "nobody"' in output
    assert run("send")[0] == 2
