"""picket shape, as an operator runs it."""

import json
import math
import os
import random
import subprocess

import pytest
import yaml

HEAD = "defaults: {ring: 150}\nzones:\n"
SOUND = """\
  - {id: yard, owner: "NO", polygon: [[0, 0], [100, 0], [100, 100], [0, 100]], ring: 0, enabled: true,
     holes: [[[20, 20], [60, 20], [60, 60], [20, 60]]], allow: ["007"], meta: {channel: north}}
  - {id: gate, rectangle: {center: [100, 80], size: [40, 10]}}
  - {id: well, circle: {center: [40, 40], radius: 5}}
  - {id: shed, polygon: [[70, 10], [70, 20], [90, 10]]}
  - {id: lid, polygon: [[10, 10], [70, 10], [70, 70], [10, 70]]}
  - {id: dome, circle: {center: [0, 0], radius: 500}}
  - {id: lake, ellipse: {center: [0, 2000], radii: [300, 120]}}
  - {id: bow-2, circle: {center: [900, 900], radius: 1}}
"""
BOW = "  - {id: bow, name: Bow tie, polygon: [[0, 0], [12, 12], [12, 0], [0, 4]]}\n"


def picket(*words):
    return subprocess.run([os.environ.get("PICKET", "build/picket"), *map(str, words)], capture_output=True,
                          text=True, timeout=60)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "zones.yaml"
    path.write_text(HEAD + SOUND + BOW)
    return path


