"""picket history."""

import csv
import io
import json
import socket
import threading
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone

import msgpack
import pytest
from commands import json_lines, picket
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon, frame, wait_until


def test_visits_and_alarms_as_a_table_json_and_csv(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["guard", "blue", *RING, {"label": '=cmd|"x",y'}], time=0)
        for second, pos in enumerate([RING, INSIDE, RING, OUTSIDE], 1):
            game.report(["x", "red", *pos], time=second)
        history = "history", "--to", daemon.address, "--zone", "A"
        rows = json_lines(picket(*history, "--json").stdout)
        assert [(row["type"], row["entity"], row["faction"], row["level"], row["ended"]) for row in rows] == [
            ("visit", "guard", "blue", "ring", None), ("visit", "x", "red", "inside", "moved"),
            ("alarm", "x", "red", "inside", "quiet")]
        events = game.history(entities=["x"], types=["enter", "exit"])
        assert (rows[1]["from_at"], rows[1]["to_at"]) == (events[0]["at"], events[-1]["at"])
        sheet = list(csv.DictReader(io.StringIO(picket(*history, "--csv").stdout)))
        assert (len(sheet), sheet[0]["label"], sheet[0]["to"]) == (3, "'=cmd|\"x\",y", "")
        assert "(still)" in picket(*history).stdout.splitlines()[1]
        assert len(json_lines(picket(*history, "--json", "--entity", "x", "--since", "1h").stdout)) == 1
        assert picket(*history, "--until", "1h").stdout == ""


