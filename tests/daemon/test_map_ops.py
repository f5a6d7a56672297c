"""The ops that the live map adds: zone.check, zones.export and map."""

import pytest
import yaml
from daemon import FACTIONS, INSIDE, SQUARE, Daemon, code

CAMP = {"id": "camp", "owner": "red", "circle": {"center": [900, 900], "radius": 40}, "name": "a: b # <i>"}
ZONES = {"up": "z", "max_speed": 20, "timeout": 0, "factions": FACTIONS, "defaults": {"ring": 25, "hold": 7},
         "zones": [SQUARE, CAMP]}
ADMIN, WATCHER, BLUE, ELSEWHERE = (name * 8 for name in ("admin", "watcher", "blue", "elsewhere"))
TOKENS = [{"name": "admin", "secret": ADMIN, "can": ["admin"]},
          {"name": "watcher", "secret": WATCHER, "can": ["watch"]},
          {"name": "blue", "secret": BLUE, "can": ["watch"], "owners": ["blue"]},
          {"name": "elsewhere", "secret": ELSEWHERE, "can": ["watch", "edit"], "worlds": ["other"]}]


@pytest.fixture
def daemon(tmp_path):
    (tmp_path / "ground.png").write_bytes(b"picture")
    worlds = [{"match": "pictured", "zones": "zones.yaml",
               "background": {"image": "ground.png", "bounds": [[-5, 0], [1000, 2000]]}},
              {"match": "*", "zones": "zones.yaml"}]
    with Daemon(tmp_path, ZONES, {"tokens": TOKENS, "worlds": worlds}) as started:
        yield started


def test_check_foretells_what_set_makes_and_changes_nothing(daemon):
    client = daemon.connect(ADMIN)
    client.report(["e", "red", *INSIDE])
    client.ok("zone.delete", world="w", zone="camp")
    for zone in ({"id": "A", "ring": "80"}, {"id": "A", "circle": {"center": [5, 5], "radius": 9}},
                 {"id": "A", "ring": None}, {"id": "camp", "rectangle": {"center": [0, 0], "size": [4, 2]}},
                 {"id": 7, "polygon": [[0, 0], [9, 0], [0, 9]]}):
        before = client.ok("zones", world="w"), client.ok("state")["seq"]
        checked = client.ok("zone.check", world="w", zone=zone)
        assert (client.ok("zones", world="w"), client.ok("state")["seq"]) == before
        client.ok("zone.set", world="w", zone=zone)
        made = client.ok("zones", world="w", zones=[str(zone["id"])], outline=True)
        assert checked["errors"] == [] and [checked["zone"]] == made["zones"]
        assert made["outlines"] == [{"zone": str(zone["id"]), "edge": checked["edge"], "band": checked["band"]}]


def test_check_lists_every_error(daemon):
    client = daemon.connect(ADMIN)
    bow_tie = {"id": "x", "ring": "1,5", "polygon": [[0, 0], [10, 10], [10, 0], [0, 10]]}
    checked = client.ok("zone.check", world="w", zone=bow_tie)
    assert len(checked["errors"]) == 2 and "crosses" in str(checked["errors"]) and "zone" not in checked
    assert client.ok("zone.check", world="w", zone={"ring": 1})["errors"]
    assert code(client.call("zone.check", world="w", zone="A")) == "bad_request"


def test_rights_and_bounds(daemon):
    assert code(daemon.connect(WATCHER).call("zone.check", world="w", zone={"id": "A"})) == "forbidden"
    for op in ("zone.check", "zones.export", "map"):
        assert code(daemon.connect(ELSEWHERE).call(op, world="w", zone={"id": "A"})) == "forbidden"
    seen = yaml.safe_load(daemon.connect(BLUE).ok("zones.export", world="w")["text"])
    assert [zone["id"] for zone in seen["zones"]] == ["A"] and list(seen["factions"]) == ["blue"]


def test_an_export_served_as_a_file_gives_the_same_zones(daemon):
    client = daemon.connect(ADMIN)
    client.ok("zone.set", world="w", zones=[{"id": "A", "ring": 0}, {**CAMP, "id": "007", "meta": {"no": "NO"}}])
    client.ok("relation.set", world="w", owner="blue", faction="green", relation="enemy")
    edited = client.ok("zones", world="w")
    daemon.write_zones(client.ok("zones.export", world="w")["text"])
    client.ok("reload")
    assert {**client.ok("zones", world="fresh"), "versions": None} == {**edited, "edited": {}, "versions": None}


