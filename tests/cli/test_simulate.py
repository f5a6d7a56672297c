"""picket simulate and picket demo."""

import json
import re
import socket
import subprocess

import pytest
from commands import Running, environment, json_lines, picket, without
from daemon import FACTIONS, PICKET, SQUARE, Daemon, types, wait_until

AWKWARD = [
    {**SQUARE, "dwell": 8, "hold": 3, "holes": [[[5, 5], [95, 5], [95, 95], [5, 95]]]},
    {"id": "sky", "owner": "red", "circle": {"center": [650000, -9000], "radius": 2},
     "height": {"min": 500, "max": 510}, "kinds": ["plane"]},
    {"id": "sliver", "owner": "red", "ring": 5, "rectangle": {"center": [3000, 0], "size": [900, 0.5], "angle": 45}},
]


@pytest.mark.parametrize("up", "yz")
def test_players_breach_every_zone_and_a_seed_repeats(tmp_path, up):
    with Daemon(tmp_path, {"up": up, "max_speed": 30, "factions": FACTIONS, "zones": AWKWARD}) as daemon:
        def play(world, seed):
            done = picket("simulate", "--zones", daemon.zone_file, "--to", daemon.address, "--world", world,
                          "--seed", seed, "--players", 3, "--seconds", 90, "--rate", 1, "--speed", 0, "--json")
            assert json.loads(done.stdout)["batches"] == 91
            return without(daemon.connect().history(worlds=[world]), "seq", "at", "world", "episode")

        events = play("a", 1)
        for kind in "breach", "clear":
            assert {event["zone"] for event in events if event["type"] == kind} == {"A", "sky", "sliver"}
        assert "teleported" not in {event.get("reason") for event in events}
        assert play("b", 1) == events != play("c", 2)


def test_players_know_live_zones(tmp_path):
    zones = [
        {**SQUARE, "armed": "raid", "ignore_kinds": ["infantry"]},
        {"id": "shop", "priority": 1, "armed": False, "rectangle": {"center": [50, 40], "size": [100, 80]}},
        {"id": "ship", "owner": "blue", "follow": {"entity": "cvn", "rotate": True},
         "rectangle": {"center": [200, 0], "size": [10, 40]}},
        {"id": "sam", "owner": "blue", "warn": 10, "circle": {"center": [5000, 0], "radius": 50}},
        {"id": "town", "capture": {"seconds": 9, "min": 3, "by": ["red", "blue"], "kinds": ["tank"]},
         "circle": {"center": [0, 5000], "radius": 50}},
    ]
    file = {"factions": FACTIONS, "timezone": "UTC", "schedules": {"raid": [{"from": "20:00", "to": "21:00"}]},
            "zones": zones}
    with Daemon(tmp_path, file) as daemon:
        words = "simulate", "--zones", daemon.zone_file, "--to", daemon.address, "--rate", 1, "--speed", 0, "--start"
        picket(*words, "2026-12-24T20:00Z", "--seconds", 150)
        events = daemon.connect().history()
        assert {("breach", "A"), ("breach", "ship"), ("inbound", "sam")} <= {(e["type"], e.get("zone")) for e in events}
        assert [e["faction"] for e in events if e.get("status") == "captured"][:2] == ["red", "blue"]
        assert 'schedule "raid" does not hold' in picket(*words, "2026-12-24T12:00Z", "--seconds", 0).stderr


def test_a_lone_town_is_taken_by_each_side_in_turn(tmp_path):
    town = {"id": "town", "capture": {"seconds": 60, "min": 2, "by": ["red", "blue"]},
            "circle": {"center": [0, 0], "radius": 200}}
    with Daemon(tmp_path, {"factions": FACTIONS, "zones": [town]}) as daemon:
        picket("simulate", "--zones", daemon.zone_file, "--to", daemon.address, "--rate", 1, "--speed", 0,
               "--seconds", 300)
        events = daemon.connect().history(types=["control"])
        assert [event["faction"] for event in events if event["status"] == "captured"][:3] == ["red", "blue", "red"]


def test_a_file_without_zones_is_an_error(tmp_path):
    with Daemon(tmp_path, {"zones": []}) as daemon:
        done = picket("simulate", "--zones", daemon.zone_file, "--to", daemon.address, status=1)
        assert "no enabled zone" in done.stderr


def test_the_demo_alarms_within_two_seconds_of_play(tmp_path):
    events = json_lines(picket("demo", "--json", "--seconds", 60, "--speed", 0, TMPDIR=str(tmp_path)).stdout)
    assert next(event["time"] for event in events if event["type"] == "alarm") <= 2
    assert {"breach", "clear", "inbound"} <= set(types(events))
    assert "captured" in {event.get("status") for event in events}
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_ends_the_demos_daemon_and_folder(tmp_path):
    (tmp_path / "tmp").mkdir()
    with Running(tmp_path, "demo", TMPDIR=str(tmp_path / "tmp")) as demo:
        demo.shows("ALARM")
        port = int(re.search(r"--to 127.0.0.1:(\d+)", demo.err)[1])
        assert "demo: online" in picket("status", "--to", f":{port}").stdout
        assert '"op":"positions"' in picket("recording", "--to", f":{port}").stdout
    assert list((tmp_path / "tmp").iterdir()) == []
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_the_daemon_does_not_outlive_a_killed_demo(tmp_path):
    with Running(tmp_path, "demo", TMPDIR=str(tmp_path)) as demo:
        demo.shows("online")
        demo.process.kill()
        demo.process.wait()
    wait_until(lambda: "stopping" in next(tmp_path.glob("picket-demo-*/log")).read_text())


def test_a_closed_pipe_ends_the_demo_cleanly(tmp_path):
    with subprocess.Popen([PICKET, "demo", "--seconds=60"], stdout=subprocess.PIPE,
                          env=environment({"TMPDIR": str(tmp_path)})) as demo:
        assert b"online" in demo.stdout.readline()
        demo.stdout.close()
        assert demo.wait(30) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_world_that_is_online_is_not_taken_over_unasked(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["p", "red", 50, 0, 50])
        words = ["simulate", "--zones", daemon.zone_file, "--to", daemon.address, "--world", "w", "--seconds", 0]
        assert "--reset" in picket(*words, status=1).stderr
        assert game.history(types=["clear"]) == []
        picket(*words, "--reset")
        assert [event["reason"] for event in game.history(types=["clear"])] == ["reset"]
