"""picket replay, by itself and into a daemon."""

import json
import time

import pytest
from commands import json_lines, on_terminal, picket, without
from daemon import FACTIONS, SQUARE, ZONES, Daemon, types

WALK = "time,id,faction,x,y,z\n0,a,red,-100,0,50\n1,a,red,-20.5,0,50\n2,a,red,50,0,50\n3,a,red,300,0,50\n"
WALK_TYPES = ["online", "enter", "alarm", "enter", "breach", "exit", "clear"]


@pytest.fixture
def walk(tmp_path):
    (tmp_path / "zones.yaml").write_text(json.dumps(ZONES))
    (tmp_path / "walk.csv").write_text(WALK)
    return tmp_path / "walk.csv"


def offline(recording, *words, **options):
    return picket("replay", recording, "--zones", recording.with_name("zones.yaml"), *words, **options)


def test_offline_gives_the_maps_that_a_daemon_does(tmp_path, walk):
    events = json_lines(offline(walk, "--json", "--world", "w").stdout)
    assert types(events) == WALK_TYPES and all(event["at"] > 0 for event in events)
    with Daemon(tmp_path) as daemon:
        totals = json.loads(picket("replay", walk, "--to", daemon.address, "--world", "w", "--json").stdout)
        assert totals == {"batches": 4, "rows": 4, "seq": 7}
        assert without(daemon.connect().history(), "at") == without(events, "at")


def test_lines_have_the_recordings_time_and_a_terminal_gets_progress(walk):
    done = picket("replay", "-", "--zones", walk.with_name("zones.yaml"), stdin=WALK)
    assert "     1.00  replay  ALARM    A [blue]: red a, 20.5 from the edge at -20.5, 0, 50\n" in done.stdout
    assert done.stderr == ""
    assert "1 batches" in on_terminal("replay", walk, "--zones", walk.with_name("zones.yaml"), stream="stderr")


@pytest.mark.parametrize("remote", [False, True])
def test_faults_have_their_place_and_the_rest_is_played(tmp_path, walk, remote):
    batches = [{"world": "w", "time": n, "entities": [["a", "red", -100, 0, 50]]} for n in range(200)]
    batches[100]["entities"].append(["b", "red", 1e10, 0, 0])
    batches[150]["time"] = 3
    batches[199]["entities"][0][2] = 50
    recording = tmp_path / "long.jsonl"
    recording.write_text("".join(json.dumps(batch) + "\n" for batch in batches))
    if remote:
        with Daemon(tmp_path) as daemon:
            done = picket("replay", recording, "--to", daemon.address, status=1)
            events = daemon.connect().history()
    else:
        done = offline(recording, "--json", status=1)
        events = json_lines(done.stdout)
    rejected, refused = done.stderr.splitlines()
    assert rejected.startswith(f"{recording}:101:") and "row rejected" in rejected
    assert refused.startswith(f"{recording}:151:") and "batch refused" in refused
    assert types(events)[-1] == "breach"


def test_it_can_be_sent_twice_and_at_a_speed(tmp_path, walk):
    with Daemon(tmp_path) as daemon:
        picket("replay", walk, "--to", daemon.address)
        start = time.monotonic()
        assert "resetting" in picket("replay", walk, "--to", daemon.address, "--speed", 5).stderr
        assert time.monotonic() - start >= 3 / 5
        assert types(daemon.connect().history()).count("breach") == 2


def test_a_world_on_another_clock_is_left_alone_with_one_error(tmp_path, walk):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(world="live")
        errors = picket("replay", walk, "--to", daemon.address, "--world", "live", status=1).stderr
        assert errors.count("batch refused") == 1 and "choose another with --world" in errors
        assert types(daemon.connect().history()) == ["online"]


@pytest.mark.parametrize("up", "yz")
def test_ocap_is_placed_on_the_axes_of_its_worlds_zones(tmp_path, up):
    unit = {"id": 0, "type": "unit", "side": "red", "startFrameNum": 0, "positions": [[[50, 50, 900], 0, 1]]}
    recording = tmp_path / "match.json"
    recording.write_text(json.dumps({"worldName": "isle", "captureDelay": 1, "entities": [unit]}))
    settings = {"worlds": [{"match": "isle", "zones": "zones.yaml"}]}
    with Daemon(tmp_path, {"up": up, "factions": FACTIONS, "zones": [SQUARE]}, settings) as daemon:
        assert picket("replay", recording, "--to", daemon.address).stderr == ""
        assert "breach" in types(daemon.connect().history())


def test_bad_usage_and_missing_files(walk):
    assert "--zones" in picket("replay", walk, status=2).stderr
    assert "--speed needs --to" in offline(walk, "--speed", 2, status=2).stderr
    walk.write_text(WALK.splitlines()[0])
    assert "has no positions" in offline(walk).stderr
    assert "absent.csv" in offline(walk.with_name("absent.csv"), status=1).stderr


def test_a_replay_without_alarms_says_why(tmp_path):
    (tmp_path / "z.yaml").write_text("zones: [{id: A, circle: {center: [0, 5000], radius: 50}}]")
    (tmp_path / "r.csv").write_text("time,id,faction,x,y,z\n0,p,RED,0,5000,2\n")
    errors = picket("replay", tmp_path / "r.csv", "--zones", tmp_path / "z.yaml").stderr
    assert "`up` in the zone file is likely wrong" in errors and 'never names faction "RED"' in errors
