"""Runs the real program on loopback, and speaks its TCP protocol."""

import json
import os
import re
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

import msgpack
from ports import free_ports

ROOT = Path(__file__).resolve().parents[2]
PICKET = str(ROOT / os.environ.get("PICKET", "build/picket"))
# Without sanitizers, for tests that measure memory.
PLAIN_PICKET = str(ROOT / "build/picket")

FACTIONS = {"blue": {"enemies": ["red"]}, "red": {"enemies": ["blue"]}}
SQUARE = {"id": "A", "owner": "blue", "ring": 50, "polygon": [[0, 0], [100, 0], [100, 100], [0, 100]]}
ZONES = {"max_speed": 350, "factions": FACTIONS, "zones": [SQUARE]}
INSIDE, RING, OUTSIDE = (50, 0, 50), (-20, 0, 50), (-200, 0, 50)


def wait_until(condition, seconds=30):
    """The condition's first true result. It waits for another process, never for time to pass."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def frame(message):
    body = message if isinstance(message, bytes) else msgpack.packb(message)
    return struct.pack(">I", len(body)) + body


def code(reply):
    return "ok" if reply["ok"] else reply["error"]["code"]


def types(events):
    return [event["type"] for event in events]


class Client:
    def __init__(self, connection):
        self.socket = connection
        self.reader = connection.makefile("rb")
        self.pushed = []

    def close(self):
        self.reader.close()
        self.socket.close()

    def read(self):
        """The next frame; pushed events also go to `pushed`."""
        head = self.reader.read(4)
        body = self.reader.read(struct.unpack(">I", head)[0]) if len(head) == 4 else b""
        if len(head) < 4 or len(body) < struct.unpack(">I", head)[0]:
            raise ConnectionError("the daemon closed the connection")
        message = msgpack.unpackb(body)
        if "ok" not in message:
            self.pushed += message["events"]
        return message

    def reply(self):
        while "ok" not in (message := self.read()):
            pass
        return message

    def send(self, op, **fields):
        self.socket.sendall(frame({"op": op, **fields}))

    def call(self, op, **fields):
        self.send(op, **fields)
        return self.reply()

    def ok(self, op, **fields):
        reply = self.call(op, **fields)
        assert reply["ok"], reply
        return reply

    def report(self, *rows, world="w", **fields):
        return self.ok("positions", world=world, entities=list(rows), **fields)

    def take(self, count):
        """The next `count` pushed events."""
        while len(self.pushed) < count:
            self.read()
        taken, self.pushed = self.pushed[:count], self.pushed[count:]
        return taken

    def history(self, after=0, **filters):
        events = []
        while True:
            page = self.ok("events", after=after, **filters)
            events += page["events"]
            after = page["next"]
            if not page["more"]:
                return events

    def is_closed(self):
        """Whether the daemon closes the connection rather than send anything more."""
        try:
            return self.reader.read(1) == b""
        except ConnectionResetError:
            return True


class Daemon:
    """`picket serve` in a folder of its own, on free ports. Use it in a `with`, which starts it and
    checks that it stops cleanly. `settings` are keys of its daemon file."""

    def __init__(self, folder, zones=ZONES, settings=None, flags=(), program=PICKET, **popen_options):
        self.folder, self.flags, self.program, self.popen_options = Path(folder), flags, program, popen_options
        self.folder.mkdir(parents=True, exist_ok=True)
        self.zone_file, self.daemon_file = self.folder / "zones.yaml", self.folder / "picket.yaml"
        self.data, self.log_file = self.folder / "data", self.folder / "log"
        self.port, self.http_port = free_ports(2)
        self.process, self.clients = None, []
        self.write_zones(zones)
        self.write_settings(settings or {})

    def write_zones(self, zones):
        draft = self.zone_file.with_suffix(".new")
        draft.write_text(zones if isinstance(zones, str) else json.dumps(zones))
        draft.replace(self.zone_file)

    def write_settings(self, settings):
        self.settings = settings
        self.daemon_file.write_text(json.dumps({
            "listen": f"127.0.0.1:{self.port}", "http": f"127.0.0.1:{self.http_port}", "data": "data",
            "worlds": [{"match": "*", "zones": "zones.yaml"}], **settings}))

    @property
    def command(self):
        return [self.program, "serve", "--config", str(self.daemon_file), *self.flags]

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def start(self):
        """A restart takes the same ports again."""
        self.write_settings(self.settings)
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.popen_options)
        wait_until(lambda: re.search(r" ready$", self.log, re.M) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = int(re.search(r"listening on \S+:(\d+)", self.log)[1])
        http = re.search(r"serving HTTPS? on \S+:(\d+)", self.log)
        self.http_port = int(http[1]) if http else 0
        return self

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(30) == 0, self.log
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def connect(self, token=None, receive_bytes=None):
        connection = socket.socket()
        if receive_bytes:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(60)
        connection.connect(("127.0.0.1", self.port))
        self.clients.append(Client(connection))
        if token:
            self.clients[-1].ok("hello", token=token)
        return self.clients[-1]

    def subscribe(self, token=None, **fields):
        client = self.connect(token)
        client.ok("subscribe", **fields)
        return client

    def memory_mib(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_):
        for client in self.clients:
            client.close()
        if failure:
            self.kill()
            print(self.log[-4000:])
        elif self.process.returncode is None:
            self.stop()
