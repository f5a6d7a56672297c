"""picket status, locate and reload."""

import json

import pytest
from commands import picket
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path) as started:
        yield started


def ask(daemon, *words, **options):
    return picket(*words, "--to", daemon.address, **options)


def test_status_shows_who_is_where(daemon):
    assert "No world is online" in ask(daemon, "status").stdout
    game = daemon.connect()
    game.ok("zone.set", world="w", zone={"id": "remote", "circle": {"center": [9000, 0], "radius": 1}})
    game.report(["ann", "blue", *INSIDE], ["x", "red", *RING], time=5)
    shown = ask(daemon, "status").stdout
    assert "w: online, 2 entities" in shown
    assert "A     blue   alarm   x (red, enemy, ring), ann (blue, friendly, inside)" in shown
    assert "remote" not in shown and "1 other zone is clear" in shown
    assert "never names" not in shown and "No position" not in shown
    assert json.loads(ask(daemon, "status", "--json").stdout) == game.ok("state")


def test_status_says_why_nothing_fires(daemon):
    game = daemon.connect()
    game.report(["x", "Red", *INSIDE], world="case")
    assert "(letter case counts):\n    Red\n" in ask(daemon, "status", "--world", "case").stdout
    game.report(["x", "red", 50, 50, 9000], world="axis")
    assert "1 would be in a zone: `up`" in ask(daemon, "status", "--world", "axis").stdout
    game.ok("zone.set", world="captured", zone={"id": "A", "owner": "green"})
    game.report(["x", "red", *INSIDE], world="captured")
    assert "does not make it an enemy of green" in ask(daemon, "status", "--world", "captured").stdout
    assert 'owner "green" has no possible enemy' in daemon.log
    game.ok("zone.set", world="kinds", zone={"id": "A", "kinds": ["heli"]})
    game.report(["x", "red", *INSIDE], world="kinds")
    assert "An enemy at A does not count" in ask(daemon, "status", "--world", "kinds").stdout
    game.ok("zone.set", world="high", zone={"id": "A", "height": {"max": 10}})
    game.report(["x", "red", 50, 900, 50], world="high")
    assert "1 entity is above or below a zone" in ask(daemon, "status", "--world", "high").stdout
    game.ok("zone.set", world="free", zone={"id": "B", "circle": {"center": [900, 0], "radius": 9}})
    game.report(["x", "red", 900, 0, 0], world="free")
    assert "B has no owner" in ask(daemon, "status", "--world", "free").stdout


def test_status_explains_an_alarm_without_an_intruder(daemon):
    game = daemon.connect()
    game.ok("zone.set", world="w", zone={"id": "A", "hold": 30})
    game.report(["x", "red", *INSIDE], time=0)
    assert "hold" not in ask(daemon, "status").stdout
    assert "hold" not in ask(daemon, "status", "--entity", "another").stdout
    game.report(["x", "red", *OUTSIDE], time=1)
    assert "No intruder is left at A: its alarm clears when its hold ends" in ask(daemon, "status").stdout


@pytest.mark.parametrize("words", [("--zone", "a"), ("--owner", "Blue")])
def test_a_mistyped_filter_does_not_read_as_all_clear(daemon, words):
    daemon.connect().report(["x", "red", *INSIDE])
    shown = ask(daemon, "status", *words).stdout
    assert "It has no zone of that id or owner" in shown and "Nobody" not in shown


def test_a_failed_reload_shows_until_it_is_mended(daemon):
    daemon.write_zones("zones:\n  - {id: A, circle: {center: [0, 0], radius: 12m}}\n")
    failed = ask(daemon, "reload", status=1)
    assert "zones.yaml:2:" in failed.stderr and "old zones stay" in failed.stderr and failed.stdout == ""
    assert "zones.yaml:2:" in ask(daemon, "status").stdout
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "id": "B"}]})
    assert json.loads(ask(daemon, "reload", "--json").stdout)["ok"]
    assert "reload failed" not in ask(daemon, "status").stdout
    assert "B  " in ask(daemon, "locate", 1, 1).stdout


@pytest.mark.parametrize("words", [(-20, 0, 50), (-20, 50), ("-20,0,50",), ("[-20, 0, 50]",), ("-20,", "0,", "50")])
def test_locate_reads_a_position_as_typed_or_pasted(daemon, words):
    assert ask(daemon, "locate", *words, "--faction", "red").stdout.split()[4:] == ["A", "ring", "enemy", "20.00"]


@pytest.mark.parametrize("words", [(1,), ("1,5", 2), ("1,5", "2,5"), ("12m", 3), ("nan", 1)])
def test_locate_refuses_what_is_no_position(words):
    assert "two or three numbers" in picket("locate", *words, status=2).stderr


def test_locate_needs_a_world_only_among_several(daemon):
    for world in "ab":
        daemon.connect().report(world=world)
    assert "--world" in ask(daemon, "locate", 0, 0, status=1).stderr
    assert ask(daemon, "locate", 900, 0, "--world", "a").stdout == "Outside every zone.\n"
    assert json.loads(ask(daemon, "locate", 0, 0, "--world", "a", "--json").stdout)["zones"][0]["zone"] == "A"
