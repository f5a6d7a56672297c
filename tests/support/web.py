"""Speaks a daemon's HTTP: ops as JSON, plain requests, and the stream of events."""

import http.client
import json
import socket
from collections import namedtuple
from urllib.parse import urlencode

from daemon import wait_until

# `event` is "message" for the daemon's events; `data` is decoded.
Message = namedtuple("Message", "event id data")


class Answer(namedtuple("Answer", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


def read_answer(connection):
    """The next response on a bare socket."""
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Answer(response.status, response.headers, response.read())


class Stream:
    """`subscribed` is the data of its first message."""

    def __init__(self, response):
        self.response = response
        self.first = self.read()
        assert self.first.event == "subscribed", self.first
        self.subscribed = self.first.data

    def close(self):
        self.response.close()

    def read(self):
        """The next message, or None at the end."""
        fields = {}
        while line := self.response.readline().decode():
            if line == "\n":
                return Message(fields.get("event", "message"), fields.get("id"), json.loads(fields["data"]))
            name, _, text = line.rstrip("\n").partition(": ")
            assert name not in fields, line
            fields[name] = text
        return None

    def messages(self):
        """All but heartbeats, up to the end."""
        return (message for message in iter(self.read, None) if message.event != "heartbeat")

    def take(self, count):
        """The next `count` events."""
        messages = [message for _, message in zip(range(count), self.messages())]
        assert [message.event for message in messages] == ["message"] * count, messages[-1:]
        return [message.data for message in messages]


class Web:
    """One kept-alive connection to a started Daemon, which closes it. `tls` is an SSLContext."""

    def __init__(self, daemon, token=None, tls=None):
        self.daemon, self.tls = daemon, tls
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{daemon.http_port}"
        self.connection = self.connect()

    def connect(self):
        if self.tls:
            connection = http.client.HTTPSConnection("localhost", self.daemon.http_port, timeout=60, context=self.tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.daemon.http_port, timeout=60)
        self.daemon.clients.append(connection)
        return connection

    def socket(self, sent=b"", receive_bytes=None):
        """A bare socket of its own, on which `sent` has been sent."""
        connection = socket.socket()
        if receive_bytes:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
        connection.settimeout(60)
        connection.connect(("127.0.0.1", self.daemon.http_port))
        if self.tls:
            connection = self.tls.wrap_socket(connection, server_hostname="localhost")
        self.daemon.clients.append(connection)
        connection.sendall(sent)
        return connection

    def request(self, method, path, body=None, headers=None):
        self.connection.request(method, path, body, {**self.headers, **(headers or {})})
        response = self.connection.getresponse()
        return Answer(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.request("GET", path, None, headers)

    def post(self, path, body=b"", headers=None):
        """A dict goes as JSON, and an iterator of bytes in chunks."""
        return self.request("POST", path, json.dumps(body).encode() if isinstance(body, dict) else body, headers)

    def call(self, op, **fields):
        return self.post(f"/v1/{op}", fields).json

    def ok(self, op, **fields):
        reply = self.call(op, **fields)
        assert reply["ok"], reply
        return reply

    def report(self, *rows, world="w", **fields):
        return self.ok("positions", world=world, entities=list(rows), **fields)

    def metrics(self):
        """Each sample's value, by its name with its labels."""
        samples = (line.rsplit(" ", 1) for line in self.get("/metrics").text.splitlines() if not line.startswith("#"))
        return {name: float(number) for name, number in samples}

    def wait_for_metric(self, name, number, seconds=30):
        wait_until(lambda: self.metrics()[name] == number, seconds)

    def open_stream(self, headers=None, receive_bytes=None, **query):
        """The response to GET /v1/stream on a connection of its own, whatever its status."""
        query = {key: ",".join(given) if isinstance(given, list) else given for key, given in query.items()}
        connection = self.connect()
        connection.sock = self.socket(receive_bytes=receive_bytes)
        connection.request("GET", f"/v1/stream?{urlencode(query)}", headers={**self.headers, **(headers or {})})
        self.daemon.clients.append(response := connection.getresponse())
        return response

    def stream(self, headers=None, receive_bytes=None, **query):
        response = self.open_stream(headers, receive_bytes, **query)
        assert response.status == 200, response.read()
        return Stream(response)
