"""Everyone alive at one time, as the daemon wants it."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Entity(NamedTuple):
    id: str | int
    faction: str | None
    pos: Sequence[float]
    """Three coordinates in the game's own axes, or two on the ground."""
    kind: str | None = None
    label: str | None = None
    respawned: bool = False
    """A new life: it leaves where it was, and appears here."""
    teleported: bool = False
    heading: float = 0
    """Degrees clockwise from the second ground axis, for a zone that follows it."""


def _row(entity: Entity) -> list[Any]:
    """Only plain types go in, so that a game's own cannot fail to encode later, in another thread."""
    details: dict[str, Any] = {}
    if entity.kind:
        details["kind"] = str(entity.kind)
    if entity.label:
        details["label"] = str(entity.label)
    if entity.heading and math.isfinite(entity.heading):
        details["heading"] = float(entity.heading)
    faction = None if entity.faction is None else str(entity.faction)
    return [str(entity.id), faction, *map(float, entity.pos), details]


class Batch:
    def __init__(self, run: str, time: float, entities: Iterable[Entity], date: float | None) -> None:
        listed = list(entities)
        self.run, self.time, self.date = run, time, None if date is None else float(date)
        self.rows = [_row(entity) for entity in listed]
        self.respawned = {str(entity.id) for entity in listed if entity.respawned}
        self.teleported = {str(entity.id) for entity in listed if entity.teleported}

    def absorb(self, older: "Batch") -> None:
        """Stands for `older` too, which the daemon may never see."""
        if older.run == self.run:
            ids = {row[0] for row in self.rows}
            # Whoever was missing in between died, and no path may be drawn from where that was.
            self.respawned |= (ids & older.respawned) | (ids - {row[0] for row in older.rows})
            self.teleported |= ids & older.teleported

    def fields(self) -> dict[str, Any]:
        return {"run": self.run, "time": self.time, "date": self.date, "full": True, "entities": self.rows,
                "gone": list(self.respawned), "teleported": list(self.teleported)}
