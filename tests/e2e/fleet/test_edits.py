"""Run-time edits follow their world."""

import json
import math
import socket
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from daemon import INSIDE, code, types, wait_until
from nats import PASSWORD
from node import Node

RAIDER = ["raider", "red", *INSIDE]
CAPTURE = {"id": "A", "owner": "red"}


def camp(name):
    return {"id": name, "circle": {"center": [900, 900], "radius": 5}}


def test_every_kind_of_edit_follows_the_world(a, b):
    a.client.report(RAIDER, run="first")
    a.client.ok("zone.set", world="w", zones=[CAPTURE, camp("gone")])
    a.client.ok("zone.delete", world="w", zone="gone")
    a.client.ok("zone.set", world="w", zone=camp("brief"), transient=True)
    a.client.ok("relation.set", world="w", owner="red", faction="green", relation="enemy")
    zones = a.client.ok("zones", world="w")
    a.kill()
    b.client.report(RAIDER, ["scout", "green", *INSIDE], run="first")
    assert b.client.ok("zones", world="w") == zones
    assert [(e["owner"], e["entity"]) for e in b.client.history(types=["alarm"])] == [("red", "scout")]


def test_transient_edits_end_with_their_mission_wherever_it_ends(a, b):
    for world in ["reset", "rerun", "moved"]:
        a.client.report(world=world, run="first")
        a.client.ok("zone.set", world=world, zone=CAPTURE, transient=True)
    a.client.ok("reset", world="reset")
    a.client.report(world="rerun", run="second")
    a.kill()
    for world, run in [("reset", "first"), ("rerun", "second"), ("moved", "second")]:
        b.client.report(world=world, run=run)
        assert b.owners(world) == {"A": "blue"}


def test_an_edit_at_another_node_reaches_the_world_without_taking_it(a, b):
    a.client.report(RAIDER)
    b.client.ok("zone.set", world="w", zone=CAPTURE)
    wait_until(lambda: a.owners() == {"A": "red"})
    assert types(a.client.history(4)) == ["exit", "clear", "config", "enter"]
    assert a.holder() == ("a", 1)
    b.client.ok("reset", world="w", edits=True)
    wait_until(lambda: a.owners() == {"A": "blue"})
    assert types(a.client.history())[-2:] == ["alarm", "breach"]


def test_edits_at_two_nodes_at_once_are_all_kept(a, b):
    def add_camps(node):
        client = node.connect()
        for i in range(30):
            client.ok("zone.set", world="w", zone=camp(f"{node.name}{i}"))

    a.client.report()
    with ThreadPoolExecutor() as pool:
        list(pool.map(add_camps, [a, b]))
    b.client.ok("zone.delete", world="w", zone="a29")
    wait_until(lambda: set(a.owners()) == {"A"} | {f"{n}{i}" for n in "ab" for i in range(30)} - {"a29"})


def test_a_refused_edit_changes_nothing_anywhere(a, b):
    outline = [[1000 * math.cos(i * math.tau / 70000), 1000 * math.sin(i * math.tau / 70000)] for i in range(70000)]
    a.client.report()
    assert code(a.client.call("zone.set", world="w", zones=[CAPTURE, {"id": "shapeless"}])) == "bad_request"
    assert code(a.client.call("zone.delete", world="w", zone="nowhere")) == "unknown_zone"
    assert code(a.client.call("zone.set", world="w", zone={"id": "huge", "polygon": outline})) == "too_large"
    assert a.story() == [("online", 1)]
    a.kill()
    b.client.report()
    assert b.owners() == {"A": "blue"}


def test_edits_are_refused_without_nats_but_a_reset_is_not(nats, a):
    a.client.report(RAIDER)
    nats.kill()
    error = a.client.call("zone.set", world="w", zone=CAPTURE)["error"]
    assert error["code"] == "storage" and "NATS" in error["message"]
    assert code(a.client.call("reset", world="w", edits=True)) == "storage"
    a.client.ok("reset", world="w")
    assert types(a.client.history(4)) == ["exit", "clear"]
    nats.start()
    a.join().client.ok("zone.set", world="w", zone=CAPTURE)


def test_a_bucket_that_is_lost_is_filled_again(nats, a, start_node):
    a.client.report()
    for i in range(20):
        a.client.ok("zone.set", world="w", zone={**CAPTURE, "ring": i})
    nats.patiently(lambda session: session.api("STREAM.DELETE.KV_picket"))
    b = start_node("b")
    wait_until(lambda: b.holder() == ("a", 1))
    b.client.ok("zone.set", world="w", zone=camp("new"))
    wait_until(lambda: a.owners() == {"A": "red", "new": None})


def test_requests_over_http_wait_for_the_fleet_too(a, b):
    def post(node, op, **fields):
        with urllib.request.urlopen(f"http://127.0.0.1:{node.http_port}/v1/{op}", json.dumps(fields).encode()) as reply:
            return json.load(reply)

    assert post(a, "zone.set", world="w", zone={"id": "A", "ring": 1})["ok"]
    events = post(b, "positions", world="w", entities=[RAIDER], after=0)["events"]
    assert [(event["type"], event["epoch"]) for event in events][:2] == [("online", 1), ("enter", 1)]
    assert b.client.ok("zones", world="w")["zones"][0]["ring"] == 1


class Wire:
    """Stands between a node and NATS. It cuts the node off at the first message that has `mark`,
    and delivers that message only when it is told to."""

    def __init__(self, nats, mark):
        self.listener, self.nats, self.mark = socket.create_server(("127.0.0.1", 0)), nats, mark
        self.url = f"nats://picket:{PASSWORD}@127.0.0.1:{self.listener.getsockname()[1]}"
        self.is_mended, self.may_deliver, self.has_delivered = (threading.Event() for _ in range(3))
        self.is_mended.set()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                self.is_mended.wait()
                far = socket.create_connection(("127.0.0.1", self.nats.ports[0]))
                for ends in [(near, far), (far, near)]:
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.mark and self.mark in data:
                    self.mark = None
                    self.is_mended.clear()
                    source.shutdown(socket.SHUT_RDWR)
                    self.may_deliver.wait()
                    sink.sendall(data)
                    self.has_delivered.set()
                    return
                sink.sendall(data)


@pytest.mark.parametrize("arrives", ["at once", "late"])
def test_a_refused_edit_that_reaches_the_bucket_is_taken_back(tmp_path, nats, b, arrives):
    wire = Wire(nats, b"doubted")
    with wire.listener, Node(tmp_path, "a", wire) as a:
        a.join().client.ok("zone.set", world="w", zone=CAPTURE)
        assert code(a.client.call("zone.set", world="w", zone=camp("doubted"))) == "storage"
        revision = nats.revision("world.w")
        if arrives == "at once":
            wire.may_deliver.set()
            wait_until(lambda: nats.revision("world.w") > revision)
            revision = nats.revision("world.w")
        wire.is_mended.set()
        wait_until(lambda: nats.revision("world.w") > revision)
        wire.may_deliver.set()
        assert wire.has_delivered.wait(10)
        for node in [b, a]:
            assert code(node.client.call("zone.delete", world="w", zone="doubted")) == "unknown_zone"
            assert node.owners() == {"A": "red"}


def test_a_node_that_starts_without_nats_knows_the_edits_of_worlds_it_never_had(nats, a, b):
    a.client.ok("zone.set", world="w", zone={"id": "A", "owner": "red"})
    wait_until(lambda: b.owners()["A"] == "red")
    b.stop()
    nats.kill()
    b.start().client.report(["guard", "blue", *INSIDE])
    assert ("alarm", 1) in b.story()
