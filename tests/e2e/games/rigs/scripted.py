"""What Reforger's and DayZ's rigs share: the adapter's own scripts are run, and their requests sent."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from enforce.library import from_script, takes_variables, to_script
from enforce.machine import Machine

from .game import CLIENTS, Game


class Native:
    """A class of the game's."""

    def __init__(self, **methods):
        self.__dict__.update(methods)

    @classmethod
    def Cast(cls, value):
        return value if isinstance(value, cls) else None


def option_reader(options):
    """GetCLIParam, for a server that was started with these."""
    @takes_variables
    def read(name, value):
        value.set(options.get(name.value, ""))
        return name.value in options
    return read


def post(url, body):
    """The reply's body; None for a failure, whose body neither game can rely on reading."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=10)
    try:
        connection.request("POST", f"{parts.path}?{parts.query}", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.read().decode("latin-1") if response.status == 200 else None
    except (OSError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def to_python(node):
    """An event, from a PicketJson."""
    if len(node.m_Keys):
        return {from_script(key): to_python(item) for key, item in zip(node.m_Keys, node.m_Items)}
    return [to_python(item) for item in node.m_Items] or from_script(node.m_Text)


class ScriptedGame(Game):
    """A rig gives `link`, tick(), and finish(), which calls back as its game does."""

    speaks_http = True

    def load(self, folder, natives):
        self.start, self.skipped_ms = time.monotonic(), 0
        self.network, self.pending, self.requests = ThreadPoolExecutor(), [], []
        paths = [*(CLIENTS / "enforce").glob("*.c"), *(CLIENTS / folder).rglob("*.c")]
        self.classes = Machine(paths, {"Print": self.log.append, **natives}).classes

    def listen(self, link):
        self.link = link
        link.m_Alarms.m_OnEvent.Insert(lambda event: self.events.append(to_python(event)))

    def time_ms(self):
        return (time.monotonic() - self.start) * 1000 + self.skipped_ms

    def context(self, address, **methods):
        def send(callback, path, body):
            self.requests.append((path, body))
            self.pending.append((callback, self.network.submit(post, address + path, body.encode("latin-1"))))
        return Native(POST=send, **methods)

    def step(self):
        for zone, owner, transient in self.drain(self.owner_changes):
            self.link.SetOwner(to_script(zone), to_script(owner or ""), transient)
        for op, fields, transient in self.drain(self.edits):
            edit = self.link.Edit(op, to_script(json.dumps(fields, ensure_ascii=False)), transient)
            edit.m_OnReply.Insert(lambda reply: self.replies.append(to_python(reply)))
        for unit, _, teleported in self.living():
            if teleported:
                self.link.MarkTeleported(unit.id)
        for callback, reply in [each for each in self.pending if each[1].done()]:
            self.pending.remove((callback, reply))
            self.finish(callback, reply.result())
        self.tick()
        self.ticks += 1

    def close(self):
        self.network.shutdown()
