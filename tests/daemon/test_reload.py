"""Zones that change while people stand in them."""

import json
import signal

import pytest
from daemon import INSIDE, RING, SQUARE, ZONES, Daemon, code, types, wait_until

WITHOUT_A = {**ZONES, "zones": []}
BOW_TIE = {**ZONES, "zones": [{**SQUARE, "polygon": [[0, 0], [9, 9], [9, 0], [0, 9]]}]}


def raise_alarm(daemon, world="w"):
    game = daemon.connect()
    game.report(["p", "red", *RING], time=0, world=world)
    return game, daemon.subscribe()


def save_in_place(daemon):
    daemon.zone_file.write_text(json.dumps(WITHOUT_A))


def save_by_rename(daemon):
    daemon.write_zones(WITHOUT_A)


def swap_a_link(daemon):
    (daemon.folder / "v2.yaml").write_text(json.dumps(WITHOUT_A))
    (daemon.folder / "link").symlink_to("v2.yaml")
    (daemon.folder / "link").replace(daemon.zone_file)


def point_the_daemon_file_elsewhere(daemon):
    (daemon.folder / "v2.yaml").write_text(json.dumps(WITHOUT_A))
    daemon.write_settings({"worlds": [{"match": "*", "zones": "v2.yaml"}]})
    daemon.process.send_signal(signal.SIGHUP)


@pytest.mark.parametrize("change", [save_in_place, save_by_rename, swap_a_link, point_the_daemon_file_elsewhere])
def test_a_change_takes_effect_by_itself(tmp_path, change):
    with Daemon(tmp_path) as daemon:
        _, watcher = raise_alarm(daemon)
        change(daemon)
        events = watcher.take(3)
        assert [(e["type"], e.get("reason", e.get("action"))) for e in events] == [
            ("config", "reload"), ("exit", "edit"), ("clear", "edit")]
        assert "world" not in events[0]


def test_a_link_is_followed_each_time_it_is_swapped(tmp_path):
    daemon = Daemon(tmp_path)
    for version, zones in enumerate([ZONES, WITHOUT_A]):
        (tmp_path / f"v{version}").mkdir()
        (tmp_path / f"v{version}/zones.yaml").write_text(json.dumps(zones))
    (tmp_path / "current").symlink_to("v0")
    daemon.settings = {"worlds": [{"match": "*", "zones": "current/zones.yaml"}]}
    with daemon:
        watcher = daemon.subscribe()
        for version, key in ((1, "removed"), (0, "added")):
            (tmp_path / "next").symlink_to(f"v{version}")
            (tmp_path / "next").replace(tmp_path / "current")
            assert watcher.take(1)[0][key] == ["A"]


@pytest.mark.parametrize("broken", [json.dumps(BOW_TIE), json.dumps(ZONES)[:70], "", None])
def test_a_broken_file_is_told_of_until_it_is_mended(tmp_path, broken):
    with Daemon(tmp_path) as daemon:
        game, watcher = raise_alarm(daemon)
        daemon.zone_file.unlink() if broken is None else daemon.write_zones(broken)
        [failure] = watcher.take(1)
        assert failure["action"] == "reload_failed" and failure["errors"][0].startswith(str(daemon.zone_file))
        assert game.ok("state")["reload_errors"] == failure["errors"]
        assert failure["errors"][0] in daemon.log
        game.report(["p", "red", *INSIDE], time=1)
        assert types(watcher.take(2)) == ["enter", "breach"]

        daemon.write_zones(ZONES)
        assert watcher.take(1)[0]["action"] == "reload"
        assert "reload_errors" not in game.ok("state")


def test_a_refused_reload_lists_its_errors(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.write_zones("zones:\n  - {id: a, ring: 12m, circle: {center: [0, 0], radius: -1}}\n")
        reply = daemon.connect().call("reload")
        assert code(reply) == "bad_config"
        assert [line.split(": ")[0] for line in sorted(reply["error"]["errors"])] == [
            f"{daemon.zone_file}:2:19", f"{daemon.zone_file}:2:57"]


def test_a_reload_that_changes_nothing_gives_no_event(tmp_path):
    with Daemon(tmp_path) as daemon:
        game, _ = raise_alarm(daemon)
        before = game.ok("state")
        daemon.write_zones("# A comment.\n" + json.dumps(ZONES, indent=1))
        assert game.ok("reload")["seq"] == before["seq"]
        assert game.ok("state") == before


def test_a_reload_warns_of_what_an_edit_hides(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", zone={"id": "A", "ring": 5})
        daemon.write_zones({**ZONES, "zones": [{**SQUARE, "ring": 70, "hold": 3}]})
        game.ok("reload")
        wait_until(lambda: 'zone "A": a run-time edit in world "w" hides' in daemon.log)
        [zone] = game.ok("zones", world="w")["zones"]
        assert (zone["ring"], zone["hold"]) == (5, 3)


def test_each_world_gets_the_first_file_that_matches(tmp_path):
    (tmp_path / "other.yaml").write_text(json.dumps({**ZONES, "zones": [{**SQUARE, "id": "B"}]}))
    worlds = [{"match": "everon-2", "zones": "other.yaml"}, {"match": "everon-*", "zones": "zones.yaml"}]
    with Daemon(tmp_path, settings={"worlds": worlds}) as daemon:
        game = daemon.connect()
        for world in ("everon-1", "everon-2"):
            game.report(["p", "red", *RING], world=world)
        assert [(e["world"], e["zone"]) for e in game.history(types=["alarm"])] == [
            ("everon-1", "A"), ("everon-2", "B")]
        assert code(game.call("positions", world="arland")) == "unknown_world"

        daemon.write_settings({"worlds": worlds[:1]})
        game.ok("reload")
        assert 'world "everon-1" is online, but no entry' in daemon.log
        assert '"everon-2" is online, but' not in daemon.log
        assert [(e["world"], e["reason"]) for e in game.history(types=["clear"])] == [("everon-1", "edit")]
        assert code(game.call("positions", world="everon-1")) == "unknown_world"


def test_batches_are_answered_while_a_large_file_loads(tmp_path):
    many = [{"id": f"z{i}", "circle": {"center": [1000 + 30 * i, 0], "radius": 9}} for i in range(10_000)]
    with Daemon(tmp_path) as daemon:
        game, operator = daemon.connect(), daemon.connect()
        daemon.write_zones({**ZONES, "zones": many})
        operator.send("reload")
        game.report(["p", "red", *RING], time=0)
        assert operator.reply()["ok"]
        assert types(game.history()) == ["online", "enter", "alarm", "config", "exit", "clear"]
