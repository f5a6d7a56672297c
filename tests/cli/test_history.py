"""picket history."""

import csv
import io
import socket
import threading
from contextlib import contextmanager
from datetime import datetime, timezone

import msgpack
import pytest
from commands import json_lines, picket
from daemon import INSIDE, OUTSIDE, RING, Daemon, frame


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


def presence(clock, entity, was, now, faction="red"):
    at = datetime.fromisoformat(f"2026-12-24 {clock}").replace(tzinfo=timezone.utc).timestamp() * 1000
    kind = "change" if was == now else "exit" if now == "outside" else "enter"
    return {"type": kind, "at": int(at), "world": "w", "zone": "A", "entity": entity, "faction": faction,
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
def pruned_daemon():
    """Answers for a daemon that kept only EVENING, since a real one cannot be told what time it is."""
    def serve():
        connection = listener.accept()[0]
        while head := connection.recv(4, socket.MSG_WAITALL):
            request = msgpack.unpackb(connection.recv(int.from_bytes(head, "big"), socket.MSG_WAITALL))
            events = {"events": EVENING[:request.get("limit")], "gap": True, "next": 107, "more": False}
            reply = {"hello": {"protocol": 1}, "state": STATE, "events": events}[request["op"]]
            connection.sendall(frame({"ok": True, **reply}))
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def evening(*words, zone="UTC0"):
    with pruned_daemon() as address:
        return picket("history", "--to", address, *words, TZ=zone)


@pytest.mark.parametrize("zone, since, until", [
    ("UTC0", "2026-12-24 20:00", "2026-12-24 21:00"),
    ("CET-1", "2026-12-24 21:00", "2026-12-24T22:00:00"),
    ("EST5", "2026-12-24T20:00Z", "2026-12-24 23:00 +0200"),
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
    done = evening("--since", "2026-12-24", "--until", "2026-12-24", zone="CET-1")
    assert "late" in done.stdout and "(earlier)" in done.stdout and "2026-12-24 19:30:00" in done.stdout
    assert "events before 2026-12-24 19:00:00 are no longer kept" in done.stderr


@pytest.mark.parametrize("text", ["01/02/2026", "24-12-26", "2026-02-30", "2026-12-24 25:00", "8pm", "5", ""])
def test_an_unclear_time_is_bad_usage(text):
    assert "--since needs a time" in picket("history", "--since", text, status=2).stderr
