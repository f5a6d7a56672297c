"""Following events, across lost connections and restarts of the daemon."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .events import Cursor, Event, OpenAlarms, type_words, words
from .stream import DEFAULT_ADDRESS, Dialer, Refused, Stream, Tls, log

Filter = str | Iterable[str] | None

# No journal has this name, so a bot that stopped among the open alarms resumes with a gap and all of them.
MID_SNAPSHOT = Cursor("unfinished", 0)


class Watcher:
    """An iterator of events, each once and in order, that waits out a daemon's absence.

    Without a `cursor` it begins with the alarms that are open. Save `cursor` after handling an event
    to go on from there in another process. Iterating raises Refused if the token cannot watch."""

    def __init__(self, addresses: str | Sequence[str] = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: Tls = None, cursor: Cursor | None = None, worlds: Filter = None,
                 zones: Filter = None, owners: Filter = None, entities: Filter = None, types: Filter = None,
                 relations: Filter = None) -> None:
        self.cursor = cursor
        self._dialer = Dialer(addresses, token, tls)
        self._filters = {"worlds": words(worlds), "zones": words(zones), "owners": words(owners),
                         "entities": words(entities), "types": type_words(types), "relations": words(relations)}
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
                with self._dialer.dial() as stream:
                    yield from self._subscribe(stream)
                    yield from self._receive(stream)
            except (OSError, Refused) as cause:
                if isinstance(cause, Refused) and self._dialer.is_final(cause):
                    raise
                self._dialer.back_off(cause)

    def _subscribe(self, stream: Stream) -> Iterator[Event]:
        place = self.cursor._asdict() if self.cursor else {}
        reply = stream.call("subscribe", present=False, **self._filters, **place)
        has_gap = reply.get("gap", False)
        if has_gap and "worlds" not in reply:
            # What is left of the history cannot say which alarms are open.
            reply = stream.call("subscribe", present=False, **self._filters)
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

    def _receive(self, stream: Stream) -> Iterator[Event]:
        while True:
            push = stream.read()
            self._dialer.note_progress()
            for event in push["events"]:
                self._alarms.note(event)
                self.cursor = Cursor(stream.journal, event["seq"])
                yield event
            self.cursor = Cursor(stream.journal, push["next"])
