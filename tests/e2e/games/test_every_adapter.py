"""What docs/games.md promises of every adapter, against the real daemon."""

import signal
import socket

import pytest
from daemon import SQUARE, types, wait_until
from rigs.arma3 import Arma3
from rigs.dayz import DayZ
from rigs.fivem import FiveM
from rigs.game import EAST, INSIDE, RING, WEST
from rigs.luanti import Luanti
from rigs.python import Python
from rigs.reforger import Reforger

pytestmark = pytest.mark.parametrize("rig", [Python, Arma3, FiveM, Luanti, Reforger, DayZ])


def await_arrival(game, client, zone, count=1):
    """Runs the game until the daemon has seen that many come to the zone."""
    return game.run_until(lambda: client.history(zones=[zone], types=["enter"])[count - 1:])[0]


def test_a_raid_is_reported_and_its_alarm_ends_with_the_raider(stage, rig):
    name, label = 'Zoë\'s "keep" \\ 北', 'Åsa "%1" \\ ], 鬼'
    daemon = stage.daemon(rig.zones(name=name, meta={"channel": "north"}))
    game = stage.game(rig, daemon)
    game.put("2", INSIDE, faction="blue")
    game.put("1", (-20.25, 50), label=label, is_flying=True, height=12345.67)
    alarm = game.expect("alarm")
    assert (alarm["zone"], alarm["owner"], alarm["name"], dict(alarm["meta"])) == (
        "A", "blue", name, {"channel": "north"})
    assert (alarm["entity"], alarm["faction"], alarm["kind"]) == ("1", "red", rig.flying_kind)
    assert alarm["label"] == ("1" if rig is Luanti else label)
    assert list(map(float, alarm["pos"])) == game.position(game.units["1"])
    game.put("1", INSIDE)
    game.expect("alarm", "breach")
    game.put("1", INSIDE, is_alive=False)
    assert game.expect("alarm", "breach", "clear")["reason"] == "quiet"
    assert [each["entity"] for each in daemon.connect().ok("state", zones=["A"])["worlds"][0]["zones"][0]["present"]
            ] == ["2"]


def test_nobody_hides_behind_a_name(stage, rig):
    daemon = stage.daemon(rig.zones())
    game, client = stage.game(rig, daemon), daemon.connect()
    # Too long, cut in mid-character, in Latin-1, with controls, and none.
    labels = ["é" * 100, "Zo\udcc3", "Zo\udceb K", "a\n\x01b", ""]
    for number, label in enumerate(labels, 1):
        game.put(str(number), RING, label=label)
    await_arrival(game, client, "A", len(labels))


def test_only_a_journey_has_a_path(stage, rig):
    daemon = stage.daemon(rig.zones())
    game, client = stage.game(rig, daemon), daemon.connect()
    game.put("1", WEST)
    await_arrival(game, client, "west")
    game.put("1", EAST, life=2)
    assert await_arrival(game, client, "east")["reason"] == "appeared"
    game.put("1", WEST, jumps=1)
    assert await_arrival(game, client, "west", 2)["reason"] == "teleported"
    assert client.history(zones=["A"], types=["enter"]) == []
    game.put("1", EAST)
    game.expect("alarm", "breach", "clear")


def test_an_absent_daemon_gets_only_the_newest_positions_and_the_respawn(stage, rig):
    daemon = stage.daemon(rig.zones())
    game = stage.game(rig, daemon)
    game.put("1", WEST)
    await_arrival(game, daemon.connect(), "west")
    daemon.kill()
    game.run_until(lambda: game.log and "connected" not in game.log[-1])
    game.put("1", INSIDE, life=2)
    game.run_ticks(5)
    game.put("1", EAST)
    game.run_ticks(5)
    client = daemon.start().connect()
    assert await_arrival(game, client, "east")["reason"] == "appeared"
    assert client.history(zones=["A"], types=["enter"]) == []


