"""Stand-ins on loopback for Discord and for a webhook's own service."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from daemon import RING, wait_until

SECRET_PATH = "/api/s3cret"
SILENCE, HANG_UP, ENDLESS = "silence", "hang up", "endless"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        endpoint = self.server
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        answer = endpoint.script.pop(0) if endpoint.script else endpoint.usual
        answer = answer(raw.decode()) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (answer, {}, "")
        endpoint.posts.append(SimpleNamespace(path=self.path, headers=self.headers, raw=raw, body=json.loads(raw),
                                              status=status, time=time.monotonic()))
        self.close_connection = status in (SILENCE, HANG_UP, ENDLESS)
        if status == SILENCE:
            self.rfile.read(1)
        elif status == ENDLESS:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            for _ in range(1000):
                self.wfile.write(b"x" * 65536)
            endpoint.was_read_to_the_end = True
        elif status != HANG_UP:
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    """Gives each answer of `script` in turn, then `usual`: a status, (status, headers, body), or a function of the
    request's body that gives either."""

    request_queue_size = 512

    def __init__(self, *script, usual=200, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.script, self.usual, self.posts, self.was_read_to_the_end = list(script), usual, [], False
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SECRET_PATH
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def accepted(self):
        return [post.body for post in self.posts if post.status in (200, ENDLESS)]

    @property
    def events(self):
        return [event for body in self.accepted for event in body["events"]]

    @property
    def lines(self):
        return [line for body in self.accepted for line in body["content"].split("\n")]

    def lines_at(self, path):
        return [line for post in list(self.posts) if post.status == 200 and post.path.partition("?")[0] == path
                for line in post.body["content"].split("\n")]

    def heads_at(self, path):
        """The words in bold that begin each line."""
        return [line.split("**")[1] for line in self.lines_at(path)]

    def wait_for_posts(self, count):
        wait_until(lambda: len(self.posts) >= count)


@pytest.fixture(name="endpoint")
def endpoint_fixture(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    made = []

    def make(*script, **options):
        made.append(Endpoint(*script, **options))
        return made[-1]

    yield make
    for server in made:
        server.shutdown()
        server.server_close()


def raid(client, entity="e", **fields):
    """Gives an alarm and a clear."""
    client.report([entity, "red", *RING], **fields)
    client.report(gone=[entity], **fields)
