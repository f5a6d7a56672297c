"""What the first release left in the bucket, a fleet that is being upgraded, and a release yet to come."""

import json
import subprocess

import msgpack
import pytest
from daemon import INSIDE, OUTSIDE, PICKET, code, wait_until
from node import open_alarms
from released import RELEASES, differences, edits_in_force
from released_program import released_program

RAIDER = ["raider", "red", *INSIDE]


def camp(name):
    return {"id": name, "circle": {"center": [900, 900], "radius": 5}}


def status(node):
    return subprocess.run([PICKET, "status", "--to", node.address], capture_output=True, text=True).stdout


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_entry_opens_whole_and_goes_on(nats, start_node, release):
    zones, entry = (release / "zones.json").read_text(), (release / "bucket-entry.msgpack").read_bytes()
    expected, old = json.loads((release / "expected.json").read_text())["bucket"], msgpack.unpackb(entry)
    a = start_node("a", zones=zones)
    nats.put("world.w", entry)
    wait_until(lambda: a.holder() == ("old", old["epoch"]))
    assert differences(expected, edits_in_force(a.client, "w")) == []

    a.client.report(run=old["pulse"]["run"], time=old["pulse"]["time"] + 1)
    assert a.holder() == ("a", old["epoch"] + 1)
    wait_until(lambda: nats.record()["edits"][0] == 2)
    a.kill()
    b = start_node("b", zones=zones)
    assert nats.record()["format"] == 2
    assert differences(expected, edits_in_force(b.client, "w")) == []
    b.client.ok("zone.set", world="w", zone=camp("newer"))
    assert set(b.owners()) == {zone["id"] for zone in expected["zones"]} | {"newer"}


def test_edits_of_a_later_release_are_left_alone_and_told_of(nats, a):
    a.client.report(run="first")
    a.client.ok("zone.set", world="w", zone=camp("known"))
    record = nats.record()
    later = {"format": 3, "edits": b"\x03 whatever", "edition": record["edition"] + 1, "editor": "z", "novel": [1]}
    nats.put("world.w", msgpack.packb({**record, **later}))
    wait_until(lambda: "cannot read the edits" in status(a))
    error = a.client.call("zone.set", world="w", zone=camp("refused"))["error"]
    assert error["code"] == "storage" and "upgrade this node" in error["message"]
    a.client.report(RAIDER, run="second")
    wait_until(lambda: nats.record()["pulse"]["run"] == "second")
    assert nats.record().items() >= later.items()
    assert a.log.count("newer format") == 1 and "known" in a.owners() and ("alarm", 1) in a.story()


def test_a_fleet_is_upgraded_one_node_at_a_time(nats, start_node):
    old, new = start_node("old", program=released_program()), start_node("new")
    old.client.report(RAIDER, time=1, run="one")
    old.client.ok("zone.set", world="w", zone=camp("first"))
    wait_until(lambda: "first" in new.owners())
    assert "node old runs an earlier release" in status(new)

    new.client.report(RAIDER, time=2, run="one")
    wait_until(lambda: not old.is_online())
    error = new.client.call("zone.set", world="w", zone=camp("refused"))["error"]
    assert error["code"] == "storage" and "node old" in error["message"]
    old.client.ok("zone.set", world="w", zone=camp("second"))
    wait_until(lambda: "second" in new.owners())
    assert new.is_online() and new.holder() == ("new", 2)
    assert code(old.client.call("positions", world="w", time=1, run="one")) == "stale"

    old.client.report(RAIDER, time=3, run="one")
    wait_until(lambda: not new.is_online())
    for node in (old, new):
        node.wait_until_relayed()
    assert open_alarms(nats.events()) == {("w", "A")} and "cannot be read" not in old.log

    old.stop()
    old.program = PICKET
    old.start().join()
    wait_until(lambda: code(new.client.call("zone.set", world="w", zone=camp("third"))) == "ok")
    wait_until(lambda: set(old.owners()) == {"A", "first", "second", "third"})
    old.client.report(["raider", "red", *OUTSIDE], time=4, run="one")
    old.wait_until_relayed()
    assert old.holder() == ("old", 3) and open_alarms(nats.events()) == set()
