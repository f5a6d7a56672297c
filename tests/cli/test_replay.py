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
    assert "     1.00  replay  ALARM    A [blue]: red a, 20.5 from the edge at -20.5, 0, 50, bearing" in done.stdout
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


@pytest.mark.parametrize("can", ["admin", "send"])
@pytest.mark.parametrize("clock", [{}, {"time": 0.5}, {"time": 500}])
def test_a_live_world_is_left_alone_unless_reset_is_given(tmp_path, walk, can, clock):
    tokens = [{"name": name, "secret": name * 9, "can": [name]} for name in ("admin", "send")]
    walk.write_text(WALK.replace("\n0,a,red,-100,0,50", ""))
    with Daemon(tmp_path, settings={"tokens": tokens}) as daemon:
        game = daemon.connect("admin" * 9)
        game.report(["spy", "red", 50, 0, 50], world="live", **clock)
        words = "replay", walk, "--to", daemon.address, "--world"
        assert "give --reset" in picket(*words, "live", status=1, PICKET_TOKEN=can * 9).stderr
        assert types(game.history()) == ["online", "enter", "alarm", "breach"]
        picket(*words, "live", "--reset", PICKET_TOKEN=can * 9)
        assert [event["reason"] for event in game.history(types=["clear"])] == ["reset", "quiet"]
        picket(*words, "free", PICKET_TOKEN=can * 9)
        assert types(game.history(worlds=["free"])) == WALK_TYPES


def test_a_schedule_is_read_at_the_recordings_date_or_at_its_start(tmp_path, walk):
    (tmp_path / "zones.yaml").write_text(json.dumps({
        **ZONES, "timezone": "Europe/Berlin", "schedules": {"raid": [{"from": "20:00", "to": "21:00"}]},
        "zones": [{**SQUARE, "armed": "raid"}]}))

    def alarm_times(*words):
        return [event["time"]
                for event in json_lines(offline(walk, "--json", *words).stdout) if event["type"] == "alarm"]

    failed = offline(walk, status=1)
    assert "--start" in failed.stderr and failed.stdout == ""
    assert alarm_times("--start", "2026-12-24T18:59:58Z") == [2]
    assert alarm_times("--start", "2026-12-24T12:00Z") == []
    with Daemon(tmp_path, json.loads((tmp_path / "zones.yaml").read_text())) as daemon:
        assert 'schedule "raid" is read at the present' in picket("replay", walk, "--to", daemon.address).stderr
        assert "schedule" not in picket("replay", walk, "--to", daemon.address, "--start", "2026-12-24T12:00Z").stderr
    for date in "2026-12-24T20:30:00+01:00", "1798140600":
        walk.write_text(WALK.replace(",z\n", ",z,date\n").replace("-100,0,50", f"-100,0,50,{date}"))
        assert alarm_times() == [1]
    walk.write_text(WALK.replace(",z\n", ",z,date\n").replace("-100,0,50", "-100,0,50,24.12.2026"))
    assert 'walk.csv:2:1: warning: date "24.12.2026"' in offline(walk, status=1).stderr


def test_any_recording_can_be_compared_under_two_zone_files(tmp_path, walk):
    new = tmp_path / "new.yaml"
    new.write_text(json.dumps({**ZONES, "zones": [{**SQUARE, "kinds": ["heli"]}]}))
    assert "--zones OLD --zones NEW" in offline(walk, "--diff", status=2).stderr
    shown = offline(walk, "--zones", new, "--diff").stdout.splitlines()
    assert shown[0].startswith("- lost       1.00  replay  ALARM")
    assert shown[2:] == ["Alarms: 0 added, 1 lost, 0 kept. Breaches: 0 added, 1 lost."]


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


