"""How long a small world waits while a neighbour makes the largest requests that the limits allow."""

import cmath
import contextlib
import random
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import workload
from daemon import frame
from measure import seconds_of, serve, show

ROWS_MAX, VERTICES_MAX = 200_000, 100_000
HOME = {"id": "home", "circle": {"center": [9e5, 0], "radius": 10}}


class Case(NamedTuple):
    title: str
    zones: list
    requests: list  # which the neighbour makes in turn
    setup: Sequence = ()


def round_outline(radius, count, center=0):
    return [[p.real, p.imag] for p in (center + cmath.rect(radius, cmath.tau * i / count) for i in range(count))]


def crowd(place, count=ROWS_MAX, world="big", first=0):
    return {"op": "positions", "world": world,
            "entities": [[first + i, "red", p.real, p.imag] for i, p in enumerate(place() for _ in range(count))]}


def cases(rng):
    def around():
        return cmath.rect(1200, rng.uniform(0, cmath.tau))

    def within(reach):
        return lambda: complex(rng.uniform(0, reach), rng.uniform(0, reach))

    pile = [{"id": f"z{i}", "ring": 150, "polygon": round_outline(1000, 256, complex(i % 20, i // 20))}
            for i in range(150)]
    yield Case("200,000 rows around 150 piled zones", pile, [crowd(around), crowd(around)])
    arena = {"id": "arena", "polygon": round_outline(6000, VERTICES_MAX)}
    yield Case("200,000 rows into the middle of a fine circle", [arena],
               [crowd(within(5)), {"op": "reset", "world": "big"}])
    yield Case("setting an outline of 100,000 points", [], [
        {"op": "zone.set", "world": "big", "zone": {**arena, "polygon": round_outline(radius, VERTICES_MAX)}}
        for radius in (50, 60)])
    yield Case("listing 10,000 zones", workload.zone_file(workload.outlines(10_000))["zones"],
               [{"op": "zones", "world": "big"}])
    places = [{**zone, "ring": 150} for zone in workload.zone_file(workload.outlines(200))["zones"]]
    anywhere = within(workload.side_for(200))
    yield Case("the entities of a world of 800,000", places, [{"op": "entities", "world": "big"}],
               [crowd(anywhere, first=i * ROWS_MAX) for i in range(4)])
    for title, worlds in (("4 worlds of 200,000", [crowd(anywhere, world=f"w{i}") for i in range(4)]),
                          ("2,000 worlds of 400", [crowd(anywhere, 400, f"w{i}") for i in range(2000)])):
        yield Case(f"the state of {title}", places, [{"op": "state"}], worlds)
        yield Case(f"a search of {title}", places, [{"op": "find", "search": "1234"}], worlds)
        yield Case(f"a reload of {title}", places, [{"op": "reload"}], worlds)


def waits_beside(stack, case, gives_events):
    daemon = serve(stack, {"zones": [*case.zones, HOME]})
    small, big = daemon.connect(), daemon.connect()
    big.socket.settimeout(600)
    for request in case.setup:
        big.ok(**request)
    small.report(["walker", "blue", 8e5, 0], world="small")
    frames = [frame(request) for request in case.requests]

    def make_request(turn):
        """Its reply is thrown away as it comes, so that this program does not hold the small world up itself."""
        if case.requests[0]["op"] == "reload":
            daemon.write_zones({"zones": [*case.zones, {**HOME, "ring": 1 + turn}]})
        start = time.perf_counter()
        big.socket.sendall(frames[turn % len(frames)])
        left = int.from_bytes(big.reader.read(4), "big") - 16
        assert b"\xa2ok\xc3" in big.reader.read(16), case.title
        while left:
            left -= len(big.reader.read(min(left, 1 << 16)))
        return time.perf_counter() - start

    waits = []
    with ThreadPoolExecutor(1) as pool:
        longest = pool.submit(lambda: max(map(make_request, range(2))))
        while not longest.done():
            row = ["walker", "blue", 9e5 if gives_events and len(waits) % 2 == 0 else 8e5, 0]
            waits.append(seconds_of(lambda: small.report(row, world="small")))
            time.sleep(0.002)
    return longest.result(), waits


def measure(case):
    """A batch that gives an event must also wait until every event before it is stored."""
    for gives_events in (False, True):
        with contextlib.ExitStack() as stack:
            own, waits = waits_beside(stack, case, gives_events)
        show("  when each of its batches gives an event" if gives_events else case.title, f"{own * 1e3:.0f} ms",
             f"a small world waits {statistics.median(waits) * 1e3:.1f} ms, and at most {max(waits) * 1e3:.1f}: "
             f"{max(waits) / own:.2f} of that")


def isolation(*_):
    for case in cases(random.Random(1)):
        measure(case)
