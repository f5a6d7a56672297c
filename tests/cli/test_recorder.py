"""The recorder, through `recording`, `replay`, `explain`, `forget` and the op `past`."""

import json
import math
import random
import shutil
import subprocess
from datetime import datetime, timezone

import pytest
from commands import json_lines, picket, without
from daemon import FACTIONS, INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon, code, frame, types, wait_until
from recorded import RECORD, ask, iso, mark

EVENING = datetime(2026, 12, 24, 19, 59, tzinfo=timezone.utc).timestamp()
LIVE = {
    "factions": FACTIONS, "timezone": "UTC", "schedules": {"raid": [{"from": "20:00", "to": "20:02"}]},
    "defaults": {"hold": 4, "repeat": 5},
    "zones": [
        {**SQUARE, "armed": "raid", "dwell": 2},
        {"id": "town", "owner": "blue", "warn": 5, "capture": {"seconds": 3},
         "circle": {"center": [200, 0], "radius": 60}},
        {"id": "hq", "owner": "blue", "follow": "p0", "circle": {"center": [0, 0], "radius": 30}},
    ],
}


def replayed(lines, *words):
    return without(json_lines(picket("replay", "-", "--json", *words, stdin=lines).stdout), "seq", "episode")


def wander(game, seconds, **fields):
    for second in seconds:
        xs = [random.Random(f"{n} {second // 4}").uniform(-70, 270) + second % 4 for n in range(6)]
        rows = [[f"p{n}", "red" if n % 3 else "blue", x, 0.1 * second, 50 - n, {"label": f"\u00e9 {n}", "heading": x}]
                for n, x in enumerate(xs) if (second + n) % 17]
        game.report(*rows, ["bad", "red", 1e12, 0], time=second, date=EVENING + second, full=second % 5 == 0, **fields)


def test_a_night_plays_again_from_its_start_and_its_middle(tmp_path):
    with Daemon(tmp_path, LIVE, {"record": {"days": 1, "megabytes": 0.1}}) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", run="one", transient=True,
                zone={"id": "camp", "circle": {"center": [0, 50], "radius": 9}})
        wander(game, range(70), run="one")
        game.ok("zone.set", world="w", zone={"id": "A", "ring": 80, "allow_add": ["p1"]})
        game.ok("relation.set", world="w", owner="blue", faction="red", relation="neutral", transient=True)
        wander(game, range(70, 80), run="one")
        game.ok("relation.revert", world="w", owner="blue", faction="red")
        middle = mark()
        wander(game, range(80, 100), run="one")
        daemon.write_zones({**LIVE, "zones": [*LIVE["zones"], {**SQUARE, "id": "B"}]})
        game.ok("reload")
        wander(game, range(100, 130), run="one")
        daemon.stop()
        daemon.write_zones({**LIVE, "zones": [*LIVE["zones"], {**SQUARE, "id": "C"}]})
        game = daemon.start().connect()
        wander(game, range(130, 200), run="one")
        game.ok("zone.delete", world="w", zone="C")
        wander(game, range(20), run="two")
        game.ok("reset", world="w", edits=True)

        events = without([event for event in game.history() if "world" in event], "seq", "episode")
        assert {"escalate", "inbound", "control", "breach", "clear"} <= set(types(events))
        assert {"disarmed", "edit", "reset"} <= {event.get("reason") for event in events}
        whole = ask(daemon, "recording")
        assert replayed(whole.stdout) == events
        assert whole.stderr.count("nothing was recorded from") == 1
        early, late = (ask(daemon, "recording", bound, iso(middle)).stdout for bound in ("--until", "--since"))
        assert replayed(early) == [event for event in events if event["at"] < middle]
        assert replayed(late) == [event for event in events if event["at"] > middle]
        assert len(ask(daemon, "recording", "--list").stdout.splitlines()) == 2
    offline = picket("recording", "--world", "w", "--config", daemon.daemon_file)
    assert replayed(offline.stdout) == events


