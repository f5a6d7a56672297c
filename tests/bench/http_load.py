"""What it costs the daemon when many game servers post their players as JSON.

Each world has a connection of its own, and asks for its events with every batch, as a game that has only HTTP
must. Prints the daemon's processor time, all threads included, as a share of one core. Fails if that misses the
target, or if a batch is refused."""

import argparse
import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from daemon import FACTIONS, Daemon  # noqa: E402
from web import Web  # noqa: E402

WORLDS, PLAYERS, BATCHES_A_SECOND = 100, 200, 2
TARGET_CORES = 0.1
MAP_METRES = 12_800
WARM_UP_SECONDS = 2


def make_zones(chance: random.Random, count: int) -> dict:
    zones = []
    for number in range(count):
        x, z = chance.uniform(0, MAP_METRES), chance.uniform(0, MAP_METRES)
        corners = [(chance.uniform(60, 150), turn * math.tau / 12) for turn in range(12)]
        zones.append({"id": f"zone-{number}", "owner": chance.choice(list(FACTIONS)),
                      "polygon": [[x + r * math.cos(angle), z + r * math.sin(angle)] for r, angle in corners]})
    return {"max_speed": 350, "factions": FACTIONS, "defaults": {"ring": 100, "margin": 2, "hold": 5}, "zones": zones}


class Game:
    """Players with Steam ids who go straight on: most on foot, a fifth by car."""

    def __init__(self, name: str, web: Web, chance: random.Random, decimals: int) -> None:
        self.name, self.web, self.decimals, self.after = name, web, decimals, 0
        self.players = [(76561198000000000 + number, chance.choice(list(FACTIONS)),
                         complex(chance.uniform(0, MAP_METRES), chance.uniform(0, MAP_METRES)), chance.uniform(0, 200),
                         (20 if number % 5 == 0 else 4) * 1j ** chance.uniform(0, 4)) for number in range(PLAYERS)]

    def rows(self, seconds: float) -> str:
        rows = []
        for steam_id, faction, start, height, velocity in self.players:
            place = start + velocity * seconds
            rows.append([steam_id, faction, *(round(part, self.decimals) for part in (place.real, height, place.imag))])
        return json.dumps(rows, separators=(",", ":"))

    def post(self, rows: str) -> int:
        """Returns how many events came back."""
        body = f'{{"world":"{self.name}","full":true,"after":{self.after},"entities":{rows}}}'
        reply = self.web.post("/v1/positions", body.encode()).json
        assert reply["ok"] and reply["accepted"] == PLAYERS, reply
        self.after = reply["next"]
        return len(reply["events"])


def post_evenly(batches: list[tuple[Game, str]]) -> int:
    start, events = time.monotonic(), 0
    for number, (game, rows) in enumerate(batches, 1):
        events += game.post(rows)
        time.sleep(max(0, start + number / (WORLDS * BATCHES_A_SECOND) - time.monotonic()))
    return events


def measure(daemon: Daemon, chance: random.Random, seconds: int, decimals: int) -> dict:
    games = [Game(f"world-{number}", Web(daemon), chance, decimals) for number in range(WORLDS)]
    batches = [(game, game.rows(turn / BATCHES_A_SECOND))
               for turn in range((WARM_UP_SECONDS + seconds) * BATCHES_A_SECOND) for game in games]
    warm_up = WARM_UP_SECONDS * BATCHES_A_SECOND * WORLDS
    post_evenly(batches[:warm_up])
    start, before = time.monotonic(), games[0].web.metrics()
    events = post_evenly(batches[warm_up:])
    elapsed, after = time.monotonic() - start, games[0].web.metrics()
    used, commits = (after[name] - before[name] for name in ("picket_cpu_seconds_total", "picket_commit_seconds_count"))
    # Against the time that the load should have taken, so that a slow sender cannot flatter the figure.
    return {"cores": round(used / seconds, 4), "batches_a_second": round((len(batches) - warm_up) / elapsed, 1),
            "events_a_second": round(events / seconds), "commits_a_second": round(commits / seconds),
            "memory_mib": round(daemon.memory_mib(), 1)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10, choices=range(1, 61), metavar="1..60")
    parser.add_argument("--decimals", type=int, default=2, help="of each coordinate; 17 sends whole doubles")
    parser.add_argument("--zones", type=int, default=400, help="more zones give more events, and so more commits")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, make_zones(chance, options.zones)) as daemon:
        result = measure(daemon, chance, options.seconds, options.decimals)
    print(json.dumps(result) if options.json else
          f"HTTP, {WORLDS} worlds of {PLAYERS} entities: {result['cores']:.3f} of a core (target {TARGET_CORES}), "
          f"{result['batches_a_second']} batches/s, {result['events_a_second']} events/s, "
          f"{result['commits_a_second']} commits/s, {result['memory_mib']} MiB")
    return 0 if result["cores"] < TARGET_CORES else 1


if __name__ == "__main__":
    sys.exit(main())
