"""A game's side: positions and edits go out and events come back, on a thread of the sender's own."""

import contextlib
import math
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, InvalidStateError
from typing import Any

from .batch import Batch, Entity
from .events import Cursor, Event, OpenAlarms, type_words
from .outbox import Edit, Outbox
from .stream import DEFAULT_ADDRESS, Dialer, Refused, Stream, Tls, log, plain_copy

# Past this many that wait for poll(), events are left in the daemon's journal.
EVENTS_MAX = 4096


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
        self._outbox = Outbox()

        # The thread's own.
        self._wants_events = self._has_reported = False
        self._alarms = OpenAlarms(self._types)
        self._cursor: Cursor | None = None
        self._accepted_by: str | None = None
        self._complaints: dict[str, str] = {}
        self._thread = threading.Thread(target=self._serve, name=f"picket {world}", daemon=True)
        self._thread.start()

    def send(self, time: float, entities: Iterable[Entity], *, date: float | None = None) -> None:
        """Reports the whole world at the game's `time`, in seconds: whoever is left out is gone.
        A time below the last one starts a new run. `date`, in Unix seconds, is when to read schedules, if not now."""
        if not math.isfinite(time):
            raise ValueError(f"the time is {time}")
        if time < self._time:
            self.new_run()
        self._outbox.put_batch(Batch(self._run, float(time), entities, date))
        self._time = time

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
        self._outbox.end_run()

    def edit(self, op: str, *, transient: bool = False, **fields: Any) -> "Future[dict[str, Any]]":
        """Makes any request about this world, such as "zone.set" or "token.issue", in its turn and until it is
        answered. The future has the reply, or Refused, which is logged too. A `transient` edit ends with the run.
        The future is cancelled if that, or close(), comes first."""
        edit = Edit(op, plain_copy(fields), self._run if transient else None)
        self._outbox.put_edit(edit)
        return edit.reply

    def set_owner(self, zone: str, owner: str | None, *, transient: bool = False) -> None:
        """Gives a zone to `owner`, or for None back to its owner in the zone file. A `transient`
        change ends with the run."""
        fields = plain_copy({"zone": {"id": zone, "owner": owner}})
        self._outbox.put_edit(Edit("zone.set", fields, self._run if transient else None, owned_zone=zone))

    def close(self, wait_seconds: float = 2) -> bool:
        """Gives what is unanswered that long to arrive, and stops. Returns whether it all did."""
        is_done = self._outbox.close(wait_seconds)
        self._dialer.stop()
        self._thread.join(wait_seconds)
        return is_done

    def __enter__(self) -> "Sender":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        while not self._dialer.stopped.is_set():
            try:
                with self._dialer.dial() as stream:
                    self._serve_stream(stream)
                return
            except (OSError, Refused) as cause:
                self._outbox.disconnect()
                self._dialer.back_off(cause)

    def _serve_stream(self, stream: Stream) -> None:
        self._outbox.connect()
        # A daemon hangs up on a token that changes, so what it may do is found out anew. With one that
        # cannot watch, asking for events would have each batch refused.
        state = self._ask_state(stream) if self._on_event else None
        self._wants_events = state is not None
        if state and not self._cursor:
            self._start_from(state, stream)
        while work := self._outbox.take():
            if isinstance(work, Edit):
                self._make_edit(stream, work)
            else:
                self._report(stream, work)
            self._dialer.note_progress()
            self._outbox.finish()

    def _ask(self, stream: Stream, op: str, **fields: Any) -> dict[str, Any] | None:
        """None for a refusal that asking again would not mend."""
        try:
            return stream.call(op, **fields)
        except Refused as refusal:
            if refusal.is_passing or refusal.code == "unauthorized":
                raise
            self._complain(op, f"{op} was refused: {refusal}")
            return None

    def _ask_state(self, stream: Stream) -> dict[str, Any] | None:
        return self._ask(stream, "state", worlds=[self._world], alarmed=True, present=False)

    def _complain(self, subject: str, complaint: str) -> None:
        if complaint != self._complaints.get(subject):
            log.warning("world %r: %r", self._world, complaint)
        self._complaints[subject] = complaint

    def _make_edit(self, stream: Stream, edit: Edit) -> None:
        if edit.reply.cancelled():
            return
        fields: dict[str, Any] = {**edit.fields, "world": self._world}
        if edit.run:
            fields.update(transient=True, run=edit.run)
        is_repeat, edit.was_sent = edit.was_sent, True
        # The game may cancel the future at any time.
        with contextlib.suppress(InvalidStateError):
            try:
                edit.reply.set_result((stream.call_again if is_repeat else stream.call)(edit.op, **fields))
            except Refused as refusal:
                if refusal.code == "unauthorized":
                    raise
                self._complain(edit.op, f"{edit.op} was {'put off' if refusal.is_passing else 'refused'}: {refusal}")
                # A daemon may put edits off and still take batches, as a fleet's does without NATS.
                if refusal.is_passing:
                    self._outbox.put_off_edit()
                else:
                    edit.reply.set_exception(refusal)

    def _start_from(self, state: dict[str, Any], stream: Stream) -> None:
        if self._has_reported:
            self._events += self._alarms.restart(state["worlds"], after_gap=self._cursor is not None)
        else:
            self._alarms.inherit(state["worlds"])
        self._cursor = Cursor(stream.journal, state["seq"])

    def _report(self, stream: Stream, batch: Batch) -> None:
        # It tells a fleet where the game was last.
        fields: dict[str, Any] = {**batch.fields(), "journal": self._accepted_by}
        if self._wants_events and self._cursor and len(self._events) < EVENTS_MAX:
            fields.update(self._cursor._asdict(), types=self._types, limit=EVENTS_MAX)
        self._has_reported = True
        reply = self._ask(stream, "positions", world=self._world, **fields)
        if not reply:
            return
        self._accepted_by = stream.journal
        for fault in reply["rejected"][:1]:
            self._complain("row", f"entity {batch.rows[fault['index']][0]} was left out: {fault['error']}")
        if reply.get("gap"):
            if state := self._ask_state(stream):
                self._start_from(state, stream)
        elif "events" in reply:
            for event in reply["events"]:
                self._events += self._alarms.take(event)
            self._cursor = Cursor(reply["journal"], reply["next"])