def test_a_kill_loses_only_the_last_seconds(tmp_path):
    with Daemon(tmp_path, flags=["--record"]) as daemon:
        daemon.connect().report(["x", "red", *INSIDE])
        wait_until(lambda: any(path.stat().st_size for path in daemon.data.rglob("*.zst")), seconds=10)
        daemon.kill()
        daemon.start().connect().report(["x", "red", *OUTSIDE])
        played = replayed(ask(daemon, "recording").stdout)
        assert types(played) == ["online", "enter", "alarm", "breach", "exit", "clear"]


def test_labels_that_are_no_utf8_or_too_long_play_again(tmp_path):
    rows = [["x", "red", *INSIDE, {"label": "LATIN1"}], ["y", "red", *INSIDE, {"label": "\u044f" * 80}]]
    with Daemon(tmp_path, flags=["--record"]) as daemon:
        game = daemon.connect()
        batch = frame({"op": "positions", "world": "w", "entities": rows})
        game.socket.sendall(batch.replace(b"LATIN1", b'\xe9t\xe9\xf0\x9f"'))
        assert game.reply()["accepted"] == 2
        assert replayed(ask(daemon, "recording").stdout) == without(game.history(), "seq", "episode")


def test_a_step_that_gives_way_to_other_worlds_is_recorded_once(tmp_path):
    circle = [[100 * math.cos(n / 500 * math.tau), 100 * math.sin(n / 500 * math.tau)] for n in range(500)]
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "polygon": circle}]}, RECORD) as daemon:
        game = daemon.connect()
        game.report(*([n, "red", n / 6000, 0] for n in range(6000)), time=0)
        game.ok("zone.set", world="w", zone={"id": "A", "owner": "red"})
        game.report(time=1, full=True)
        played = replayed(ask(daemon, "recording").stdout)
        assert without(played, "at") == without(game.history(), "seq", "episode", "at")


def test_nothing_is_recorded_unasked(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["x", "red", *INSIDE])
        assert "`serve --record`" in ask(daemon, "recording", status=1).stderr
        reply = game.ok("explain", world="w", entity="x", zone="A", at=1)
        assert reply["why"] == "intruder" and "`record`" in reply["text"] and not reply["recorded"]
    assert not (daemon.data / "recordings").exists()


def test_other_zones_add_and_lose_alarms(tmp_path):
    far = {"id": "far", "owner": "blue", "circle": {"center": [1000, 50], "radius": 10}}
    with Daemon(tmp_path, {**ZONES, "zones": [SQUARE, far]}, RECORD) as daemon:
        for second, x in enumerate([-200, -80, -20, 50, -200, 1000, 2000]):
            daemon.connect().report(["x", "red", x, 0, 50], time=second)
            if second == 3:
                daemon.stop()
                daemon.start()
        lines = ask(daemon, "recording").stdout
    same = picket("replay", "-", "--zones", daemon.zone_file, "--diff", stdin=lines).stdout
    assert same == "Alarms: 0 added, 0 lost, 2 kept. Breaches: 0 added, 0 lost.\n"
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "ring": 100},
                                           {**far, "id": "new", "circle": {"center": [2000, 50], "radius": 5}}]})
    changes = replayed(lines, "--zones", daemon.zone_file, "--diff")
    assert [(e["diff"], e["type"], e["zone"], e["time"]) for e in changes] == [
        ("lost", "alarm", "far", 5), ("lost", "breach", "far", 5),
        ("added", "alarm", "new", 6), ("added", "breach", "new", 6)]
    assert [e["time"] for e in replayed(lines, "--zones", daemon.zone_file) if e["type"] == "alarm"] == [1, 6]


