"""Large frames, replies and reloads are served a part at a time, and come out as if they were not."""

import select
import socket
from concurrent.futures import ThreadPoolExecutor

import msgpack
import pytest
from daemon import INSIDE, OUTSIDE, SQUARE, ZONES, Daemon, code, frame, types, wait_until
from web import Web

CROWD, WORLDS = 12_000, 150
PADDING = bytes(600_000)


def crowd(count=CROWD):
    return [[id, "green", *INSIDE, {"label": f"player {id}"}] for id in range(count)]


def fill(client):
    """One world that is large enough to be paused in, among many small ones."""
    for number in range(WORLDS):
        client.report(*crowd(CROWD if number == WORLDS // 2 else 20), world=f"w{number}")


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("slices"), {**ZONES, "timeout": 3600}, {"offline_after": 3600}) as running:
        fill(running.connect())
        yield running


def present(worlds):
    return {(world["world"], each["entity"]) for world in worlds for zone in world["zones"] for each in zone["present"]}


def test_a_subscription_goes_on_from_exactly_the_state_that_it_was_given(daemon):
    def walk(game):
        """Each batch brings in somebody new, so an event that is lost or told twice shows."""
        step = 0
        while not subscribed:
            step += 1
            game.report([f"new{step}", "green", *INSIDE], world=f"w{(step % 3) * (WORLDS // 2 - 1) + 1}")
        return game.report(["last", "green", *INSIDE], world="w0")["seq"]

    subscribed, watchers = False, [daemon.connect() for _ in range(3)]
    with ThreadPoolExecutor(1) as pool:
        last_seq = pool.submit(walk, daemon.connect())
        try:
            for watcher in watchers:
                watcher.send("subscribe")
            replies = [watcher.reply() for watcher in watchers]
        finally:
            subscribed = True
    final = daemon.connect().ok("state")["worlds"]
    assert [world["world"] for world in final] == [f"w{number}" for number in range(WORLDS)]
    for watcher, reply in zip(watchers, replies):
        entered = [(event["world"], event["entity"]) for event in watcher.take(last_seq.result() - reply["seq"])]
        assert sorted([*present(reply["worlds"]), *entered]) == sorted(present(final))


def test_find_counts_everyone_once_and_puts_exact_matches_first(client):
    reply = client.ok("find", search="player 19", limit=1000)
    in_crowd = sum("19" in str(id) for id in range(CROWD))
    assert reply["total"] == WORLDS - 1 + in_crowd == len(reply["entities"])
    assert [(each["world"], each["entity"]) for each in reply["entities"][:WORLDS + 1]] == [
        *((f"w{number}", "19") for number in range(WORLDS)), (f"w{WORLDS // 2}", "119")]


def test_a_large_worlds_entities_are_counted_once_with_those_in_zones_first(tmp_path):
    with Daemon(tmp_path, {**ZONES, "timeout": 3600}, {"offline_after": 3600}) as daemon:
        client = daemon.connect()
        client.report(["other", "green", *INSIDE], world="small")
        client.report(*([id, "green", *(INSIDE if id % 5000 == 4999 else OUTSIDE)] for id in range(50_000)), time=7)
        reply = client.ok("entities", world="w", limit=13)
        assert [int(row[0]) for row in reply["entities"]] == [*range(4999, 50_000, 5000), 0, 1, 2]
        assert (reply["total"], reply["time"], reply["online"]) == (50_000, 7, True)
        assert client.ok("entities", world="w", limit=3, zones=["A"])["total"] == 10


def test_a_reader_that_leaves_holds_no_world_up(daemon, client):
    for op, more in (("state", {}), ("find", {}), ("subscribe", {}), ("entities", {"world": f"w{WORLDS // 2}"})):
        reader = daemon.connect()
        reader.send(op, search="player", **more)
        reader.close()
    assert client.report(world=f"w{WORLDS // 2}")["accepted"] == 0


def test_requests_around_a_large_frame_keep_their_order(daemon, client):
    large = msgpack.packb({"op": "ping", "ref": 2, "padding": PADDING})
    client.socket.sendall(frame({"op": "ping", "ref": 1}) + frame(large) + frame(large + b"\0") + frame(large[:-1])
                          + frame({"op": "ping", "ref": 3}) + frame(large))
    client.socket.shutdown(socket.SHUT_WR)
    assert [(code(reply), reply.get("ref")) for reply in (client.reply() for _ in range(6))] == [
        ("ok", 1), ("ok", 2), ("bad_request", None), ("bad_request", None), ("ok", 3), ("ok", 2)]
    assert client.is_closed()


def test_events_wait_for_a_reply_that_is_half_sent(daemon):
    slow = daemon.connect(receive_bytes=4096)
    seq = slow.ok("subscribe", after="now")["seq"]
    slow.socket.sendall(frame({"op": "state"}) * 5)
    select.select([slow.socket], [], [])
    daemon.connect().report(["late", "green", *INSIDE], world="w0")
    assert [len(slow.reply()["worlds"]) for _ in range(5)] == [WORLDS] * 5
    assert [(event["seq"], event["entity"]) for event in slow.take(1)] == [(seq + 1, "late")]


def test_a_reload_reaches_every_world_before_anyone_asks_about_it(tmp_path):
    with Daemon(tmp_path, {**ZONES, "timeout": 3600}, {"offline_after": 3600}) as daemon:
        admin, asker = daemon.connect(), daemon.connect()
        fill(admin)
        before = admin.ok("state", present=False)["seq"]
        daemon.write_zones({**ZONES, "timeout": 3600, "zones": [{**SQUARE, "id": "B"}]})
        admin.send("reload")
        wait_until(lambda: asker.ok("zones", world="unheard")["zones"][0]["id"] == "B")
        assert asker.ok("zones", world=f"w{WORLDS - 1}")["zones"][0]["id"] == "B"
        worlds = asker.ok("state", present=False)["worlds"]
        assert {zone["zone"] for world in worlds for zone in world["zones"]} == {"B"}
        assert admin.reply()["seq"] == before + 1 + 2 * (CROWD + 20 * (WORLDS - 1))
        assert sorted(types(admin.history(before, world=f"w{WORLDS - 1}", types=["enter", "exit"]))) == (
            ["enter"] * 20 + ["exit"] * 20)


def test_only_a_batch_with_nothing_to_store_passes_a_long_commit(tmp_path, slow_disk):
    flag = tmp_path / "hang"
    with Daemon(tmp_path, {**ZONES, "timeout": 3600}, {"offline_after": 3600},
                env={**slow_disk, "PICKET_TEST_HANG": str(flag)}) as daemon:
        big, quiet, loud, second = (daemon.connect() for _ in range(4))
        loud.report(["p", "red", *OUTSIDE], world="loud")
        stored = quiet.report(["p", "red", *OUTSIDE], world="quiet")["seq"]
        flag.touch()
        big.send("positions", world="big", entities=crowd())
        wait_until(lambda: f"picket_positions_total {CROWD + 2}\n" in Web(daemon).get("/metrics").text)
        loud.send("positions", world="loud", entities=[["p", "red", *INSIDE]])
        wait_until(lambda: f"picket_positions_total {CROWD + 3}\n" in Web(daemon).get("/metrics").text)
        second.send("positions", world="loud", entities=[["p", "red", *INSIDE]])

        for after in (None, 0, "now"):
            reply = quiet.report(["p", "red", *OUTSIDE], world="quiet", after=after)
            assert (reply["seq"], reply.get("next", stored)) == (stored, stored)
        assert not select.select([big.socket, loud.socket, second.socket], [], [], 0)[0]
        flag.unlink()
        assert stored < big.reply()["seq"] < loud.reply()["seq"] == second.reply()["seq"]
