"""The host workload: many game servers, each playing a simulated match at its true pace on its own connection."""

import contextlib
import json
import re
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from typing import NamedTuple

import msgpack
import workload
from daemon import PICKET, Client, frame
from measure import HELPERS, cpu_ns, discard_input, serve, show
from released_program import released_program
from tile38 import Tile38
from web import Web

PLAYERS, MATCH_SECONDS = 100, 900
# Simulated players do nothing but visit places. Few of the places are zones, as in a real match.
PLACES, ZONES = 400, 30
WARM_UP_SECONDS, SECONDS = 2, 10


class Run(NamedTuple):
    cost: float
    delays: list[float]  # the seconds that each alarm took from its batch to a subscriber
    # Of a second:
    events: float
    batches_with_alarms: float
    commits: float


def simulate(zones):
    """The rows of each second, as `picket simulate` sends them."""
    with tempfile.NamedTemporaryFile("w") as file, socket.create_server(("127.0.0.1", 0)) as listener:
        json.dump(zones, file)
        file.flush()
        listener.settimeout(60)
        seconds = []
        with subprocess.Popen([PICKET, "simulate", "--to", f"127.0.0.1:{listener.getsockname()[1]}", "--zones",
                               file.name, f"--players={PLAYERS}", "--rate=1", "--speed=0",
                               f"--seconds={MATCH_SECONDS}"], stdout=subprocess.DEVNULL) as simulator, \
                listener.accept()[0] as connection:
            while head := connection.recv(4, socket.MSG_WAITALL):
                request = msgpack.unpackb(connection.recv(int.from_bytes(head, "big"), socket.MSG_WAITALL))
                if request.get("entities"):
                    seconds.append(request["entities"])
                connection.sendall(frame({"ok": True, "protocol": 1, "seq": 0}))
    assert simulator.returncode == 0
    ids = {}
    return [[[ids.setdefault(name, str(workload.FIRST_ID + len(ids))), faction, *(round(part, 2) for part in pos[:3])]
             for name, faction, *pos in rows] for rows in seconds]


def cost_of(pid, send, scenes):
    """Calls `send(world, second)` at an even pace. Returns the CPU ns for each position after the warm-up."""
    start = time.monotonic()
    for second in range(WARM_UP_SECONDS + SECONDS):
        if second == WARM_UP_SECONDS:
            cpu = cpu_ns(pid)
        for world in range(len(scenes)):
            time.sleep(max(0, start + second + world / len(scenes) - time.monotonic()))
            send(world, second)
    time.sleep(0.3)
    assert time.monotonic() - start < WARM_UP_SECONDS + SECONDS + 2, "the pace was not kept: the machine is too busy"
    return (cpu_ns(pid) - cpu) / sum(len(rows) for scene in scenes for rows in scene[WARM_UP_SECONDS:])


def frames_of(scenes):
    return [[frame(msgpack.packb({"op": "positions", "world": f"w{world}", "time": second, "full": True,
                                  "entities": rows}, use_single_float=True)) for second, rows in enumerate(scene)]
            for world, scene in enumerate(scenes)]


def on_bare_loop(stack, scenes, syncs_a_second=0):
    file = stack.enter_context(tempfile.NamedTemporaryFile(dir=HELPERS))
    loop = stack.enter_context(subprocess.Popen(
        [HELPERS / "bench_bare_loop", file.name, str(syncs_a_second / len(scenes))], stdout=subprocess.PIPE))
    stack.callback(loop.kill)
    port, frames = int(loop.stdout.readline()), frames_of(scenes)
    games = [Client(stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))) for _ in scenes]
    cost = cost_of(loop.pid, lambda world, second: games[world].socket.sendall(frames[world][second]), scenes)
    assert all(game.reply()["ok"] for game, scene in zip(games, scenes) for _ in scene)
    return cost


def on_tile38(stack, scenes, address, zones):
    server = Tile38(stack, address)
    for world in range(len(scenes)):
        server.add_fences(world, [zone["polygon"] for zone in zones["zones"]])
    discard_input(server.subscribe())
    games = [server.connect() for _ in scenes]
    bodies = [[server.sets(world, ((name, x, z) for name, _, x, _, z in rows)) for rows in scene]
              for world, scene in enumerate(scenes)]
    cost = cost_of(server.pid, lambda world, second: games[world].socket.sendall(bodies[world][second]), scenes)
    for game, scene in zip(games, scenes):
        assert game.reader.read(5 * (count := sum(map(len, scene)))) == b"+OK\r\n" * count
    return cost


def commits_of(daemon):
    return int(re.search(r"^picket_\w*commit_seconds_count (\d+)", Web(daemon).get("/metrics").text, re.M)[1])