def test_a_recording_that_begins_in_an_alarm_has_it_in_reports_and_differences(tmp_path):
    with Daemon(tmp_path, ZONES, RECORD) as daemon:
        client = daemon.connect()
        client.report(["x", "red", *INSIDE], time=0)
        client.report(time=10)
        middle = mark()
        client.report(time=20)
        client.report(time=30)
        lines = ask(daemon, "recording", "--since", iso(middle)).stdout
    spans = json_lines(picket("history", "-", "--json", stdin=lines).stdout)
    assert sorted((span["type"], span["level"], span["inside"]) for span in spans) == [
        ("alarm", "inside", None), ("visit", "inside", 20)]
    compare = ["replay", "-", "--zones", daemon.zone_file, "--diff"]
    assert "0 added, 0 lost, 1 kept" in picket(*compare, stdin=lines).stdout
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "enabled": False}]})
    assert "0 added, 1 lost, 0 kept" in picket(*compare, stdin=lines).stdout


def test_explain_and_past_go_back_in_time(tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "height": {"max": 100}}]}, RECORD) as daemon:
        game = daemon.connect()
        before = mark()
        game.report(["7", "red", 50, 500, 50, {"label": "Anna"}], ["bad", "red", 1e12, 0, 0], time=5)
        high = mark()
        assert code(game.call("positions", world="w", time=1, entities=[["late", "red", *INSIDE]])) == "stale"
        refused = mark()
        game.report(["7", "red", *RING, {"label": "Anna"}], time=60)

        def explain(entity, **fields):
            return game.ok("explain", world="w", entity=entity, zone="A", **fields)

        assert [explain("7", at=at)["why"] for at in (before, high, mark())] == ["unknown", "height", "intruder"]
        assert "rejected" in explain("bad", at=high)["text"] and "refused" in explain("late", at=refused)["text"]
        assert ask(daemon, "explain", "anna", "--at", iso(high)).stdout.startswith("height: ")
        assert ask(daemon, "explain", "7", "A").stdout.startswith("intruder: ")
        assert 'no zone "a"' in ask(daemon, "explain", "7", "a", status=1).stderr
        game.report(["8", "red", *OUTSIDE, {"label": "Anna"}], time=61)
        assert "2 entities have the label" in ask(daemon, "explain", "Anna", status=1).stderr

        past = game.ok("past", world="w", at=high, outline=True)
        assert past["outlines"] == game.ok("zones", world="w", outline=True)["outlines"]
        assert past["entities"] == [["7", "red", 50, 500, 50, {"label": "Anna"}]] and past["time"] == 5
        assert past["zones"][0]["height"] == {"max": 100} and past["state"]["zones"][0]["status"] == "clear"
        now = game.ok("past", world="w", at=mark(), limit=1, shapes=False)
        assert (len(now["entities"]), now["total"], now["state"]["zones"][0]["status"]) == (1, 2, "alarm")
        assert "zones" not in now and not game.ok("past", world="w", at=before)["recorded"]
        tomorrow = mark() + 86400000
        assert not game.ok("past", world="w", at=tomorrow)["recorded"]
        assert [explain("7", at=tomorrow)[key] for key in ("recorded", "why", "text")] == [
            False, "unknown", "That time has not come yet."]
        [stretch] = game.ok("recording", world="w")["stretches"]
        assert before <= stretch["from"] <= high < refused <= stretch["to"]


