"""picket import and picket export, as an operator runs them."""

import json
import os
import subprocess

import pytest
import yaml

SCRIPT = """\
-- Name: bank | 2024-01-01T00:00:00Z
BoxZone:Create(vector3(10.5, 20, 30), 8, 4, {name = "bank", heading = 30, minZ = 29, maxZ = 33})
CircleZone:Create(vector3(50, 60, 70), 5.0, {name = "bank"})
CircleZone:Create(vector3(90, 60, 70), 5.0, {name = "bank-2"})
CircleZone:Create(vector3(0, 0, 0), 1.0, {name = "007"})
"""

ZONES = {
    "up": "z",
    "max_speed": 350,
    "timeout": 0,
    "timezone": "Europe/Berlin",
    "schedules": {"raid": [{"days": ["fri", "sat"], "from": "18:00", "to": "02:00"}]},
    "factions": {"US": {"enemies": ["NO"], "friends": ["007"]}, "*": {"others": "enemy"}},
    "zones": [
        {
            "id": "007", "name": 'Île "north": #1\x1b', "owner": "US",
            "polygon": [[0, 0], [0, 300.1], [400, 300], [400, 0]], "holes": [[[40, 20], [80, 20], [80, 60]]],
            "ring": 150, "height": {"min": -10, "max": 400}, "margin": 2, "dwell": 3, "hold": 30,
            "kinds": ["heli"], "allow": ["76561198000000001"], "enabled": False, "meta": {"NO": "null", "b": ""},
        },
        {"id": "depot", "circle": {"center": [650000.123456789, 900], "radius": 0.8}},
        {"id": "gate", "rectangle": {"center": [50, 700], "size": [40, 10], "angle": 30}, "height": {"max": 0}},
        {"id": "lake", "name": "[1]", "ellipse": {"center": [0, 2000], "radii": [300, 120], "angle": -45}},
        {
            "id": "ship", "circle": {"center": [0, 0], "radius": 90}, "repeat": 0, "warn": 20, "priority": -2,
            "ignore_kinds": ["sleeper"], "deny": ["13"], "armed": "raid", "follow": {"entity": "cvn", "rotate": True},
            "capture": {"seconds": 60, "min": 2, "by": ["US"], "kinds": ["infantry"], "lasting": True},
        },
    ],
}


