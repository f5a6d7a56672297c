"""Requests made one at a time, for a script that can wait for each reply."""

import time
from collections.abc import Sequence
from typing import Any

from .stream import DEFAULT_ADDRESS, Dialer, Refused, Stream, Tls


class Connection:
    """A blocking connection that is made again when it is lost.

    A call waits out a daemon that is away or busy for about `patience` seconds, and then raises OSError or Refused.
    Any other refusal is raised at once, as is a failure to make the first connection."""

    def __init__(self, address: str | Sequence[str] = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: Tls = None, patience: float = 30) -> None:
        self._dialer, self._patience = Dialer(address, token, tls), patience
        self._stream: Stream = self._dialer.dial_any()
        self._is_lost = False

    @property
    def journal(self) -> str:
        """The name of the daemon's history."""
        return self._stream.journal

    def call(self, op: str, **fields: Any) -> dict[str, Any]:
        """Makes any request of the protocol and returns its reply. Fields that are None are left out."""
        deadline = time.monotonic() + self._patience
        is_repeat = False
        while True:
            try:
                if self._is_lost:
                    self._stream, self._is_lost = self._dialer.dial(), False
                call, is_repeat = self._stream.call_again if is_repeat else self._stream.call, True
                reply = call(op, **fields)
                self._dialer.note_progress()
                return reply
            except (OSError, Refused) as cause:
                if isinstance(cause, Refused) and not cause.is_passing:
                    raise
                self._stream.close()
                self._is_lost = True
                if time.monotonic() >= deadline or self._dialer.stopped.is_set():
                    raise
                self._dialer.back_off(cause)

    def read(self) -> dict[str, Any]:
        """The next frame: after `subscribe`, pushed events. Only a Watcher subscribes again by itself."""
        return self._stream.read()

    def interrupt(self) -> None:
        """Makes a call that waits in another thread fail."""
        self._dialer.stop()

    def close(self) -> None:
        self._dialer.stop()
        self._stream.close()

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