def test_a_token_with_owners_learns_nothing_of_outsiders(tmp_path):
    secret = "a secret of the blue clan"
    tokens = [{"name": "blue", "secret": secret, "can": ["watch"], "owners": ["blue"]},
              {"name": "admin", "secret": secret.upper(), "can": ["admin"]}]
    market = {"id": "hidden-market", "owner": "red", "priority": 1, "circle": {"center": [50, 50], "radius": 5}}
    with Daemon(tmp_path, {**ZONES, "zones": [SQUARE, market]}, {**RECORD, "tokens": tokens}) as daemon:
        daemon.connect(secret.upper()).report(["out", "red", *OUTSIDE, {"label": "Otto"}], ["in", "red", *INSIDE],
                                              ["bad", "red"])
        clan = daemon.connect(secret)
        nobody = clan.ok("explain", world="w", entity="nobody", zone="A")
        for name in "out", "bad", "Otto":
            reply = clan.ok("explain", world="w", entity=name, label=name, zone="A")
            assert {**reply, "text": reply["text"].replace(name, "nobody")} == nobody
        shielded = clan.ok("explain", world="w", entity="in")
        assert shielded["why"] == "priority" and "hidden-market" not in json.dumps(shielded)
        assert code(clan.call("explain", world="w", entity="in", zone="hidden-market")) == "unknown_zone"
        for op in "explain", "past", "recording", "recording.read", "forget":
            assert code(clan.call(op, world="w", entity="in", at=mark())) == "forbidden"


@pytest.mark.parametrize("still_recording", [True, False])
def test_forget_leaves_no_copy(tmp_path, still_recording):
    person, label = "76561198000000042", "Zbigniew Q"
    zones = json.dumps({**ZONES, "zones": [{**SQUARE, "deny": [person]}]}) + f" # {label}\n"
    with Daemon(tmp_path, zones, RECORD) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", zone={"id": "A", "deny_remove": [person]})
        game.report([int(person), "red", *INSIDE, {"label": label}], ["other", "red", *RING], [person, "red"], time=0)
        daemon.stop()
        daemon.write_zones(ZONES)
        daemon.settings = RECORD if still_recording else {}
        game = daemon.start().connect()
        game.ok("zone.set", world="w",
                zone={"id": "guest", "allow": [person], "circle": {"center": [900, 0], "radius": 1}})
        game.report([person, "red", *RING, {"label": label}], time=1, teleported=[person])
        assert '\n  zone "guest" has it in allow' in ask(daemon, "forget", person).stdout
        game.ok("zone.delete", world="w", zone="guest")
        reply = game.ok("forget", world="w", entity=person)
        assert reply["zones"] == [] and [row[0] for row in game.ok("entities", world="w")["entities"]] == ["other"]
        game.report(["other", "red", *OUTSIDE], time=2)

        lines = ask(daemon, "recording").stdout
        picket("backup", tmp_path / "backup", "--config", daemon.daemon_file)
        files = [path for path in [*daemon.data.rglob("*"), tmp_path / "backup"] if path.is_file()]
        unpacked = subprocess.run(["zstd", "-dc", *daemon.data.rglob("*.zst")], check=True, capture_output=True).stdout
        for held in [lines.encode(), unpacked, *(path.read_bytes() for path in files)]:
            assert person.encode() not in held and label.encode() not in held
        assert b"other" in unpacked
        events = without([event for event in game.history() if "world" in event], "seq", "episode")
        played = replayed(lines)
        assert "breach" in types(played) and played == events[:len(played)] and (played == events) == still_recording


def test_forget_says_whether_anything_had_the_id(tmp_path):
    with Daemon(tmp_path, settings=RECORD) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", zone={"id": "A", "allow_add": ["guest"]}, transient=True, run="next")
        game.report(["recorded", "red", *OUTSIDE, {"label": "Ann"}], time=0)
        game.report(gone=["recorded"], time=1)
        assert game.ok("forget", world="w", entity="recorded")["found"]
    daemon = Daemon(tmp_path, settings={})
    shutil.rmtree(daemon.data / "recordings")
    with daemon:
        game = daemon.connect()
        game.report(["visitor", "red", *INSIDE], time=2)
        game.report(["present", "red", *OUTSIDE], gone=["visitor"], time=3)
        for person in "guest", "visitor", "present":
            assert [game.ok("forget", world="w", entity=person)["found"] for _ in range(2)] == [True, False]
        assert not game.ok("forget", world="unheard-of", entity="x")["found"]
        missed = ask(daemon, "forget", "Ann", status=1)
        assert missed.stdout == "" and "nothing was forgotten" in missed.stderr


