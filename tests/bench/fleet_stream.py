#!/usr/bin/python3
"""Measures how many events a second one node relays to NATS, and how fast worlds are claimed.

The node first fills its journal with no NATS, so the time is that of the relay alone. Everything
runs on loopback, and ends by itself."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from daemon import INSIDE, OUTSIDE, Daemon, wait_until  # noqa: E402
from nats import Nats  # noqa: E402
from node import Node  # noqa: E402

WORLDS = 1000
EVENTS_A_BATCH = 100


def fill_journal(folder: Path, events: int) -> None:
    with Daemon(folder) as daemon:
        client = daemon.connect()
        for batch in range(events // EVENTS_A_BATCH):
            place = OUTSIDE if batch // 100 % 2 else INSIDE
            client.report(*([i, "blue", *place] for i in range(EVENTS_A_BATCH)), world=f"filled-{batch % 100}")


def cpu_seconds(pids: list[int]) -> float:
    return sum(int(task.read_text().split()[0]) for pid in pids
               for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def time_relay(node: Node, nats: Nats) -> str:
    servers = [process.pid for process in nats.processes.values()]
    first, last = wait_until(lambda: node.fleet()["relayed"]), node.client.ok("state")["seq"]
    began, node_cpu, nats_cpu = time.monotonic(), cpu_seconds([node.process.pid]), cpu_seconds(servers)
    while node.client.ok("state", worlds=["none"])["fleet"]["relayed"] < last:
        assert time.monotonic() - began < 120, "the relay is stuck"
        time.sleep(0.05)
    seconds, count = time.monotonic() - began, last - first
    node_us = (cpu_seconds([node.process.pid]) - node_cpu) / count * 1e6
    nats_us = (cpu_seconds(servers) - nats_cpu) / count * 1e6
    state = nats.info()["state"]
    return (f"{count / seconds:,.0f} events/s; an event takes {node_us:.0f} us of the node's CPU, "
            f"{nats_us:.0f} us of the servers' and {state['bytes'] / state['messages']:.0f} bytes")


def time_takeover(old: Node, new: Node) -> str:
    def send_all(node: Node) -> None:
        for world in range(WORLDS):
            clients[node.name][world % 50].send("positions", world=f"w{world}", entities=[[1, "red", *INSIDE]])
        assert all(clients[node.name][world % 50].reply()["ok"] for world in range(WORLDS))

    clients = {node.name: [node.connect() for _ in range(50)] for node in (old, new)}
    send_all(old)
    old.wait_until_relayed()
    old.kill()
    began = time.monotonic()
    send_all(new)
    return f"{WORLDS:,} worlds of a dead node alarmed again in {time.monotonic() - began:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=200_000, help="from 10,000 to 2,000,000")
    events = min(max(parser.parse_args().events, 10_000), 2_000_000)
    for servers in (1, 3):
        with tempfile.TemporaryDirectory() as name, Nats(Path(name) / "nats", servers) as nats:
            fill_journal(Path(name) / "a", events)
            with Node(Path(name), "a", nats) as a:
                print(f"NATS servers: {servers}\n  {time_relay(a, nats)}", flush=True)
                with Node(Path(name), "b", nats) as b:
                    print(f"  {time_takeover(a, b.join())}", flush=True)


if __name__ == "__main__":
    main()
