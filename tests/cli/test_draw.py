"""picket draw: what the SVG holds, read back in ground coordinates."""

import itertools
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

ZONES = """\
max_speed: 500
factions: {red: {enemies: [blue]}, blue: {enemies: [red]}}
zones:
  - {id: keep, name: "<b>&\\"\\e\\uffff", owner: red, ring: 50,
     polygon: [[300, 300], [700, 300], [700, 700], [300, 700]],
     holes: [[[400, 400], [600, 400], [600, 600], [400, 600]]]}
  - {id: post, owner: blue, circle: {center: [100, 900], radius: 40}}
  - {id: ruin, enabled: false, ring: 20, circle: {center: [900, 900], radius: 40}}
"""
# One pixel for each unit.
SQUARE = ["--area", "0,0,1000,1000", "--size", "1000"]


@pytest.fixture
def draw(tmp_path):
    def run(*words, zones=ZONES, batches=None):
        (tmp_path / "zones.yaml").write_text(zones)
        if batches is not None:
            lines = (json.dumps({"op": "positions", "world": "w", "time": i, **b}) for i, b in enumerate(batches))
            (tmp_path / "match.jsonl").write_text("\n".join(lines))
            words += ("--recording", tmp_path / "match.jsonl")
        return subprocess.run([os.environ.get("PICKET", "build/picket"), "draw", tmp_path / "zones.yaml", *words],
                              capture_output=True, text=True, timeout=60)
    return run


def on_map(done, kind):
    assert done.returncode == 0, done.stderr
    return ElementTree.fromstring(done.stdout).findall(f".//*[@clip-path]//*[@class='{kind}']")


def lines_of(path):
    return [[(float(x), 1000 - float(y)) for x, y in re.findall(r"([-\d.]+),([-\d.]+)", line)]
            for line in path.get("d").split("M")[1:]]


def places_of(marks):
    return [(round(float(mark.get("x"))), round(1000 - float(mark.get("y")))) for mark in marks]


def at(x, z, **more):
    return {"entities": [[7, "blue", x, 33, z]], **more}


def test_the_band_is_drawn_around_the_zone_and_in_its_hole(draw):
    (band,) = on_map(draw(*SQUARE), "band")
    outer, hole = lines_of(band)
    assert set(hole) == {(450, 450), (550, 450), (550, 550), (450, 550)}
    for x, z in outer:
        assert (max(abs(x - 500) - 200, 0) ** 2 + max(abs(z - 500) - 200, 0) ** 2) ** 0.5 == pytest.approx(50, abs=0.1)


def test_owners_have_their_colours_and_names_stay_text(draw):
    done = draw()
    assert [zone.get("color") for zone in on_map(done, "zone")] == ["#cc3333", "#1f66c1"]
    assert len(on_map(done, "disabled")) == 1
    name, *ids = [label.text for label in on_map(done, "label")]
    assert name.startswith('<b>&"\\') and ids == ["post", "ruin"]