def test_forget_renames_a_players_own_faction_alike_in_events_and_recording(tmp_path):
    person = "76561198000000042"
    hut = {"id": "hut", "owner": person, "circle": {"center": [500, 0], "radius": 9}}
    town = {"id": "town", "owner": "blue", "capture": {"seconds": 1, "by": [person]},
            "circle": {"center": [900, 0], "radius": 9}}
    with Daemon(tmp_path, {"factions": {"*": {"others": "enemy"}}, "zones": []}, RECORD) as daemon:
        game = daemon.connect()
        game.ok("zone.set", world="w", zones=[hut, town])
        game.ok("relation.set", world="w", owner=person, faction="green", relation="friendly", mutual=True)
        game.report([person, person, 500, 0], ["guest", "green", 501, 0], time=0)
        at_home = mark()
        game.report([person, person, 900, 0], time=1)
        daemon.stop()
        game = daemon.start().connect()
        for second in 2, 4:
            game.report([person, person, 900, 0], ["raider", "red", 502, 0], time=second)
        alias = game.ok("forget", world="w", entity=person)["alias"]
        events = without([event for event in game.history() if "world" in event], "seq", "episode")
        assert "captured" in {event.get("status") for event in events} and person not in json.dumps(events)
        lines = ask(daemon, "recording").stdout
        assert replayed(lines) == events and person not in lines
        assert game.ok("explain", world="w", entity=alias, at=at_home)["text"].endswith(
            f'its faction "{alias}" is friendly to the owner "{alias}".')


@pytest.mark.parametrize("side", ["red", "7"], ids=["in the zone file", "of another player"])
def test_forget_leaves_a_side_that_has_the_name_of_the_id(tmp_path, side):
    with Daemon(tmp_path, settings=RECORD) as daemon:
        game = daemon.connect()
        game.report([side, side, *INSIDE], ["other", "7", *INSIDE], time=0)
        reply = game.ok("forget", world="w", entity=side)
        events = without([event for event in game.history() if "world" in event], "seq", "episode")
        assert {(event["entity"], event["faction"]) for event in events if "entity" in event} == {
            (reply["alias"], side), ("other", "7")}
        assert replayed(ask(daemon, "recording").stdout) == events


def test_a_recording_cut_just_before_a_reload_begins_under_the_old_zones(tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "ring": 5}]}, RECORD) as daemon:
        game = daemon.connect()
        seq = game.report(["x", "red", *RING], time=0)["seq"]
        cut = mark()
        daemon.write_zones(ZONES)
        game.ok("reload")
        game.report(["x", "red", *OUTSIDE], time=1)
        lines = ask(daemon, "recording", "--since", iso(cut)).stdout
        events = without([event for event in game.history(seq) if "world" in event], "seq", "episode")
    assert [line["file"]["zones"][0]["ring"] for line in json_lines(lines) if line["op"] == "zones"] == [5, 50]
    assert types(events) == ["enter", "alarm", "exit", "clear"] and replayed(lines) == events


@pytest.mark.parametrize("clock", [{}, {"time": 14}], ids=["the daemon's clock", "the game's"])
def test_explain_gives_no_time_for_a_step_across_a_restart(tmp_path, clock):
    with Daemon(tmp_path, ZONES, RECORD) as daemon:
        daemon.connect().report(["x", "red", *OUTSIDE], **{key: 1 for key in clock})
        daemon.stop()
        game = daemon.start().connect()
        game.report(["x", "red", 200, 0, 50], **clock)
        # This ends the segment, so the past is read from a state.
        game.ok("forget", world="w", entity="nobody")
        game.report(**clock)
        for when in {}, {"at": mark()}:
            assert game.ok("explain", world="w", entity="x", **when)["text"].endswith(
                "its last step, of 400, had no path and so crossed nothing: it began before the daemon restarted.")
