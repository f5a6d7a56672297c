"""Each node records the stretches of a world that it served."""

from commands import json_lines, picket, without
from daemon import INSIDE, OUTSIDE, RING, SQUARE, types, wait_until

RECORD = {"days": 1, "megabytes": 50}


def replayed(node):
    lines = picket("recording", "--world", "w", "--to", node.address).stdout
    return json_lines(picket("replay", "-", "--json", stdin=lines).stdout)


def test_each_nodes_recording_plays_its_own_events_again(start_node):
    a, b = (start_node(name, record=RECORD) for name in "ab")
    a.client.report(["raider", "red", *RING], time=1, run="one")
    b.client.ok("zone.set", world="w", zone={**SQUARE, "id": "B"})
    wait_until(lambda: "B" in a.owners())
    a.client.report(["raider", "red", *INSIDE], time=2, run="one")
    b.client.report(["raider", "red", *INSIDE], time=3, run="one")
    wait_until(lambda: not a.is_online())
    a.client.ok("zone.delete", world="w", zone="A")
    wait_until(lambda: "A" not in b.owners())
    b.client.report(["raider", "red", *OUTSIDE], time=4, run="one")
    a.client.report(["raider", "red", *INSIDE], time=5, run="one")
    wait_until(lambda: not b.is_online())
    for node in (a, b):
        events = node.client.history(world="w")
        assert {"breach", "config", "offline"} <= set(types(events))
        assert without(replayed(node), "seq", "episode") == without(events, "seq", "episode")


def test_the_node_that_served_a_moment_explains_it(start_node):
    a, b = (start_node(name, record=RECORD) for name in "ab")
    at = a.client.report(["raider", "red", *INSIDE], time=1, after="now")["events"][-1]["at"]
    b.client.report(["raider", "red", *OUTSIDE], time=2)
    wait_until(lambda: not a.is_online())
    question = {"world": "w", "entity": "raider", "zone": "A"}
    assert a.client.ok("explain", at=at, **question)["why"] == "intruder"
    assert b.client.ok("explain", **question)["why"] == "distance"