def test_the_revision_follows_only_what_the_token_sees(daemon):
    admin, blue = daemon.connect(ADMIN), daemon.connect(BLUE)

    def changes(act):
        before = [client.ok("map", world="w")["revision"] for client in (admin, blue)]
        act()
        return [client.ok("map", world="w")["revision"] != old for client, old in zip((admin, blue), before)]

    def reload(*zones):
        daemon.write_zones({**ZONES, "zones": list(zones)})
        admin.ok("reload")

    assert changes(lambda: admin.report(["e", "red", *INSIDE])) == [False, False]
    assert changes(lambda: reload(SQUARE, {**CAMP, "ring": 1})) == [True, False]
    assert changes(lambda: reload({**SQUARE, "ring": 1}, CAMP)) == [True, True]
    assert changes(lambda: admin.ok("zone.set", world="w", zone={"id": "camp", "hold": 1})) == [True, False]
    assert changes(lambda: admin.ok("zone.delete", world="w", zone="A")) == [True, True]


def test_background_bounds(daemon):
    client = daemon.connect(BLUE)
    assert client.ok("map", world="pictured")["background"] == [[-5, 0], [1000, 2000]]
    assert "background" not in client.ok("map", world="w")


def test_revert_hands_a_zone_back_to_the_file(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.connect()
        client.report(["x", "red", *INSIDE])

        def marks():
            reply = client.ok("zones", world="w")
            return reply["edited"], reply["pinned"]

        client.ok("zone.delete", world="w", zone="A")
        seq = client.ok("zone.revert", world="w", zone="A", transient=True)["seq"]
        assert marks() == ({}, [])
        assert [event.get("action", event["type"]) for event in client.history(seq - 4)] == [
            "zone.revert", "enter", "alarm", "breach"]
        client.ok("reset", world="w")
        assert marks() == ({"A": "deleted"}, [])
        client.ok("zone.set", world="w", zones=[SQUARE, {**SQUARE, "id": "B"}])
        assert marks() == ({"B": "added"}, ["A"])
        for zone in "AB":
            client.ok("zone.revert", world="w", zone=zone)
        assert code(client.call("zone.revert", world="w", zone="B")) == "unknown_zone"
        daemon.kill()
        client = daemon.start().connect()
        assert marks() == ({}, [])


def test_check_warns_of_an_owner_that_silences_the_zone(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.connect()

        def warnings(owner):
            return " ".join(client.ok("zone.check", world="w", zone={"id": "A", "owner": owner})["warnings"])

        assert warnings("red") == ""
        assert 'only in case from "blue"' in warnings("Blue")
        assert "never alarm" in warnings("green") and "never alarm" in warnings("")
        client.ok("relation.set", world="w", owner="green", faction="pirates", relation="enemy")
        assert warnings("green") == ""


def test_zones_says_what_lies_beneath_transient_edits(daemon):
    client = daemon.connect(ADMIN)
    client.ok("zone.set", world="w", zones=[{"id": "A", "ring": 3}, {**CAMP, "id": "fort"}])
    client.ok("zone.set", world="w", transient=True,
              zones=[{"id": "A", "ring": 4}, {"id": "camp", "height": {"min": 5}}, {**CAMP, "id": "tent"}])
    foretold = client.ok("zones", world="w", edits=True)["lasting_zones"]
    assert "lasting_zones" not in daemon.connect(BLUE).ok("zones", world="w", edits=True)
    client.ok("reset", world="w")
    after = client.ok("zones", world="w", edits=True, zones=["A", "camp"])
    assert foretold == {zone["id"]: zone for zone in after["zones"]} and after["lasting_zones"] == {}


def test_map_counts_resets_and_new_runs(daemon):
    client = daemon.connect(ADMIN)
    for run, resets in (("first", 0), ("first", 0), ("second", 1)):
        client.report(run=run)
        assert client.ok("map", world="w")["resets"] == resets
    client.ok("reset", world="w")
    assert client.ok("map", world="w")["resets"] == 2


def test_state_says_when_no_zone_has_an_enemy(daemon):
    def lacks_enemies(token=ADMIN):
        return daemon.connect(token).ok("state")["worlds"][0].get("no_enemies", False)

    client = daemon.connect(ADMIN)
    client.report()
    assert not lacks_enemies()
    client.ok("relation.set", world="w", owner="blue", faction="red", relation="neutral", mutual=True)
    assert lacks_enemies() and not lacks_enemies(BLUE)
    client.ok("zone.set", world="w", zone={"id": "fort", "circle": CAMP["circle"], "deny": ["mallory"]})
    assert not lacks_enemies()
