"""What each adapter's rig looks like to a test: a scene to arrange, and the events that came back."""

import itertools
import json
import os
import subprocess
from dataclasses import asdict, dataclass

from daemon import FACTIONS, ROOT, SQUARE, wait_until

CLIENTS = ROOT / "proto/clients"
# East and north. From WEST to EAST is less than a second's travel, through the middle of zone A.
INSIDE, RING, WEST, EAST = (50, 50), (-20, 50), (-100, 50), (200, 50)
LANDMARKS = [{"id": "west", "circle": {"center": WEST, "radius": 5}},
             {"id": "east", "circle": {"center": EAST, "radius": 5}}]


@dataclass
class Unit:
    id: str
    place: tuple
    faction: str = "red"
    label: str = "Kim"
    height: float = 7
    heading: float = 0
    is_alive: bool = True
    is_flying: bool = False
    # Raising either is a respawn or a teleport.
    life: int = 1
    jumps: int = 0


class Game:
    """A rig implements step(), which lets the game run a little, and close()."""

    up, world, speaks_http = "y", "w", False
    flying_kind = "heli"

    def __init__(self):
        self.units, self.owner_changes, self.edits = {}, [], []
        self.events, self.replies, self.log, self.ticks = [], [], [], 0
        self.shown = {}

    @classmethod
    def zones(cls, **changes):
        return {"up": cls.up, "max_speed": 350, "factions": FACTIONS, "zones": [{**SQUARE, **changes}, *LANDMARKS]}

    def position(self, unit):
        east, north = unit.place
        return [east, unit.height, north] if self.up == "y" else [east, north, unit.height]

    def put(self, id, place, **changes):
        self.units[id] = Unit(**{**(asdict(self.units[id]) if id in self.units else {}),
                                 "id": id, "place": place, **changes})

    def set_owner(self, zone, owner, transient):
        self.owner_changes.append((zone, owner, transient))

    def edit(self, op, transient=False, **fields):
        """Its reply will be in `replies`."""
        self.edits.append((op, fields, transient))

    @staticmethod
    def drain(orders):
        while orders:
            yield orders.pop(0)

    def living(self):
        """Each living unit, and whether it has respawned or teleported since the last call."""
        before, self.shown = self.shown, dict(self.units)
        return [(unit, unit.life != before.get(id, unit).life, unit.jumps != before.get(id, unit).jumps)
                for id, unit in self.units.items() if unit.is_alive]

    def run_until(self, condition):
        try:
            return wait_until(lambda: self.step() or condition())
        except AssertionError:
            print("events:", self.events, "log:", self.log)
            raise

    def run_ticks(self, count):
        self.step()
        goal = self.ticks + count
        self.run_until(lambda: self.ticks >= goal)

    def story(self):
        return [event["type"] for event in self.events if event["type"] in ("alarm", "breach", "clear")]

    def approach(self, id, **changes):
        """Moves a unit toward zone A, from far in the west, until it is inbound."""
        steps = itertools.count()
        self.run_until(lambda: self.put(id, (next(steps) / 4 - 900, 50), **changes)
                       or any(event["type"] == "inbound" for event in self.events))

    def await_event(self, type, **fields):
        return self.run_until(lambda: [event for event in self.events if event["type"] == type
                                       and fields.items() <= event.items()])[0]

    def expect(self, *story):
        """Waits for these to be all the alarm events so far, and returns the last."""
        self.run_until(lambda: len(self.story()) >= len(story))
        assert self.story() == list(story)
        return [event for event in self.events if event["type"] == story[-1]][-1]


class ProcessGame(Game):
    """A game in another process. It reads the scene from one file, and adds its news to another."""

    def __init__(self, folder, command, environment=()):
        super().__init__()
        self.folder, self.written = folder, None
        (folder / "news").touch()
        self.news = (folder / "news").open()
        self.unread = ""
        self.write_scene()
        with (folder / "output").open("wb") as output:
            self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                            env={"PATH": os.environ["PATH"], "HOME": str(folder), **dict(environment)})

    def scene(self):
        return {"units": [{**asdict(unit), "pos": self.position(unit)} for unit in self.units.values()],
                "owners": [dict(zip(("zone", "owner", "transient"), each)) for each in self.owner_changes],
                "edits": [dict(zip(("op", "fields", "transient"), each)) for each in self.edits]}

    def write_scene(self):
        scene = json.dumps(self.scene())
        if scene != self.written:
            (self.folder / "draft").write_text(scene)
            (self.folder / "draft").replace(self.folder / "scene")
            self.written = scene

    def read_news(self):
        *lines, self.unread = (self.unread + self.news.read()).split("\n")
        for news in map(json.loads, lines):
            self.ticks += "tick" in news
            for key, kept in (("event", self.events), ("reply", self.replies), ("log", self.log)):
                kept += [news[key]] if key in news else []

    def step(self):
        assert self.process.poll() is None, (self.folder / "output").read_text()
        self.write_scene()
        self.read_news()

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
        if not self.news.closed:
            self.read_news()
            self.news.close()
