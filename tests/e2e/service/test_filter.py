"""The calls that the release build makes, traced, against what the unit allows."""

import http.server
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
from certificates import Authority
from daemon import INSIDE, PLAIN_PICKET, ROOT, Client, Daemon, wait_until
from web import Web

UNIT = (ROOT / "systemd/picket.service").read_text()
SECRET = "a-secret-of-some-length"


def setting(name):
    return re.findall(rf"^{name}=(.*)", UNIT, re.M)


def expand(names):
    calls = set()
    for name in names:
        if not name.startswith("@"):
            calls.add(name)
            continue
        listing = subprocess.run(["systemd-analyze", "syscall-filter", name], capture_output=True, text=True).stdout
        calls |= expand(re.findall(r"^ +([@\w-]+)$", listing, re.M))
    return calls


def allowed_calls():
    allowed = set()
    for line in setting("SystemCallFilter"):
        calls = expand(line.lstrip("~").split())
        allowed = allowed - calls if line.startswith("~") else allowed | calls
    return allowed


class Traced(Daemon):
    @property
    def command(self):
        return ["strace", "-Dfq", "-o", self.folder / "trace", *super().command]


class Hook(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()


def exercise(daemon, hook, context):
    connection = socket.create_connection(("127.0.0.1", daemon.port), 60)
    daemon.clients.append(client := Client(context.wrap_socket(connection, server_hostname="localhost")))
    client.ok("hello", token=SECRET)
    client.ok("subscribe")
    web = Web(daemon, SECRET, context)
    stream = web.stream()
    web.report(["anna", "red", *INSIDE])
    assert client.take(4) == stream.take(4)
    web.ok("zones", world="w", outline=True)
    web.ok("zone.set", world="w", zone={"id": "A", "ring": 5})
    assert client.history() and all(web.get(path).status == 200 for path in ("/", "/metrics", "/healthz"))
    wait_until(lambda: hook.bodies)
    daemon.write_zones({"zones": []})
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "reloaded" in daemon.log)


@pytest.fixture(scope="module")
def trace():
    """The data folder and the calls. The daemon does not run as root, for SQLite then behaves otherwise."""
    hook = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hook)
    hook.bodies = []
    threading.Thread(target=hook.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as name, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        folder = Path(name)
        manager.bind(f"{name}/notify")
        authority = Authority(folder)
        settings = {"tls": authority.issue(), "tokens": [{"name": "a", "secret": SECRET, "can": ["admin"]}],
                    "webhooks": [{"url": f"http://localhost:{hook.server_port}/", "format": "json", "secret": "s"}]}
        user = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}
        daemon = Traced(folder, settings=settings, program=shutil.copy(PLAIN_PICKET, folder), cwd="/", **user,
                        env={"PATH": os.defpath, "NOTIFY_SOCKET": f"{name}/notify", "WATCHDOG_USEC": "600000000"})
        for path in [folder, *folder.iterdir()] if user else []:
            shutil.chown(path, **user)
        with daemon:
            exercise(daemon, hook, authority.context())
        wait_until(lambda: re.search(rf"^{daemon.process.pid} +\+\+\+ exited", (folder / "trace").read_text(), re.M))
        yield daemon.data, re.findall(r"^\d+ +(\w+)\((.*)", (folder / "trace").read_text(), re.M)
    hook.shutdown()


def test_every_call_is_allowed(trace):
    made = {name for name, _ in trace[1]}
    assert {"accept4", "connect", "sendmsg"} <= made and "reboot" not in allowed_calls()
    assert made - allowed_calls() == set()


def test_every_address_family_is_allowed(trace):
    made = {rest.split(",")[0] for name, rest in trace[1] if name == "socket"}
    assert "AF_INET" in made and made <= set(setting("RestrictAddressFamilies")[0].split())


def test_no_memory_is_made_executable(trace):
    executable = [(name, rest) for name, rest in trace[1] if "PROT_EXEC" in rest]
    assert executable and not [rest for name, rest in executable if name != "mmap" or "PROT_WRITE" in rest]


def test_only_the_data_folder_is_written(trace):
    data, calls = trace
    written = {rest.split('"')[1] for name, rest in calls if name == "openat" and re.search("O_WRONLY|O_RDWR", rest)}
    assert written and not [path for path in written if not path.startswith((str(data), "/dev/null"))]
