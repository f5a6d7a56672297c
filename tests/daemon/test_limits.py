"""Each stated limit, just below and just above, with the daemon's memory capped."""

import resource
import struct

import msgpack
import pytest
from daemon import INSIDE, OUTSIDE, PLAIN_PICKET, SQUARE, ZONES, Daemon, code, frame

SECRET = "sixteen-or-more-characters"


def capped(folder, zones=ZONES, settings=None):
    """The kernel ends a daemon that takes over 1 GiB, or 30 s of processor time."""
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    return Daemon(folder, zones, settings, program=PLAIN_PICKET, preexec_fn=cap)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with capped(tmp_path_factory.mktemp("limits")) as running:
        yield running


def padded(size, **request):
    start = msgpack.packb({**request, "padding": None})[:-1] + b"\xc6"
    return frame(start + struct.pack(">I", size - len(start) - 4) + bytes(size - len(start) - 4))


def rejected(reply):
    return [row["index"] for row in reply["rejected"]]


def test_frame_size(daemon):
    client = daemon.connect()
    client.socket.sendall(padded(16 << 20, op="ping"))
    assert code(client.reply()) == "ok"
    client.socket.sendall(struct.pack(">I", (16 << 20) + 1))
    assert code(client.reply()) == "too_large" and client.is_closed()


def test_frame_size_before_a_token(tmp_path):
    with capped(tmp_path, settings={"tokens": [{"name": "t", "secret": SECRET, "can": ["send"]}]}) as daemon:
        below, above = daemon.connect(), daemon.connect()
        below.socket.sendall(padded(4096, op="hello", token=SECRET) + padded(100_000, op="ping"))
        assert [code(below.reply()), code(below.reply())] == ["ok", "ok"]
        above.socket.sendall(padded(4097, op="hello", token=SECRET))
        assert code(above.reply()) == "too_large" and above.is_closed()


def test_headers_that_lie_take_no_memory(tmp_path):
    with capped(tmp_path) as daemon:
        client, before = daemon.connect(), daemon.memory_mib("VmData")
        for _ in range(200):
            daemon.connect().socket.sendall(struct.pack(">I", 16 << 20) + b"\x81")
        for lie in b"\xdd", b"\xdf", b"\xdb", b"\xc6", b"\xc9":
            client.socket.sendall(frame(b"\x81\xa1x" + lie + b"\xff\xff\xff\xff\x00"))
            assert code(client.reply()) in ("bad_request", "too_large")
        assert daemon.memory_mib("VmData") < before + 16


@pytest.mark.parametrize("depth, expected", [(16, "ok"), (17, "too_large"), (1_000_000, "too_large")])
def test_nesting(daemon, depth, expected):
    client = daemon.connect()
    client.socket.sendall(frame(b"\x82\xa2op\xa4ping\xa1x" + b"\x91" * (depth - 1) + b"\x00"))
    assert code(client.reply()) == expected
    client.ok("ping")


@pytest.mark.parametrize("count, expected", [(2_999_996, "ok"), (2_999_997, "too_large")])
def test_values_in_a_request(daemon, count, expected):
    client = daemon.connect()
    client.socket.sendall(frame(b"\x82\xa2op\xa4ping\xa1x\xdd" + struct.pack(">I", count) + bytes(count)))
    assert code(client.reply()) == expected


@pytest.mark.parametrize("count, expected", [(200_000, "ok"), (200_001, "too_large")])
def test_rows_in_a_batch(daemon, count, expected):
    columns = {"id": bytes(8 * count), "faction": bytes(2 * count), "factions": ["red"],
               **dict.fromkeys("xyz", bytes(4 * count))}
    for fields in ({"entities": [[1, "red", *OUTSIDE, {"kind": "k", "label": "l"}]] * count}, {"columns": columns},
                   {"gone": [1] * count}):
        assert code(daemon.connect().call("positions", world="rows", **fields)) == expected


@pytest.mark.parametrize("name, fits", [("é" * 64, True), ("é" * 64 + "x", False)])
def test_length_of_names(daemon, name, fits):
    client = daemon.connect()
    reply = client.report([name, "red", 0, 0], ["f", name, 0, 0], ["k", "red", 0, 0, {"kind": name}],
                          ["l", "red", 0, 0, {"label": name}], world="names")
    assert rejected(reply) == ([] if fits else [0, 1, 2])  # the label is cut instead
    for op, fields in [("positions", {"world": name}), ("positions", {"run": name}), ("state", {"zones": [name]}),
                       ("locate", {"pos": [0, 0], "faction": name}),
                       ("relation.set", {"owner": name, "faction": name, "relation": "enemy"})]:
        assert code(client.call(op, **{"world": "names", **fields})) == ("ok" if fits else "too_large"), op
    for key in "id", "name", "owner":
        assert client.call("zone.set", world="names", zone={**SQUARE, key: name})["ok"] == fits


