"""picket zone, relation, clients, health and the actions of token."""

import json

import pytest
from commands import picket
from daemon import INSIDE, Daemon, code

ADMIN = "the secret of the admin"


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, settings={"tokens": [{"name": "boss", "secret": ADMIN, "can": ["admin"]}]}) as started:
        yield started


def ask(daemon, *words, **options):
    return picket(*words, "--to", daemon.address, PICKET_TOKEN=ADMIN, **options)


def test_a_zone_is_set_shown_and_undone(daemon, tmp_path):
    assert "--world" in ask(daemon, "zone", "set", "A", "ring=5", status=1).stderr
    assert "never heard from" in ask(daemon, "zone", "set", "A", "ring=5", "--world", "w").stderr
    daemon.connect(ADMIN).report()
    assert ask(daemon, "zone", "set", "007", "circle={center: [1, -2], radius: 3.5}", "name=Anna: #1", "owner=true",
               "allow=007,76561198000000001", "--transient").stderr == ""
    zone = json.loads(ask(daemon, "zone", "show", "007", "--json").stdout)
    assert (zone["name"], zone["owner"], zone["allow"]) == ("Anna: #1", "true", ["007", "76561198000000001"])
    assert [line.split()[:3] for line in ask(daemon, "zone", "list").stdout.splitlines()[1:]] == [
        ["A", "blue", "changed"], ["007", "true", "added"]]
    (tmp_path / "zone.yaml").write_text(ask(daemon, "zone", "show", "007").stdout)
    ask(daemon, "zone", "delete", "007")
    assert "no zone" in ask(daemon, "zone", "show", "007", status=1).stderr
    ask(daemon, "zone", "set", "--file", tmp_path / "zone.yaml")
    assert json.loads(ask(daemon, "zone", "show", "007", "--json").stdout) == zone
    ask(daemon, "zone", "revert", "A")
    assert "ring: 50" in ask(daemon, "zone", "show", "A").stdout
    assert "FIELD=VALUE" in ask(daemon, "zone", "set", "A", "ring", status=2).stderr
    assert "ring" in ask(daemon, "zone", "set", "A", "rign=5", status=1).stderr


@pytest.mark.parametrize("typed, followed", [("false", None), ("Off", None), ('""', None), ('"cvn"', "cvn"),
                                             ("#8", "#8"), ("0", "0"), ("'no'", "no")])
def test_follow_is_read_as_in_a_zone_file(daemon, typed, followed):
    ask(daemon, "zone", "set", "A", f"follow={typed}", "--world", "w")
    assert json.loads(ask(daemon, "zone", "show", "A", "--world", "w", "--json").stdout).get("follow") == followed


def test_an_alliance_is_made_and_undone(daemon):
    game = daemon.connect(ADMIN)
    game.report(["x", "red", *INSIDE])
    ask(daemon, "relation", "set", "blue", "red", "friendly", "--mutual")
    assert [line.split()[:3] for line in ask(daemon, "relation", "list").stdout.splitlines()[1:]] == [
        ["blue", "-", "red"], ["red", "-", "blue"]]
    ask(daemon, "relation", "revert", "blue", "red", "--mutual")
    assert [event["relation"] for event in game.history(types=["change"])] == ["friendly", "enemy"]
    assert "OWNER FACTION" in ask(daemon, "relation", "set", "blue", status=2).stderr


def test_a_token_is_issued_listed_and_revoked(daemon):
    secret = ask(daemon, "token", "issue", "wolves", "--world", "w", "--owner", "blue", "--days", 2).stdout.strip()
    daemon.connect(secret).ok("state")
    listed = ask(daemon, "token", "list", "--world", "w").stdout
    assert listed.splitlines()[1].split()[:2] == ["wolves", "blue"] and secret not in listed
    assert "no token" in ask(daemon, "token", "revoke", "Wolves", "--world", "w", status=1).stderr
    ask(daemon, "token", "revoke", "wolves", "--world", "w")
    assert code(daemon.connect().call("hello", token=secret)) == "unauthorized"


def test_clients_lists_senders_and_their_last_refusal(daemon):
    assert "No game" in ask(daemon, "clients").stdout
    game = daemon.connect(ADMIN)
    game.report(time=5)
    game.call("positions", world="w", time=1)
    [_, line] = ask(daemon, "clients").stdout.splitlines()
    assert line.split()[1:5] == ["tcp", "boss", "sends", "w"] and "stale: " in line


def test_health_follows_the_daemon(daemon):
    assert picket("health", PICKET_HTTP=f"0.0.0.0:{daemon.http_port}").stdout == "Healthy.\n"
    daemon.stop()
    assert "/healthz" in picket("health", "--http", f"127.0.0.1:{daemon.http_port}", status=1).stderr
