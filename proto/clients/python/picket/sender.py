"""A game's side: positions go out and events come back, on a thread of the sender's own."""

import math
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .batch import Batch, Entity
from .connection import DEFAULT_ADDRESS, Connection, Dialer, Refused, Tls, log
from .events import Cursor, Event, OpenAlarms, type_words

BATCHES_MAX = 16
# Past this many that wait for poll(), events are left in the daemon's journal.
EVENTS_MAX = 4096


class Handover(NamedTuple):
    zone: str
    owner: str | None
    run: str | None
    """The run that it ends with; None if it lasts."""


class Sender:
    """Reports one world. No method waits for the network, but close(). Faults go to the logger
    "picket". Without `on_event`, no events are asked for."""

    def __init__(self, world: str, addresses: str | Sequence[str] = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: Tls = None, on_event: Callable[[Event], object] | None = None,
                 types: str | Iterable[str] | None = None) -> None:
        self._world, self._on_event, self._types = world, on_event, type_words(types)
        self._dialer = Dialer(addresses, token, tls)
        self._run, self._time = uuid.uuid4().hex, -math.inf
        self._events: deque[Event] = deque()

        # Guards these four. Work stays listed until it is answered.
        self._changed = threading.Condition()
        self._batches: deque[Batch] = deque()
        self._handovers: list[Handover] = []
        self._in_flight: Batch | None = None
        self._is_connected = False

        # The thread's own.
        self._wants_events = False
        self._alarms = OpenAlarms(self._types)
        self._cursor: Cursor | None = None
        self._accepted_run = self._complaint = ""
        self._thread = threading.Thread(target=self._serve, name=f"picket {world}", daemon=True)
        self._thread.start()

    def send(self, time: float, entities: Iterable[Entity]) -> None:
        """Reports the whole world at the game's `time`, in seconds: whoever is left out is gone.
        A time below the last one starts a new run."""
        if not math.isfinite(time):
            raise ValueError(f"the time is {time}")
        if time < self._time:
            self.new_run()
        batch = Batch(self._run, float(time), entities)
        self._time = time
        with self._changed:
            if len(self._batches) >= (BATCHES_MAX if self._is_connected else 1):
                batch.absorb(self._batches.pop())
            self._batches.append(batch)
            self._changed.notify_all()

    def poll(self) -> int:
        """Calls `on_event`, on this thread, for each event that waits. Returns how many."""
        count = len(self._events)
        for _ in range(count):
            assert self._on_event
            self._on_event(self._events.popleft())
        return count

    def new_run(self) -> None:
        """Says that a mission starts: with the next batch, everyone exits and alarms clear."""
        self._run, self._time = uuid.uuid4().hex, -math.inf
        with self._changed:
            self._handovers = [handover for handover in self._handovers if not handover.run]

    def set_owner(self, zone: str, owner: str | None, *, transient: bool = False) -> None:
        """Gives a zone to `owner`, or for None back to its owner in the zone file. A `transient`
        change ends with the run."""
        with self._changed:
            # A lasting change matters again when the run ends, so a transient one leaves it be.
            self._handovers = [old for old in self._handovers if old.zone != zone or (transient and not old.run)]
            self._handovers.append(Handover(zone, owner, self._run if transient else None))
            self._changed.notify_all()

    def close(self, wait_seconds: float = 2) -> bool:
        """Gives what is unanswered that long to arrive, and stops. Returns whether it all did."""
        with self._changed:
            is_done = self._changed.wait_for(
                lambda: not (self._batches or self._in_flight or self._handovers), wait_seconds)
            self._dialer.stop()
            self._changed.notify_all()
        self._thread.join(wait_seconds)
        return is_done

    def __enter__(self) -> "Sender":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        while not self._dialer.stopped.is_set():
            try:
                with self._dialer.dial() as connection:
                    self._converse(connection)
            except (OSError, Refused) as cause:
                self._keep_newest_batch()
                self._dialer.back_off(cause)

    def _keep_newest_batch(self) -> None:
        with self._changed:
            if self._in_flight:
                self._batches.appendleft(self._in_flight)
            self._is_connected, self._in_flight = False, None
            while len(self._batches) > 1:
                older = self._batches.popleft()
                self._batches[0].absorb(older)

    def _converse(self, connection: Connection) -> None:
        self._accepted_run = ""
        with self._changed:
            self._is_connected = True
        # A daemon hangs up on a token that changes, so what it may do is found out anew. With one that
        # cannot watch, asking for events would have each batch refused.
        state = self._ask(connection, "state", worlds=[self._world]) if self._on_event else None
        self._wants_events = state is not None
        if state and not self._cursor:
            self._start_from(state, connection)
        while work := self._await_work():
            if isinstance(work, Handover):
                self._ask(connection, "zone.set", world=self._world, transient=bool(work.run),
                          zone={"id": work.zone, "owner": work.owner})
            else:
                self._report(connection, work)
            self._dialer.note_progress()
            with self._changed:
                self._in_flight = None
                self._handovers = [handover for handover in self._handovers if handover is not work]
                self._changed.notify_all()

    def _await_work(self) -> Batch | Handover | None:
        with self._changed:
            while not self._dialer.stopped.is_set():
                for handover in self._handovers:
                    # A run's first batch would undo a transient change that came before it.
                    if handover.run in (None, self._accepted_run):
                        return handover
                if self._batches:
                    self._in_flight = self._batches.popleft()
                    return self._in_flight
                self._changed.wait()
        return None

    def _ask(self, connection: Connection, op: str, **fields: Any) -> dict[str, Any] | None:
        """None for a refusal that asking again would not mend."""
        try:
            return connection.call(op, **fields)
        except Refused as refusal:
            if refusal.is_passing or refusal.code == "unauthorized":
                raise
            self._complain(f"{op} was refused: {refusal}")
            return None

    def _complain(self, complaint: str) -> None:
        if complaint != self._complaint:
            log.warning("world %r: %r", self._world, complaint)
        self._complaint = complaint

    def _start_from(self, state: dict[str, Any], connection: Connection) -> None:
        self._events += self._alarms.restart(state["worlds"], after_gap=self._cursor is not None)
        self._cursor = Cursor(connection.journal, state["seq"])

    def _report(self, connection: Connection, batch: Batch) -> None:
        fields = batch.fields()
        if self._wants_events and self._cursor and len(self._events) < EVENTS_MAX:
            fields.update(self._cursor._asdict(), types=self._types, limit=EVENTS_MAX)
        reply = self._ask(connection, "positions", world=self._world, **fields)
        if not reply:
            return
        self._accepted_run = batch.run
        for fault in reply["rejected"][:1]:
            self._complain(f"entity {batch.rows[fault['index']][0]} was left out: {fault['error']}")
        if reply.get("gap"):
            self._start_from(connection.call("state", worlds=[self._world]), connection)
        elif "events" in reply:
            for event in reply["events"]:
                self._alarms.note(event)
            self._events += reply["events"]
            self._cursor = Cursor(reply["journal"], reply["next"])
