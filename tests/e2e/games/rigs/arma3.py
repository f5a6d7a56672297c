"""Loads the extension and calls it as Arma 3 does. It stands in for picket.sqf too."""

import ctypes
import json
import re
import shutil
import time
from pathlib import Path

from daemon import PICKET

from .game import CLIENTS, Game

EXTENSION = Path(PICKET).with_name("picket_x64.so")
ENTRY_POINTS = {"RVExtension", "RVExtensionArgs", "RVExtensionRegisterCallback", "RVExtensionVersion"}
CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_char_p)
TYPES = re.search(r'"_types", "(.*?)"', (CLIENTS / "arma3/picket.sqf").read_text())[1]
OUTPUT_BYTES, ARGUMENTS_MAX, CALLBACKS_A_FRAME = 10240, 2048, 100


def spell(value):
    """SQF's `str`."""
    if isinstance(value, list):
        return f"[{','.join(map(spell, value))}]"
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"


def parse_simple_array(text):
    return json.loads(re.sub(r'"((?:[^"]|"")*)"', lambda match: json.dumps(match[1].replace('""', '"')), text))


def flatten(key, value):
    """What `fields` takes for it."""
    if isinstance(value, (dict, list, tuple)):
        is_map = isinstance(value, dict)
        yield from ("map" if is_map else "list", key, "")
        for pair in value.items() if is_map else (("", item) for item in value):
            yield from flatten(*pair)
        yield from ("end", "", "")
    else:
        kind = {str: "text", bool: "bool", type(None): "nil"}.get(type(value), "number")
        yield from (kind, key, "" if value is None else value)


class Arma3(Game):
    up = "z"

    def __init__(self, folder, addresses, token):
        super().__init__()
        # A copy is loaded afresh, as by a new server.
        self.library = ctypes.CDLL(str(shutil.copy(EXTENSION, folder)))
        self.callback, self.room = CALLBACK(self.on_callback), 0
        self.library.RVExtensionRegisterCallback(self.callback)
        self.options = [self.world, addresses, token, TYPES]
        self.do("start", *self.options)

    def on_callback(self, name, function, data):
        if self.room == 0:
            return -1
        self.room -= 1
        event = dict(parse_simple_array(data.decode()))
        self.events.append({**event, "type": function.decode() if name == b"picket" else None})
        self.replies += [dict(event.get("reply", {}))] if "edit" in event and event["type"] != "delayed" else []
        self.log += [event["message"]] if "message" in event else []
        return self.room

    def call(self, function, *arguments, size=OUTPUT_BYTES):
        """The status and the output."""
        assert len(arguments) <= ARGUMENTS_MAX
        output = ctypes.create_string_buffer(b"?" * size + b"guard")
        encoded = [spell(argument).encode(errors="surrogateescape") for argument in arguments]
        spelled = (ctypes.c_char_p * len(encoded))(*encoded)
        status = self.library.RVExtensionArgs(output, size, function.encode(), spelled, len(arguments))
        assert output.raw[size:] == b"guard\0"
        return status, output.value.decode()

    def call_plainly(self, function):
        output = ctypes.create_string_buffer(OUTPUT_BYTES)
        self.library.RVExtension(output, OUTPUT_BYTES, function.encode())
        return output.value.decode()

    def do(self, function, *arguments):
        assert self.call(function, *arguments) == (0, "")

    def step(self):
        for zone, owner, transient in self.drain(self.owner_changes):
            self.do("owner", zone, owner or "", transient)
        for op, fields, transient in self.drain(self.edits):
            self.do("request", op)
            self.do("fields", *(word for pair in fields.items() for word in flatten(*pair)))
            assert self.call("edit", transient)[0] == 0
        arguments = []
        for unit, respawned, teleported in self.living():
            arguments += [unit.id, unit.faction, *(f"{axis:.2f}" for axis in self.position(unit)),
                          "heli" if unit.is_flying else "infantry", unit.label,
                          [respawned + 2 * teleported, unit.heading]]
        for first in range(0, len(arguments), ARGUMENTS_MAX):
            self.do("add", *arguments[first:first + ARGUMENTS_MAX])
        self.do("send", f"{time.monotonic():.3f}")
        self.room = CALLBACKS_A_FRAME
        assert self.call_plainly("poll") == ""
        self.ticks += 1

    def close(self):
        self.do("close")
