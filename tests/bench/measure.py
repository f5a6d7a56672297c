"""What the parts of the benchmark share."""

import contextlib
import statistics
import tempfile
import threading
import time
from pathlib import Path

import workload
from daemon import PICKET, Daemon

HELPERS = Path(PICKET).parent / "tests/bench"
ROUNDS, ROUND_SECONDS = 7, 0.7


def cpu_ns(pid):
    """Of every thread, in user and system mode."""
    return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())


def show(name, figure, beside=""):
    print(f"{name:<46}{figure:>14}   {beside}", flush=True)


def discard_input(connection):
    def run():
        with contextlib.suppress(OSError):
            while connection.recv(1 << 20):
                pass

    threading.Thread(target=run, daemon=True).start()


def serve(stack, zones, settings=None, **options):
    folder = stack.enter_context(tempfile.TemporaryDirectory(dir=Path(PICKET).parent))
    return stack.enter_context(Daemon(folder, zones, {"offline_after": 3600, **(settings or {})}, **options))


class PicketLoad:
    """A daemon with one subscriber, and ticks to send it: each a list of bodies, for one world or a world each."""

    def __init__(self, stack, zones, ticks, positions, one_world=True, **options):
        daemon = serve(stack, zones, **options)
        discard_input(daemon.subscribe().socket)
        self.pid, self.game, self.step = daemon.process.pid, daemon.connect(), 0
        self.ticks, self.positions, self.one_world = ticks, positions, one_world

    def tick(self):
        bodies = workload.shuttle(self.ticks, self.step)
        self.game.socket.sendall(b"".join(workload.request("w" if self.one_world else f"world-{i}", self.step, body)
                                          for i, body in enumerate(bodies)))
        assert sum(self.game.reply()["accepted"] for _ in bodies) == self.positions
        self.step += 1


def costs_in_turns(loads):
    """The median CPU ns for each position, after a tick to warm up."""
    costs = {name: [] for name in loads}
    for load in loads.values():
        load.tick()
    for _ in range(ROUNDS):
        for name, load in loads.items():
            first, cpu, end = load.step, cpu_ns(load.pid), time.monotonic() + ROUND_SECONDS
            while time.monotonic() < end:
                load.tick()
            costs[name].append((cpu_ns(load.pid) - cpu) / (load.step - first) / load.positions)
    return {name: statistics.median(values) for name, values in costs.items()}


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start
