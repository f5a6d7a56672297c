"""`history` and `replay` on a daemon's recording that has gaps, or begins in an alarm."""

import pytest
from commands import json_lines, picket
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon
from recorded import RECORD, ask, iso, mark

SETTINGS = {**RECORD, "offline_after": 3600}


def kill_and_lose(daemon, *rows, time):
    """Sends a batch that the journal keeps and the recording loses. Returns a new connection."""
    ask(daemon, "recording")
    written = {path: path.read_bytes() for path in daemon.data.rglob("*.zst")}
    daemon.connect().report(*rows, time=time)
    daemon.kill()
    for path, content in written.items():
        path.write_bytes(content)
    return daemon.start().connect()


def spans(lines, *words, keys=("type", "entity", "from", "to", "ended", "duration")):
    done = picket("history", "-", "--json", *words, stdin=lines)
    return [tuple(span[key] for key in keys) for span in json_lines(done.stdout)]


def test_spans_agree_with_the_state_after_a_kill(tmp_path):
    with Daemon(tmp_path, ZONES, SETTINGS) as daemon:
        began = mark()
        game = daemon.connect()
        for second in 0, 2:
            game.report(["left", "red", *INSIDE], ["stays", "blue", *INSIDE], time=second)
        game = kill_and_lose(daemon, ["left", "red", *OUTSIDE], ["came", "blue", *RING], time=4)
        for second, place in (10, OUTSIDE), (3600, INSIDE), (3601, OUTSIDE):
            game.report(["left", "red", *place], ["stays", "blue", *INSIDE], ["came", "blue", *RING],
                        time=second, teleported=["left"])
        lines = ask(daemon, "recording").stdout
    expected = [("visit", "left", 0, 2, "unrecorded", 2), ("visit", "stays", 0, None, None, 3593),
                ("alarm", "left", 0, 2, "unrecorded", 2), ("down", None, 2, 10, "unrecorded", 8),
                ("visit", "came", 4, None, None, 3591),
                ("visit", "left", 3600, 3601, "teleported", 1), ("alarm", "left", 3600, 3601, "quiet", 1)]
    assert spans(lines) == spans(lines, "--zones", daemon.zone_file) == expected
    assert spans(lines, "--entity", "came") == expected[3:5]
    by_date = spans(lines, "--since", iso(began), keys=("type", "entity", "ended"))
    assert sorted(by_date, key=str) == sorted(((span[0], span[1], span[4]) for span in expected), key=str)
    assert picket("replay", "-", stdin=lines).stderr.count("events may be missing") == 1


@pytest.mark.parametrize("before, lost", [(INSIDE, OUTSIDE), (OUTSIDE, INSIDE)])
def test_the_same_zones_make_no_difference_across_a_kill(tmp_path, before, lost):
    with Daemon(tmp_path, ZONES, SETTINGS) as daemon:
        daemon.connect().report(["x", "red", *before], time=0)
        game = kill_and_lose(daemon, ["x", "red", *lost], time=10)
        for second, place in (20, OUTSIDE), (30, INSIDE):
            game.report(["x", "red", *place], time=second)
        lines = ask(daemon, "recording").stdout
    done = picket("replay", "-", "--zones", daemon.zone_file, "--diff", stdin=lines)
    assert done.stdout == "Alarms: 0 added, 0 lost, 2 kept. Breaches: 0 added, 0 lost.\n"
    assert done.stderr.count("has a gap") == 1


def test_a_stop_is_marked_and_left_out_of_durations(tmp_path):
    town = {**SQUARE, "capture": {"seconds": 900}}
    with Daemon(tmp_path, {**ZONES, "zones": [town]}, SETTINGS) as daemon:
        began = mark()
        for second in 0, 5:
            daemon.connect().report(["x", "red", *INSIDE], time=second)
        daemon.stop()
        stopped = mark()
        game = daemon.start().connect()
        for second in 65, 66:
            game.report(["x", "red", *INSIDE], time=second)
        lines = ask(daemon, "recording").stdout
    assert spans(lines) == [("visit", "x", 0, None, None, 6), ("alarm", "x", 0, None, None, 6),
                            ("control", None, 0, None, None, 6), ("down", None, 5, 65, "stopped", 60)]
    [(down_from, down_to)] = spans(lines, "--since", iso(began), "--type", "down", keys=("from_at", "to_at"))
    assert began < down_from < stopped < down_to
    for words in ["replay"], ["history", "--by", "zone"]:
        [warning] = picket(*words, "-", stdin=lines).stderr.splitlines()
        assert warning.endswith("the daemon had been stopped")


def test_nothing_is_still_going_on_if_the_game_never_came_back(tmp_path):
    with Daemon(tmp_path, ZONES, SETTINGS) as daemon:
        game = daemon.connect()
        for second in 0, 2:
            game.report(["left", "blue", *INSIDE], time=second)
        daemon.settings = {**RECORD, "offline_after": 1}
        game = kill_and_lose(daemon, ["left", "blue", *OUTSIDE], ["came", "blue", *INSIDE], time=4)
        game.ok("subscribe", after=0, types=["offline"])
        game.take(1)
        lines = ask(daemon, "recording").stdout
    assert [span for span in spans(lines) if span[0] == "visit"] == [
        ("visit", "left", 0, 2, "unrecorded", 2), ("visit", "came", 2, 4, "offline", 0)]


@pytest.mark.parametrize("place", [RING, OUTSIDE], ids=["with its intruder", "held open"])
def test_a_difference_tells_only_what_is_known_of_an_alarm_that_was_already_open(tmp_path, place):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "hold": 60}]}, SETTINGS) as daemon:
        game = daemon.connect()
        game.report(["x", "red", -40, 0, 50], time=0)
        game.report(["x", "red", *place], time=5)
        since = mark()
        game.report(time=6)
        lines = ask(daemon, "recording", "--since", iso(since)).stdout
    daemon.write_zones({**ZONES, "zones": []})
    words = ["replay", "-", "--zones", daemon.zone_file, "--diff"]
    intruder = {"entity": "x", "faction": "red", "pos": list(RING), "distance": 20} if place == RING else {}
    assert json_lines(picket(*words, "--json", stdin=lines).stdout) == [{
        "diff": "lost", "at": json_lines(lines)[0]["at"], "type": "alarm", "world": "w", "time": 5, "zone": "A",
        "owner": "blue", "already_open": True, "episode": 0, "intruders": int(place == RING), "inside": 0, **intruder}]
    assert picket(*words, stdin=lines).stdout.splitlines()[0].endswith(
        "A [blue]: already open" + ("; red x, 20.0 from the edge at -20, 0, 50" if intruder else ""))
