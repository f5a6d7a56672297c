import json
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))

from nats import Nats  # noqa: E402
from node import Node  # noqa: E402


@pytest.fixture
def nats(tmp_path):
    with Nats(tmp_path / "nats") as server:
        yield server


@pytest.fixture
def start_node(tmp_path, nats):
    """Starts a node and waits until it is in the fleet. Each must stop cleanly after the test."""
    with ExitStack() as stack:
        yield lambda name, **options: stack.enter_context(Node(tmp_path, name, nats, **options)).join()


@pytest.fixture
def a(start_node):
    return start_node("a")


@pytest.fixture
def b(start_node):
    return start_node("b")


@pytest.fixture
def hook():
    """A webhook's URL, and the events that it has been sent."""
    events = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            events.extend(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["events"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", events
        server.shutdown()