def test_start_beats_the_recordings_dates_and_a_date_that_stands_still_is_pointed_out(tmp_path, walk):
    (tmp_path / "zones.yaml").write_text(json.dumps({
        **ZONES, "timeout": 0, "timezone": "UTC", "schedules": {"raid": [{"from": "20:00", "to": "21:00"}]},
        "zones": [{**SQUARE, "armed": "raid"}]}))
    walk.write_text("time,id,faction,x,y,z,date\n0,b,blue,900,0,0,\n0,a,red,50,0,50,2026-12-24T19:00:00Z\n"
                    "3600,a,red,50,0,50,\n")
    stale = offline(walk)
    assert "ALARM" not in stale.stdout and "walk.csv:4:1: warning: there has been no `date` for 3600 s" in stale.stderr
    for start, second in ("19:00", 3600), ("20:30", 0):
        done = offline(walk, "--json", "--start", f"2026-12-24T{start}Z")
        assert [event["time"] for event in json_lines(done.stdout) if event["type"] == "alarm"] == [second]
        assert done.stderr == f"{walk}:2:1: warning: --start takes the place of the recording's own `date`\n"


SHIP = {"id": "ship", "owner": "blue", "follow": {"entity": "cvn", "rotate": True}, "ignore_kinds": ["sleeper"],
        "capture": {"seconds": 9, "kinds": ["man"]}, "rectangle": {"center": [0, 0], "size": [80, 330]}}
SAILING = ("time,id,faction,x,y,z,heading,kind,label\n"
           "0,cvn,blue,0,0,0,90,boat,Nimitz\n0,a,red,100,0,0,,man,\n0,b,red,9,0,0,,sleeper,\n0,c,red,0,0,0,,,\n")


@pytest.mark.parametrize("old, new, hints", [
    ("", "", []),
    ("heading", "haeding", ['"haeding" is ignored: did you mean "heading"?', '"ship" never turned']),
    ("heading", "Heading (deg)", ['"Heading (deg)" is ignored', '"ship" never turned']),
    ("heading", "Yaw", ['"Yaw" is ignored', '"ship" never turned']),
    (",90,", ",,", ['no row gives "cvn" a `heading`']),
    (",y,", ",altitude,", ['"altitude" is ignored: did you mean "y"?']),
    ("label", "lable", ['did you mean "label"?']),
    ("label", "level", []),
    ("kind", "kinds", ['did you mean "kind"?', "no row has a `kind`"]),
    ("sleeper", "Sleeper", ['kind "Sleeper" is not the zone file\'s "sleeper"']),
    ("man", "MAN", ['kind "MAN" is not']),
    ("a,red", "a,Red", ['faction "Red" is not the zone file\'s "red"']),
    ("cvn", "CVN", ['it follows "cvn", and no row has that id; did you mean "CVN"?', "came near any zone"]),
    ("cvn,blue,0,0,0,90,boat,Nimitz", "68,blue,0,0,0,90,boat,cvn", ['did you mean "68"?', "came near any zone"]),
])
def test_what_does_not_fit_the_zones_is_pointed_out(tmp_path, walk, old, new, hints):
    (tmp_path / "zones.yaml").write_text(json.dumps({**ZONES, "zones": [SHIP]}))
    walk.write_text(SAILING.replace(old, new))
    lines = offline(walk).stderr.splitlines()
    assert len(lines) == len(hints) and all(hint in line for hint, line in zip(hints, lines)), lines


def test_a_zero_byte_in_a_label_costs_no_row_but_utf_16_is_refused(walk):
    text = "time,id,faction,x,y,z,label\n0,a,red,50,0,50,Ann\0\n"
    walk.write_text(text)
    assert "BREACH" in offline(walk).stdout
    walk.write_text(text, encoding="utf-16")
    assert "save it as UTF-8" in offline(walk, status=1).stderr


def test_a_misspelt_key_is_refused_as_a_daemon_refuses_it(walk):
    walk.write_text('{"time": 0, "entites": [["a", "red", 50, 0, 50]]}')
    assert "did you mean `entities`?" in offline(walk, status=1).stderr
