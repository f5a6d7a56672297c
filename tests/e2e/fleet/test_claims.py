"""Which node has a world."""

import shutil
import signal
import subprocess
import time

import pytest
from daemon import INSIDE, OUTSIDE, PICKET, code, wait_until
from node import open_alarms
from web import Web

RAIDER = ["raider", "red", *INSIDE]


def raid(epoch):
    return [("online", epoch), ("enter", epoch), ("alarm", epoch), ("breach", epoch)]


def send(client, **fields):
    return code(client.call("positions", world="w", entities=[RAIDER], **fields))


def test_the_old_node_closes_a_world_that_moves(a, b):
    a.client.report(RAIDER, time=1)
    b.client.report(RAIDER, time=2)
    assert b.story() == raid(2)
    wait_until(lambda: not a.is_online())
    assert a.story()[:4] == raid(1)
    assert [(e["type"], e["reason"], e["epoch"]) for e in a.client.history(4)] == [
        ("offline", "handover", 1), ("exit", "handover", 1), ("clear", "handover", 1)]
    assert a.holder() == b.holder() == ("b", 2)


def test_a_dead_nodes_world_is_taken_over(a, b):
    a.client.report(RAIDER)
    wait_until(b.holder)
    a.kill()
    b.client.report(RAIDER)
    assert b.story() == raid(2)


def test_many_worlds_leave_a_frozen_node_together(a, b):
    worlds = [f"w{i}" for i in range(200)]

    def has_all(node, holder):
        return [(row["node"], row["epoch"]) for row in node.fleet()["worlds"]] == [holder] * len(worlds)

    a.report_all(worlds, RAIDER)
    wait_until(lambda: has_all(b, ("a", 1)))
    a.process.send_signal(signal.SIGSTOP)
    b.report_all(worlds, RAIDER)
    a.process.send_signal(signal.SIGCONT)
    wait_until(lambda: has_all(a, ("b", 2)))
    assert b.story() == raid(2) * len(worlds)


def test_a_delayed_batch_is_known_by_its_clock_or_its_run(a, b):
    a.client.report(RAIDER, time=1, run="first")
    b.client.report(RAIDER, time=3, run="first")
    b.client.report(RAIDER, time=9, run="first")
    wait_until(lambda: not a.is_online())
    assert send(a.client, time=2, run="first") == send(a.connect(), time=8, run="first") == "stale"
    b.client.report(RAIDER, time=0, run="second")
    assert send(a.connect(), time=10, run="first") == "stale"
    assert b.is_online() and b.holder() == ("b", 2)
    assert send(a.client, time=1, run="second") == "ok"
    assert a.holder() == ("a", 3)


def test_a_delayed_batch_without_a_clock_yields_to_the_game(a, b):
    a.client.report(RAIDER)
    b.client.report(RAIDER)
    wait_until(lambda: not a.is_online())
    assert send(a.client) == "stale"
    late = a.connect()
    late.send("positions", world="w", entities=[["raider", "red", *OUTSIDE]])
    for _ in range(10):
        b.client.report(RAIDER)
        time.sleep(0.05)
    assert code(late.reply()) == "stale"
    assert b.story() == raid(2)


@pytest.mark.parametrize("reconnects", [True, False])
def test_a_game_without_a_clock_that_returns_is_served(a, b, reconnects):
    a.client.report(RAIDER)
    b.client.report(RAIDER)
    wait_until(lambda: not a.is_online())
    if reconnects:
        assert send(a.connect()) == "ok"
    else:
        wait_until(lambda: send(a.client) == "ok", 4)
    assert a.story()[-4:] == raid(3)
    wait_until(lambda: not b.is_online())


def test_a_frozen_node_wakes_to_old_batches_and_keeps_nothing(a, b):
    a.client.report(RAIDER, time=1)
    a.process.send_signal(signal.SIGSTOP)
    a.client.send("positions", world="w", entities=[RAIDER], time=2)
    b.client.report(RAIDER, time=3)
    a.process.send_signal(signal.SIGCONT)
    a.client.reply()
    wait_until(lambda: not a.is_online())
    assert a.holder() == ("b", 2)
    assert b.story() == raid(2)


def test_a_restarted_node_gives_up_what_moved_and_keeps_the_rest(a, b):
    a.client.report(RAIDER)
    a.client.report(RAIDER, world="stays")
    a.kill()
    b.client.report(RAIDER)
    a.start().join()
    wait_until(lambda: not a.is_online())
    a.client.report(RAIDER, world="stays")
    assert [(e["world"], e["reason"]) for e in a.client.history(8)] == [("w", "handover")] * 3
    assert (a.holder(), a.holder("stays")) == (("b", 2), ("a", 1))


def test_a_refused_batch_claims_nothing(a, b):
    a.client.report(RAIDER, time=1)
    assert code(b.client.call("positions", world="w", time=2, entities=7)) == "bad_request"
    assert a.is_online() and b.holder() in (None, ("a", 1))


@pytest.mark.parametrize("outage", ["kill", "freeze"])
def test_alarms_go_on_without_nats_and_are_claimed_afterwards(nats, a, b, outage):
    a.client.report(RAIDER)
    wait_until(b.holder)
    getattr(nats, outage)()
    for world in ["w", "x", "y", "z"]:
        b.client.report(RAIDER, world=world)
    assert b.story() == raid(2) + raid(1) * 3
    nats.start().freeze(False)
    wait_until(lambda: a.holder() == ("b", 2) and a.holder("z") == ("b", 1) and not a.is_online())
    assert len(b.story()) == 16


