"""Stops, crashes and silence."""

import contextlib
import os
import random
import signal
import threading

import pytest
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon, code, types, wait_until


def restart(daemon, how):
    getattr(daemon, how)()
    return daemon.start().connect()


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_levels_alarms_and_edits_come_back(tmp_path, how):
    with Daemon(tmp_path, {**ZONES, "defaults": {"hold": 30}}) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", zone={"id": "B", "owner": "blue", "circle": {"center": [900, 0], "radius": 9}})
        game.ok("relation.set", world="w", owner="blue", faction="civ", relation="enemy", transient=True)
        game.report(["p", "civ", *INSIDE], ["q", "red", 900, 0, 0], time=100, run="one")
        before = [game.ok(op, world="w") for op in ("hello", "state", "zones")]

        game = restart(daemon, how)
        assert [game.ok(op, world="w") for op in ("hello", "state", "zones")] == before
        assert code(game.call("positions", world="w", time=99)) == "stale"
        seq = before[1]["seq"]
        # The first step has no path, and the time that the daemon was down counts for nothing.
        reply = game.report(["p", "civ", *OUTSIDE], time=5000, after=seq)
        assert [(e["type"], e["reason"], e["seq"]) for e in reply["events"]] == [("exit", "moved", seq + 1)]
        assert game.report(time=5029)["seq"] == seq + 1
        assert [(e["type"], e["zone"]) for e in game.report(time=5030, after=seq + 1)["events"]] == [("clear", "A")]


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_zones_changed_meanwhile_are_an_edit(tmp_path, how):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "name": "Depot", "meta": {"k": "v"}}]}) as daemon:
        daemon.connect().report(["p", "red", *RING])
        getattr(daemon, how)()
        daemon.write_zones({**ZONES, "zones": [{**SQUARE, "owner": "red"}]})
        events = daemon.start().connect().history(after=3)
        assert [(e["type"], e["owner"], e["reason"]) for e in events] == [
            ("exit", "blue", "edit"), ("clear", "blue", "edit"), ("enter", "red", "edit")]
        assert (events[0]["distance"], events[1]["name"], events[1]["meta"]) == (20, "Depot", {"k": "v"})
        assert restart(daemon, "kill").history(after=6) == []


def test_a_game_that_never_returns_goes_offline(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["p", "red", *RING], time=0)
        daemon.kill()
        daemon.settings = {"offline_after": 0.2}
        events = daemon.start().subscribe(after=3).take(3)
        assert [(e["type"], e.get("reason")) for e in events] == [
            ("offline", None), ("exit", "offline"), ("clear", "offline")]


def test_timers_fire_between_batches_on_the_daemons_clock(tmp_path):
    with Daemon(tmp_path, {**ZONES, "timeout": 0.5, "defaults": {"dwell": 0.1, "hold": 0.1}}) as daemon:
        watcher = daemon.subscribe()
        daemon.connect().report(["p", "red", *RING])
        assert types(watcher.take(5)) == ["online", "enter", "alarm", "exit", "clear"]


def test_a_stall_of_the_daemon_is_not_the_games_silence(tmp_path):
    with Daemon(tmp_path / "a", settings={"offline_after": 1}) as stalled, \
            Daemon(tmp_path / "b", settings={"offline_after": 1.5}) as running:
        game, watcher = stalled.connect(), running.subscribe(types=["offline"])
        running.connect().report()
        game.report(["p", "red", *RING])
        stalled.process.send_signal(signal.SIGSTOP)
        watcher.take(1)
        stalled.process.send_signal(signal.SIGCONT)
        game.ok("ping")
        assert game.report(["p", "red", *RING])["seq"] == 3


