"""Clients that say nothing, drip, never read or ask too much do not stop a good one."""

import resource
import select
import signal
import struct
from contextlib import suppress

import pytest
from daemon import INSIDE, PLAIN_PICKET, ZONES, Daemon, code, frame, types, wait_until

SECRET = "sixteen-or-more-characters"
TOKENS = [{"name": "all", "secret": SECRET, "can": ["admin"]}]


def discs(count):
    return {**ZONES, "zones": [{"id": str(id), "ring": 5, "circle": {"center": [id * 30, 0], "radius": 9}}
                               for id in range(count)]}


def is_readable(client, milliseconds=0):
    poll = select.poll()
    poll.register(client.socket, select.POLLIN)
    return bool(poll.poll(milliseconds))


def send_what_fits(client, data):
    client.socket.setblocking(False)
    with suppress(BlockingIOError, ConnectionError):
        while data:
            data = data[client.socket.send(data):]
    client.socket.settimeout(60)


def test_at_the_connection_limit_the_oldest_silent_one_makes_way(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"connections": 4}, "tokens": TOKENS}) as daemon:
        good, stranger, silent = [daemon.connect(SECRET), daemon.connect(SECRET)], daemon.connect(), daemon.connect()
        assert code(stranger.call("ping")) == "unauthorized"
        for evicted in stranger, silent:
            assert not is_readable(evicted)
            good.append(daemon.connect(SECRET))
            assert code(evicted.reply()) == "busy" and evicted.is_closed()
        refused = daemon.connect()
        assert code(refused.reply()) == "busy" and refused.is_closed()
        for client in good:
            client.ok("ping")


def test_using_up_the_descriptors_stops_neither_a_client_nor_a_reload(tmp_path):
    with Daemon(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))) as daemon:
        watcher = daemon.subscribe(types=["alarm"])
        for _ in range(300):
            daemon.connect()
        game = daemon.connect()
        game.ok("reload")
        game.report(["a", "red", *INSIDE])
        assert types(watcher.take(1)) == ["alarm"] and len(game.history()) == 4


def test_deadlines(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"request_seconds": 0.5}, "tokens": TOKENS}) as daemon:
        idle, steady, dripping, silent, chatty = (daemon.connect(token) for token in [SECRET] * 3 + [None] * 2)
        ping = frame({"op": "ping"})
        dripping.socket.sendall(struct.pack(">I", 100_000))
        steady.socket.sendall(ping[:5])
        while not is_readable(dripping, 20):
            dripping.socket.sendall(b"x")
            steady.socket.sendall(ping[5:] + ping[:5])  # always in the middle of a frame, but never the same
            assert code(steady.reply()) == "ok"
        assert code(dripping.reply()) == "bad_request" and dripping.is_closed()
        assert code(silent.reply()) == "unauthorized" and silent.is_closed()
        wait_until(lambda: "in time" in chatty.call("ping")["error"]["message"])
        idle.ok("ping")


@pytest.mark.parametrize("token", [None, SECRET])
def test_clients_that_never_read_are_not_heard(tmp_path, token):
    settings = {"tokens": TOKENS, "limits": {"buffered_megabytes": 8}}
    with Daemon(tmp_path, discs(2000), settings, program=PLAIN_PICKET) as daemon:
        game, requests = daemon.connect(SECRET), frame({"op": "zones", "world": "w"}) * 50_000
        for _ in range(30):
            send_what_fits(daemon.connect(token, receive_bytes=1024), requests)
        for _ in range(10):
            game.report(["a", "red", *INSIDE])
        wait_until(lambda: game.call("positions", world="w", padding=bytes(1 << 20))["ok"])
        game.ok("reload")
        assert daemon.memory_mib("VmHWM") < 80


def test_full_buffers_refuse_a_large_frame_until_those_who_sit_on_them_give_way(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"buffered_megabytes": 4}}) as daemon:
        large, game = frame({"op": "ping", "padding": bytes(3 << 20)}), daemon.connect()

        def hog_that_is_in_the_way():
            """One that has sat for a second already gives way at once, so it may take another."""
            hog = daemon.connect()
            hog.socket.sendall(large[:-1])
            if any(code(game.call("ping", padding=bytes(3 << 20))) == "busy" for _ in range(3)):
                return hog
            hog.close()

        game.ok("ping", padding=bytes((4 << 20) - 100))
        assert code(game.call("ping", padding=bytes(5 << 20))) == "busy"
        hog = wait_until(hog_that_is_in_the_way)
        game.report(["a", "red", *INSIDE])
        wait_until(lambda: game.call("ping", padding=bytes(3 << 20))["ok"])
        assert code(hog.reply()) == "busy"
        hog.socket.sendall(large[-1:])
        hog.ok("ping")


def test_long_filters_leave_room_for_batches(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"buffered_megabytes": 2}}) as daemon:
        names = list(range(10_000))
        first, second = daemon.subscribe(entities=names), daemon.subscribe(types=["alarm"])
        refusal = second.call("subscribe", entities=names, ref=3)
        assert (code(refusal), refusal["ref"]) == ("busy", 3)
        first.ok("subscribe", entities=names)
        first.report(["a", "red", *INSIDE], padding=bytes(1 << 20))
        assert types(second.take(1)) == ["alarm"]


def test_a_pipeline_of_slow_requests_takes_turns_with_other_clients(tmp_path):
    with Daemon(tmp_path, discs(5000)) as daemon:
        game, hog = daemon.connect(), daemon.connect()
        game.report()
        hog.socket.sendall(frame({"op": "state", "zones": ["0"]}) * 1000 + frame({"op": "positions", "world": "last"}))
        hog.reply()
        assert game.ok("state", worlds=["last"])["worlds"] == []


def test_steps_from_many_connections_wait_for_the_journal(tmp_path):
    """Each batch is a few KB, and makes 6 MB of events."""
    stack = {"zones": [{"id": str(id), "circle": {"center": [0, 0], "radius": 9}} for id in range(200)]}
    with Daemon(tmp_path, stack, {"retain": {"megabytes": 16}}, program=PLAIN_PICKET) as daemon:
        games = [daemon.connect() for _ in range(30)]
        daemon.process.send_signal(signal.SIGSTOP)
        for turn, game in enumerate(games):
            game.send("positions", world="w", entities=[[id, "a", 50 * (turn % 2), 0] for id in range(200)])
        daemon.process.send_signal(signal.SIGCONT)
        assert [game.reply()["accepted"] for game in games] == [200] * 30
        assert daemon.memory_mib("VmHWM") < 120


def test_outlines_do_not_pile_up(tmp_path):
    with Daemon(tmp_path, discs(1000), program=PLAIN_PICKET) as daemon:
        good, greedy = daemon.connect(), [daemon.connect() for _ in range(63)]
        for client in greedy:
            client.send("zones", world="w", outline=True)
        assert len(good.ok("zones", world="w", outline=True, zones=["7"])["outlines"]) == 1
        assert not all(map(is_readable, greedy))
        latecomers = [daemon.connect() for _ in range(100)]
        for client in latecomers:
            client.send("zones", world="w", outline=True)
        wait_until(lambda: sum(map(is_readable, latecomers)) >= 50)
        assert code(next(filter(is_readable, latecomers)).reply()) == "busy"
        good.report(["a", "red", *INSIDE])
        assert daemon.memory_mib("VmHWM") < 300
