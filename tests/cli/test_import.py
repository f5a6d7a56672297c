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
    keys = {key for feature in exported["features"] for key in feature["properties"]}
    for feature in exported["features"]:
        cells = {key: feature["properties"].get(key) for key in keys}
        feature["properties"] = {k: json.dumps(v) if isinstance(v, (dict, list)) else v for k, v in cells.items()}
    for feature in exported["features"][1:]:
        ring = [[round(x, 5), round(y, 5)] for x, y in reversed(feature["geometry"]["coordinates"][0][:-1])]
        feature["geometry"] = {"type": "MultiPolygon", "coordinates": [[ring + ring[:1]]]}
    done = picket("import", json.dumps(exported))
    assert yaml.safe_load(done.stdout) == {"up": "z", "zones": ZONES["zones"]}
    assert "copy factions" in done.stderr
