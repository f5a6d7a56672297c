"""Everyone alive at one time, as the daemon wants it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

LABEL_BYTES_MAX = 128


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


def _row(entity: Entity) -> list[Any]:
    """Only plain types go in, so that a game's own cannot fail to encode later, in another thread."""
    details = {}
    if entity.kind:
        details["kind"] = str(entity.kind)
    if entity.label:
        # A longer one would cost the entity its row, and so hide it.
        details["label"] = str(entity.label).encode(errors="replace")[:LABEL_BYTES_MAX].decode(errors="ignore")
    faction = None if entity.faction is None else str(entity.faction)
    return [str(entity.id), faction, *map(float, entity.pos), details]


class Batch:
    def __init__(self, run: str, time: float, entities: Iterable[Entity]) -> None:
        listed = list(entities)
        self.run, self.time = run, time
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
        return {"run": self.run, "time": self.time, "full": True, "entities": self.rows,
                "gone": list(self.respawned), "teleported": list(self.teleported)}