def test_events_resume_after_a_crash(stage, rig):
    daemon = stage.daemon(rig.zones())
    game = stage.game(rig, daemon)
    game.put("1", RING)
    game.expect("alarm")
    daemon.kill()
    # This ends the alarm as the daemon starts, before the game is back.
    daemon.write_zones(rig.zones(owner="red"))
    daemon.start()
    assert game.expect("alarm", "clear")["reason"] == "edit"
    game.put("2", INSIDE, faction="blue")
    assert game.expect("alarm", "clear", "alarm", "breach")["entity"] == "2"


def test_a_stalled_daemon_does_not_hold_up_the_game(stage, rig):
    daemon = stage.daemon(rig.zones())
    game = stage.game(rig, daemon)
    game.put("1", RING)
    game.expect("alarm")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        game.put("1", INSIDE)
        game.run_ticks(40)
        # A call that blocked would have ended only by timing out, and said so.
        assert [line for line in game.log if "connected" not in line] == []
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    game.expect("alarm", "breach")


def test_moving_to_another_daemon_leaves_no_alarm_ringing(stage, rig):
    absent, first, second = (stage.daemon(rig.zones()) for _ in range(3))
    absent.stop()
    game = stage.game(rig, absent, first, second)
    game.put("1", RING)
    game.expect("alarm")
    first.kill()
    game.run_until(lambda: any(str(first.http_port if rig.speaks_http else first.port) in str(line)
                               for line in game.log + game.events))
    game.put("1", WEST, jumps=1)
    game.run_until(lambda: game.story()[-1] == "clear")
    assert [event["reason"] for event in game.events if event["type"] == "clear"][0] == "gap"
    await_arrival(game, second.connect(), "west")
    game.put("1", INSIDE)
    game.run_until(lambda: game.story()[-3:] == ["clear", "alarm", "breach"])


def test_a_new_match_hears_nothing_of_the_last_ones_alarms(stage, rig):
    daemon = stage.daemon(rig.zones())
    client = daemon.connect()
    client.report(["9", "red", *INSIDE], world=rig.world, run="before", time=1e9)
    game = stage.game(rig, daemon)
    game.run_until(lambda: client.history(types=["clear"]))
    game.put("1", RING)
    assert game.expect("alarm")["entity"] == "1"


def test_the_events_of_live_zones_are_handed_on(stage, rig):
    daemon = stage.daemon(rig.zones(warn=1000, repeat=0, capture={"seconds": 0.05}))
    game = stage.game(rig, daemon)
    game.approach("1")
    game.put("1", RING)
    game.expect("alarm")
    game.put("2", RING)
    assert game.await_event("escalate")["entity"] == "2"
    game.put("2", INSIDE)
    assert game.await_event("control", status="captured")["faction"] == "red"


@pytest.mark.parametrize("is_flying", [False, True])
def test_a_zone_turns_with_its_anchor(stage, rig, is_flying):
    ahead = {"id": "ahead", "owner": "blue", "follow": {"entity": "1", "rotate": True},
             "circle": {"center": [0, 100], "radius": 10}}
    game = stage.game(rig, stage.daemon({**rig.zones(), "zones": [ahead]}))
    game.put("1", (0, 0), faction="blue", heading=60, is_flying=is_flying)
    game.put("2", (87, 50))
    game.put("3", (-87, 50))
    assert game.expect("alarm", "breach")["entity"] == "2"


