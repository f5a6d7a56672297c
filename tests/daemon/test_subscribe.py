"""Pushed events: each exactly once, in order, to whoever asked."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from daemon import INSIDE, OUTSIDE, PLAIN_PICKET, SQUARE, ZONES, Daemon, code, types


@pytest.fixture(scope="module", autouse=True)
def unconcerned(tmp_path_factory):
    """A subscriber whose wait for its heartbeat passes while the other tests run."""
    with Daemon(tmp_path_factory.mktemp("heartbeat")) as daemon:
        watcher = daemon.subscribe(worlds=["other"])
        daemon.connect().report(["a", "red", *INSIDE])
        yield watcher


def seqs(events):
    return [event["seq"] for event in events]


def test_a_subscription_begins_with_the_state_or_from_a_cursor(tmp_path):
    with Daemon(tmp_path) as daemon:
        game, fresh, resumed, foreign, ahead = (daemon.connect() for _ in range(5))
        game.report(["a", "red", *INSIDE])
        journal = game.ok("hello")["journal"]
        reply = fresh.ok("subscribe")
        assert reply.keys() == {"ok", "seq", "journal", "worlds"}
        assert (reply["seq"], reply["worlds"][0]["zones"][0]["status"]) == (4, "breach")
        assert resumed.ok("subscribe", after=2, journal=journal) == {"ok": True, "seq": 4, "journal": journal}
        for reply in foreign.ok("subscribe", after=2, journal="another"), ahead.ok("subscribe", after=5):
            assert reply["gap"] and reply["worlds"]
        game.report(["a", "red", *OUTSIDE])
        assert seqs(resumed.take(4)) == [3, 4, 5, 6]
        for client in fresh, foreign, ahead:
            assert types(client.take(2)) == ["exit", "clear"]


def test_filters(tmp_path):
    twins = [SQUARE, {**SQUARE, "id": "B", "owner": "red"}, {"id": "C", "polygon": SQUARE["polygon"]}]
    fields = {"worlds": "world", "zones": "zone", "owners": "owner", "entities": "entity", "types": "type"}
    cases = [{"worlds": ["v"]}, {"zones": ["B", "C"]}, {"owners": ["blue"]}, {"entities": ["7"]},
             {"types": ["alarm", "clear"]}, {"worlds": ["w"], "owners": ["red"], "entities": ["b"]}]
    with Daemon(tmp_path, {**ZONES, "zones": twins}) as daemon:
        watchers, game = [daemon.subscribe(**case) for case in cases], daemon.connect()
        for world in "vw":
            game.report([7, "red", *INSIDE], ["b", "blue", *INSIDE], world=world)
            game.ok("reset", world=world)
        everything = game.history()
        for case, watcher in zip(cases, watchers):
            expected = [event for event in everything
                        if all(fields[key] not in event or event[fields[key]] in case[key] for key in case)]
            assert 0 < len(expected) < len(everything)
            watcher.ok("ping")
            assert watcher.pushed == expected == game.history(**case)
        assert game.history(entities=[7], zones=[]) == watchers[3].pushed


def test_a_second_subscription_replaces_the_first_unless_it_is_refused(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.subscribe(types=["enter"])
        client.ok("subscribe", types=["alarm"])
        assert code(client.call("subscribe", types="breach")) == "bad_request"
        client.report(["a", "red", *INSIDE])
        client.ok("ping")
        assert types(client.pushed) == ["alarm"]


def test_many_games_and_subscribers(tmp_path):
    games, steps = 12, 20
    total = games * (1 + steps // 2 * 5)

    def play(number):
        game = daemon.connect()
        for step in range(steps):
            game.report(["a", "red", *(OUTSIDE if step % 2 else INSIDE)], world=f"w{number}")
        return daemon.subscribe(after=0)

    with Daemon(tmp_path) as daemon, ThreadPoolExecutor(games) as pool:
        watchers = [daemon.subscribe() for _ in range(20)]
        watchers += pool.map(play, range(games))
        for watcher in watchers:
            assert seqs(watcher.take(total)) == list(range(1, total + 1))


def churn(game, steps):
    """About 0.7 MB of events a step."""
    for step in range(steps):
        place = OUTSIDE if step % 2 else INSIDE
        seq = game.report(*([id, "green", *place, {"label": "l" * 128}] for id in range(2500)))["seq"]
    return seq


def test_subscribers_that_stop_reading_cost_no_memory_and_miss_nothing(tmp_path):
    with Daemon(tmp_path, program=PLAIN_PICKET) as daemon:
        stalled = [daemon.connect(receive_bytes=65536) for _ in range(20)]
        for client in stalled:
            client.ok("subscribe")
        alarms, game = daemon.subscribe(types=["alarm"]), daemon.connect()
        seq = churn(game, 40)
        game.report(["a", "red", *INSIDE])
        assert alarms.take(1)[0]["entity"] == "a"
        assert daemon.memory_mib("VmHWM") < 100
        assert seqs(stalled[0].take(seq)) == list(range(1, seq + 1))


def test_a_subscriber_that_retention_overtakes_is_never_skipped_in_silence(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 1}}, program=PLAIN_PICKET) as daemon:
        stalled = daemon.connect(receive_bytes=65536)
        stalled.ok("subscribe")
        seq = churn(daemon.connect(), 40)
        with pytest.raises(ConnectionError):
            assert code(stalled.reply()) == "lagging"
            stalled.read()
        assert seqs(stalled.pushed) == list(range(1, len(stalled.pushed) + 1)) and len(stalled.pushed) < seq


def test_the_heartbeat_carries_the_cursor_past_what_was_filtered_out(unconcerned):
    unconcerned.socket.settimeout(15)
    assert unconcerned.read() == {"events": [], "next": 4}
