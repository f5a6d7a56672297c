"""Webhooks that a game sets at run time."""

import json
import subprocess

import pytest
from daemon import INSIDE, PICKET, RING, SQUARE, ZONES, Daemon, code, types, wait_until
from endpoints import SECRET_PATH, endpoint_fixture, raid  # noqa: F401

TWO_BASES = {**ZONES, "zones": [SQUARE, {"id": "B", "owner": "red", "circle": {"center": [900, 0], "radius": 9}}]}


def start(tmp_path, *servers, **settings):
    return Daemon(tmp_path, TWO_BASES, {"webhook_urls": [f"{each.origin}/api/" for each in servers], **settings})


def listed(client, world="w"):
    return {each["name"]: each for each in client.ok("webhooks", world=world)["webhooks"]}


def test_it_gets_its_worlds_and_owners_events_through_a_reset_and_a_kill(tmp_path, endpoint):
    blue, red = endpoint(usual=500), endpoint()
    with start(tmp_path, blue, red) as daemon:
        client = daemon.connect()
        raid(client, "before")
        client.ok("webhook.set", world="w", name="blue", url=blue.url, owners=["blue"])
        client.ok("webhook.set", world="w", name="red", url=red.url, owner="red")
        raid(client, "elsewhere", world="other")
        raid(client, "a")
        wait_until(lambda: listed(client)["blue"]["last_error"] == "HTTP 500")
        assert listed(client)["blue"]["backlog"] == 2 and listed(client, "other") == {}
        client.ok("reset", world="w", edits=True)
        shown = [client.ok(op, world="w") for op in ("webhooks", "zones", "zones.export")] + client.history()
        assert SECRET_PATH not in str(shown) + daemon.log
        daemon.kill()

        blue.usual = 200
        client = daemon.start().connect()
        client.report(["b", "blue", 900, 0, 0])
        wait_until(lambda: len(blue.events) == len(red.events) == 2)
        assert [each["name"] for each in client.ok("webhook.delete", world="w", name="blue")["webhooks"]] == ["red"]
        raid(client, "unheard")
        client.report(gone=["b"])
        wait_until(lambda: len(red.events) == 3)
    assert [(event["type"], event.get("entity")) for event in blue.events] == [("alarm", "a"), ("clear", None)]
    assert types(red.events) == ["alarm", "breach", "clear"] and {event["zone"] for event in red.events} == {"B"}


def test_setting_it_again_keeps_what_waits_within_the_new_filters_and_ends_a_halt(tmp_path, endpoint):
    old, new = endpoint(usual=404), endpoint(404)
    with start(tmp_path, old, new) as daemon:
        client = daemon.connect()
        client.ok("webhook.set", world="w", name="hq", url=old.url, format="discord", types=["alarm"])
        client.report(["a", "red", *RING], ["b", "blue", 900, 0, 0])
        old.wait_for_posts(1)
        fields = {"world": "w", "name": "hq", "url": new.url, "format": "discord", "types": "alarm", "owners": "red"}
        client.ok("webhook.set", **fields)
        wait_until(lambda: listed(client)["hq"]["last_error"] == "HTTP 404")
        client.ok("webhook.set", **fields)
        wait_until(lambda: new.lines)
    assert len(new.lines) == 1 and "**B** (red)" in new.lines[0]


def test_its_url_is_held_to_the_list_when_set_when_redirected_and_when_the_list_changes(tmp_path, endpoint):
    elsewhere = endpoint()
    server = endpoint(usual=(307, {"Location": elsewhere.url}, ""))
    with start(tmp_path, server) as daemon:
        client = daemon.connect()
        for url in elsewhere.url, f"{server.origin}/api/../admin", f"{server.origin}/api/%2e%2e/admin", "file:///api/":
            reply = client.call("webhook.set", world="w", name="hq", url=url)
            assert code(reply) == "forbidden" and "127.0.0.1" not in str(reply)
        client.ok("webhook.set", world="w", name="hq", url=f" {server.origin}/x/../api/%61\n")
        raid(client)
        server.wait_for_posts(1)
        allowed = daemon.settings
        daemon.write_settings({})
        client.ok("reload")
        assert code(client.call("webhook.set", world="w", name="other", url=server.url)) == "forbidden"
        daemon.stop()
        server.usual = 200
        client = daemon.start().connect()
        assert "webhook_urls" in listed(client)["hq"]["last_error"]
        wait_until(lambda: listed(client)["hq"]["backlog"] == 2)
        daemon.write_settings(allowed)
        client.ok("reload")
        wait_until(lambda: len(server.events) == 2)
    assert {post.path for post in server.posts} == {"/api/a"} and not elsewhere.posts