def test_any_edit_waits_for_the_daemon_and_is_answered_in_order(stage, rig):
    secret = "a-secret-of-the-game"
    daemon = stage.daemon(rig.zones(), tokens=[
        {"name": "game", "secret": secret, "can": ["send", "watch", "edit", "manage"]}])
    daemon.connect(secret).report(world=rig.world, run="before", time=0)
    daemon.kill()
    game = stage.game(rig, daemon, token=secret)
    camp = {**SQUARE, "id": "camp", "name": 'Zoë\'s "camp"', "ring": 0.5, "enabled": True}
    game.edit("zone.set", True, zone=camp)
    game.edit("zone.delete", zone="nowhere")
    game.edit("zone.delete", zone="A")
    game.edit("relation.set", owner="blue", faction="green", relation="enemy", mutual=True)
    game.edit("token.issue", name="clan", owners=["blue"])
    game.run_until(lambda: game.log)
    client = daemon.start().connect(secret)
    game.run_until(lambda: len(game.replies) == 5)
    assert [reply.get("ok") in (True, "true") for reply in game.replies] == [True, False, True, True, True]
    game.put("1", INSIDE, faction="green")
    assert game.expect("alarm", "breach")["name"] == camp["name"]
    view = daemon.connect(game.replies[-1]["secret"])
    assert [zone["id"] for zone in view.ok("zones", world=rig.world)["zones"]] == ["camp"]
    game.close()
    client.report(world=rig.world, run="after", time=0)
    assert view.ok("zones", world=rig.world)["zones"] == []


def test_an_edit_that_is_put_off_holds_up_no_alarm(stage, rig):
    """A node of a fleet takes no edits while NATS is out of reach."""
    with socket.socket() as absent:
        absent.bind(("127.0.0.1", 0))
        daemon = stage.daemon(rig.zones(), nats={"url": f"nats://127.0.0.1:{absent.getsockname()[1]}", "node": "a"})
        game = stage.game(rig, daemon)
        game.edit("zone.delete", zone="west")
        game.run_until(lambda: any("NATS" in line for line in game.log))
        game.put("1", RING)
        game.expect("alarm")
        assert game.replies == []


def test_owners_change_for_the_run_or_for_good(stage, rig):
    daemon = stage.daemon(rig.zones())
    client = daemon.connect()
    client.report(world=rig.world, run="before", time=0)
    game = stage.game(rig, daemon)

    def owners():
        return {zone["id"]: zone.get("owner") for zone in client.ok("zones", world=rig.world)["zones"]}

    game.set_owner("nowhere", "red", False)
    game.set_owner("west", "blue", False)
    game.set_owner("east", "red", False)
    game.set_owner("A", "red", True)
    game.put("1", RING, faction="blue")
    assert game.expect("alarm")["owner"] == "red"
    game.run_until(lambda: owners() == {"A": "red", "west": "blue", "east": "red"})
    assert any("nowhere" in line for line in game.log)
    game.set_owner("east", None, False)
    game.run_until(lambda: owners()["east"] is None)
    game.close()
    stage.game(rig, daemon).run_until(lambda: owners() == {"A": "blue", "west": "blue", "east": None})


def test_a_transient_owner_ends_with_a_game_that_was_long_away(stage, rig):
    daemon = stage.daemon(rig.zones(), offline_after=1)
    client = daemon.connect()
    client.report(world=rig.world, run="before", time=1e9)
    client.ok("zone.set", world=rig.world, zone={"id": "A", "owner": "red"}, transient=True)
    wait_until(lambda: client.history(types=["offline"]))
    game = stage.game(rig, daemon)
    game.put("1", RING)
    assert game.expect("alarm")["owner"] == "blue"


def test_tokens(stage, rig):
    rights = {"all": ["send", "watch"], "send": ["send"]}
    daemon = stage.daemon(rig.zones(), tokens=[
        {"name": name, "secret": f"{name}-and-a-long-secret", "can": can} for name, can in rights.items()])
    client = daemon.connect("all-and-a-long-secret")

    stranger = stage.game(rig, daemon, token="not-the-right-secret")
    stranger.run_until(lambda: any("token" in line for line in stranger.log))
    stranger.close()
    assert client.history() == []

    # It cannot watch, but its positions must raise alarms all the same.
    sender = stage.game(rig, daemon, token="send-and-a-long-secret")
    sender.put("1", RING)
    sender.run_until(lambda: types(client.history(types=["alarm"])) == ["alarm"])
    sender.close()
    assert sender.story() == []

    watcher = stage.game(rig, daemon, token="all-and-a-long-secret")
    watcher.put("2", RING)
    watcher.expect("alarm")
    assert "secret" not in str(stranger.log + sender.log)
