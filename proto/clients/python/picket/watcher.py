"""Following events, across lost connections and restarts of the daemon."""

import ssl
from collections.abc import Iterable, Iterator, Sequence

from .connection import DEFAULT_ADDRESS, Connection, Dialer, Refused
from .events import Cursor, Event, OpenAlarms, words

Filter = str | Iterable[str] | None


class Watcher:
    """An iterator of events, each once and in order, that waits out a daemon's absence.

    Without a `cursor` it begins with the alarms that are open. Save `cursor` after handling an event
    to go on from there in another process. Iterating raises Refused if the token cannot watch."""

    def __init__(self, addresses: str | Sequence[str] = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: ssl.SSLContext | None = None, cursor: Cursor | None = None, worlds: Filter = None,
                 zones: Filter = None, owners: Filter = None, entities: Filter = None, types: Filter = None) -> None:
        self.cursor = cursor
        self._dialer = Dialer(addresses, token, tls)
        self._filters = {"worlds": words(worlds), "zones": words(zones), "owners": words(owners),
                         "entities": words(entities), "types": words(types)}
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
            yield from self._alarms.restart(reply["worlds"], has_gap)
            self.cursor = Cursor(reply["journal"], reply["seq"])

    def _receive(self, connection: Connection) -> Iterator[Event]:
        while True:
            push = connection.read()
            self._dialer.note_progress()
            for event in push["events"]:
                self._alarms.note(event)
                self.cursor = Cursor(connection.journal, event["seq"])
                yield event
            self.cursor = Cursor(connection.journal, push["next"])
