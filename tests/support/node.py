"""A daemon that is a node of a fleet."""

from daemon import PICKET, ZONES, Daemon, code, wait_until


def open_alarms(events):
    """Each world and zone that is in alarm for one who reads the stream as docs/fleet.md says."""
    epochs, zones = {}, {}
    for event in events:
        world, epoch = event.get("world"), event.get("epoch", 0)
        if not epoch or epoch < epochs.get(world, 0):
            continue
        if epoch > epochs.get(world, 0):
            epochs[world], zones[world] = epoch, set()
        if event["type"] == "alarm":
            zones[world].add(event["zone"])
        elif event["type"] == "clear":
            zones[world].discard(event["zone"])
    return {(world, zone) for world in zones for zone in zones[world]}


class Node(Daemon):
    def __init__(self, folder, name, nats, zones=ZONES, program=PICKET, token=None, **settings):
        settings.update({"tokens": [token]} if token else {})
        super().__init__(folder / name, zones, {"nats": {"url": nats.url, "node": name}, **settings}, program=program)
        self.name, self.secret = name, token and token["secret"]

    def start(self):
        super().start()
        self.client = self.connect(self.secret)
        return self

    def fleet(self):
        return self.client.ok("state")["fleet"]

    def join(self):
        wait_until(lambda: self.fleet()["connected"], 60)
        return self

    def report_all(self, worlds, *rows):
        for world in worlds:
            self.client.send("positions", world=world, entities=list(rows))
        assert [code(self.client.reply()) for _ in worlds] == ["ok"] * len(worlds)

    def wait_until_cut_off(self):
        wait_until(lambda: not self.fleet()["connected"])

    def wait_until_relayed(self):
        wait_until(lambda: (state := self.client.ok("state"))["fleet"]["relayed"] == state["seq"], 60)

    def holder(self, world="w"):
        """The node and the epoch that this node has read in the bucket."""
        return next(((row["node"], row["epoch"]) for row in self.fleet()["worlds"] if row["world"] == world), None)

    def is_online(self, world="w"):
        return any(row["online"] for row in self.client.ok("state", worlds=[world])["worlds"])

    def owners(self, world="w"):
        return {zone["id"]: zone.get("owner") for zone in self.client.ok("zones", world=world)["zones"]}

    def story(self, after=0):
        """Each event's type and epoch."""
        return [(event["type"], event.get("epoch")) for event in self.client.history(after)]
