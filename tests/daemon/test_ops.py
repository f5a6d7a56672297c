"""What each op replies."""

import math
import struct

import pytest
from daemon import FACTIONS, INSIDE, OUTSIDE, RING, SQUARE, code, types

DISC = {"id": "B", "owner": "red", "ring": 10, "circle": {"center": [1000, 0], "radius": 20}}
SHAPES = [SQUARE, DISC,
          {"id": "C", "ring": 5, "rectangle": {"center": [2000, 0], "size": [40, 10], "angle": 30}},
          {"id": "D", "ellipse": {"center": [3000, 0], "radii": [30, 10], "angle": 45}, "enabled": False},
          {"id": "E", "ring": 1, "polygon": [[0, 900], [90, 900], [90, 990], [0, 990]],
           "holes": [[[20, 920], [60, 920], [60, 960]]], "height": {"max": 9}, "meta": {"k": "v"}}]


def columns(ids, factions, points, names):
    axes = {axis: struct.pack(f"<{len(points)}f", *values) for axis, values in zip("xyz", zip(*points))}
    return {"id": struct.pack(f"<{len(ids)}Q", *ids), "faction": struct.pack(f"<{len(factions)}H", *factions),
            "factions": names, **axes}


def test_hello_and_ping(client):
    hello = client.ok("hello", token="ignored where there are no tokens")
    assert hello.keys() == {"ok", "protocol", "version", "kernel", "journal", "can"}
    assert (hello["protocol"], hello["can"]) == (1, ["send", "watch", "edit", "manage", "admin"])
    assert hello["kernel"] in ("scalar", "avx2", "avx512", "neon")
    assert client.ok("ping") == {"ok": True}


def test_positions_skips_bad_rows_and_applies_the_rest(client, world):
    bad = [["short", "red", 1], ["nan", "red", math.nan, 0], ["", "red", 0, 0], ["star", "*", 0, 0], None,
           [1.5, "red", 0, 0], ["text", "red", "1", 0], ["kind", "red", 0, 0, {"kind": []}]]
    reply = client.report(*bad, [42, "red", *INSIDE], ["42", 7, 50, 50], world=world)
    assert reply.keys() == {"ok", "seq", "accepted", "rejected"} and reply["accepted"] == 2
    assert [row["index"] for row in reply["rejected"] if row["error"]] == list(range(len(bad)))
    online, enter = client.history(worlds=[world], types=["online", "enter"])
    assert (enter["entity"], enter["faction"], enter["pos"], enter["seq"]) == ("42", "7", [50, 50], reply["seq"])
    assert len(client.report(*[None] * 101, world=world)["rejected"]) == 100


def test_columns_give_what_rows_give(client, world):
    ids, points = [1, 2**64 - 1, 3], [INSIDE, RING, OUTSIDE]
    client.report(*([id, faction, *point] for id, faction, point in zip(ids, ["red", None, "red"], points)),
                  world=world, time=1)
    client.ok("positions", world=world + "2", time=1, columns=columns(ids, [1, 0, 1], points, [None, "red"]))
    by_rows, by_columns = ([{**event, "seq": 0, "at": 0, "world": 0, "episode": 0}
                            for event in client.history(worlds=[name], types=["enter", "alarm", "breach"])]
                           for name in (world, world + "2"))
    assert by_rows == by_columns and len(by_rows) == 4


def test_bad_columns(client, world):
    good = columns([1, 2, 3], [0, 1, 0], [INSIDE, INSIDE, (math.inf, 0, 0)], ["red"])
    assert [row["index"] for row in client.ok("positions", world=world, columns=good)["rejected"]] == [1, 2]
    for change in [{"x": b"1234"}, {"id": good["id"] + b"1"}, {"y": None}, {"z": [1, 2, 3]}, {"factions": "red"}]:
        assert code(client.call("positions", world=world, columns={**good, **change})) == "bad_request"


def test_positions_with_after_returns_its_own_worlds_events(client, world):
    start = client.report(world=world)["seq"]
    client.report(["x", "red", *INSIDE], world=world + "2")
    reply = client.report(["a", "red", *INSIDE], world=world, after=start, types=["alarm", "breach"])
    assert [(event["type"], event["entity"]) for event in reply["events"]] == [("alarm", "a"), ("breach", "a")]
    assert (reply["next"], reply["more"], reply["journal"]) == (reply["seq"], False, client.ok("hello")["journal"])
    reply = client.report(["a", "red", *RING], world=world, after=0, journal="another")
    assert reply["gap"] and types(reply["events"]) == ["exit"]


@pytest.mark.parametrize("op, fields, expected", [
    ("positions", {"time": 9, "run": "new"}, "stale"),
    ("positions", {"time": 11, "run": "old"}, "stale"),
    ("positions", {}, "bad_request"),
    ("positions", {"time": math.nan}, "bad_request"),
    ("positions", {"time": 11, "gone": "a"}, "bad_request"),
    ("positions", {"time": 11, "full": True, "after": -1}, "bad_request"),
    ("positions", {"time": 11, "full": True, "entities": {}}, "bad_request"),
    ("positions", {"world": None}, "bad_request"),
    *[(op, {"world": "elsewhere", "pos": [0, 0]}, "unknown_world")
      for op in ("positions", "zones", "locate", "entities", "reset")],
    ("locate", {"pos": [0]}, "bad_request"),
    ("locate", {"pos": [0, math.nan]}, "bad_request"),
    ("zones", {"outline": "wavy"}, "bad_request"),
    ("zone.delete", {"zone": "Z"}, "unknown_zone"),
    ("zone.set", {"zones": [{"id": "A", "ring": 1}, {"id": "Z"}]}, "bad_request"),
    ("relation.set", {"owner": "blue", "faction": "red", "relation": "rival"}, "bad_request"),
    ("events", {}, "bad_request"),
    ("events", {"after": 0, "limit": 0}, "bad_request"),
    ("state", {"zones": "A"}, "bad_request"),
    ("subscribe", {"types": ["alarms"]}, "bad_request"),
])
def test_a_refused_request_changes_nothing(client, world, op, fields, expected):
    client.report(world=world, time=1, run="old")
    client.report(["a", "red", *INSIDE], world=world, time=10, run="new")
    before = client.ok("state", worlds=[world])
    reply = client.call(op, **{"world": world, **fields})
    assert code(reply) == expected and reply["error"]["message"]
    after = client.ok("state", worlds=[world])
    refused = after["worlds"][0].pop("refused", {"count": 0})
    assert after == before and refused["count"] == (op == "positions" and "world" not in fields)


