"""Frames and connections on the TCP port."""

import random
import signal
import socket
import struct

import msgpack
import pytest
from daemon import INSIDE, OUTSIDE, Daemon, code, frame, types


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("tcp")) as running:
        yield running


def batch(world, ref):
    return frame({"op": "positions", "world": world, "ref": ref,
                  "entities": [["a", "red", *(OUTSIDE if ref % 2 else INSIDE)]]})


def test_frames_may_be_cut_at_any_byte(daemon):
    client, pacer = daemon.connect(), daemon.connect()
    pair = frame({"op": "ping", "ref": 1}) + frame({"op": "ping", "ref": 2})
    for cut in range(1, len(pair)):
        client.socket.sendall(pair[:cut])
        pacer.ok("ping")  # by now the daemon has read the first piece
        client.socket.sendall(pair[cut:])
        assert [client.reply(), client.reply()] == [{"ok": True, "ref": 1}, {"ok": True, "ref": 2}]


def test_pipelined_requests_of_every_pace_are_answered_in_order(daemon):
    chance = random.Random(1)
    others = [{"op": "ping"}, {"op": "state"}, {"op": "nonsense"}, {"op": "events", "after": 0, "limit": 1},
              {"op": "zones", "world": "order", "outline": True}]
    stream = b"".join(batch("order", ref) if chance.random() < 0.7 else frame({**chance.choice(others), "ref": ref})
                      for ref in range(400))
    client = daemon.connect()
    while stream:
        size = chance.choice([1, 3, 50, 5000])
        client.socket.sendall(stream[:size])
        stream = stream[size:]
    assert [client.reply()["ref"] for _ in range(400)] == list(range(400))


@pytest.mark.parametrize("ref", [0, -1, 2**64 - 1, -2**63, 7.0])
def test_ref_comes_back_with_replies_and_refusals(daemon, ref):
    client = daemon.connect()
    assert client.call("ping", ref=ref)["ref"] == client.call("nonsense", ref=ref)["ref"] == ref


@pytest.mark.parametrize("body, expected", [
    (b"", "bad_request"),
    (b"\xc1", "bad_request"),
    (msgpack.packb(["ping"]), "bad_request"),
    (msgpack.packb({"ref": 1}), "bad_request"),
    (msgpack.packb({"op": 3}), "bad_request"),
    (msgpack.packb({"op": "ping", "ref": "one"}), "bad_request"),
    (msgpack.packb({"op": "ping"}) * 2, "bad_request"),
    (msgpack.packb({"op": "ping"})[:-1], "bad_request"),
    (b"\x81\xa2op\xa3\xff\n\x1b", "unknown_op"),
    (msgpack.packb({"op": ""}), "unknown_op"),
    (msgpack.packb({"later": [1], 5: None, "op": "ping"}), "ok"),
])
def test_a_bad_frame_leaves_the_connection_usable(daemon, body, expected):
    client = daemon.connect()
    client.socket.sendall(frame(body))
    assert code(client.reply()) == expected
    client.ok("ping")


def test_replies_that_are_due_come_before_the_refusal_of_a_long_frame(daemon):
    client = daemon.connect()
    client.socket.sendall(batch("long", 0) + struct.pack(">I", 2**32 - 1) + bytes(100_000))
    assert [code(client.reply()), code(client.reply())] == ["ok", "too_large"]
    assert client.is_closed()


def test_a_client_that_has_finished_sending_gets_every_reply(daemon):
    client = daemon.connect()
    client.socket.sendall(b"".join(batch("half", ref) for ref in range(50)) + frame({"op": "reload", "ref": 50})
                          + batch("half", 51)[:-3])
    client.socket.shutdown(socket.SHUT_WR)
    assert [client.reply()["ref"] for _ in range(51)] == list(range(51))
    assert client.is_closed()


def test_clients_may_vanish_in_the_middle_of_anything(daemon):
    requests = [batch("vanish", 0), batch("vanish", 1)[:9], frame({"op": "subscribe", "after": 0}),
                frame({"op": "reload"}), frame({"op": "zones", "world": "vanish", "outline": True}),
                frame({"op": "events", "after": 0})]
    for request in requests * 5:
        client = daemon.connect()
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.socket.sendall(request * 3)
        client.close()
    daemon.connect().ok("reload")


def test_a_closed_connection_ends_nothing(daemon):
    game = daemon.connect()
    game.report(["a", "red", *INSIDE], world="closed")
    game.close()
    assert daemon.connect().ok("state", worlds=["closed"])["worlds"][0]["zones"][0]["status"] == "breach"


def test_a_browser_is_told_which_port_it_wants(daemon):
    client = daemon.connect()
    client.socket.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
    answer = client.reader.read()
    assert answer.startswith(b"HTTP/1.1 400 ") and b"`http` port" in answer


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly_whatever_clients_are_doing(tmp_path, number):
    with Daemon(tmp_path) as daemon:
        watcher, game, silent, halfway = daemon.subscribe(), daemon.connect(), daemon.connect(), daemon.connect()
        halfway.socket.sendall(batch("w", 0)[:9])
        daemon.connect(receive_bytes=1024).socket.sendall(frame({"op": "hello"}) * 1000)
        game.report(["a", "red", *INSIDE])
        daemon.process.send_signal(number)
        assert daemon.process.wait(30) == 0, daemon.log
        assert types(watcher.take(4)) == ["online", "enter", "alarm", "breach"]
        assert watcher.is_closed() and game.is_closed() and silent.is_closed()
