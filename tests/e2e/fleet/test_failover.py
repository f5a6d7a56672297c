"""Three NATS servers and two nodes under load, while one thing after another is killed."""

import json
import subprocess
import threading
from contextlib import ExitStack

from daemon import FACTIONS, INSIDE, OUTSIDE, PICKET, SQUARE, code, wait_until
from nats import Nats
from node import Node, open_alarms

BASE = {"id": "base", "owner": "red", "circle": {"center": [900, 900], "radius": 50}}
ZONES = {"factions": FACTIONS, "zones": [SQUARE, BASE]}
WORLDS = [f"world {i}" for i in range(20)]


class Game(threading.Thread):
    """Sends each world ten batches a second at most, and moves to the next node when one fails.
    Half of the worlds have a clock. A red stands in zone A, and a few blues go in and out."""

    def __init__(self, nodes):
        super().__init__()
        self.nodes, self.step, self.refusals = nodes, 0, []
        self.is_over = threading.Event()

    def send_round(self, client):
        self.step += 1
        rows = [["raider", "red", *INSIDE], ["guard", "red", 900, 0, 900]]
        rows += [[i, "blue", *(INSIDE if self.step % 2 else OUTSIDE)] for i in range(3)]
        for i, world in enumerate(WORLDS):
            client.send("positions", world=world, entities=rows, run="one", time=self.step if i % 2 else None)
        self.refusals += [reply for reply in (client.reply() for _ in WORLDS) if not reply["ok"]]

    def run(self):
        while not self.is_over.is_set():
            try:
                client = self.nodes[0].connect()
                while not self.is_over.wait(0.1):
                    self.send_round(client)
            except OSError:
                self.nodes.reverse()

    def play_on(self, rounds=10):
        goal = self.step + rounds
        wait_until(lambda: self.step >= goal)

    def stop(self):
        self.is_over.set()
        self.join()


def alarmed(events, epoch):
    return {e["world"] for e in events if e["type"] == "alarm" and e["zone"] == "A" and e["epoch"] == epoch}


def kill_and_expect_alarms(victim, heir, epoch):
    subscriber = heir.subscribe(types=["alarm"])
    victim.kill()
    while alarmed(subscriber.pushed, epoch) != set(WORLDS):
        subscriber.read()
    assert heir.owners(WORLDS[0])["base"] == "blue"
    assert [(e["world"], e["entity"]) for e in heir.client.history(zones=["base"], types=["alarm"])
            if e["epoch"] == epoch] == [(WORLDS[0], "guard")]


def start_watch(stack, nats, path):
    with path.open("wb") as output:
        watch = subprocess.Popen([PICKET, "watch", "--nats", nats.url, "--json", "--after", "0"], stdout=output)
    stack.callback(watch.wait)
    stack.callback(watch.terminate)
    return lambda: [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def by_identity(events):
    return {(event["node"], event["journal"], event["seq"]): event for event in events}


def test_nothing_is_missed_whatever_dies(tmp_path):
    with ExitStack() as stack:
        nats = stack.enter_context(Nats(tmp_path / "nats", 3))
        a, b = (stack.enter_context(Node(tmp_path, name, nats, ZONES, offline_after=120)).join() for name in "ab")
        assert [nats.info(stream)["config"]["num_replicas"] for stream in ["PICKET", "KV_picket"]] == [3, 3]
        watched = start_watch(stack, nats, tmp_path / "watched")
        game = Game([a, b])
        game.start()
        stack.callback(game.stop)
        game.play_on()
        assert alarmed(a.client.history(), 1) == set(WORLDS)
        a.client.ok("zone.set", world=WORLDS[0], zone={"id": "base", "owner": "blue"})

        kill_and_expect_alarms(a, b, epoch=2)
        a.start().join()
        wait_until(lambda: not any(map(a.is_online, WORLDS)))

        nats.kill_one(nats.leader())
        game.play_on()
        seq = b.client.ok("state")["seq"]
        wait_until(lambda: b.fleet()["relayed"] >= seq, 60)

        nats.kill()
        b.wait_until_cut_off()
        assert code(b.client.call("zone.set", world=WORLDS[0], zone={"id": "base", "owner": "red"})) == "storage"
        game.play_on()
        kill_and_expect_alarms(b, a, epoch=3)

        nats.start()
        b.start().join()
        wait_until(lambda: all(b.holder(world) == ("a", 3) and not b.is_online(world) for world in WORLDS), 60)
        game.play_on()
        game.stop()
        assert game.refusals == []
        assert a.owners(WORLDS[0])["base"] == "blue"

        journals = []
        for node in [a, b]:
            node.wait_until_relayed()
            origin = {"node": node.name, "journal": node.client.ok("hello")["journal"]}
            journals += [{**origin, **event} for event in node.client.history()]
        stream = nats.events()
        print(f"{len(journals)} events in the journals, {len(stream)} messages in the stream")
        assert len(journals) > 2000
        assert by_identity(stream) == by_identity(journals)
        assert open_alarms(stream) == {(world, "A") for world in WORLDS} | {(WORLDS[0], "base")}
        wait_until(lambda: by_identity(watched()).keys() == by_identity(journals).keys())
