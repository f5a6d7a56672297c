"""What a sender has yet to get answered, and which of it goes next."""

import math
import threading
import time
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from .batch import Batch

BATCHES_MAX = 16
EDIT_RETRY_SECONDS = 1
# Edits go before later batches, but a long series of them must not hide an intruder.
BATCH_HOLD_SECONDS = 1


@dataclass(eq=False)
class Edit:
    op: str
    fields: dict[str, Any]
    run: str | None
    """The run that it ends with; None if it lasts."""
    owned_zone: str | None = None
    """The zone, if this is a change of owner that a later one may replace."""
    was_sent: bool = False
    reply: "Future[dict[str, Any]]" = field(default_factory=Future)

    def replaces(self, older: "Edit") -> bool:
        # A lasting change matters again when the run ends, so a transient one leaves it be.
        return older.owned_zone == self.owned_zone and bool(older.run or not self.run)


class Outbox:
    """Shared by the game's thread and the sender's. Work that is taken is then finished or given back."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._batches: deque[Batch] = deque()
        self._edits: deque[Edit] = deque()
        self._taken: Batch | Edit | None = None
        self._is_connected = self._is_closed = False
        self._edit_retry_at, self._hold_until = -math.inf, math.inf

    def put_batch(self, batch: Batch) -> None:
        with self._changed:
            if len(self._batches) >= (BATCHES_MAX if self._is_connected else 1):
                batch.absorb(self._batches.pop())
            self._batches.append(batch)
            self._changed.notify_all()

    def put_edit(self, edit: Edit) -> None:
        with self._changed:
            if edit.owned_zone is not None:
                self._edits = deque(older for older in self._edits if not edit.replaces(older))
            self._edits.append(edit)
            self._changed.notify_all()
            if self._is_closed:
                self._cancel_edits(lasting_too=True)

    def end_run(self) -> None:
        with self._changed:
            self._cancel_edits(lasting_too=False)

    def connect(self) -> None:
        with self._changed:
            self._is_connected, self._hold_until = True, math.inf

    def disconnect(self) -> None:
        """Gives back what was taken. From now on only the newest batch is kept."""
        with self._changed:
            self._give_back()
            self._is_connected = False
            while len(self._batches) > 1:
                older = self._batches.popleft()
                self._batches[0].absorb(older)

    def take(self) -> Batch | Edit | None:
        """Waits for work. None once it is closed."""
        with self._changed:
            while not self._is_closed:
                now = time.monotonic()
                if self._is_edit_next(now):
                    self._taken = self._edits.popleft()
                    self._hold_until = min(self._hold_until, now + BATCH_HOLD_SECONDS)
                    return self._taken
                self._hold_until = math.inf
                if self._batches:
                    self._taken = self._batches.popleft()
                    return self._taken
                self._changed.wait(self._edit_retry_at - now if self._edits else None)
        return None

    def finish(self) -> None:
        with self._changed:
            self._taken = None
            self._changed.notify_all()

    def put_off_edit(self) -> None:
        with self._changed:
            self._give_back()
            self._edit_retry_at = time.monotonic() + EDIT_RETRY_SECONDS

    def close(self, wait_seconds: float) -> bool:
        """Returns whether everything was answered in that time."""
        with self._changed:
            is_done = self._changed.wait_for(lambda: not (self._batches or self._edits or self._taken), wait_seconds)
            self._is_closed = True
            self._cancel_edits(lasting_too=True)
            self._changed.notify_all()
        return is_done

    def _is_edit_next(self, now: float) -> bool:
        if not self._edits or now < self._edit_retry_at:
            return False
        # The daemon would drop a transient edit if a batch that came after it began an earlier run.
        return not self._batches or (now < self._hold_until and self._edits[0].run in (None, self._batches[0].run))

    def _give_back(self) -> None:
        taken, self._taken = self._taken, None
        if isinstance(taken, Batch):
            self._batches.appendleft(taken)
        elif taken:
            self._edits.appendleft(taken)
            if self._is_closed:
                self._cancel_edits(lasting_too=True)

    def _cancel_edits(self, lasting_too: bool) -> None:
        dropped = [edit for edit in self._edits if edit.run or lasting_too]
        self._edits = deque(edit for edit in self._edits if not (edit.run or lasting_too))
        for edit in dropped:
            edit.reply.cancel()
