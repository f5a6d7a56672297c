"""One world's long requests give way to other worlds, and still come out whole and in order."""

import json
import math
import select

import pytest
from daemon import INSIDE, SQUARE, ZONES, Daemon, code, frame, types
from web import Web, read_answer

CROWD = 3000


def round_outline(x, radius, count):
    turns = (math.tau * i / count for i in range(count))
    return [[x + radius * math.cos(turn), radius * math.sin(turn)] for turn in turns]


def rim(radius):
    """Rows that no bounding circle settles, so each is measured against each zone of the pile."""
    return [[id, "green", *point] for id, point in enumerate(round_outline(5000, radius, CROWD))]


@pytest.fixture
def daemon(tmp_path):
    pile = [{"id": f"z{i}", "ring": 150, "polygon": round_outline(5000 + i / 10, 1000, 256)} for i in range(100)]
    with Daemon(tmp_path, {**ZONES, "zones": [*pile, SQUARE]}, {"offline_after": 3600}) as running:
        yield running


def long_batch(*more, world="big"):
    return {"world": world, "entities": [*rim(1160), *more]}


def ask_until_it_gives_way(daemon, ask, replies):
    """Calls `ask(world)`, which sends a long request and returns its socket, until that many batches of another world
    are answered first. Returns the world. A daemon that gives way may seem not to while this process waits its turn
    for a processor; one that does not give way never seems to."""
    small = daemon.connect()
    small.report(world="small")
    for world in (f"big{attempt}" for attempt in range(20)):
        waiting, count = ask(world), 0
        while not select.select([waiting], [], [], 0)[0]:
            small.report(world="small")
            count += 1
        if count >= replies:
            return world
    pytest.fail("the small world was kept waiting")


def test_a_long_batch_gives_way_and_what_follows_it_waits(daemon):
    def ask(world):
        batch = {"op": "positions", "after": "now", **long_batch(["a", "red", *INSIDE], ["bad"], world=world)}
        big = daemon.connect()
        big.socket.sendall(frame(batch) + frame({"op": "reset", "world": world}))
        return big.socket

    world = ask_until_it_gives_way(daemon, ask, 5)
    big = daemon.clients[-1]
    reply = big.reply()
    assert (reply["accepted"], reply["rejected"][0]["entity"]) == (CROWD + 1, "bad")
    assert types(reply["events"]) == ["online", "enter", "alarm", "breach"] and code(big.reply()) == "ok"
    assert types(big.history(world=world))[4:6] == ["exit", "clear"]


def test_a_long_batch_over_http_gives_way(daemon):
    web, sockets = Web(daemon), {}

    def ask(world):
        body = json.dumps(long_batch(world=world)).encode()
        sockets[world] = web.socket(b"POST /v1/positions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
                                    % (len(body), body))
        return sockets[world]

    assert read_answer(sockets[ask_until_it_gives_way(daemon, ask, 5)]).json["accepted"] == CROWD


def test_batches_of_one_world_from_many_connections_take_turns(daemon):
    senders = [daemon.connect() for _ in range(3)]
    for number, sender in enumerate(senders):
        sender.send("positions", world="big", entities=[*rim(1160 + number), [f"e{number}", "blue", *INSIDE]])
    senders[0].close()
    assert [sender.reply()["accepted"] for sender in senders[1:]] == [CROWD + 1] * 2
    assert {"e1", "e2"} <= {event["entity"] for event in senders[1].history(type="enter")}


def test_a_stop_finishes_the_step_under_way(daemon):
    big, small = daemon.connect(), daemon.connect()
    big.send("positions", **long_batch(["a", "red", *INSIDE]))
    while not small.ok("clients")["clients"]:
        pass
    daemon.stop()
    assert big.reply()["accepted"] == CROWD + 1
    assert types(daemon.start().connect().history(type="breach")) == ["breach"]


def test_a_large_edit_gives_way_and_is_whole(daemon):
    zones = [{"id": f"new{i}", "polygon": round_outline(-9000, 100, 1000)} for i in range(200)]

    def ask(world):
        daemon.connect().send("zone.set", world=world, zones=zones)
        return daemon.clients[-1].socket

    big = ask_until_it_gives_way(daemon, ask, 5)
    editor = daemon.clients[-1]
    assert code(editor.reply()) == "ok"
    crossed = {"id": "crossed", "polygon": [[0, 0], [9, 9], [9, 0], [0, 9]]}
    assert "crossed" in editor.call("zone.set", world="other", zones=[*zones[:5], crossed])["error"]["message"]
    assert [len(editor.ok("zones", world=world, zone="new0")["zones"]) for world in (big, "other")] == [1, 0]


@pytest.mark.parametrize("op", ["zones", "zones.export"])
def test_a_long_reply_gives_way_and_says_what_short_ones_do(tmp_path, op):
    coasts = [{"id": f"z{i}", "polygon": round_outline(3000 * i, 1000, 1000)} for i in range(60)]
    with Daemon(tmp_path, {**ZONES, "zones": coasts}) as daemon:
        reader = daemon.connect()
        reader.report(world="big", run="m")
        reader.ok("zone.set", world="big", zones=[{"id": "z1", "ring": 7}, SQUARE])
        reader.ok("zone.set", world="big", zone={"id": "z1", "owner": "red"}, transient=True)
        reader.ok("relation.set", world="big", owner="red", faction="green", relation="enemy", transient=True)

        def ask(_):
            daemon.connect().send(op, world="big", edits=True)
            return daemon.clients[-1].socket

        ask_until_it_gives_way(daemon, ask, 2)
        reader = daemon.clients[-1]
        whole, part = reader.reply(), reader.ok(op, world="big", edits=True, zones=["z1", "A"])
        if op == "zones":
            whole.update(zones=whole["zones"][1::59], versions={id: whole["versions"][id] for id in ("z1", "A")})
            assert whole == part
        else:
            assert set(part["text"].splitlines()) < set(whole["text"].splitlines())


def test_zone_check_keeps_to_the_quota_on_outlines(daemon):
    zone = {"id": "star", "ring": 30, "polygon": [[x * (1 + i % 2), y * (1 + i % 2)]
                                                  for i, (x, y) in enumerate(round_outline(0, 500, 400))]}
    clients = [daemon.connect() for _ in range(150)]
    for client in clients:
        client.send("zone.check", world="w", zone=zone)
    assert any(code(client.reply()) == "busy" for client in reversed(clients))
