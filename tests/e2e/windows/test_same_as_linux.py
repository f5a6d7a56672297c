"""picket.exe gives the events that the Linux program gives, and shares its stored data."""

import ctypes
import json
import locale
import os
import random
import subprocess
import sys

import pytest
from commands import json_lines, without
from daemon import INSIDE, OUTSIDE, PICKET, ROOT, Daemon, types
from debian_tree import run

# The behaviour and kill tests. The other files need signals, /proc, limits or TLS of Linux's, or reach no code that
# differs on Windows.
SUITES = [*(f"tests/daemon/test_{name}.py" for name in (
    "access", "access_issued", "edits", "http", "http_access", "http_stream", "journal", "map_ops", "ops", "ops_edits",
    "ops_live", "ops_requests", "released", "reload", "reload_files", "restart", "subscribe", "tcp", "webhooks")),
    *(f"tests/cli/test_{name}.py" for name in ("draw", "history", "recorder", "watch"))]
LEFT_OUT = {
    "test_a_million_names_pass_through_in_level_memory": "Wine's own memory is counted",
    "point_the_daemon_file_elsewhere": "Windows has no SIGHUP",
    "test_picket_token_makes_what_the_daemon_file_takes": "Windows has no file modes",
    "only_a_terminal_gets_colour": "Wine's console rewrites what it is sent",
    "while_it_is_being_uploaded": "Wine does not see a Linux program's open files; test_habits.py has a Windows one",
    "test_a_start_during_an_upload": "the same",
    "test_a_failed_start_says_why_though_a_client_waits": "systemd's sockets",
}
GLIBC_CASEFOLD = 1 << 4


def test_the_daemons_own_tests_pass(windows):
    words = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-n", "auto", "-p", "under_wine", *SUITES,
             "-k", " and ".join(f"not {name}" for name in LEFT_OUT)]
    variables = {**os.environ, "PICKET": windows.picket, "PYTHONPATH": str(ROOT / "tests/support")}
    done = subprocess.run(words, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20000:]


def test_a_whole_recording_gives_the_same_events(windows, tmp_path):
    zones = (ROOT / "conf/zones.yaml").read_text()
    with Daemon(tmp_path, zones, {"record": {"days": 1}}) as daemon:
        run(PICKET, "simulate", "--zones", daemon.zone_file, "--to", daemon.address, "--world", "w", "--players", 40,
            "--speed", 0, "--seconds", 900)
        (tmp_path / "match.jsonl").write_text(run(PICKET, "recording", "--world", "w", "--to", daemon.address))
    on_linux, on_windows = (without(json_lines(run(program, "replay", tmp_path / "match.jsonl", "--json")), "at")
                            for program in (PICKET, windows.picket))
    assert {"breach", "escalate", "inbound", "control"} <= set(types(on_linux)) and len(on_linux) > 1000
    assert on_windows == on_linux


@pytest.mark.parametrize("end", ["stop", "kill"])
@pytest.mark.parametrize("is_from_windows", [True, False])
def test_a_journal_moves_between_the_systems(windows, tmp_path, is_from_windows, end):
    first, second = (windows.picket, PICKET) if is_from_windows else (PICKET, windows.picket)
    with Daemon(tmp_path, program=first) as daemon:
        client = daemon.connect()
        client.ok("zone.set", world="w", zone={"id": "A", "name": "Überwachung"})
        client.report(["raider", "red", *INSIDE, {"label": "Анна"}])
        before = client.history(), client.ok("zones", world="w")["zones"]
        getattr(daemon, end)()
    daemon.program, daemon.port, daemon.http_port = second, 0, 0
    with daemon:
        client = daemon.connect()
        assert (client.history(), client.ok("zones", world="w")["zones"]) == before
        client.report(["raider", "red", *OUTSIDE])
        exit, clear = client.history(before[0][-1]["seq"])
        assert (exit["type"], clear["name"]) == ("exit", "Überwachung"), json.dumps([exit, clear])


def test_world_patterns_match_as_on_linux(tmp_path):
    run("gcc", "-shared", "-fPIC", "-I", ROOT, ROOT / "lib/base/windows/fnmatch.c", "-o", tmp_path / "fnmatch.so")
    ours, glibc = ctypes.CDLL(tmp_path / "fnmatch.so").fnmatch, ctypes.CDLL(None).fnmatch
    parts = ["a", "B", "1", "é", "-", "]", "!", "*", "*", "?", "\\*", "\\a", "[ab]", "[!a]", "[^1]", "[a-c]", "[]a]",
             "[a-]", "[\\]]", "[[:digit:]]", "[![:alpha:]-]", "[[]"]
    draw, matches = random.Random(1), 0
    before = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, "C")  # as in the daemon
    try:
        for _ in range(50_000):
            pattern = "".join(draw.choices(parts, k=draw.randrange(5)) + draw.choices(["", "[", "\\"], [8, 1, 1]))
            case = pattern.encode(), "".join(draw.choices("aabB1é-]![*", k=draw.randrange(5))).encode()
            assert (ours(*case, 0), ours(*case, 1)) == (glibc(*case, 0), glibc(*case, GLIBC_CASEFOLD)), case
            matches += ours(*case, 0) == 0
    finally:
        locale.setlocale(locale.LC_CTYPE, before)
    assert matches > 1000
