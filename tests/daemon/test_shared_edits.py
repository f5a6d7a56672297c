"""What several editors of one world rely on: `expect` for relations, and the edits of deleted zones."""

import math

import pytest
from daemon import ZONES, Daemon, code

PAIR = {"owner": "blue", "faction": "green"}


@pytest.fixture
def client(tmp_path):
    with Daemon(tmp_path, ZONES) as daemon:
        yield daemon.connect()


def test_a_relation_is_edited_only_if_its_edits_are_as_expected(client):
    def edits():
        return client.ok("zones", world="w", edits=True)["relation_edits"]

    back = {"owner": "green", "faction": "blue"}
    reply = client.ok("relation.set", world="w", **PAIR, relation="enemy", expect=[back, PAIR])
    assert reply["relation_edits"] == [back, {**PAIR, "lasting": "enemy"}]
    client.ok("relation.set", world="w", **PAIR, relation="neutral", transient=True)
    before = edits()
    for stale in ([PAIR], reply["relation_edits"], [{**PAIR, "transient": "neutral"}], [{**back, "lasting": 1}]):
        assert code(client.call("relation.set", world="w", **PAIR, relation="friendly", expect=stale)) == "conflict"
        assert code(client.call("relation.revert", world="w", **PAIR, expect=stale)) == "conflict"
    for bad in ({"blue": "x"}, ["blue"], [{"owner": "blue"}], [{**PAIR, "faction": "x" * 999}], True):
        assert code(client.call("relation.revert", world="w", **PAIR, expect=bad)) == "bad_request"
    assert edits() == before
    assert client.ok("relation.revert", world="w", **PAIR, expect=before)["relation_edits"] == [PAIR]


def test_the_event_of_a_deletion_has_the_edits_unless_they_are_none_or_large(client):
    def outline(count):
        return [[1000 * turn(2 * math.pi * i / count) for turn in (math.cos, math.sin)] for i in range(count)]

    client.ok("zone.set", world="w", zone={"id": "large", "polygon": outline(4000)})
    client.ok("zone.set", world="w", zone={"id": "small", "polygon": outline(3000)})
    small = client.ok("zones", world="w", edits=True)["edits"]["small"]
    for zone in ("A", "large", "small"):
        client.ok("zone.delete", world="w", zone=zone)
    deletions = [event for event in client.history() if event.get("action") == "zone.delete"]
    assert [event.get("edits") for event in deletions] == [None, None, small]


def test_a_forgotten_player_is_not_named_in_the_edits_of_a_deleted_zone(client):
    client.ok("zone.set", world="w", zone={"id": "camp", "ring": 7656, "allow": [7656, "bob"], "follow": 7656,
                                           "circle": {"center": [0, 0], "radius": 9}})
    client.ok("zone.set", world="w", zone={"id": "A", "deny_add": [7656], "follow": {"entity": 7656, "rotate": True}})
    for zone in ("camp", "A"):
        client.ok("zone.delete", world="w", zone=zone)
    alias = client.ok("forget", world="w", entity=7656)["alias"]
    camp, square = (event["edits"]["lasting"] for event in client.history() if event.get("action") == "zone.delete")
    assert (sorted(camp["allow"]), camp["follow"], camp["ring"]) == (["bob", alias], alias, 7656)
    assert (square["deny_add"], square["follow"]["entity"]) == ([alias], alias)