def test_dwell_runs_on_through_a_stall(tmp_path):
    with Daemon(tmp_path / "a", {**ZONES, "defaults": {"dwell": 1}}) as stalled, \
            Daemon(tmp_path / "b", settings={"offline_after": 1.1}) as running:
        game, watcher = stalled.connect(), running.subscribe(types=["offline"])
        game.report(["p", "red", *RING])
        stalled.process.send_signal(signal.SIGSTOP)
        running.connect().report()
        watcher.take(1)
        stalled.process.send_signal(signal.SIGCONT)
        assert types(game.report(["p", "red", *RING], after=2)["events"]) == ["alarm"]


def test_time_spent_down_is_remembered(tmp_path):
    with Daemon(tmp_path) as daemon:
        marks = []
        for how in ("stop", "kill"):
            marks.append(daemon.connect().report(world=how, after=0)["events"][0]["at"])
            client = restart(daemon, how)
        stopped, crashed = client.ok("events", after=0, since=0)["down"]
        assert (stopped["reason"], crashed["reason"]) == ("stopped", "crashed")
        assert marks[0] <= stopped["from"] <= stopped["to"] <= marks[1] <= crashed["from"] <= crashed["to"]
        assert client.ok("events", after=0, since=stopped["to"] + 1)["down"] == [crashed]


class Load:
    """A game and a subscriber that go on until their connections break."""

    def __init__(self):
        self.rng, self.acknowledged, self.pushed, self.batches = random.Random(1), 0, [], 0

    def send(self, game):
        with contextlib.suppress(OSError):
            for _ in range(5000):
                for _ in range(3):
                    game.send("positions", world=self.rng.choice("abc"), full=self.rng.random() < 0.1, entities=[
                        [self.rng.randrange(12), self.rng.choice(["red", "civ"]), self.rng.uniform(-400, 200), 0, 50]
                        for _ in range(8)])
                for _ in range(3):
                    self.acknowledged = game.reply()["seq"]
                    self.batches += 1

    def watch(self, watcher):
        with contextlib.suppress(OSError):
            while True:
                self.pushed += watcher.read()["events"]


def replay(events):
    """The levels and open alarms that the events leave, checking that each follows from the last."""
    levels, alarms = {}, {}
    for event in events:
        zone = event["world"], event.get("zone")
        if "from" in event:
            assert levels.pop((*zone, event["entity"]), "outside") == event["from"], event
            if event["to"] != "outside":
                levels[(*zone, event["entity"])] = event["to"]
        elif event["type"] == "alarm":
            assert alarms.setdefault(zone, event["seq"]) == event["seq"], event
        elif event["type"] == "clear":
            assert alarms.pop(zone) == event["episode"], event
    return levels, alarms


def test_kills_under_load_lose_nothing(tmp_path):
    load, rng = Load(), random.Random(2)
    with Daemon(tmp_path) as daemon:
        for _ in range(int(os.environ.get("PICKET_TEST_KILLS", 6))):
            watcher, game = daemon.subscribe(after=len(load.pushed)), daemon.connect()
            threads = [threading.Thread(target=load.send, args=[game]),
                       threading.Thread(target=load.watch, args=[watcher])]
            enough = load.batches + rng.randrange(1, 60)
            for thread in threads:
                thread.start()
            wait_until(lambda: load.batches >= enough)
            daemon.kill()
            for thread, client in zip(threads, (game, watcher)):
                thread.join()
                client.close()
            assert daemon.start().connect().ok("state")["seq"] >= max(load.acknowledged, len(load.pushed))

        client = daemon.connect()
        state, stored = client.ok("state"), client.history()
        load.pushed += daemon.subscribe(after=len(load.pushed)).take(state["seq"] - len(load.pushed))
        assert load.pushed == stored and [e["seq"] for e in stored] == list(range(1, state["seq"] + 1))
        zones = [(world["world"], zone) for world in state["worlds"] for zone in world["zones"]]
        assert replay(stored) == (
            {(world, zone["zone"], who["entity"]): who["level"] for world, zone in zones for who in zone["present"]},
            {(world, zone["zone"]): zone["episode"] for world, zone in zones if "episode" in zone})