def shape(*words):
    done = picket("shape", *words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def pasted(operation, file, *words):
    """The zones that an operation prints, and their measures once they are put in a file."""
    done = picket("shape", operation, file, *words)
    assert done.returncode == 0, done.stderr
    result = file.with_name("result.yaml")
    result.write_text(HEAD + done.stdout)
    assert picket("check", result).returncode == 0
    return yaml.safe_load(done.stdout), shape("info", result)["zones"]


def test_info_measures_each_shape(file):
    zones = {zone["id"]: zone for zone in shape("info", file)["zones"]}
    assert len(zones) == 9
    assert zones["yard"]["area"] == 8400
    assert zones["yard"]["centroid"] == pytest.approx([(50 * 10000 - 40 * 1600) / 8400] * 2)
    assert zones["shed"]["winding"] == "clockwise"
    assert zones["gate"]["bounds"] == [[80, 75], [120, 85]]
    assert zones["lake"]["area"] == pytest.approx(math.pi * 300 * 120)
    assert (zones["bow"]["valid"], zones["bow"]["flaw_at"]) == (False, [3, 3])
    assert "area       8400\n" in picket("shape", "info", file, "yard").stdout


@pytest.mark.parametrize("first, second, distance, holder", [
    ("yard", "gate", 0, None),
    ("yard", "shed", -10, "yard"),
    ("shed", "yard", -10, "yard"),
    ("yard", "well", 15, None),  # in the hole
    ("yard", "lid", 0, None),  # over the hole
    ("well", "lid", -25, "lid"),
    ("yard", "dome", 100 * math.sqrt(2) - 500, "dome"),
    ("dome", "well", 40 * math.sqrt(2) + 5 - 500, "dome"),
    ("dome", "lake", 1380, None),
])
def test_distance(file, first, second, distance, holder):
    assert shape("distance", file, first, second) == {"distance": pytest.approx(distance), "holder": holder}


def test_crossings_name_their_edges(file):
    assert picket("shape", "crossings", file, "yard", "gate").stdout == (
        "100, 75: yard edge 1 and gate edge 0\n100, 85: yard edge 1 and gate edge 2\n")
    assert shape("crossings", file, "bow")["crossings"] == [
        {"at": [3, 3], "edges": [{"zone": "bow", "ring": 0, "edge": 0}, {"zone": "bow", "ring": 0, "edge": 2}]}]
    assert shape("crossings", file, "yard", "well") == {"crossings": []}


def test_repair_gives_each_part_a_free_id(file):
    zones, measures = pasted("repair", file, "bow")
    assert [(zone["id"], zone["name"]) for zone in zones] == [("bow", "Bow tie"), ("bow-3", "Bow tie")]
    assert [zone["area"] for zone in measures] == [54, 6]


def test_repaired_scribbles_are_valid_zones(file):
    rng = random.Random(5)

    def scribble(count, step):
        return [[rng.randrange(12) * step + 650000, rng.randrange(12) * step] for _ in range(count)]

    zones = [{"id": "é" * 62 + f"{i:03}", "polygon": scribble(6 + i, [1, 0.1, 1 / 3][i % 3])} for i in range(45)]
    file.write_text(json.dumps({"zones": zones}))
    parts, measures = pasted("repair", file, *(zone["id"] for zone in zones))
    assert len(parts) > len(zones) and all(zone["valid"] for zone in measures)


def test_union_fills_holes_and_says_what_it_takes(file):
    zones, measures = pasted("union", file, "yard", "gate")
    assert (zones[0]["id"], measures[0]["area"], measures[0]["holes"]) == ("yard", 10200, 0)
    assert 'zone "gate": its settings differ' in picket("shape", "union", file, "yard", "gate").stderr


@pytest.mark.parametrize("corners, area", [("mitre", 60 * 30), ("bevel", 1600), ("round", 1400 + math.pi * 100)])
def test_grow(file, corners, area):
    _, measures = pasted("grow", file, "gate", "--by", 10, "--corners", corners)
    assert measures[0]["area"] == pytest.approx(area, abs=0.2)


def test_a_circle_grows_into_a_circle(file):
    zones, _ = pasted("grow", file, "well", "--by", -2)
    assert zones == [{"id": "well", "circle": {"center": [40, 40], "radius": 3}}]


def test_other_fields_are_kept_as_typed(file):
    typed = yaml.safe_load(SOUND)[0]
    expected = {**typed, "polygon": typed["polygon"][::-1], "holes": [typed["holes"][0][::-1]]}
    assert pasted("reverse", file, "yard")[0] == [expected]
    assert shape("reverse", file, "yard") == {"zones": [expected]}


def test_point_edits(file):
    assert pasted("subdivide", file, "yard", "--length", 30)[1][0]["points"] == 16 + 8
    assert pasted("subdivide", file, "shed")[0][0]["polygon"][:3] == [[70, 10], [70, 15], [70, 20]]
    assert pasted("sort", file, "bow")[0][0]["polygon"] == [[12, 12], [0, 4], [0, 0], [12, 0]]
    file.write_text(HEAD + "  - {id: a, polygon: [[0, 0, 0], [9.123456789012, 7, 0], [9, 7, 0.1], [0, 3, 9]]}")
    zones, _ = pasted("merge-points", file, "a", "--within", 1)
    assert zones[0]["polygon"] == [[0, 0], [9.123456789012, 0], [0, 9]]


def test_a_result_that_is_invalid_says_why(file):
    done = picket("shape", "reverse", file, "bow")
    assert done.returncode == 1 and "id: bow" in done.stdout
    assert "crosses itself at (3, 3)" in done.stderr and "will not pass `picket check`" in done.stderr


@pytest.mark.parametrize("words, status, message", [
    ("grow bow --by 1", 1, "picket shape repair"),
    ("grow gate --by -6", 1, 'zone "gate": no area is left'),
    ("union yard lake", 1, "2 separate areas"),
    ("merge-points shed --within 15", 1, "fewer than 3 points"),
    ("subdivide yard --length 0.000001", 1, "more than 100000 points"),
    ("info moon", 1, 'no zone has the id "moon"'),
    ("distance yard yard", 1, "named twice"),
    ("grow gate", 2, "--by DISTANCE"),
    ("grow gate --by 12m", 2, "12m"),
    ("grow gate --by 1 --corners soft", 2, "round, mitre or bevel"),
    ("repair bow --by 1", 2, "repair takes no --by"),
    ("distance yard", 2, "ID ID"),
    ("melt yard", 2, "unknown operation"),
])
def test_refusals(file, words, status, message):
    operation, *rest = words.split()
    done = picket("shape", operation, file, *rest)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
