"""Measures the kernels, and the daemon over loopback. Things that are compared take turns within one run."""

import argparse
import contextlib
import resource
import socket
import sqlite3
import statistics
import subprocess
import sys
import time
from pathlib import Path

import workload
from daemon import wait_until
from host import host
from isolation import isolation
from live import live
from measure import HELPERS, ROUNDS, PicketLoad, costs_in_turns, cpu_ns, discard_input, seconds_of, serve, show
from tile38 import Tile38


class Tile38Load:
    def __init__(self, stack, address, shapes, ticks):
        server = Tile38(stack, address)
        self.pid, self.game, self.step, self.positions = server.pid, server.connect(), 0, len(ticks[0])
        server.add_fences(0, shapes)
        discard_input(server.subscribe())
        self.ticks = workload.batches(ticks, 1000, lambda first, places: server.sets(
            0, ((workload.FIRST_ID + i, place.real, place.imag) for i, place in enumerate(places, first))))

    def tick(self):
        for body in workload.shuttle(self.ticks, self.step):
            self.game.socket.sendall(body)
            assert self.game.reader.read(5000) == b"+OK\r\n" * 1000
        self.step += 1


def standard(stack, options):
    shapes, ticks = workload.outlines(200), list(workload.walk(10_000, workload.side_for(200)))
    loads = {form.__name__: PicketLoad(stack, workload.zone_file(shapes), workload.batches(ticks, 1000, form), 10_000)
             for form in (workload.rows, workload.columns)}
    if options.tile38:
        loads["Tile38"] = Tile38Load(stack, options.tile38, shapes, ticks)
    cost = costs_in_turns(loads)
    for name in cost:
        beside = f"{cost['Tile38'] / cost[name]:.0f} times less than Tile38" if options.tile38 else ""
        show(f"CPU for each position, {name}", f"{cost[name]:.0f} ns", beside if name != "Tile38" else "")


def scale(stack, _):
    def load(zones, entities, size, form, **options):
        ticks = workload.walk(entities, workload.side_for(zones))
        return PicketLoad(stack, workload.zone_file(workload.outlines(zones)), workload.batches(ticks, size, form),
                          entities, **options)

    cost = costs_in_turns({
        "rows": load(200, 10_000, 1000, workload.rows),
        "columns": load(200, 10_000, 1000, workload.columns),
        "rows large": load(2000, 100_000, 1000, workload.rows),
        "columns large": load(2000, 100_000, 1000, workload.columns),
        "worlds": load(200, 50_000, 100, lambda first, places: workload.rows(first, places, str), one_world=False),
    })
    for title, name, beside in (("ten times the zones and entities, rows", "rows large", "rows"),
                                ("ten times the zones and entities, columns", "columns large", "columns"),
                                ("500 worlds of 100 with string ids", "worlds", "rows")):
        show(title, f"{cost[name]:.0f} ns", f"{cost[name] / cost[beside]:.2f} times the standard {beside}")


def p99(values):
    return statistics.quantiles(values, n=100)[98]


def latency(stack, _):
    shapes = workload.outlines(200)
    daemon = serve(stack, workload.zone_file(shapes))
    game, watcher = daemon.connect(), daemon.subscribe()
    bare = stack.enter_context(contextlib.closing(sqlite3.connect(daemon.folder / "bare.db", isolation_level=None)))
    bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (b BLOB)")
    # One of the hundred hops in and out of a zone, so that every batch has an event.
    corner = complex(*shapes[0][0])
    bodies = [workload.rows(0, [corner + 200 * (step % 2), *places])
              for step, places in enumerate(workload.walk(99, workload.side_for(200)))]

    def to_event(request):
        game.socket.sendall(request)
        while not watcher.read()["events"]:
            pass

    ours, floor = [], []
    for step in range(3000):
        request = workload.request("w", step, workload.shuttle(bodies, step))
        ours.append(seconds_of(lambda: to_event(request)))
        game.reply()
        floor.append(seconds_of(lambda: game.ok("ping"))
                     + seconds_of(lambda: bare.execute("INSERT INTO t VALUES (zeroblob(200))")))
    show("batch of 100 to pushed event, p99", f"{p99(ours) * 1e6:.0f} us",
         f"{p99(ours) / p99(floor):.2f} times a ping and a bare commit")


