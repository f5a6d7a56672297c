"""One connection to a daemon, and the order in which to try for another."""

import contextlib
import logging
import random
import socket
import ssl
import struct
import threading
from collections.abc import Sequence
from typing import Any

import msgpack  # type: ignore[import]

DEFAULT_ADDRESS = "127.0.0.1:7420"
# Two missed heartbeats.
SILENCE_SECONDS = 25
FRAME_BYTES_MAX = 256 << 20

log = logging.getLogger("picket")

Tls = ssl.SSLContext | bool | None


class Refused(Exception):
    """The daemon's answer to a request that it did not carry out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code, self.message = code, message

    @property
    def is_passing(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code in ("busy", "storage", "lagging")


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and "/" not in host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"{address!r} is not HOST:PORT")
    return host.strip("[]"), int(port)


def context_of(tls: Tls) -> ssl.SSLContext | None:
    if tls is True:
        return ssl.create_default_context()
    if tls and not isinstance(tls, ssl.SSLContext):
        raise TypeError("tls must be True or an ssl.SSLContext, such as ssl.create_default_context(cafile=PATH)")
    return tls or None


def plain_copy(fields: dict[str, Any]) -> dict[str, Any]:
    """What cannot be sent raises TypeError now, rather than later in another thread."""
    return dict(msgpack.unpackb(msgpack.packb(fields, unicode_errors="replace"), strict_map_key=False))


class Stream:
    """One TCP connection. Its calls block, and raise Refused, or OSError when contact is lost."""

    def __init__(self, address: str = DEFAULT_ADDRESS, *, token: str | None = None,
                 tls: Tls = None) -> None:
        host, port = split_address(address)
        tls = context_of(tls)
        plain = socket.create_connection((host, port), timeout=5)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = tls.wrap_socket(plain, server_hostname=host) if tls else plain
        self._reader = self._socket.makefile("rb")
        try:
            self.journal: str = self.call("hello", token=token and token.strip())["journal"]
        except BaseException:
            self.close()
            raise
        self._socket.settimeout(SILENCE_SECONDS)

    def call(self, op: str, **fields: Any) -> dict[str, Any]:
        """Makes any request of the protocol and returns its reply. Fields that are None are left out."""
        request = {key: value for key, value in fields.items() if value is not None}
        body = msgpack.packb({"op": op, **request}, unicode_errors="replace")
        self._socket.sendall(struct.pack(">I", len(body)) + body)
        while "ok" not in (frame := self.read()):
            pass
        return frame

    def call_again(self, op: str, **fields: Any) -> dict[str, Any]:
        """For a request whose reply was lost, and which may have been carried out."""
        try:
            return self.call(op, **fields)
        except Refused as refusal:
            if op in ("zone.delete", "zone.revert") and refusal.code == "unknown_zone":
                return {"ok": True}
            raise

    def read(self) -> dict[str, Any]:
        """The next frame: after `subscribe`, pushed events."""
        (size,) = struct.unpack(">I", self._read_exactly(4))
        frame = None
        if size <= FRAME_BYTES_MAX:
            with contextlib.suppress(ValueError):
                frame = msgpack.unpackb(self._read_exactly(size))
        if not isinstance(frame, dict):
            raise ConnectionError("the peer does not speak Picket's TCP protocol; is this the HTTP port?")
        if frame.get("ok") is False:
            raise Refused(frame["error"]["code"], frame["error"]["message"])
        return frame

    def _read_exactly(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise ConnectionError("the daemon closed the connection")
        return data

    def interrupt(self) -> None:
        """Makes a call that waits in another thread fail."""
        with contextlib.suppress(OSError):
            # SSLSocket's own shutdown would take the TLS state away from under the reader.
            socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Dialer:
    """Tries the addresses in turn, with a growing pause between rounds."""

    def __init__(self, addresses: str | Sequence[str], token: str | None, tls: Tls) -> None:
        self._addresses = addresses.replace(",", " ").split() if isinstance(addresses, str) else list(addresses)
        self._addresses = self._addresses or [DEFAULT_ADDRESS]
        for address in self._addresses:
            split_address(address)
        self._token, self._tls = token, context_of(tls)
        self._index = self._failures = self._denials = 0
        self._told: dict[str, str] = {}
        self._stream: Stream | None = None
        self.stopped = threading.Event()

    def dial(self) -> Stream:
        self._stream = Stream(self._addresses[self._index], token=self._token, tls=self._tls)
        if self.stopped.is_set():
            self._stream.interrupt()
        return self._stream

    def dial_any(self) -> Stream:
        """Tries each address once."""
        for self._index in range(len(self._addresses) - 1):
            with contextlib.suppress(OSError):
                return self.dial()
        self._index = len(self._addresses) - 1
        return self.dial()

    def is_final(self, refusal: Refused) -> bool:
        """A node of a fleet may not have heard yet of a token that another has issued, so each is asked."""
        if refusal.code == "unauthorized" and len(self._addresses) > 1:
            self._denials += 1
            # back_off() tries the first address twice.
            return self._denials > len(self._addresses)
        return not refusal.is_passing

    def note_progress(self) -> None:
        self._failures = self._denials = 0
        self._told.clear()

    def back_off(self, cause: Exception) -> None:
        address = self._addresses[self._index]
        if self._told.get(address) != str(cause) and not self.stopped.is_set():
            self._told[address] = str(cause)
            log.warning("no contact with %s, still trying: %r", address, str(cause))
        self._failures += 1
        # The address that served is tried again first: only it can resume without a gap.
        if self._failures > 1:
            self._index = (self._index + 1) % len(self._addresses)
        rounds, rest = divmod(self._failures - 1, len(self._addresses))
        if rest == 0:
            self.stopped.wait(min(0.25 * 2 ** min(rounds, 5), 5) * random.uniform(0.5, 1))

    def stop(self) -> None:
        self.stopped.set()
        if self._stream:
            self._stream.interrupt()
