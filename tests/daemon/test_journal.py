"""Reading stored events: cursors, gaps, retention and slow readers."""

import pytest
from daemon import FACTIONS, OUTSIDE, PLAIN_PICKET, RING, SQUARE, Daemon, code, frame, types, wait_until
from web import Web


def churn(game, steps, crowd=2000):
    """Each step gives `crowd` events, of about 200 bytes. Returns the newest seq."""
    for step in range(steps):
        seq = game.report(*([i, "civ", *(OUTSIDE if step % 2 else RING)] for i in range(crowd)), time=0)["seq"]
    return seq


def seqs(events):
    return [event["seq"] for event in events]


def test_events_come_in_pages(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        newest = churn(game, 1, crowd=1500)
        first = game.ok("events", after=0)
        assert (seqs(first["events"]), first["next"], first["more"]) == (list(range(1, 1001)), 1000, True)
        rest = game.ok("events", after=first["next"], journal=first["journal"])
        assert (rest["next"], rest["more"], "gap" in rest) == (newest, False, False)
        sparse = game.ok("events", after=0, entities=[7], types=["enter"], limit=1)
        assert ([e["entity"] for e in sparse["events"]], sparse["next"]) == (["7"], newest)


@pytest.mark.parametrize("from_disk", [False, True])
def test_since_and_until_are_inclusive(tmp_path, from_disk):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        churn(game, 1, crowd=1)
        first_at = game.history()[0]["at"]
        wait_until(lambda: game.report(world="x", time=0, gone=["p"], *[["p", None, *RING]])
                   and game.history()[-1]["at"] > first_at)
        events = game.history()
        if from_disk:
            daemon.stop()
            game = daemon.start().connect()
        assert game.history(until=first_at) == [e for e in events if e["at"] <= first_at]
        assert game.history(since=first_at + 1) == [e for e in events if e["at"] > first_at]


@pytest.mark.parametrize("cursor", [{"after": 99}, {"after": 1, "journal": "another"}])
def test_a_foreign_cursor_goes_on_from_now(tmp_path, cursor):
    with Daemon(tmp_path) as daemon:
        game, watcher = daemon.connect(), daemon.connect()
        game.report(["p", "red", *RING], time=0)
        page = game.ok("events", **cursor)
        assert (page["gap"], page["events"], page["next"]) == (True, [], 3)
        reply = watcher.ok("subscribe", **cursor)
        assert reply["gap"] and reply["worlds"][0]["zones"][0]["status"] == "alarm"
        reply = game.report(["p", "red", *OUTSIDE], time=1, **cursor)
        assert reply["gap"] and types(reply["events"]) == ["exit", "clear"]
        assert watcher.take(2) == reply["events"]


def test_a_batch_can_bring_back_its_worlds_events(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING], world="other")
        reply = game.report(["p", "red", *RING], after=0, types=["alarm", "clear"])
        assert [(e["type"], e["world"]) for e in reply["events"]] == [("alarm", "w")]
        assert (reply["next"], reply["more"], reply["seq"]) == (6, False, 6)
        assert code(game.call("positions", world="w", full=True, after="soon")) == "bad_request"
        assert game.ok("state")["seq"] == 6


def test_a_slow_subscriber_catches_up_from_the_journal(tmp_path):
    with Daemon(tmp_path) as daemon:
        watcher = daemon.connect(receive_bytes=4096)
        watcher.ok("subscribe")
        newest = churn(daemon.connect(), 40)
        assert seqs(watcher.take(newest)) == list(range(1, newest + 1))


def test_retention_by_size_leaves_a_gap_and_spares_the_state(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 1}}) as daemon:
        game, sleeper = daemon.connect(), daemon.connect(receive_bytes=4096)
        sleeper.ok("subscribe")
        game.report(["spy", "red", *RING], time=0)
        # A dismissed subscriber has only a moment to read why, so it wakes as soon as that happens.
        web = Web(daemon)
        for _ in range(100):
            churn(game, 2)
            if web.metrics()["picket_subscriber_disconnections_total"]:
                break
        assert code(sleeper.reply()) == "lagging" and sleeper.is_closed()
        assert seqs(sleeper.pushed) == list(range(1, len(sleeper.pushed) + 1))

        newest = churn(game, 10)
        page = game.ok("events", after=0)
        kept = game.history()
        assert page["gap"] and seqs(kept) == list(range(page["events"][0]["seq"], newest + 1))
        assert 2**19 < sum(len(frame(event)) for event in kept) < 1.5 * 2**20
        late = daemon.connect()
        assert late.ok("subscribe", after=0)["gap"] and late.take(len(kept)) == kept
        daemon.kill()
        assert daemon.start().connect().ok("state")["worlds"][0]["zones"][0]["episode"] == 3


def test_retention_by_age_never_lets_a_seq_be_used_again(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"days": 1e-6}}) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING], time=0)
        wait_until(lambda: not game.history())
        assert game.ok("events", after=0)["gap"] and "gap" not in game.ok("events", after=3)
        daemon.stop()
        reply = daemon.start().connect().report(["p", "red", *OUTSIDE], time=1, after=3)
        assert seqs(reply["events"]) == [4, 5]


def test_a_million_names_pass_through_in_level_memory(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 512}}, program=PLAIN_PICKET) as daemon:
        game = daemon.connect()
        daemon.connect(receive_bytes=4096).ok("subscribe")
        levels = []
        for first in range(0, 1_000_000, 1000):
            game.report(*([f"id{i}", f"clan{i}", *(OUTSIDE if i % 4 else RING)] for i in range(first, first + 1000)),
                        time=0, full=True)
            levels.append(daemon.memory_mib())
        assert daemon.memory_mib("VmHWM") < 64
        assert max(levels[750:]) < max(levels[250:500]) + 2


def test_relations_filter_the_events_that_have_one(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["foe", "red", *RING], ["own", "blue", *RING])
        assert [e["entity"] for e in game.history(relations=["friendly"], types=["enter"])] == ["own"]
        assert types(game.history(relations=["enemy"])) == ["online", "enter", "alarm"]
        assert "friendly, neutral and enemy" in game.call("events", after=0, relations=["foe"])["error"]["message"]


@pytest.mark.parametrize("how, shows", [({"time": 60}, True), ({"time": 11}, False),
                                        ({"time": 60, "teleported": ["p"]}, False)])
@pytest.mark.parametrize("max_speed", [{"max_speed": 350}, {}])
def test_an_owner_is_not_told_where_a_jump_went(tmp_path, max_speed, how, shows):
    tokens = [{"name": "game", "secret": "g" * 20, "can": ["send", "watch"]},
              {"name": "blue", "secret": "b" * 20, "can": ["watch"], "owners": ["blue"]}]
    with Daemon(tmp_path, {"factions": FACTIONS, "zones": [SQUARE], **max_speed}, {"tokens": tokens}) as daemon:
        game, owner = daemon.connect("g" * 20), daemon.subscribe("b" * 20, types=["exit"])
        game.report(["p", "red", 90, 0, 50], time=9)
        game.report(["p", "red", 10, 0, 50], time=10)
        game.report(["p", "red", 7777, 0, 50], **how)
        [pushed] = owner.take(1)
        assert ("pos" in pushed, "distance" in pushed) == (shows, shows)
        assert owner.history(types=["exit"]) == [pushed] and game.history(types=["exit"])[0]["pos"][0] == 7777