def fan_out(stack, _):
    daemon = serve(stack, {"zones": [{"id": "A", "circle": {"center": [0, 0], "radius": 9}}]})
    game = daemon.connect()
    game.report(["p", "civ", 99, 0, 0], time=0)
    watchers = [daemon.subscribe() for _ in range(1000)]
    ours, bare = [], []
    for _ in range(ROUNDS):
        cpu = cpu_ns(daemon.process.pid)
        for step in range(20):
            game.report(["p", "civ", 99 * (step % 2), 0, 0], time=0)
            assert all(watcher.take(1) for watcher in watchers)
        ours.append((cpu_ns(daemon.process.pid) - cpu) / 20)
        bare.append(float(subprocess.check_output([HELPERS / "bench_bare_write"])))
    cost = statistics.median(ours)
    show("CPU for one event to 1,000 subscribers", f"{cost / 1000:.0f} us",
         f"{cost / statistics.median(bare):.2f} times a bare write to each")


def memory(stack, _):
    daemon = serve(stack, workload.zone_file(workload.outlines(200)))
    idle = daemon.memory_mib()
    game = daemon.connect()
    places = next(workload.walk(1_000_000, workload.side_for(200), ticks=1))
    for first in range(0, len(places), 1000):
        game.socket.sendall(workload.request("w", 0, workload.rows(first, places[first:first + 1000])))
        assert game.reply()["accepted"] == 1000
    show("resident when idle, 200 zones", f"{idle:.1f} MiB")
    show("each of a million entities among them", f"{(daemon.memory_mib() - idle) * 2**20 / len(places):.0f} bytes")


def edits(stack, _):
    def populated(count):
        zones = workload.zone_file(workload.outlines(count))
        daemon = serve(stack, zones)
        game = daemon.connect()
        places = next(workload.walk(1000, workload.side_for(count)))
        game.socket.sendall(workload.request("w", 0, workload.rows(0, places)))
        game.reply()
        return daemon, game, zones

    def set_zones(daemon, game, _):
        cpu = cpu_ns(daemon.process.pid)
        for i in range(200):
            game.ok("zone.set", world="w", zone={"id": f"z{i % 100}", "ring": 100 + 50 * (i // 100)})
        return (cpu_ns(daemon.process.pid) - cpu) / 200

    small, large = populated(100), populated(10_000)
    few, many = map(statistics.median, zip(*((set_zones(*small), set_zones(*large)) for _ in range(ROUNDS))))
    show("CPU to set one zone among 10,000", f"{many / 1000:.0f} us", f"{many / few:.2f} times among 100")

    daemon, game, zones = large
    daemon.write_zones({**zones, "defaults": {"ring": 140}})
    waits, start = [], time.perf_counter()
    wait_until(lambda: waits.append(seconds_of(lambda: game.report(time=0))) or "reloaded" in daemon.log)
    show("longest batch while 10,000 zones reload", f"{max(waits) * 1000:.1f} ms",
         f"from save to in force: {time.perf_counter() - start:.1f} s")


def geometry(*_):
    subprocess.run([HELPERS / "bench_geometry"], check=True)


def http(*_):
    for zones in (0, 70, 400):
        print(f"{zones} zones: ", end="", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name("http_load.py"), f"--zones={zones}"])


def fleet(*_):
    subprocess.run([sys.executable, Path(__file__).with_name("fleet_stream.py")], check=True)


def main():
    usual = {part.__name__: part for part in (
        host, standard, live, isolation, geometry, scale, latency, fan_out, memory, edits, http)}
    parts = {**usual, "fleet": fleet}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tile38", metavar="HOST:PORT", help="a scratch Tile38 on this machine to compare with")
    parser.add_argument("--worlds", type=int, default=500, choices=range(1, 4001), metavar="N", help="of the host")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        sys.exit(f"no such part: {', '.join(unknown)}; there are {', '.join(parts)}")
    if options.tile38:
        try:
            socket.create_connection(options.tile38.rsplit(":", 1), 5).close()
        except (OSError, ValueError) as cause:
            sys.exit(f"no Tile38 at {options.tile38}: {cause}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for name in options.parts or usual:
        with contextlib.ExitStack() as stack:
            parts[name](stack, options)


if __name__ == "__main__":
    main()