@pytest.mark.parametrize("mention, pinged, allowed", [
    ("<@&12>", "<@&12>", {"roles": ["12"]}), ({"user": 2**63}, f"<@{2**63}>", {"users": [str(2**63)]})])
def test_only_the_mention_is_pinged_and_only_by_an_alarm(tmp_path, endpoint, mention, pinged, allowed):
    server = endpoint()
    with start(tmp_path, server) as daemon:
        client = daemon.connect()
        client.ok("webhook.set", world="w", name="hq", url=server.url, format="discord", mention=mention)
        assert listed(client)["hq"]["mention"] == pinged
        client.report(["e", "red", *INSIDE, {"label": "<@&12> @here"}])
        server.wait_for_posts(1)
        client.report(gone=["e"])
        server.wait_for_posts(2)
    alarm, clear = server.accepted
    assert alarm["content"].startswith(pinged + " ") and alarm["content"].count(pinged) == 1
    assert alarm["allowed_mentions"] == {"parse": [], **allowed}
    assert clear["allowed_mentions"] == {"parse": []} and "<@" not in clear["content"]
    assert "**Intruder vanished**" in clear["content"]


def test_what_cannot_work_is_refused(tmp_path, endpoint):
    server = endpoint()
    with start(tmp_path, server, limits={"world_webhooks": 2}) as daemon:
        client = daemon.connect()
        for fields, complaint in [
            ({"url": None}, "url"), ({"url": 7}, "url"), ({"name": ""}, "name"), ({"url_file": "f"}, "url_file"),
            ({"secret_file": "f"}, "secret_file"), ({"worlds": ["w"]}, "worlds"), ({"owners": []}, "owners is empty"),
            ({"owners": None}, "owners is nil"), ({"owner": None}, "owners is nil"), ({"Owner": None}, "is nil"),
            ({"onwers": ["blue"]}, "owners"), ({"types": ["alram"]}, "alarm"), ({"relations": ["foe"]}, "enemy"),
            ({"mention": "<@1>"}, "discord"), *(({"format": "discord", "mention": each}, "one role") for each in (
                "@everyone", "12", "<@1> <@2>", {"role": 1, "user": 2}, {"role": "1x"}, ["<@1>"], "<@&>")),
        ]:
            reply = client.call("webhook.set", **{"world": "w", "name": "hq", "url": server.url, **fields})
            assert code(reply) == "bad_request" and complaint in reply["error"]["message"], fields
        assert [code(client.call("webhook.set", world=world, name=name, url=server.url))
                for world, name in ("wa", "wb", "wc", "wb", "xc")] == ["ok", "ok", "too_large", "ok", "ok"]


def test_the_command_sets_lists_and_deletes(tmp_path, endpoint):
    server = endpoint()
    (tmp_path / "url").write_bytes(b"\xef\xbb\xbf" + server.url.encode() + b"\r\n")
    with start(tmp_path, server) as daemon:
        def run(*words):
            done = subprocess.run([PICKET, "webhook", *words, "--world", "w", "--to", daemon.address],
                                  capture_output=True, text=True)
            return done.returncode, done.stdout + done.stderr

        status, output = run("set", "hq", "--url-file", tmp_path / "url", "--owner", "blue", "--type", "alarm,exit")
        assert status == 0 and "no game has reported" in output
        raid(daemon.connect())
        wait_until(lambda: types(server.events) == ["alarm", "exit"])
        assert json.loads(run("list", "--json")[1])["owners"] == ["blue"]
        assert run("list")[1].splitlines()[1].split()[:3] == ["hq", "json", "blue"]
        assert "every owner" in run("set", "hq", "--url-file", tmp_path / "url")[1] and "(all)" in run("list")[1]
        assert [run(*words)[0] for words in (["delete", "hq"], ["delete", "hq"], ["set", "hq"])] == [0, 1, 2]