def test_it_reads_past_the_first_page(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        for second, pos in enumerate([RING, OUTSIDE]):
            game.report(*([n, "blue", *pos] for n in range(6000)), time=second)
        rows = json_lines(picket("history", "--to", daemon.address, "--json").stdout)
        assert len(rows) == 6000 and all(row["ended"] == "moved" for row in rows)


def at(clock):
    return int(datetime.fromisoformat(f"2025-12-24 {clock}").replace(tzinfo=timezone.utc).timestamp() * 1000)


def presence(clock, entity, was, now, faction="red"):
    kind = "change" if was == now else "exit" if now == "outside" else "enter"
    return {"type": kind, "at": at(clock), "world": "w", "zone": "A", "entity": entity, "faction": faction,
            "from": was, "to": now, "reason": "moved"}


EVENING = [{**event, "seq": 100 + n} for n, event in enumerate([
    presence("18:00", "early", "outside", "ring"),
    presence("18:30", "early", "ring", "outside"),
    presence("19:00", "before", "outside", "ring"),
    presence("20:10", "turncoat", "outside", "inside"),
    presence("20:20", "turncoat", "inside", "inside", faction="blue"),
    presence("20:30", "before", "ring", "outside"),
    presence("22:00", "ancient", "inside", "outside"),
    presence("22:30", "late", "outside", "ring"),
])]
STATE = {"seq": 107, "worlds": [{"world": "w", "zones": [{"zone": "A", "status": "clear", "present": [
    {"entity": name, "faction": "blue", "level": "inside"} for name in ("statue", "turncoat", "late")]}]}]}


@contextmanager
def pruned_daemon(kept, state, down, requests):
    """Answers for a daemon that kept only those events, since a real one cannot be told what time it is."""
    def page(request):
        requests.append(request)
        events = [event for event in kept if request.get("since", 0) <= event["at"] <= request.get("until", 2**63)
                  and event.get("entity") in request.get("entities", [event.get("entity")])]
        return {"events": events[:request["limit"]], "gap": True, "next": state["seq"], "more": False, "down": down}

    def serve():
        connection = listener.accept()[0]
        while head := connection.recv(4, socket.MSG_WAITALL):
            request = msgpack.unpackb(connection.recv(int.from_bytes(head, "big"), socket.MSG_WAITALL))
            reply = page(request) if request["op"] == "events" else {"protocol": 1, **state}
            connection.sendall(frame({"ok": True, **reply}))
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def evening(*words, zone="UTC0", kept=EVENING, state=STATE, down=(), requests=None):
    with pruned_daemon(kept, state, down, [] if requests is None else requests) as address:
        return picket("history", "--to", address, *words, TZ=zone)


@pytest.mark.parametrize("zone, since, until", [
    ("UTC0", "2025-12-24 20:00", "2025-12-24 21:00"),
    ("CET-1", "2025-12-24 21:00", "2025-12-24T22:00:00"),
    ("EST5", "2025-12-24T20:00Z", "2025-12-24 23:00 +0200"),
])
def test_a_window_includes_those_already_there(zone, since, until):
    done = evening("--json", "--since", since, "--until", until, zone=zone)
    assert [(row["entity"], row["faction"], row["from"] is None, row["to"] is None, row["level"])
            for row in json_lines(done.stdout)] == [
        ("ancient", "red", True, False, "inside"), ("statue", "blue", True, True, "inside"),
        ("before", "red", False, False, "ring"),
        ("turncoat", "red", False, False, "inside"), ("turncoat", "blue", False, True, "inside")]
    assert done.stderr == ""


def test_a_date_is_the_whole_day_and_lost_events_are_told():
    done = evening("--since", "2025-12-24", "--until", "2025-12-24", zone="CET-1")
    assert "late" in done.stdout and "(earlier)" in done.stdout and "2025-12-24 19:30:00" in done.stdout
    assert "events before 2025-12-24 19:00:00 are no longer kept" in done.stderr


@pytest.mark.parametrize("text", ["01/02/2026", "24-12-26", "2026-02-30", "2025-12-24 25:00", "8pm", "5", ""])
def test_an_unclear_time_is_bad_usage(text):
    assert "--since needs a time" in picket("history", "--since", text, status=2).stderr


RAID = [{**event, "seq": 100 + n} for n, event in enumerate([
    presence("01:00", "long ago", "outside", "ring"),
    presence("01:10", "long ago", "ring", "outside"),
    presence("12:00", "sleeper", "outside", "ring"),
    presence("12:30", "sleeper", "ring", "inside"),
    presence("20:50", "sleeper", "inside", "ring", faction="blue"),
    presence("21:00", "sleeper", "ring", "outside", faction="blue"),
    presence("21:10", "sleeper", "outside", "ring", faction="blue"),
    presence("21:15", "sleeper", "ring", "outside", faction="blue"),
])]
NOBODY = {"seq": 107, "worlds": []}


def test_a_visit_from_before_the_range_is_whole_and_only_it_is_looked_for():
    requests = []
    rows = json_lines(evening("--json", "--since", "2025-12-24 20:00", kept=RAID, state=NOBODY,
                              requests=requests).stdout)
    assert [(row["faction"], row["from_at"], row["in_band"], row["inside"]) for row in rows] == [
        ("red", at("12:00"), 1800, 30000), ("blue", at("20:50"), 600, 0), ("blue", at("21:10"), 300, 0)]
    assert rows == json_lines(evening("--json", "--entity", "sleeper", kept=RAID, state=NOBODY).stdout)
    earlier = [request for request in requests if "until" in request]
    assert all(request["entities"] == ["sleeper"] for request in earlier) and earlier[-1]["until"] > at("12:00")


def test_downtime_is_marked_and_totals_keep_to_the_range():
    options = {"kept": RAID, "state": NOBODY, "down": [{"from": at("20:10"), "to": at("20:40"), "reason": "crashed"}]}
    night = "--json", "--since", "2025-12-24 20:00", "--until", "21:12"
    rows = json_lines(evening(*night, "--min", "10m", **options).stdout)
    assert [(row["type"], row["duration"], row["ended"]) for row in rows] == [
        ("visit", 30000, "faction"), ("down", 1800, "crashed"), ("visit", 600, "moved")]
    done = evening(*night, "--by", "entity", **options)
    assert [(row["entity"], row["visits"], row["in_band"], row["inside"]) for row in json_lines(done.stdout)] == [
        ("sleeper", 3, 720, 1200)]
    assert "down from 2025-12-24 20:10:00 to 2025-12-24 20:40:00" in done.stderr


def test_a_real_restart_is_marked(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["x", "blue", *RING])
        daemon.stop()
        daemon.start()
        rows = json_lines(picket("history", "--to", daemon.address, "--json", "--since", "1h").stdout)
        assert [(row["type"], row["ended"]) for row in rows] == [("visit", None), ("down", "stopped")]


def zone_where_it_is(hour):
    """A TZ in which the clock is now in that hour, and the midnight before."""
    offset = (hour - datetime.now(timezone.utc).hour + 12) % 24 - 12
    now = datetime.now(timezone(timedelta(hours=offset)))
    return f"LOC{-offset}", now.replace(hour=0, minute=0, second=0, microsecond=0).timestamp() * 1000


@pytest.mark.parametrize("hour, since, until, hours", [
    (9, "20:00", "02:00", range(-4, 2)), (21, "20:00", "02:00", range(20, 26)), (9, "20:00", "22:00", range(-4, -2)),
    (9, "yesterday 20:00", "02:00", range(-4, 2)), (21, "Yesterday 20:00", "today 2:00", range(-4, 2)),
    (9, "yesterday", "yesterday", range(-24, 0)), (9, "06:00", "08:00", range(6, 8)),
])
def test_last_night_as_people_say_it(hour, since, until, hours):
    zone, midnight = zone_where_it_is(hour)
    kept = [{"type": "inbound", "seq": 50 + n, "at": int(midnight + (n + 0.5) * 3600_000), "world": "w", "zone": "A",
             "entity": str(n)} for n in range(-30, 30)]
    done = evening("--json", "--since", since, "--until", until, zone=zone, kept=kept, state=NOBODY)
    assert [int(row["entity"]) for row in json_lines(done.stdout)] == list(hours)


def test_a_night_in_which_the_clocks_change_is_not_24_hours():
    requests = []
    evening("--since", "2025-10-26 03:30", zone="CET-1CEST,M3.5.0,M10.5.0/3", requests=requests)
    assert requests[1]["since"] == datetime(2025, 10, 26, 2, 30, tzinfo=timezone.utc).timestamp() * 1000


@pytest.fixture
def match(tmp_path):
    """The words for the history of a recording: a jet comes in, a rifleman joins it, and they take the zone."""
    zone = {**SQUARE, "warn": 20, "repeat": 5, "capture": {"seconds": 10}}
    (tmp_path / "zones.yaml").write_text(json.dumps({**ZONES, "zones": [zone]}))
    jet = {0: -500, 1: -400, 2: -300, 10: -20, 20: 50, 30: 50, 40: 50}
    batches = [{"world": "w", "time": time, "entities": [
        ["jet", "red", x, 0, 50, {"kind": "plane"}], ["guard", "blue", *RING],
        *([["rifle", "red", *RING, {"kind": "man"}]] if time >= 20 else [])]} for time, x in jet.items()]
    (tmp_path / "match.jsonl").write_text("".join(json.dumps(batch) + "\n" for batch in batches))
    return "history", tmp_path / "match.jsonl", "--zones", tmp_path / "zones.yaml"


def test_a_recording_is_told_by_the_games_clock(match):
    def rows(*words):
        return [(row["type"], row["entity"] or row["faction"], row["from"], row["to"])
                for row in json_lines(picket(*match, "--json", *words).stdout)]

    assert rows("--until", "25") == [
        ("visit", "guard", 0, 30), ("inbound", "jet", 1, 1), ("visit", "jet", 10, 30), ("alarm", "jet", 10, 30),
        ("visit", "rifle", 20, 30), ("control", "red", 20, 30)]
    assert rows("--until", "0:25", "--kind", "man") == [("visit", "rifle", 20, 30)]
    assert rows("--until", "25s", "--relation", "friendly") == [("visit", "guard", 0, 30)]
    assert rows("--type", "visit", "--relation", "enemy", "--min", "15") == [("visit", "jet", 10, 30)]
    assert rows("--since", "35", "--entity", "jet") == [("visit", "jet", 30, None)]
    assert "0:00:10" in picket(*match, "--entity", "jet").stdout


def test_totals(match):
    zones = json_lines(picket(*match, "--json", "--by", "zone").stdout)
    assert [(row["visitors"], row["breaches"], row["inbound"], row["captures"], row["inside"]) for row in zones] == [
        (3, 1, 1, 1, 20)]
    sheet = csv.DictReader(io.StringIO(picket(*match, "--csv", "--by", "entity").stdout))
    assert [(row["entity"], row["kind"], row["in_band"], row["inside"]) for row in sheet] == [
        ("jet", "plane", "10", "20"), ("guard", "", "40", "0"), ("rifle", "man", "20", "0")]


@pytest.mark.parametrize("words, message", [
    (["--by", "player"], "entity, zone"), (["--relation", "foe"], "enemy, neutral"), (["--type", "v"], "visit, alarm"),
    (["--min", "long"], "--min needs"), (["--zones", "A"], "--zone picks"),
    (["--since", "1h", "--until", "2h"], "later"),
    (["match.jsonl", "--since", "noon"], "--since needs a game's time"),
    (["match.jsonl", "--to", "x:1"], "for a daemon"),
])
def test_a_mistyped_option_is_bad_usage(words, message):
    assert message in picket("history", *words, status=2).stderr


def crowd_passes(game, times):
    for turn in range(2 * times):
        game.report(*([n, "blue", *(OUTSIDE if turn % 2 else RING)] for n in range(3000)), world="busy")


def test_what_a_visit_did_before_the_range_is_found_on_any_page(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["x", "blue", *RING])
        crowd_passes(game, 3)
        game.report(["x", "blue", *INSIDE])
        seq = game.report(["x", "blue", *RING], ["y", "blue", *RING])["seq"]
        since = datetime.fromtimestamp((game.history(seq - 1)[0]["at"] + 2) / 1000, timezone.utc).isoformat()
        rows = json_lines(picket("history", "--to", daemon.address, "--json", "--since", since).stdout)
        assert [(row["entity"], row["level"], bool(row["from"])) for row in rows] == [
            ("x", "inside", True), ("y", "ring", True)]


def test_a_real_journal_that_was_pruned_is_told_of(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 1}}) as daemon:
        game = daemon.connect()
        game.report(["x", "blue", *RING])
        crowd_passes(game, 3)
        wait_until(lambda: game.ok("events", after=0, limit=1).get("gap"))
        done = picket("history", "--to", daemon.address, "--entity", "x", "--since", "1h")
        assert "(earlier)" in done.stdout and "no longer kept" in done.stderr