def over_tcp(stack, scenes, zones, settings=None, program=PICKET):
    daemon, frames, sent = serve(stack, zones, settings, program=program), frames_of(scenes), {}
    games, watcher = [daemon.connect() for _ in scenes], daemon.subscribe()

    def watch():
        """Frames are kept packed: decoding them here would delay the alarms behind them, and the games."""
        with contextlib.suppress(OSError, ValueError):
            while head := watcher.reader.read(4):
                pushes.append((watcher.reader.read(int.from_bytes(head, "big")), time.monotonic()))

    def send(world, second):
        if (world, second) == (0, WARM_UP_SECONDS - 1):
            commits.append(commits_of(daemon))
        sent[f"w{world}", second] = time.monotonic()
        games[world].socket.sendall(frames[world][second])

    pushes, commits = [], []
    threading.Thread(target=watch, daemon=True).start()
    stack.callback(watcher.socket.shutdown, socket.SHUT_RDWR)
    cost = cost_of(daemon.process.pid, send, scenes)
    for game, scene in zip(games, scenes):
        assert [game.reply()["accepted"] for _ in scene] == [len(rows) for rows in scene]
    events = [(event, heard) for body, heard in pushes for event in msgpack.unpackb(body)["events"]
              if event.get("time", 0) >= WARM_UP_SECONDS]
    alarms = [((event["world"], event["time"]), heard) for event, heard in events
              if event["type"] in ("alarm", "breach")]
    return Run(cost, [heard - sent[batch] for batch, heard in alarms], len(events) / SECONDS,
               len(dict(alarms)) / SECONDS, (commits_of(daemon) - commits[0]) / (SECONDS + 1))


def over_http(stack, scenes, zones):
    """Each batch asks for its world's alarms since the reply before, as a game that has only HTTP must."""
    daemon = serve(stack, zones)
    discard_input(daemon.subscribe().socket)
    games = [Client(stack.enter_context(socket.create_connection(("127.0.0.1", daemon.http_port), 60))) for _ in scenes]
    texts = [[json.dumps(rows, separators=(",", ":")) for rows in scene] for scene in scenes]

    def read_reply(world, second):
        head = b"".join(iter(games[world].reader.readline, b"\r\n")).lower()
        reply = json.loads(games[world].reader.read(int(head.split(b"content-length:")[1].split()[0])))
        assert reply["accepted"] == len(scenes[world][second]), reply
        return reply["next"]

    def send(world, second):
        after = read_reply(world, second - 1) if second else '"now"'
        body = (f'{{"world":"w{world}","time":{second},"full":true,"after":{after},'
                f'"types":["alarm","breach","clear"],"entities":{texts[world][second]}}}').encode()
        games[world].socket.sendall(b"POST /v1/positions HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json"
                                    b"\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    return cost_of(daemon.process.pid, send, scenes)


def alone(way, *arguments):
    with contextlib.ExitStack() as stack:
        return way(stack, *arguments)


def show_floors(run, scenes):
    """What a server would cost that decodes and decides nothing, but stores before it tells."""
    bare = alone(on_bare_loop, scenes)
    show("  a bare epoll loop", f"{bare:.0f} ns", f"Picket takes {run.cost / bare:.2f} times as much")
    for title, syncs in (("for each alarm", run.batches_with_alarms), ("for each commit", run.commits)):
        floor = alone(on_bare_loop, scenes, syncs)
        show(f"    with a synced page {title}", f"{floor:.0f} ns",
             f"{syncs:.0f} a second, and {floor / bare:.2f} times the bare loop; "
             f"Picket takes {run.cost / floor:.2f} times as much")


def host(_, options):
    places = {**workload.zone_file(workload.outlines(PLACES)), "defaults": {"ring": 150, "margin": 2, "hold": 30}}
    zones, match, length = {**places, "zones": places["zones"][:ZONES]}, simulate(places), WARM_UP_SECONDS + SECONDS
    starts = (world * (len(match) - length) // options.worlds for world in range(options.worlds))
    scenes = [match[start:start + length] for start in starts]

    first_release = released_program(optimised=True)
    run, old = alone(over_tcp, scenes, zones), alone(over_tcp, scenes, zones, None, first_release)
    cost = run.cost
    show(f"host of {options.worlds} worlds: CPU for each position", f"{cost:.0f} ns",
         f"{run.events:.0f} events a second")
    show("  release 0.1.0", f"{old.cost:.0f} ns", f"Picket now takes {cost / old.cost:.2f} times as much")
    if run.delays and old.delays:
        new_ms, old_ms = (statistics.median(each.delays) * 1e3 for each in (run, old))
        show("  an alarm, from batch to subscriber", f"{new_ms:.2f} ms",
             f"the median of {len(run.delays)}; {new_ms / old_ms:.2f} times release 0.1.0's {old_ms:.2f} ms")
    if options.tile38:
        peer = alone(on_tile38, scenes, options.tile38, zones)
        show("  Tile38", f"{peer:.0f} ns", f"Picket takes {peer / cost:.1f} times less")
    show_floors(run, scenes)
    for title, other in (("over HTTP", alone(over_http, scenes, zones)),
                         ("recording", alone(over_tcp, scenes, zones, {"record": {"days": 1, "megabytes": 100}}).cost)):
        show(f"  Picket {title}", f"{other:.0f} ns", f"{other / cost:.2f} times as much")