@pytest.fixture
def picket(tmp_path):
    def run(command, contents, *options, status=0):
        path = tmp_path / "input"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        program = os.environ.get("PICKET", "build/picket")
        done = subprocess.run([program, command, path, *options], capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stderr
        assert status == 0 or done.stdout == ""
        return done

    return run


@pytest.fixture
def exported(picket):
    return json.loads(picket("export", json.dumps(ZONES)).stdout)


def ids(done):
    return [zone["id"] for zone in yaml.safe_load(done.stdout)["zones"]]


def test_output_passes_check_with_the_options_applied(picket):
    done = picket("import", SCRIPT, "--owner", "police", "--ring", "12.5")
    picket("check", done.stdout)
    file = yaml.safe_load(done.stdout)
    assert file["up"] == "z"
    assert file["zones"][0] == {
        "id": "bank", "owner": "police", "ring": 12.5, "height": {"min": 29, "max": 33},
        "rectangle": {"center": [10.5, 20], "size": [4, 8], "angle": 330},
    }
    assert json.loads(picket("import", SCRIPT, "--owner", "police", "--ring", "12.5", "--json").stdout) == file


def test_a_repeated_name_does_not_take_a_later_zones_id(picket):
    done = picket("import", SCRIPT)
    assert ids(done) == ["bank", "bank-3", "bank-2", "007"]
    assert 'input:3:1: warning: zone "bank-3": renamed' in done.stderr


@pytest.mark.parametrize("pattern, chosen", [("*-3", ["bank-3"]), ("ANK", ["bank", "bank-3", "bank-2"])])
def test_match_keeps_ids_and_counts_the_rest(picket, pattern, chosen):
    done = picket("import", SCRIPT, "--match", pattern)
    assert ids(done) == chosen
    assert f'not matching "{pattern}": {4 - len(chosen)}' in done.stderr


def test_windows_saves_the_same_zones(picket):
    assert picket("import", "\ufeff" + SCRIPT.replace("\n", "\r\n")).stdout == picket("import", SCRIPT).stdout


@pytest.mark.parametrize("contents, options, status, cause", [
    (b"\0raP\0\0\0\0\x08", [], 1, "Binarize the Scenario File"),
    (SCRIPT.encode("utf-16"), [], 1, "save it as UTF-8"),
    (SCRIPT, ["--format", "DayZ"], 1, "not valid JSON"),
    (SCRIPT, ["--match", "harbour"], 1, "found no zone"),
    (SCRIPT, ["--format", "kml"], 2, "geojson, dayz"),
    (SCRIPT, ["--ring", "-1"], 2, "ring"),
    (SCRIPT, ["--owner", "*"], 2, "owner"),
    (SCRIPT, ["--up", "x"], 2, "y or z"),
])
def test_refusals_give_advice(picket, contents, options, status, cause):
    assert cause in picket("import", contents, *options, status=status).stderr


def test_export_imports_back_to_the_same_file(picket, exported):
    done = picket("import", json.dumps(exported))
    assert yaml.safe_load(done.stdout) == ZONES
    assert done.stderr == ""
    for feature in exported["features"]:
        assert all(ring[0] == ring[-1] for ring in feature["geometry"]["coordinates"])


def test_export_carries_defaults_and_no_zones(picket):
    source = "defaults: {ring: 7}\nzones: [{id: a, circle: {center: [0, 0], radius: 1}}]"
    assert yaml.safe_load(picket("import", picket("export", source).stdout).stdout)["zones"][0]["ring"] == 7
    assert ids(picket("import", picket("export", "zones: []").stdout)) == []
    assert "input:1:" in picket("export", "zones: [{id: a}]", status=1).stderr


def test_an_edited_geometry_wins_over_the_properties(picket, exported):
    ring = exported["features"][2]["geometry"]["coordinates"][0]
    ring[1][0] += 0.5
    done = picket("import", json.dumps(exported))
    gate = yaml.safe_load(done.stdout)["zones"][2]
    assert gate == {"id": "gate", "polygon": ring[:-1], "height": {"max": 0}}
    assert 'zone "gate": now a polygon' in done.stderr


def test_saving_in_a_gis_program_is_no_edit(picket, exported):
    del exported["picket"]
    assert 'unknown schedule "raid"' in picket("import", json.dumps(exported), status=1).stderr
    exported["features"][-1]["properties"]["armed"] = False
    keys = {key for feature in exported["features"] for key in feature["properties"]}
    for feature in exported["features"]:
        cells = {key: feature["properties"].get(key) for key in keys}
        feature["properties"] = {k: json.dumps(v) if isinstance(v, (dict, list)) else v for k, v in cells.items()}
    for feature in exported["features"][1:]:
        ring = [[round(x, 5), round(y, 5)] for x, y in reversed(feature["geometry"]["coordinates"][0][:-1])]
        feature["geometry"] = {"type": "MultiPolygon", "coordinates": [[ring + ring[:1]]]}
    done = picket("import", json.dumps(exported))
    zones = [*ZONES["zones"][:-1], {**ZONES["zones"][-1], "armed": False}]
    assert yaml.safe_load(done.stdout) == {"up": "z", "zones": zones}
    assert "copy factions" in done.stderr


def zones_of(done):
    return {zone.pop("id"): zone for zone in yaml.safe_load(done.stdout)["zones"]}


def test_export_adds_no_max_speed(picket):
    assert "max_speed" not in picket("import", picket("export", "zones: []").stdout).stdout


def test_a_resources_files_are_read_together(picket, tmp_path):
    (tmp_path / "config").mkdir()
    shared, client = tmp_path / "config/shared.lua", tmp_path / "client.lua"
    shared.write_text("\ufeffreturn {doors = {vec3(1, 2, 3), vec3(9, 2, 3)}}\r\n")
    client.write_text(
        "for i, at in ipairs(require('config.shared').doors) do\n"
        "  BoxZone:Create(at, Config.Length, 1, {name = 'door' .. i})\n"
        "end\n"
        "BoxZone:Create(GetEntityCoords(ped), 1, 1)\n"
    )
    done = picket("import", "Config = {Length = 4}\n\n", shared, client)
    assert [zone["rectangle"] for zone in zones_of(done).values()] == [
        {"center": [1, 2], "size": [1, 4]}, {"center": [9, 2], "size": [1, 4]},
    ]
    assert done.stderr.startswith(f"{client}:4:1: warning:")
    assert "by itself" in picket("import", "regions: {}", client, status=1).stderr


def test_a_safe_zone_is_not_armed(picket):
    done = picket("import", '{"CircleZones": [{"Center": [0, 0, 0], "Radius": 50}]}')
    assert zones_of(done) == {"circle-1": {"circle": {"center": [0, 0], "radius": 50}, "armed": False, "priority": 1}}


def test_worldguard_priorities_and_members_carry_over(picket):
    box = {"type": "cuboid", "min": {"x": 0, "y": 0, "z": 0}, "max": {"x": 1, "y": 1, "z": 1}}
    done = picket("import", yaml.safe_dump({"regions": {
        "town": {**box, "owners": {"unique-ids": ["u1"], "groups": ["mayors"]}, "flags": {"pvp": "deny"}},
        "plot": {**box, "parent": "town", "priority": 5, "members": {"players": ["ann", "u1"]}},
        "spawn": {**box, "parent": "spawn", "flags": {"pvp": "deny"}},
        "meadow": {"type": "poly2d", "min-y": 0, "max-y": 9,
                   "points": [{"x": 995, "z": -347}, {"x": 949, "z": -233}, {"x": 853, "z": -658}]},
    }}))
    zones = zones_of(done)
    assert (zones["plot"]["priority"], zones["plot"]["allow"]) == (5, ["ann", "u1"])
    assert [name for name, zone in zones.items() if "armed" in zone] == ["spawn"]
    assert "groups are not carried over" in done.stderr
    assert "meadow" not in done.stderr


def test_a_shopper_in_a_worldguard_safe_zone_alarms_no_region_around_it(picket, tmp_path):
    def box(low, high):
        return {"type": "cuboid", "min": dict.fromkeys("xyz", low), "max": dict.fromkeys("xyz", high), "priority": 0}

    regions = {"market": {**box(0, 9), "flags": {"pvp": "deny"}}, "town": box(-50, 50)}
    imported = picket("import", yaml.safe_dump({"regions": regions})).stdout
    (tmp_path / "safe.yaml").write_text(imported.replace("# factions", "factions"))
    done = picket("replay", '{"entities": [["shopper", "red", 5, 5, 5]]}', "--zones", tmp_path / "safe.yaml", "--json")
    assert [json.loads(line)["type"] for line in done.stdout.splitlines()] == ["online", "enter", "enter"]
    assert "enemies came, but no alarm rose" in done.stderr and "never names" not in done.stderr


def test_a_thief_in_a_vault_within_a_worldguard_safe_zone_raises_its_alarm(picket, tmp_path):
    def box(low, high, **flags):
        return {"type": "cuboid", "min": dict.fromkeys("xyz", low), "max": dict.fromkeys("xyz", high), "flags": flags}

    regions = {"spawn": box(-50, 50, pvp="deny"), "vault": box(0, 9, entry="deny")}
    imported = picket("import", yaml.safe_dump({"regions": regions})).stdout
    (tmp_path / "vault.yaml").write_text(imported.replace("# factions", "factions"))
    done = picket("replay", '{"entities": [["thief", "red", 5, 5, 5]]}', "--zones", tmp_path / "vault.yaml", "--json")
    events = map(json.loads, done.stdout.splitlines())
    assert [event["zone"] for event in events if event["type"] == "breach"] == ["vault"]


def test_factions_that_differ_in_case_come_back_from_an_export(picket):
    zones = {"distinct_factions": ["Wolves", "wolves"], "factions": {"Wolves": {"enemies": ["wolves"]}},
             "zones": [{"id": "a", "owner": "wolves", "circle": {"center": [0, 0], "radius": 5}}]}
    back = yaml.safe_load(picket("import", picket("export", json.dumps(zones)).stdout).stdout)
    assert {key: back[key] for key in zones} == zones


def test_luanti_owners_carry_over(picket):
    def area(name, owner, size, **rest):
        corners = {"pos1": dict.fromkeys("xyz", 0), "pos2": dict.fromkeys("xyz", size)}
        return {"name": name, "owner": owner, **corners, **rest}

    areas = [area("early", "dee", 9, parent=3), area("farm", "ann", 9), area("shared", "bob", 9, parent=2.0), None,
             area("shed", "cy", 2, parent=3), area("shed too", "eve", 2, parent=2), area("stall", "ann", 1, open=True)]
    done = picket("import", json.dumps(areas))
    zones = zones_of(done)
    assert list(zones) == ["farm", "shed", "stall"] and done.stderr.count("it only adds an owner") == 3
    assert (zones["farm"]["owner"], zones["farm"]["allow"]) == ("ann", ["ann", "dee", "bob"])
    assert zones["shed"]["allow"] == ["cy", "eve", "ann", "dee", "bob"]
    assert (zones["stall"]["armed"], zones["stall"]["priority"]) == (False, 1)


def test_pvez_hours_become_schedules(picket):
    source = json.dumps([
        {"Name": name, "X": 0, "Z": 0, "Radius": 9,
         "Activity_Schedule": {"Days": days, "StartHour": start, "EndHour": 24}}
        for name, days, start in [("a", "6 7", 18), ("b", "7,6", 18), ("c", "1 2 3 4 5 6 7", 0)]
    ])
    done = picket("import", source, "--timezone", "Europe/Oslo")
    file = yaml.safe_load(done.stdout)
    assert (file["timezone"], done.stderr) == ("Europe/Oslo", "")
    assert file["schedules"] == {"sat-sun-18-24": [{"days": ["sat", "sun"], "from": "18:00", "to": "00:00"}]}
    assert [zone.get("armed") for zone in file["zones"]] == ["sat-sun-18-24", "sat-sun-18-24", None]
    assert "--timezone" in picket("import", source).stderr
    assert "Mars" in picket("import", source, "--timezone", "Mars", status=1).stderr


def test_ocap_gives_each_samples_side_and_name(picket, tmp_path):
    zones = tmp_path / "zones.yaml"
    zones.write_text("up: z\nfactions: {'*': {enemies: [EAST]}}\nzones: [{id: a, circle: {center: [0, 0], radius: 9}}]")
    samples = [[[1, 0, 0], 0, 1, 0, "", 1, "Man", "G", side] for side in ["", "EAST"]]
    unit = {"id": 0, "type": "unit", "name": "Ann", "side": "CIV", "startFrameNum": 0, "positions": samples}
    done = picket("replay", json.dumps({"captureDelay": 1, "entities": [unit]}), "--zones", zones, "--json")
    events = {event["type"]: event for event in map(json.loads, done.stdout.splitlines())}
    assert events["enter"]["faction"] == "CIV"
    assert (events["breach"]["faction"], events["breach"]["label"]) == ("EAST", "Ann")
