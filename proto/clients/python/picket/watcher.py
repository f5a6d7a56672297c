"""Following events, across lost connections and restarts of the daemon."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .connection import DEFAULT_ADDRESS, Connection, Dialer, Refused, Tls, log
from .events import Cursor, Event, OpenAlarms, type_words, words

Filter = str | Iterable[str] | None

# No journal has this name, so a bot that stopped among the open alarms resumes with a gap and all of them.
MID_SNAPSHOT = Cursor("unfinished", 0)


class Watcher:
    """An iterator of events, each once and in order, that waits out a daemon's absence.

    Without a `cursor` it begins with the alarms that are open. Save `cursor` after handling an event
    to go on from there in another process. Iterating raises Refused if the token cannot watch."""

    def __init__(self, addresses: str | Sequence[str] = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: Tls = None, cursor: Cursor | None = None, worlds: Filter = None,
                 zones: Filter = None, owners: Filter = None, entities: Filter = None, types: Filter = None) -> None:
        self.cursor = cursor
        self._dialer = Dialer(addresses, token, tls)
        self._filters = {"worlds": words(worlds), "zones": words(zones), "owners": words(owners),
                         "entities": words(entities), "types": type_words(types)}
        self._alarms = OpenAlarms(self._filters["types"])
        self._events = self._follow()

    def __iter__(self) -> "Watcher":
        return self

    def __next__(self) -> Event:
        if self._dialer.stopped.is_set():
            raise StopIteration
        return next(self._events)

    def close(self) -> None:
        """Ends the iteration. Any thread may call it."""
        self._dialer.stop()

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _follow(self) -> Iterator[Event]:
        while not self._dialer.stopped.is_set():
            try:
                with self._dialer.dial() as connection:
                    yield from self._subscribe(connection)
                    yield from self._receive(connection)
            except (OSError, Refused) as cause:
                if isinstance(cause, Refused) and not cause.is_passing:
                    raise
                self._dialer.back_off(cause)

    def _subscribe(self, connection: Connection) -> Iterator[Event]:
        place = self.cursor._asdict() if self.cursor else {}
        reply = connection.call("subscribe", **self._filters, **place)
        has_gap = reply.get("gap", False)
        if has_gap and "worlds" not in reply:
            # What is left of the history cannot say which alarms are open.
            reply = connection.call("subscribe", **self._filters)
        if "worlds" in reply:
            self._doubt_filters(reply["worlds"])
            events = self._alarms.restart(reply["worlds"], has_gap)
            self.cursor = MID_SNAPSHOT
            yield from events[:-1]
            self.cursor = Cursor(reply["journal"], reply["seq"])
            yield from events[-1:]

    def _doubt_filters(self, worlds: list[dict[str, Any]]) -> None:
        """A mistyped name would otherwise look like peace."""
        if self._filters["worlds"] and not worlds:
            log.warning("none of the worlds %r has reported yet, or the token may not see it", self._filters["worlds"])
        elif worlds and not any(world["zones"] or world.get("idle_zones_omitted") for world in worlds):
            log.warning("no zone passes the filters and the token's bounds (letter case counts)")

    def _receive(self, connection: Connection) -> Iterator[Event]:
        while True:
            push = connection.read()
            self._dialer.note_progress()
            for event in push["events"]:
                self._alarms.note(event)
                self.cursor = Cursor(connection.journal, event["seq"])
                yield event
            self.cursor = Cursor(connection.journal, push["next"])
