"""Runs real NATS servers on loopback, and speaks enough of their protocol to read a stream."""

import base64
import json
import shutil
import signal
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import msgpack
from daemon import wait_until
from ports import free_ports

SERVER = shutil.which("nats-server") or "/usr/sbin/nats-server"
PASSWORD = "hunter2-of-the-fleet"


class Session:
    """Raises OSError if the server goes, or is slow to answer."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=3)
        self.reader = self.socket.makefile("rb")
        self.reader.readline()
        hello = {"verbose": False, "user": "picket", "pass": PASSWORD, "headers": True, "no_responders": True}
        self.socket.sendall(f"CONNECT {json.dumps(hello)}\r\nSUB inbox.{id(self)}.* 1\r\n".encode())

    def close(self):
        self.reader.close()
        self.socket.close()

    def read(self):
        """The next message's subject and body."""
        while line := self.reader.readline():
            words = line.split()
            if words[0] == b"PING":
                self.socket.sendall(b"PONG\r\n")
            elif words[0] in (b"MSG", b"HMSG"):
                body = self.reader.read(int(words[-1]) + 2)[:-2]
                return words[1].decode(), body[int(words[-2]):] if words[0] == b"HMSG" else body
        raise ConnectionError("the server closed the connection")

    def send(self, subject, body=b""):
        self.socket.sendall(f"PUB {subject} inbox.{id(self)}.reply {len(body)}\r\n".encode() + body + b"\r\n")

    def api(self, subject, **fields):
        self.send(f"$JS.API.{subject}", json.dumps(fields).encode() if fields else b"")
        reply = json.loads(self.read()[1] or '{"error": "no responders"}')
        if "error" in reply:
            raise ConnectionError(reply["error"])
        return reply


class Nats:
    """One server, or a cluster of `count`. Use it in a `with`, which starts them."""

    def __init__(self, folder, count=1):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        ports = free_ports(2 * count)
        self.ports, self.route_ports = ports[:count], ports[count:]
        self.processes = {}
        self.url = ",".join(f"nats://picket:{PASSWORD}@127.0.0.1:{port}" for port in self.ports)

    def start_one(self, index, password=PASSWORD, flags=()):
        command = [SERVER, "-js", "-a", "127.0.0.1", "-p", str(self.ports[index]), "-n", str(index),
                   "-sd", str(self.folder / str(index)), *flags]
        if password:
            command += ["--user", "picket", "--pass", password]
        if len(self.ports) > 1:
            routes = [f"nats://127.0.0.1:{port}" for port in self.route_ports]
            command += ["--cluster_name", "test", "--cluster", routes[index], "--routes", ",".join(routes)]
        with (self.folder / f"{index}.log").open("ab") as log:
            self.processes[index] = subprocess.Popen(command, stdout=log, stderr=log)

    def start(self):
        for index in range(len(self.ports)):
            if index not in self.processes:
                self.start_one(index)
        return self

    def kill_one(self, index):
        process = self.processes.pop(index)
        process.kill()
        process.wait()

    def kill(self):
        for index in list(self.processes):
            self.kill_one(index)

    def freeze(self, frozen=True):
        for process in self.processes.values():
            process.send_signal(signal.SIGSTOP if frozen else signal.SIGCONT)

    def patiently(self, talk):
        """What `talk` makes of a session, once a server can serve it."""
        def attempt():
            try:
                with closing(Session(self.ports[min(self.processes)])) as session:
                    return [talk(session)]
            except OSError:
                return None
        return wait_until(attempt, 60)[0]

    def info(self, stream="PICKET"):
        return self.patiently(lambda session: session.api(f"STREAM.INFO.{stream}"))

    def leader(self, stream="PICKET"):
        return int(wait_until(lambda: self.info(stream)["cluster"].get("leader")))

    def entry(self, key):
        return self.patiently(lambda session: session.api(
            "STREAM.MSG.GET.KV_picket", last_by_subj=f"$KV.picket.{key}"))["message"]

    def revision(self, key):
        return self.entry(key)["seq"]

    def record(self, world="w"):
        return msgpack.unpackb(base64.b64decode(self.entry(f"world.{world}")["data"]))

    def put(self, key, value):
        self.patiently(lambda session: (session.send(f"$KV.picket.{key}", value), session.read()))

    def messages(self):
        """Each message of the stream, as its subject and its event."""
        def read_all(session):
            count = session.api("STREAM.INFO.PICKET")["state"]["messages"]
            config = {"ack_policy": "none", "mem_storage": True, "num_replicas": 1}
            name = session.api("CONSUMER.CREATE.PICKET", stream_name="PICKET", config=config)["name"]
            found = []
            while batch := min(count - len(found), 5000):
                session.send(f"$JS.API.CONSUMER.MSG.NEXT.PICKET.{name}", str(batch).encode())
                for subject, body in (session.read() for _ in range(batch)):
                    if not body:
                        raise ConnectionError("the consumer has ended")
                    found.append((subject, json.loads(body)))
            return found
        return self.patiently(read_all)

    def events(self):
        return [event for _, event in self.messages()]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
