import re
import subprocess
import sys

import pytest
from daemon import FACTIONS, PICKET, ROOT
from rigs.arma3 import ENTRY_POINTS, EXTENSION, Arma3
from rigs.game import CLIENTS, RING

ROW = ["1", "red", -20, 50, 0, "infantry", "", 0]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def game(stage):
    return stage.game(Arma3, stage.daemon(Arma3.zones()))


def test_more_alarms_than_a_frame_takes_all_arrive_and_all_clear(stage):
    zones = [{"id": f"z{i}", "owner": "blue", "circle": {"center": [100 * i, 0], "radius": 5}, "ring": 20}
             for i in range(600)]
    first, second = (stage.daemon({"up": "z", "factions": FACTIONS, "zones": each}) for each in (zones, []))
    game = stage.game(Arma3, first, second)
    for i in range(600):
        game.put(str(i), (100 * i, 10))
    game.expect(*["alarm"] * 600)
    alarms = [event for event in game.events if event["type"] == "alarm"]
    assert {alarm["zone"] for alarm in alarms} == {zone["id"] for zone in zones}
    assert all(isinstance(alarm["seq"], str) for alarm in alarms)
    assert [int(alarm["seq"]) for alarm in alarms] == sorted(int(alarm["seq"]) for alarm in alarms)
    first.kill()
    game.expect(*["alarm"] * 600, *["clear"] * 600)
    assert {event["zone"] for event in game.events if event["type"] == "clear"} == {zone["id"] for zone in zones}


def test_the_next_mission_starts_a_new_run(game):
    game.put("1", RING)
    game.expect("alarm")
    game.do("start", *game.options)
    assert game.expect("alarm", "clear", "alarm")["entity"] == "1"


def test_numbers_may_have_exponents(game):
    game.do("add", "1", "red", -1e-7, 50, 2.5e6, "", "", 0)
    assert game.expect("alarm", "clear")
    assert [event["pos"] for event in game.events if "pos" in event] == [[0, 50, 2.5e6]]


def test_a_unit_with_no_position_stays_where_it_was(game):
    game.put("1", RING)
    game.expect("alarm")
    game.units.clear()
    assert game.call("add", "1", "red", "-1.#IND", 50, 0, "", "", 0, "2", "red", 50, 50, 0, "", "", 0)[0] == 1
    game.step()
    assert game.expect("alarm", "breach", "clear")
    assert [event["intruders"] for event in game.events if event["type"] == "breach"] == [2]


def test_the_environment_goes_before_the_mission(stage, monkeypatch):
    secret = "a-secret-of-the-server"
    daemon = stage.daemon(Arma3.zones(), tokens=[{"name": "s", "secret": secret, "can": ["send", "watch"]}])
    monkeypatch.setenv("PICKET_TOKEN", secret)
    monkeypatch.setenv("PICKET_WORLD", "altis-2")
    game = stage.game(Arma3, daemon, token="from-the-mission")
    game.put("1", RING)
    assert game.expect("alarm")["world"] == "altis-2"


def test_bad_calls_say_why(game):
    for call, complaint in [
        (["launch"], "no such function"), (["send"], "wrong number"), (["send", "soon"], "not a number"),
        (["add", *ROW[:7]], "each unit takes"), (["add", *ROW, "", *ROW[1:]], "unit 2 needs an id"),
        (["owner", "A", "red", 1], "true or false"), (["owner", "", "red", True], "no zone id"),
        (["edit", True], "call request first"), (["add", *ROW[:7], [0, "north"]], "unit 1 needs"),
        (["start", "w", "127.0.0.1:port", "", ""], "127.0.0.1:port"), (["send", 1], "call start first"),
    ]:
        status, output = game.call(*call)
        assert status == 1 and complaint in output
    assert game.call("launch", size=8) == (1, "launch:")
    assert game.call_plainly("version") in output_of(PICKET, "--version").split()


def test_an_edit_with_a_bad_field_is_dropped_whole(game):
    game.do("request", "zone.delete")
    assert "field 2 needs" in game.call("fields", "text", "zone", "A", "number", "expect", "many")[1]
    assert game.call("edit", False)[0] == 1


@pytest.mark.parametrize("options, port", [([], "2302"), (["-world=empty", "-Port=2402"], "2402")])
def test_the_port_is_read_from_the_command_line(options, port):
    script = ("import ctypes, sys; output = ctypes.create_string_buffer(64); "
              "ctypes.CDLL(sys.argv[1]).RVExtension(output, 64, b'port'); print(output.value.decode())")
    assert output_of(sys.executable, "-c", script, EXTENSION, *options) == port + "\n"


def test_the_script_calls_only_what_the_extension_has(game):
    script = (CLIENTS / "arma3/picket.sqf").read_text()
    called = set(re.findall(r'\["(\w+)", .*\] call picket_fnc_call', script))
    called |= set(re.findall(r'callExtension \[?"(\w+)"', script))
    assert {"start", "add", "send", "poll", "owner", "request", "fields", "edit", "port"} <= called
    assert not [name for name in called if "no such function" in game.call_plainly(name)]


def test_the_linux_build_exports_only_its_entry_points():
    assert set(re.findall(r" T (\S+)", output_of("nm", "-D", "--defined-only", EXTENSION))) == ENTRY_POINTS


def test_the_client_links_with_no_library(tmp_path):
    command = re.search(r"```sh\n(cc .*?)```", (CLIENTS / "c/README.md").read_text(), re.S)[1]
    subprocess.run(command.replace("-o ", f"-o {tmp_path}/"), shell=True, check=True, cwd=ROOT)
    needed = re.findall(r"NEEDED +(\w+)", output_of("objdump", "-p", *tmp_path.iterdir()))
    assert set(needed) <= {"libc", "libm"}
