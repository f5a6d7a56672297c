"""Events, a reader's place in them, and the alarms that it has been told of."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypedDict


class Event(TypedDict, total=False):
    """Which fields there are depends on `type`. A presence event also has "from"."""

    type: str
    seq: int
    at: int
    world: str
    time: float
    zone: str
    owner: str | None
    entity: str
    faction: str | None
    pos: list[float]
    distance: float
    kind: str
    label: str
    relation: str
    to: str
    reason: str
    episode: int
    name: str
    meta: dict[str, str]
    intruders: int
    inside: int
    bearing: float
    eta: float
    vanished: bool
    stayed: bool
    status: str
    counts: dict[str, int]
    action: str
    by: str
    standing: bool


class Cursor(NamedTuple):
    """A place in one daemon's history: just past the event numbered `after`."""

    journal: str
    after: int


def words(given: str | Iterable[str] | None) -> list[str] | None:
    """A filter as a list. One string is one word, not its letters."""
    return None if given is None else [given] if isinstance(given, str) else list(given)


def type_words(given: str | Iterable[str] | None) -> list[str] | None:
    """No type has a comma in it, so one string may list several."""
    return given.replace(",", " ").split() if isinstance(given, str) else words(given)


def _standing(worlds: list[dict[str, Any]]) -> Iterator[Event]:
    for world in worlds:
        for zone in world["zones"]:
            for stage in {"alarm": ["alarm"], "breach": ["alarm", "breach"]}.get(zone["status"], []):
                yield {"type": stage, "world": world["world"], "zone": zone["zone"], "owner": zone["owner"],
                       "episode": zone["episode"], "standing": True}


class OpenAlarms:
    """Sees to it that each `alarm` handed over gets its `clear`, even if the daemon's was lost."""

    def __init__(self, types: list[str] | None) -> None:
        self._types = types
        self._open: dict[tuple[str, str], Event] = {}
        self._inherited: dict[tuple[str, str], Event] = {}

    def inherit(self, worlds: list[dict[str, Any]]) -> None:
        """Notes the alarms in a snapshot as the last match's, which the first batch ends."""
        self._inherited = {(event["world"], event["zone"]): event for event in _standing(worlds)
                           if event["type"] == "alarm"}

    def take(self, event: Event) -> list[Event]:
        """What to hand over for an event. An inherited alarm is told of only if it goes on."""
        inherited = self._inherited.pop((event["world"], event["zone"]), None) if "episode" in event else None
        if inherited and event["type"] == "clear":
            return []
        return self._hand_over([inherited, event] if inherited and event["type"] != "alarm" else [event])

    def note(self, event: Event) -> None:
        if event["type"] in ("alarm", "breach"):
            self._open[event["world"], event["zone"]] = event
        elif event["type"] == "clear":
            self._open.pop((event["world"], event["zone"]), None)

    def restart(self, worlds: list[dict[str, Any]], after_gap: bool) -> list[Event]:
        """The events that take a reader from what it knew to the snapshot `worlds`."""
        events: list[Event] = [
            {"type": "clear", "world": world, "zone": zone, "owner": alarm["owner"], "episode": alarm["episode"],
             "reason": "gap"} for (world, zone), alarm in self._open.items()]
        self._inherited = {}
        gap: list[Event] = [{"type": "gap"}] if after_gap else []
        return gap + self._hand_over([*events, *_standing(worlds)])

    def _hand_over(self, events: list[Event]) -> list[Event]:
        for event in events:
            self.note(event)
        return [event for event in events if not self._types or event["type"] in self._types]