def test_a_recording_asks_for_what_it_lacks(match):
    assert "--zones" in picket(*match[:2], status=1).stderr
    match[3].write_text(json.dumps({**ZONES, "timezone": "UTC", "defaults": {"armed": "night"},
                                    "schedules": {"night": [{"from": "20:00", "to": "23:00"}]}}))
    assert "--start" in picket(*match, status=1).stderr
    assert [len(json_lines(picket(*match, "--json", "--type", "alarm", "--start", f"2025-12-24T{hour}:00Z").stdout))
            for hour in (12, 21)] == [0, 1]


def test_a_daemons_own_recording_gives_its_history(tmp_path):
    with Daemon(tmp_path, flags=["--record"]) as daemon:
        game = daemon.connect()
        for second, pos in [(0, OUTSIDE), (10, RING), (15, INSIDE), (35, OUTSIDE)]:
            game.report(["x", "red", *pos], time=second)
        events = game.history(types=["alarm", "clear"])
        (tmp_path / "night.jsonl").write_text(picket("recording", "--to", daemon.address, "--world", "w").stdout)
    rows = json_lines(picket("history", tmp_path / "night.jsonl", "--json").stdout)
    assert [(row["type"], row["from"], row["to"], row["inside"]) for row in rows] == [
        ("visit", 10, 35, 20), ("alarm", 10, 35, None)]
    since = datetime.fromtimestamp(events[0]["at"] // 1000, timezone.utc).strftime("%H:%M:%S")
    rows = json_lines(picket("history", tmp_path / "night.jsonl", "--json", "--since", since, TZ="UTC").stdout)
    assert [(row["from_at"], row["to_at"]) for row in rows] == [(events[0]["at"], events[-1]["at"])] * 2
    assert "real times" in picket("history", tmp_path / "night.jsonl", "--start", "20:00", status=1).stderr


@pytest.mark.parametrize("words, visitors", [
    (["--since", "23:30"], "bc"), (["--since", "00:30"], "c"), (["--since", "20:00"], "abc"),
    (["--since", "23:30", "--until", "00:30"], "b"), (["--until", "00:30"], "ab"), (["--until", "03:00"], "abc"),
    (["--since", "03:00"], ""), (["--until", "20:00"], ""), (["--since", "2025-12-25"], "bc"),
    (["--since", "1:30:00"], "c"), (["--since", "30m", "--until", "5400"], "b"),
])
@pytest.mark.parametrize("has_dates", [False, True])
def test_a_recording_with_dates_takes_times_of_day(tmp_path, words, visitors, has_dates):
    start = datetime(2025, 12, 24, 22, tzinfo=timezone.utc)
    (tmp_path / "zones.yaml").write_text(json.dumps(ZONES))
    batches = [{"time": 3600 * hour + stay, "full": True, "entities": [] if stay else [[name, "blue", *RING]]}
               for hour, name in enumerate("abc") for stay in (0, 50)]
    (tmp_path / "night.jsonl").write_text("".join(
        json.dumps({**batch, "date": start.timestamp() + batch["time"] if has_dates else None}) + "\n"
        for batch in batches))
    done = picket("history", tmp_path / "night.jsonl", "--zones", tmp_path / "zones.yaml", "--json", *words,
                  *([] if has_dates else ["--start", start.isoformat()]), TZ="CET-1")
    rows = json_lines(done.stdout)
    assert [(row["entity"], row["duration"]) for row in rows] == [(name, 50) for name in visitors]
    assert ("runs from 2025-12-24 23:00:00 to 2025-12-25 01:00:50" in done.stderr) == (not visitors)


def test_a_time_of_day_is_not_guessed_at(match):
    assert "20:00 is 20 minutes" in picket(*match, "--since", "20:00").stderr
    assert "has no dates" in picket(*match, "--since", "yesterday", status=2).stderr
    assert "both" in picket(*match, "--start", "19:00", "--since", "5m", "--until", "20:00", status=2).stderr


def test_a_capture_that_was_under_way_is_measured_from_the_recordings_start(tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "capture": {"seconds": 10}}]}) as daemon:
        daemon.connect().report(["x", "red", *INSIDE], time=1000)
        daemon.settings = {"record": True}
        daemon.stop()
        game = daemon.start().connect()
        for second in 1000, 1010:
            game.report(["x", "red", *INSIDE], time=second)
        (tmp_path / "night.jsonl").write_text(picket("recording", "--to", daemon.address, "--world", "w").stdout)
    words = "history", tmp_path / "night.jsonl", "--json", "--type", "control"
    assert [(row["from"], row["duration"]) for row in json_lines(picket(*words).stdout)] == [(None, 10)]
    (row,) = json_lines(picket(*words, "--since", "2000-01-01").stdout)
    assert row["from"] is None and row["duration"] < 86400
