"""Gives a Tile38 that runs on this machine the same outlines and positions, and takes them away again."""

import json
import socket

from daemon import Client

METRES_A_DEGREE = 111_195
PREFIX = "picket-bench"


def command(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word.encode()) for word in words)


def degrees(world, x, y):
    """The fences of all its keys share one index, so each world lies in a degree square of its own."""
    return x / METRES_A_DEGREE + world % 100, y / METRES_A_DEGREE + world // 100


class Tile38:
    def __init__(self, stack, address):
        self.stack, self.address = stack, address.rsplit(":", 1)
        self.control = self.connect()
        self.ask("OUTPUT", "json")
        self.pid = self.ask("SERVER")["stats"]["pid"]
        stack.callback(self.ask, "PDELCHAN", f"{PREFIX}-*")

    def connect(self):
        client = Client(socket.create_connection(self.address, 60))
        self.stack.callback(client.close)
        return client

    def ask(self, *words):
        self.control.socket.sendall(command(*words))
        self.control.reader.readline()
        reply = json.loads(self.control.reader.readline())
        assert reply["ok"], reply
        return reply

    def add_fences(self, world, shapes):
        self.stack.callback(self.ask, "DROP", f"{PREFIX}-{world}")
        for i, shape in enumerate(shapes):
            fence = {"type": "Polygon", "coordinates": [[degrees(world, *point) for point in shape + shape[:1]]]}
            self.ask("SETCHAN", f"{PREFIX}-{world}-{i}", "INTERSECTS", f"{PREFIX}-{world}", "FENCE", "DETECT",
                     "enter,exit,cross", "OBJECT", json.dumps(fence))

    def subscribe(self):
        watcher = socket.create_connection(self.address, 60)
        self.stack.callback(watcher.close)
        self.stack.callback(watcher.shutdown, socket.SHUT_RDWR)
        watcher.sendall(command("PSUBSCRIBE", f"{PREFIX}-*"))
        return watcher

    @staticmethod
    def sets(world, places):
        """Pipelined commands for (id, x, y). Each is answered by the five bytes of +OK."""
        return b"".join(command("SET", f"{PREFIX}-{world}", str(name), "POINT",
                                *(f"{angle:.8f}" for angle in reversed(degrees(world, x, y)))) for name, x, y in places)