def test_coordinates(daemon):
    client = daemon.connect()
    rows = [[1, None, 1e9, -1e9, 10**9], [2, None, 1.0000001e9, 0], [3, None, 0, -10**9 - 1, 0]]
    assert rejected(client.report(*rows, world="far")) == [1, 2]
    assert [client.call("locate", world="far", pos=row[2:])["ok"] for row in rows] == [True, False, False]


@pytest.mark.parametrize("count, expected", [(10_000, "ok"), (10_001, "too_large")])
def test_names_in_a_filter(daemon, count, expected):
    assert code(daemon.connect().call("subscribe", entities=list(range(count)))) == expected


def many_zones(count):
    return "zones:\n" + "".join(f"- {{id: {id}, circle: {{center: [{id}, 0], radius: 1}}}}\n" for id in range(count))


def many_points(count):
    points = ",".join(f"[{x},{x % 2}]" for x in range(count - 1))
    return f"zones: [{{id: saw, polygon: [{points},[50000,1000000]]}}]"


def many_bytes(count):
    return "zones: []\n#".ljust(count, "x")


@pytest.mark.parametrize("make, limit, cause", [(many_zones, 100_000, "100"), (many_points, 100_000, "100"),
                                                (many_bytes, 32 << 20, "32")])
def test_zone_files(tmp_path, make, limit, cause):
    with capped(tmp_path, make(limit)) as daemon:
        daemon.write_zones(make(limit + 1))
        error = daemon.connect().call("reload")["error"]
        assert error["code"] == "bad_config" and cause in error["message"].partition("zones.yaml:")[2]


@pytest.mark.parametrize("limit", ["entities", "presences", "step_events"])
def test_rows_past_a_daemons_limit_are_rejected_but_removals_never(tmp_path, limit):
    with capped(tmp_path, settings={"limits": {limit: 10}}) as daemon:
        client, rows = daemon.connect(), [[id, "green", *INSIDE] for id in range(11)]
        client.report()
        assert rejected(client.report(*rows)) == [10]
        client.report(*rows)
        client.report(full=True)
        assert len(client.history(types=["exit"])) == len(client.history(types=["enter"])) >= 10
        assert rejected(client.report(*rows[1:])) == []


def test_worlds(tmp_path):
    with capped(tmp_path) as daemon:
        client = daemon.connect()
        client.socket.sendall(b"".join(frame({"op": "positions", "world": f"w{number}"}) for number in range(4001)))
        assert [code(client.reply()) for _ in range(4001)] == ["ok"] * 4000 + ["too_large"]
        client.report(world="w0")


@pytest.mark.parametrize("make_id", [
    lambda number: number << 40,
    lambda number: number * pow(0x9E3779B97F4A7C15, -1, 2**64) % 2**64,  # undoes the usual multiplicative hash
    lambda number: f"{number:017b}".replace("0", "Ez").replace("1", "FY"),  # all alike under times-33 hashes
    lambda number: f"{number:x}".center(128, "_"),
])
def test_ids_chosen_to_collide(daemon, make_id):
    """In one chain they would take 5,000 million comparisons, which is past the cap on time."""
    client = daemon.connect()
    assert client.report(*([make_id(n), None, *OUTSIDE] for n in range(100_000)), world="ids")["accepted"] == 100_000
    client.ok("reset", world="ids")


def test_a_batch_against_thousands_of_overlapping_zones(tmp_path):
    zones = {**ZONES, "zones": [{**SQUARE, "id": str(id)} for id in range(4000)]}
    with capped(tmp_path, zones, {"limits": {"step_events": 100_000}}) as daemon:
        client = daemon.connect()
        reply = client.report(*([id, "green", *INSIDE] for id in range(100_000)))
        assert 0 < reply["accepted"] <= 25 and "limit" in reply["rejected"][0]["error"]
        # Close to every zone, and in none: ten million tests, and within every limit.
        reply = client.report(*([id, "green", -36, -36] for id in range(2500)), world="near")
        assert reply["accepted"] == 2500
        assert daemon.memory_mib("VmHWM") < 200


def test_a_state_too_large_to_list_still_has_every_alarm(tmp_path):
    zones = {**ZONES, "zones": [{**SQUARE, "id": str(id)} for id in range(100)]}
    with capped(tmp_path, zones) as daemon:
        client = daemon.connect()
        client.report(*([f"{id:0128}", "red", *INSIDE, {"label": "l" * 128}] for id in range(1200)))
        state = client.ok("state")
        assert state["abridged"] and [zone["status"] for zone in state["worlds"][0]["zones"]] == ["breach"] * 100
        narrowed = client.ok("state", zones=["99"])
        assert "abridged" not in narrowed and len(narrowed["worlds"][0]["zones"][0]["present"]) == 1200