def test_crowded_labels_do_not_overlap_and_the_rest_are_counted(draw):
    zones = [{"id": f"z{i:03}", "circle": {"center": [400 + i % 15 * 9, 400 + i // 15 * 9], "radius": 3}}
             for i in range(225)]
    done = draw(*SQUARE, zones=json.dumps({"zones": zones}))
    places = places_of(on_map(done, "label"))
    assert len(places) > 20 and f"no room for a label ({225 - len(places)})" in done.stdout
    for a, b in itertools.combinations(places, 2):
        assert abs(a[0] - b[0]) > 28 or abs(a[1] - b[1]) > 12


def test_a_view_leaves_out_what_is_far_from_it(draw):
    assert [label.text for label in on_map(draw("--zone", "post"), "label")] == ["post"]


@pytest.mark.parametrize("between", [
    [at(900, 100)],
    [at(300, 100, teleported=[7])],
    [at(300, 100, gone=["7"])],
    [at(300, 100, run="second")],
    [{"entities": [], "full": True}, at(300, 100)],
], ids=["too fast", "teleported", "respawned", "new run", "left out"])
def test_a_track_is_broken_where_there_is_no_path(draw, between):
    x = between[-1]["entities"][0][2]
    done = draw(*SQUARE, batches=[at(100, 100, run="first"), at(200, 100), *between, at(x, 200)])
    assert [lines_of(track) for track in on_map(done, "track")] == [[[(100, 100), (200, 100)]], [[(x, 100), (x, 200)]]]


def test_alarms_are_marked_where_they_rose(draw):
    done = draw(*SQUARE, batches=[at(100, 350), at(270, 350), at(320, 350)])
    assert places_of(on_map(done, "alarm")) == [(270, 350)]
    assert places_of(on_map(done, "breach")) == [(320, 350)]


def test_a_flight_right_through_is_marked_where_it_came_in(draw):
    done = draw(*SQUARE, batches=[at(100, 350), at(900, 350, time=2)])
    assert places_of(on_map(done, "alarm")) == [(250, 350)]
    assert places_of(on_map(done, "breach")) == [(300, 350)]


def test_one_world_can_be_chosen(draw):
    batches = [at(10, 10), at(50, 50, world="other"), at(90, 10), at(50, 90, world="other")]
    assert len(on_map(draw(*SQUARE, batches=batches), "track")) == 2
    (track,) = on_map(draw(*SQUARE, "--world", "other", batches=batches), "track")
    assert lines_of(track) == [[(50, 50), (50, 90)]]


def test_a_file_without_zones_gives_an_empty_map(draw):
    assert on_map(draw(zones="zones: []"), "zone") == []


@pytest.mark.parametrize("words, status, message", [
    (["--zone", "moon"], 1, 'no zone has the id "moon"'),
    (["--recording", "absent.csv"], 1, "absent.csv"),
    (["--area", "0,0,5"], 2, "two opposite corners"),
    (["--area", "0,0,0,5"], 2, "two opposite corners"),
    (["--size", "9"], 2, "--size"),
])
def test_refusals(draw, words, status, message):
    done = draw(*words)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


LIVE = """\
timezone: UTC
schedules: {raid: [{from: "18:00", to: "20:00"}]}
factions: {red: {enemies: [blue]}, blue: {enemies: [red]}}
max_speed: 500
defaults: {owner: red, ring: 10}
zones:
  - {id: camp, armed: raid, circle: {center: [100, 100], radius: 40}}
  - {id: shop, armed: false, priority: 1, circle: {center: [300, 100], radius: 40}}
  - {id: town, capture: {seconds: 60}, warn: 5, circle: {center: [500, 100], radius: 40}}
  - {id: ship, follow: {entity: cvn, rotate: true}, rectangle: {center: [0, 50], size: [20, 100]}}
"""


def test_live_zones_are_told_apart(draw):
    done = draw(zones=LIVE)
    assert [on_map(done, kind)[0][0].text for kind in ("scheduled", "unarmed", "capture")] == [
        "camp, owner red, armed during raid", "shop, owner red, priority 1",
        "town, owner red, warns 5 s ahead, captured in 60 s"]
    assert len(on_map(done, "band")) == 2 and not on_map(done, "zone")
    assert "following, not shown (1)" in done.stdout
    assert [label.text for label in on_map(draw("--zone", "ship", zones=LIVE), "label")] == ["ship"]


def test_a_following_zone_is_drawn_where_the_recording_leaves_it(draw):
    batches = [{"date": 0, "entities": [["cvn", "red", 600, 0, z, {"heading": 90}], [7, "blue", 500, 0, z - 200]]}
               for z in (700, 600)]
    done = draw(*SQUARE, zones=LIVE, batches=batches)
    (ship,) = on_map(done, "zone")
    assert set(lines_of(ship)[0]) == {(600, 590), (700, 590), (700, 610), (600, 610)}
    assert places_of(on_map(done, "inbound")) == [(500, 400)]


def test_a_following_zone_is_framed_with_its_whole_route(draw):
    batches = [{"entities": [["cvn", "red", 9000 + 300 * step, 0, 9000]]} for step in range(3)]
    done = draw("--zone", "ship", "--start", "2026-12-24 20:00", zones=LIVE, batches=batches)
    (ship,), (track,) = on_map(done, "zone"), on_map(done, "track")
    assert len(lines_of(track)[0]) == 3 and not on_map(done, "scheduled")
    assert all(0 < x < 1200 for path in (ship, track) for x, _ in lines_of(path)[0])
    assert done.stderr.count("never turned") == 1 and "no `date`" not in done.stderr
    both = draw("--zone", "ship", "--zone", "camp", zones=LIVE, batches=batches)
    assert on_map(both, "zone") and on_map(both, "scheduled")
    unplaced = draw("--zone", "ship", zones=LIVE, batches=[at(0, 0)])
    assert unplaced.returncode == 1 and 'no row has the id "cvn"' in unplaced.stderr