def test_an_epoch_begun_in_vain_during_an_outage_is_outbid(nats, a, b):
    a.client.report(RAIDER)
    wait_until(b.holder)
    nats.kill()
    b.client.report(RAIDER)
    a.client.report(RAIDER)
    nats.start()
    # Node b's `online` of epoch 2 voids the first alarm for those who follow the stream.
    wait_until(lambda: send(a.client) == "ok" and a.story()[-1][1] > 2 and not b.is_online())
    assert a.story()[-4:] == raid(a.holder()[1])


def test_it_is_outbid_even_if_its_node_has_forgotten_the_world(nats, start_node):
    worlds = [f"w{i}" for i in range(300)]
    a, b = start_node("a", offline_after=300), start_node("b", offline_after=0.5)

    def epochs_at(node):
        return [row["epoch"] for row in node.fleet()["worlds"]]

    a.report_all(worlds, RAIDER)
    wait_until(lambda: len(epochs_at(b)) == len(worlds))
    nats.kill()
    b.wait_until_cut_off()
    b.report_all(worlds, RAIDER)
    wait_until(lambda: len(b.client.history(types=["offline"])) == len(worlds))
    assert len(b.client.ok("state")["worlds"]) < len(worlds)
    nats.start()
    wait_until(lambda: min(epochs_at(a)) > 2)
    a.report_all(worlds, RAIDER)
    a.wait_until_relayed()
    b.wait_until_relayed()
    assert open_alarms(nats.events()) == {(world, "A") for world in worlds}


@pytest.mark.parametrize("restarts", [False, True])
def test_an_epoch_is_not_relayed_before_the_bucket_has_it(nats, a, b, restarts):
    def limit_values(size):
        config = {**nats.info("KV_picket")["config"], "max_msg_size": size}
        nats.patiently(lambda session: session.api("STREAM.UPDATE.KV_picket", **config))

    a.client.report(RAIDER, time=1)
    a.wait_until_relayed()
    limit_values(136)  # a node's report fits, and a claim does not
    b.client.report(RAIDER, time=2)
    assert b.story() == raid(2)
    if restarts:
        b.kill()
        b.start()
    wait_until(lambda: b.log.count("in the fleet as") >= 4)
    # Were node b to die now, node a would go on in epoch 1, which the stream must not have voided.
    assert {event["epoch"] for event in nats.events()} == {1}
    limit_values(-1)
    b.wait_until_relayed()
    # Since its restart node b has not heard the game, so it yields.
    assert b.holder() == (("a", 3) if restarts else ("b", 2))


def test_a_node_that_leaves_the_fleet_has_no_epochs(a):
    a.client.report(RAIDER)
    a.stop()
    a.settings = {}
    a.start()
    a.client.report(["raider", "red", *OUTSIDE])
    assert a.story(4) == [("exit", None), ("clear", None)]
    assert "fleet" not in a.client.ok("state")


def test_a_game_that_goes_away_and_back_without_nats_is_alarmed_again(nats, a, b):
    journals = {node: node.client.ok("hello")["journal"] for node in (a, b)}
    a.client.report(RAIDER, time=1)
    nats.kill()
    b.client.report(["raider", "red", *OUTSIDE], time=2, journal=journals[a])
    for moment, last_at in enumerate([b, b, a], 3):
        a.client.report(RAIDER, time=moment, journal=journals[last_at])
    assert a.story() == [*raid(1), ("offline", 1), ("exit", 1), ("clear", 1), *raid(2)]


def test_a_world_whose_node_and_game_are_both_gone_is_closed_by_another(nats, start_node):
    a, b = start_node("a", offline_after=300), start_node("b", offline_after=1)
    a.client.report(RAIDER, time=1)
    a.wait_until_relayed()
    a.kill()
    assert open_alarms(nats.events()) == {("w", "A")}
    wait_until(b.story)
    b.wait_until_relayed()
    assert b.story() == [("online", 2), ("offline", 2)] and open_alarms(nats.events()) == set()
    assert Web(b).metrics()["picket_fleet_nodes_silent"] == 1

    a.start().join()
    wait_until(lambda: not a.is_online())
    a.client.report(RAIDER, time=2)
    a.wait_until_relayed()
    assert a.story()[-4:] == raid(3) and open_alarms(nats.events()) == {("w", "A")}


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_node_that_returns_with_another_journal_leaves_no_alarm_open(tmp_path, nats, start_node, is_restored):
    a = start_node("a", offline_after=300)
    a.client.report(["raider", "red", *OUTSIDE], time=1)
    subprocess.run([PICKET, "backup", "--data", a.data, tmp_path / "copy.db"], check=True)
    a.client.report(RAIDER, time=2)
    a.wait_until_relayed()
    a.kill()
    shutil.rmtree(a.data)
    a.data.mkdir(mode=0o700)
    if is_restored:
        shutil.copy(tmp_path / "copy.db", a.data / "journal.db")
    a.settings["offline_after"] = 1
    assert open_alarms(nats.events()) == {("w", "A")}
    a.start()
    wait_until(lambda: open_alarms(nats.events()) == set())