def test_state(client, world):
    seq = client.report(["a", "red", *RING, {"label": "Ann"}], ["b", "green", 1000, 0], world=world, time=5)["seq"]
    assert client.ok("state", worlds=[world], owners=["blue", "red"]) == {"ok": True, "seq": seq, "worlds": [{
        "world": world, "online": True, "time": 5, "entities": 2, "unknown_factions": ["green"], "near": True,
        "zones": [
            {"zone": "A", "owner": "blue", "status": "alarm", "episode": seq, "intruders": 1, "inside": 0,
             "counts": {}, "armed": True, "present": [
                {"entity": "a", "faction": "red", "relation": "enemy", "level": "ring", "label": "Ann",
                 "intruder": True}]},
            {"zone": "B", "owner": "red", "status": "clear", "counts": {"green": 1}, "armed": True, "present": [
                {"entity": "b", "faction": "green", "relation": "neutral", "level": "inside"}]}]}]}
    narrowed = client.ok("state", worlds=[world], zones=["A"], entities=["b"])["worlds"][0]["zones"]
    assert [(zone["zone"], zone["present"]) for zone in narrowed] == [("A", [])]


def test_state_points_to_the_wrong_axis(client, world):
    client.report(["a", "red", 50, 50, -90_000], world=world)
    seen = client.ok("state", worlds=[world])["worlds"][0]
    assert (seen["near"], seen["other_up"]) == (False, 1)


def test_entities_lists_those_in_zones_first(client, world):
    rows = [["far", None, *OUTSIDE], ["in", "red", 50, 50, {"kind": "tank", "label": "T"}]]
    seq = client.report(*rows, world=world, time=2)["seq"]
    assert client.ok("entities", world=world) == {"ok": True, "entities": rows[::-1], "total": 2, "online": True,
                                                  "time": 2, "seq": seq}
    limited = client.ok("entities", world=world, limit=1)
    assert (limited["entities"], limited["total"]) == (rows[1:], 2)
    assert client.ok("entities", world=world, zones=["B"])["entities"] == []


def test_locate(client, world):
    plain = {"priority": 0, "armed": True, "meta": {}}
    assert client.ok("locate", world=world, pos=RING, faction="red")["zones"] == [
        {"zone": "A", "level": "ring", "distance": 20, "relation": "enemy", "owner": "blue", **plain}]
    assert client.ok("locate", world=world, pos=[1000, 0])["zones"] == [
        {"zone": "B", "level": "inside", "distance": -20, "relation": "neutral", "owner": "red", **plain}]
    assert client.ok("locate", world=world, pos=[5, 10, 905])["zones"] == []
    assert client.ok("state", worlds=[world])["worlds"] == []


def test_zones_come_in_the_files_form(client, world):
    reply = client.ok("zones", world=world)
    assert {key: reply[key] for key in ("up", "max_speed", "timeout", "factions", "edited")} == {
        "up": "y", "max_speed": 350, "timeout": 60, "factions": FACTIONS, "edited": {}}
    assert [{key: zone[key] for key in given} for zone, given in zip(reply["zones"], SHAPES)] == SHAPES
    seq = client.ok("state")["seq"]
    assert client.ok("zone.set", world=world, zones=reply["zones"])["seq"] == seq


@pytest.mark.parametrize("style", [True, "round", "mitred"])
def test_outlines(client, world, style):
    outlines = client.ok("zones", world=world, outline=style)["outlines"]
    assert [(outline["zone"], len(outline["edge"][0]), len(outline["band"])) for outline in outlines] == [
        ("A", 1, 1), ("B", 1, 1), ("C", 1, 1), ("D", 1, 0), ("E", 2, 1)]
    assert all(math.dist(point, (1000, 0)) == pytest.approx(30, rel=0.05) for point in outlines[1]["band"][0][0])
    assert client.ok("zones", world=world, outline=style, zones=["none"])["outlines"] == []


def test_edits_reply_with_the_newest_seq_and_show_in_zones(client, world):
    client.report(["a", "green", *INSIDE], world=world)
    for op, fields in [("zone.set", {"zones": [{"id": "A", "ring": 1}, {**DISC, "id": "new"}]}),
                       ("zone.delete", {"zone": "B"}),
                       ("relation.set", {"owner": "blue", "faction": "green", "relation": "enemy"}), ("reset", {})]:
        before = client.ok("state")["seq"]
        reply = client.ok(op, world=world, **fields)
        assert reply == {"ok": True, "seq": client.history(after=before)[-1]["seq"]}
    zones = client.ok("zones", world=world)
    assert zones["edited"] == {"A": "changed", "new": "added", "B": "deleted"}
    assert sorted(zones["factions"]["blue"]["enemies"]) == ["green", "red"]
    assert client.ok("reload").keys() == {"ok", "seq", "warnings"}
