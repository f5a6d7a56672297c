"""The standard workload: concave zones, and entities of three factions that wander among them.

Zones have 32 points, a radius of 50 to 300 m and a band of 150 m, and lie 200 to each 12.8 km square.
Entities walk 5 m a tick."""

import math
import random
import struct

import msgpack

FACTIONS = ("blue", "red", "civ")
FIRST_ID = 76561197960265728


def side_for(zone_count):
    return 12800 * math.sqrt(zone_count / 200)


def outlines(count, seed=1):
    rng, side = random.Random(seed), side_for(count)

    def star():
        middle = complex(rng.random(), rng.random()) * side
        size = 50 + 250 * rng.random()
        corners = (middle + size * rng.uniform(0.5, 1) * 1j ** (i / 8) for i in range(32))
        return [[round(corner.real, 2), round(corner.imag, 2)] for corner in corners]

    return [star() for _ in range(count)]


def zone_file(shapes):
    return {
        "max_speed": 350,
        "defaults": {"ring": 150},
        "factions": {"blue": {"enemies": ["red"]}, "red": {"enemies": ["blue"]}},
        "zones": [{"id": f"z{i}", "owner": FACTIONS[i % 2], "polygon": shape} for i, shape in enumerate(shapes)],
    }


def walk(count, side, ticks=30, seed=2):
    """For each tick, each entity's place as a complex number."""
    rng = random.Random(seed)
    places = [complex(rng.random(), rng.random()) * side for _ in range(count)]
    strides = [5 * 1j ** (4 * rng.random()) for _ in range(count)]
    for _ in range(ticks):
        strides = [stride * 1j ** rng.uniform(-0.32, 0.32) for stride in strides]
        places = [place + stride for place, stride in zip(places, strides)]
        yield places


def shuttle(ticks, step):
    """The tick for a step, going forward and backward without a jump."""
    return ticks[abs((step + len(ticks) - 1) % (2 * len(ticks) - 2) - len(ticks) + 1)]


def pair(key, value):
    return msgpack.packb(key) + msgpack.packb(value, use_single_float=True)


def rows(first, places, name=int):
    return pair("entities", [[name(FIRST_ID + i), FACTIONS[i % 3], place.real, 0.0, place.imag]
                             for i, place in enumerate(places, first)])


def columns(first, places):
    numbers = range(first, first + len(places))

    def column(letter, values):
        return struct.pack(f"<{len(places)}{letter}", *values)

    return pair("columns", {
        "factions": FACTIONS, "id": column("Q", (FIRST_ID + i for i in numbers)),
        "faction": column("H", (i % 3 for i in numbers)), "x": column("f", (p.real for p in places)),
        "y": bytes(4 * len(places)), "z": column("f", (p.imag for p in places))})


def request(world, time, body):
    """A framed `positions` request around a body from rows() or columns()."""
    head = b"\x84" + pair("op", "positions") + pair("world", world) + msgpack.packb("time") + msgpack.packb(time)
    return struct.pack(">I", len(head) + len(body)) + head + body


def batches(ticks, size, encode):
    return [[encode(first, places[first:first + size]) for first in range(0, len(places), size)] for places in ticks]
