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
    assert "zones.yaml:2:" in failed.stderr and "old zones, tokens and settings stay" in failed.stderr
    assert failed.stdout == ""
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


def test_status_tells_what_was_turned_away(daemon):
    game = daemon.connect()
    game.report(world="empty")
    assert "`up`" not in ask(daemon, "status").stdout
    for second in range(5):
        for run in "AB":
            game.call("positions", world="w", run=run, time=second, entities=[["x", "red", 1e12, 0]])
    game.call("positions", world="never", time="noon")
    shown = ask(daemon, "status").stdout
    assert "4 batches were refused, the last at" in shown and "6 rows were rejected" in shown and "(entity x)" in shown
    assert "two servers" in shown and "never: never online" in shown and "time must be" in shown


LIVE = {**ZONES, "timezone": "UTC", "schedules": {"raid": [{"from": "20:00", "to": "21:00"}]}, "zones": [
    {**SQUARE, "armed": "raid"},
    {"id": "shop", "priority": 2, "armed": False, "circle": {"center": [50, 50], "radius": 5}},
    {"id": "town", "owner": "blue", "capture": {"seconds": 60}, "circle": {"center": [900, 0], "radius": 9}},
    {"id": "hq", "follow": "truck", "circle": {"center": [0, 0], "radius": 9}}]}


def test_status_knows_live_zones(tmp_path):
    with Daemon(tmp_path, LIVE) as daemon:
        for second in 0, 12:
            daemon.connect().report(["x", "red", *RING], ["y", "red", 900, 0, 0], time=second, date=86400 * 4)
        shown = ask(daemon, "status", TZ="UTC").stdout
        assert "clear, disarmed" in shown
        assert "A does not count: the zone is not armed outside the hours of schedule raid" in shown
        assert "Not armed: A (by schedule raid, until Mon 20:00 UTC), shop." in shown
        assert "breach, red capturing (12 of 60 s)" in shown and "does not report truck" in shown


def test_locate_answers_from_a_file_as_a_daemon_does(tmp_path):
    with Daemon(tmp_path, LIVE) as daemon:
        daemon.connect().report(date=0)
        words = "locate", *INSIDE, "--faction", "red"
        offline = *words, "--zones", daemon.zone_file, "--at"
        assert picket(*offline, "2026-12-24T12:00Z", "--json").stdout == ask(daemon, *words, "--json").stdout
    done = picket(*offline, "2026-12-24T20:30Z")
    assert [line.split(None, 4)[::4] for line in done.stdout.splitlines()[1:]] == [
        ["shop", "priority 2, not armed"], ["A", "shielded by shop"]]
    assert "such as hq" in done.stderr


def test_status_does_not_flag_factions_that_others_covers(tmp_path):
    with Daemon(tmp_path, {"factions": {"blue": {"others": "enemy"}}, "zones": [SQUARE]}) as daemon:
        daemon.connect().report(["x", "bears", *INSIDE])
        assert "never names" not in ask(daemon, "status").stdout
        daemon.connect().report(["y", "Blue", *INSIDE])
        assert ask(daemon, "status").stdout.endswith("(letter case counts):\n    Blue\n")
        daemon.write_zones({"factions": {"blue": {"enemies": ["red"], "others": "neutral"}}, "zones": [SQUARE]})
        daemon.connect().ok("reload")
        assert "    bears\n" in ask(daemon, "status").stdout


def test_locate_sees_an_entity_as_the_zones_do(tmp_path):
    hq = {"id": "hq", "follow": "mole", "circle": {"center": [0, 0], "radius": 9}}
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "allow": ["guest"], "deny": ["mole"]}, hq]}) as daemon:
        def seen(*words):
            zones = json.loads(ask(daemon, "locate", "--json", *words).stdout)["zones"]
            return [(zone["zone"], zone["level"], zone["relation"]) for zone in zones]

        daemon.connect().report(["mole", "blue", *INSIDE], [7, "red", -20, 50, {"kind": "man"}])
        assert seen("--entity", "mole") == [("A", "inside", "enemy")]
        assert seen("--entity", 7) == [("A", "ring", "enemy")]
        assert seen("--entity", 7, "--faction", "blue") == [("A", "ring", "friendly")]
        assert seen("--entity", 7, *INSIDE) == [("A", "inside", "enemy"), ("hq", "inside", "neutral")]
        assert seen("--entity", "guest", "--faction", "red", *RING) == [("A", "ring", "friendly")]
        assert 'no entity with the id "guest"' in ask(daemon, "locate", "--entity", "guest", status=1).stderr
    offline = "locate", "--zones", daemon.zone_file, "--entity", "mole"
    assert picket(*offline, *INSIDE).stdout.split()[4:7] == ["A", "inside", "enemy"]
    assert "give a position" in picket(*offline, status=2).stderr
