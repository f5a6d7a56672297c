import json
import subprocess

import msgpack
from rigs.fivem import FiveM
from rigs.game import CLIENTS, EAST, RING, WEST


def test_each_routing_bucket_is_a_world(stage):
    daemon = stage.daemon(FiveM.zones(), offline_after=1)
    game, client = stage.game(FiveM, daemon), daemon.connect()
    game.buckets["1"] = 7
    game.put("1", RING)
    assert [game.expect("alarm")[key] for key in ("world", "bucket")] == ["w-7", 7]
    game.buckets["1"] = 0
    game.run_until(lambda: len(game.events) == 3)
    assert {(event["type"], event["bucket"]) for event in game.events[1:]} == {("clear", 7), ("alarm", 0)}

    game.skipped_ms = 301_000
    game.run_until(lambda: client.history(types=["offline"], worlds=["w-7"]))
    game.buckets["1"] = 7
    game.run_until(lambda: len(game.events) == 5)
    assert {(event["type"], event["bucket"]) for event in game.events[3:]} == {("clear", 0), ("alarm", 7)}


def test_a_full_server_in_many_buckets(stage):
    daemon = stage.daemon(FiveM.zones())
    game = stage.game(FiveM, daemon, picket_interval_ms="200", picket_types="enter")
    for player in range(2048):
        game.buckets[str(player)] = max(0, player - 1948)
        game.put(str(player), (WEST, EAST, RING)[2 if player > 1948 else player % 2])
    game.run_until(lambda: len(game.events) == 2048 + 99)
    assert {event["bucket"] for event in game.events if event["type"] == "alarm"} == set(range(1, 100))


def test_stopping_the_resource_clears_its_alarms(stage):
    game = stage.game(FiveM, stage.daemon(FiveM.zones()))
    game.put("1", RING)
    game.expect("alarm")
    game.close()
    assert game.story() == ["alarm", "clear"]


def test_its_msgpack_agrees_with_the_reference():
    value = {"numbers": [sign * (2**bits + step) for sign in (1, -1) for bits in (0, 5, 7, 8, 15, 16, 31, 32, 52)
                         for step in (-1, 0, 1)] + [0.1, -1e300],
             "others": [None, True, False, {}, []], "__proto__": "text",
             "texts": ["é" * size for size in (0, 15, 16, 128, 40000)],
             "lists": [[1] * size for size in (15, 16, 70000)],
             "maps": [{f"k{key}": key for key in range(size)} for size in (15, 16, 70000)]}
    script = f"""const {{frame, decode}} = require({json.dumps(str(CLIENTS / "fivem/msgpack.js"))});
                 process.stdout.write(frame(decode(require('fs').readFileSync(0))));"""
    echo = subprocess.run(["node", "-e", script], input=msgpack.packb(value), capture_output=True, check=True).stdout
    assert int.from_bytes(echo[:4], "big") == len(echo) - 4
    assert msgpack.unpackb(echo[4:]) == value
