"""Edits on the wire: runs, relations, versions and putting edits back."""

import pytest
import yaml
from daemon import FACTIONS, INSIDE, SQUARE, Daemon, code

HUT = {"id": "hut", "circle": {"center": [900, 0], "radius": 5}}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("edits"), settings={"offline_after": 3600}) as daemon:
        yield daemon.connect()


def test_an_edit_says_when_its_world_was_never_heard_from(client, world):
    assert client.ok("zone.set", world=world, zone=HUT)["unheard"]
    client.report(world=world)
    assert "unheard" not in client.ok("zone.delete", world=world, zone="hut")


def test_a_transient_edit_waits_for_its_run(client, world):
    client.report(world=world, run="m1", time=500)
    client.ok("zone.set", world=world, zone=HUT, transient=True, run="m2")
    assert client.ok("zones", world=world)["edited"] == {}
    client.report(world=world, run="m2", time=0)
    assert client.ok("zones", world=world)["edited"] == {"hut": "added"}
    assert code(client.call("zone.delete", world=world, zone="hut", transient=True, run="m1")) == "stale"
    client.ok("zone.delete", world=world, zone="hut", run="m1")


def test_relations_are_set_together_or_not_at_all_and_reverted(client, world):
    def factions():
        return client.ok("zones", world=world)["factions"]

    alliance = {"owner": "blue", "faction": "red", "relation": "friendly", "mutual": True}
    feud = {"owner": "green", "faction": "red", "relation": "enemy"}
    for bad in {**feud, "relation": "rival"}, {**alliance, "owner": "*"}, "red":
        reply = client.call("relation.set", world=world, relations=[alliance, bad])
        assert code(reply) == "bad_request" and "relations[1]" in reply["error"]["message"]
    assert factions() == FACTIONS
    client.ok("relation.set", world=world, relations=[alliance, feud])
    assert factions() == {"blue": {"friends": ["red"]}, "red": {"friends": ["blue"]}, "green": {"enemies": ["red"]}}
    client.ok("relation.revert", world=world, owner="red", faction="blue", mutual=True)
    assert factions() == {**FACTIONS, "green": {"enemies": ["red"]}}


@pytest.mark.parametrize("op, zone", [("zone.set", {"id": "A", "ring": 2}), ("zone.delete", "A"), ("zone.revert", "A"),
                                      ("zone.restore", "A")])
def test_an_edit_made_on_an_old_view_is_a_conflict(client, world, op, zone):
    old = client.ok("zones", world=world)["versions"]
    new = client.ok("zone.set", world=world, zone={"id": "A", "ring": 1}, expect=old)["versions"]
    assert old != new == client.ok("zones", world=world)["versions"]
    for expect in old, {"A": None}, {"A": False}, {**new, "hut": "some"}:
        assert code(client.call(op, world=world, zone=zone, expect=expect)) == "conflict"
    assert code(client.call(op, world=world, zone=zone, expect={"A": 7})) == "bad_request"
    reply = client.ok(op, world=world, zone=zone, expect={**new, "hut": None})
    assert reply["versions"] == {"A": client.ok("zones", world=world)["versions"].get("A")}


def test_a_zones_edits_can_be_put_back_exactly(client, world):
    def edits():
        return client.ok("zones", world=world, edits=True)["edits"]

    client.report(world=world)
    client.ok("zone.set", world=world, zone={"id": "A", "ring": 1})
    client.ok("zone.set", world=world, zone={"id": "A", "owner": "red"}, transient=True)
    before = edits()
    lasting = yaml.safe_load(client.ok("zones.export", world=world, lasting=True)["text"])["zones"][0]
    assert (before["A"]["lasting"], lasting["owner"], lasting["ring"]) == ({"ring": 1}, "blue", 1)
    client.ok("zone.delete", world=world, zone="A")
    client.ok("zone.restore", world=world, zone="A", edits=before["A"])
    assert edits() == before
    client.ok("zone.restore", world=world, zone="A")
    assert edits() == {}


def test_a_second_guest_leaves_the_first_one_welcome(client, world):
    for guest in "ab":
        client.ok("zone.set", world=world, zone={"id": SQUARE["id"], "allow_add": [guest]})
    reply = client.report(["a", "red", *INSIDE], ["b", "red", *INSIDE], world=world, after="now", type="alarm")
    assert reply["events"] == []
