"""POST /v1/<op>: the same ops as over TCP, from the clients that games have."""

import json
import random
import socket
import subprocess

import pytest
from daemon import INSIDE, OUTSIDE, PICKET, RING, Daemon, code, types
from web import Web, read_answer

RAID = ["online", "enter", "alarm", "breach"]
BATCH = b'{"world":"w","after":0,"entities":[[7,"red",50,0,50]]}'

POSITIONS = b"POST /v1/positions HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def web(tmp_path):
    with Daemon(tmp_path) as daemon:
        yield Web(daemon)


def test_every_op_answers_as_over_tcp(tmp_path):
    requests = [
        ("ping", {"ref": 5}),
        ("positions", {"world": "w", "time": 1.5, "entities": [[1, "red", *RING], [2, "red", "x"]], "after": 0}),
        ("zone.set", {"world": "w", "zone": {"id": "B", "owner": "blue", "circle": {"center": [0, 50], "radius": 30}}}),
        ("relation.set", {"world": "w", "owner": "blue", "faction": "red", "relation": "neutral"}),
        ("state", {}),
        ("zones", {"world": "w", "outline": True}),
        ("locate", {"world": "w", "pos": [0.1, 0, 50], "faction": "red"}),
        ("zone.delete", {"world": "w", "zone": "B"}),
        ("reset", {"world": "w", "edits": True}),
        ("reload", {}),
        ("events", {"after": 2, "limit": 100}),
        ("hello", {}),
    ]

    def comparable(reply):
        assert reply["ok"], reply
        return json.loads(json.dumps(reply), object_hook=lambda each: {**each, "at": None, "journal": None})

    with Daemon(tmp_path / "a") as one, Daemon(tmp_path / "b") as other:
        web, tcp = Web(one), other.connect()
        for op, fields in requests:
            assert comparable(web.call(op, **fields)) == comparable(tcp.call(op, **fields))


def test_one_connection_serves_many_requests_and_refusals(web):
    web.ok("ping")
    first = web.connection.sock
    assert web.post("/v1/ping", b"{").status == 400
    assert web.post("/v1/nonsense").status == 404
    assert types(web.report([1, "red", *INSIDE], after=0)["events"]) == RAID
    assert web.connection.sock is first


def test_pipelined_requests_are_answered_in_order(web):
    bodies = [BATCH, b'{"world":"w","after":4,"gone":[7]}'] + [b'{"world":"w","after":6}'] * 20
    requests = [POSITIONS + b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies]
    lines = web.socket(b"".join(requests)).makefile("rb")
    replies = (json.loads(line) for line in lines if line.startswith(b"{"))
    assert [types(next(replies)["events"]) for _ in bodies] == [RAID, ["exit", "clear"]] + [[]] * 20


@pytest.mark.parametrize("number", [76561198000000001, 2**64 - 1, -(2**63)])
def test_long_ids_stay_exact(web, number):
    events = web.report([number, "red", *INSIDE], after=0, types=["enter"])["events"]
    assert [event["entity"] for event in events] == [str(number)]
    assert types(web.report(gone=[str(number)], after=4)["events"]) == ["exit", "clear"]


def test_coordinates_come_back_as_the_same_doubles(web):
    chance = random.Random(1)
    places = [[round(chance.uniform(0, 100), chance.randrange(18)) for _ in range(3)] for _ in range(500)]
    reply = web.report(*([number, "blue", *place] for number, place in enumerate(places)), after=0, types=["enter"])
    assert sorted(event["pos"] for event in reply["events"]) == sorted(places)


def test_a_players_text_stays_text(web):
    label = 'a"\\\n\r\0</script>\u2028é😀'
    assert web.report([1, "red", *INSIDE, {"label": label}], after=1, types=["enter"])["accepted"] == 1
    assert web.ok("events", after=1)["events"][0]["label"] == label
    assert web.stream(after=1).take(1)[0]["label"] == label


@pytest.mark.parametrize("body, headers", [
    (BATCH, {"Content-Type": "application/x-www-form-urlencoded"}),
    (BATCH, {"Content-Type": "multipart/form-data"}),
    (BATCH + b"\0", {}),
    (BATCH + b"\r\n", {}),
    (b"\xef\xbb\xbf" + BATCH, {}),
    ([BATCH[:1], BATCH[1:20], BATCH[20:]], {}),
    (b'{"after":0.0,"entities":[[7.0,"red",50.0,0.0,5e1,null]],"gone":null,"teleported":null,"world":"w"}\n', {}),
    (b'{"op":"ping","world":"w","after":0,"journal":"","token":"","gone":[],"entities":[["7","red",50,0,50,[]]]}', {}),
], ids=["form", "multipart", "zero", "newline", "bom", "chunked", "luanti", "blanks"])
def test_what_games_send_is_understood(web, body, headers):
    events = web.post("/v1/positions", body, headers).json["events"]
    assert (types(events), events[1]["entity"]) == (RAID, "7")


@pytest.mark.parametrize("body", [b"", b"\0", b"null\n", b"[]", b"{}"])
def test_an_empty_body_is_an_empty_request(web, body):
    assert web.post("/v1/state", body).json["worlds"] == []


def test_a_post_without_a_length_is_empty(web):
    assert read_answer(web.socket(b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\n\r\n")).json == {"ok": True}


def test_a_client_that_waits_for_continue_is_told_to(web):
    connection = web.socket(POSITIONS + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n"
                            % len(BATCH))
    assert connection.recv(100).startswith(b"HTTP/1.1 100 ")
    connection.sendall(BATCH)
    assert types(read_answer(connection).json["events"]) == RAID


def test_http_1_0_is_answered_and_closed(web):
    connection = web.socket(b"POST /v1/positions HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(BATCH), BATCH))
    assert types(read_answer(connection).json["events"]) == RAID
    assert connection.recv(1) == b""


def test_a_client_that_shuts_its_sending_side_still_gets_its_answer(web):
    older = web.socket(b"")  # the library treats its oldest connection differently
    connection = web.socket(b"POST /v1/positions HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(BATCH), BATCH))
    connection.shutdown(socket.SHUT_WR)
    assert types(read_answer(connection).json["events"]) == RAID
    older.close()


def test_a_client_that_hangs_up_at_once_leaves_nothing_behind(web):
    for number in range(50):
        body = json.dumps({"world": f"w{number}", "after": 0, "entities": [[1, "red", *INSIDE]]}).encode()
        web.socket(POSITIONS + b"Content-Length: %d\r\n\r\n%s" % (len(body), body)).close()
    web.wait_for_metric("picket_connections", 1)
    assert web.metrics()["picket_buffered_bytes"] == 0


@pytest.mark.parametrize("op, body, status, name", [
    ("positions", b'{"world":"w",\n"entities":[1,]}', 400, "bad_request"),
    ("positions", b"[1]", 400, "bad_request"),
    ("positions", b"{}", 400, "bad_request"),
    ("positions", b'{"world":"w","time":1}', 409, "stale"),
    ("positions", b'{"world":"other"}', 404, "unknown_world"),
    ("zone.delete", b'{"world":"w","zone":"Z"}', 404, "unknown_zone"),
    ("subscribe", b"{}", 404, "unknown_op"),
    ("%ff%0a", b"{}", 404, "unknown_op"),
    ("ping", b'{"a":' + b"[" * 16 + b"]" * 16 + b"}", 413, "too_large"),
    ("reload", b"", 422, "bad_config"),
])
def test_a_refusal_has_its_status_unless_200_is_asked_for(tmp_path, op, body, status, name):
    with Daemon(tmp_path, settings={"worlds": [{"match": "w", "zones": "zones.yaml"}]}) as daemon:
        web = Web(daemon)
        web.report(time=2)
        if op == "reload":
            daemon.write_zones("zones: 5")
        for query, expected in ("", status), ("?status=200", 200):
            answer = web.post(f"/v1/{op}{query}", body)
            assert (answer.status, code(answer.json)) == (expected, name)
            assert answer.headers["Content-Type"] == "application/json"


def test_bad_json_is_located(web):
    assert "line 2, column 15" in web.post("/v1/positions", b'{"world":"w",\n"entities":[1,]}').json["error"]["message"]


def test_replies_with_events_stay_under_512_kb_and_lose_none(tmp_path):
    """Control characters take six times the room in JSON that they take in msgpack."""
    with Daemon(tmp_path) as daemon:
        web, seqs, after, more = Web(daemon), [], 0, True
        rows = [[0]] * 200 + [[number, "blue", *INSIDE, {"label": "\1" * 128}] for number in range(1500)]
        while more:
            answer = web.post("/v1/positions", {"world": "w", "entities": rows, "after": after})
            assert len(answer.body) < 512_000
            seqs += [event["seq"] for event in answer.json["events"]]
            after, more = answer.json["next"], answer.json["more"]
        assert seqs == list(range(1, 1502))
        daemon.stop()
        answer = Web(daemon.start()).post("/v1/events", {"after": 0, "limit": 5000})
        assert answer.json["more"] and 400_000 < len(answer.body) < 512_000


def test_an_answered_batch_survives_a_crash(web):
    web.report([1, "red", *INSIDE])
    web.daemon.kill()
    assert types(Web(web.daemon.start()).report([1, "red", *OUTSIDE], after=0)["events"]) == RAID + ["exit", "clear"]


@pytest.mark.parametrize("method, path, status, allowed", [
    ("GET", "/v1/reset", 405, "POST"),
    ("OPTIONS", "/v1/positions", 405, "POST"),
    ("POST", "/v1/stream", 405, "GET, HEAD"),
    ("DELETE", "/", 405, "GET, HEAD"),
    ("GET", "/v2/ping", 404, None),
    ("GET", "/metrics/", 404, None),
    ("GET", "/../picket.yaml", 404, None),
])
def test_other_methods_and_paths_are_refused(web, method, path, status, allowed):
    answer = web.request(method, path)
    assert (answer.status, answer.headers["Allow"], answer.json["ok"]) == (status, allowed, False)


@pytest.mark.parametrize("path", ["/", "/healthz", "/metrics", "/v1/stream"])
def test_head_has_the_headers_and_no_body(web, path):
    request = f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    received = web.socket(request.encode()).makefile("rb").read()
    head, _, body = received.partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200") and b"Content-Type: " in head and body == b""


def test_the_page_comes_with_its_policy(web):
    answer = web.get("/?world=w")
    assert answer.headers["Content-Type"].startswith("text/html") and "<title>" in answer.text
    assert "default-src" in answer.headers["Content-Security-Policy"]
    assert (answer.headers["X-Content-Type-Options"], answer.headers["Referrer-Policy"]) == ("nosniff", "no-referrer")


@pytest.mark.parametrize("options", [{"flags": ["--http", "off"]}, {"settings": {"http": "off"}}])
def test_http_can_be_turned_off(tmp_path, options):
    with Daemon(tmp_path, **options) as daemon:
        assert daemon.connect().call("ping")["ok"] and "HTTP" not in daemon.log


def test_a_port_in_use_keeps_the_daemon_from_starting(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        command = [PICKET, "serve", "--config", Daemon(tmp_path).daemon_file, "--http", address]
        result = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert result.returncode == 1 and f"cannot listen on {address}" in result.stderr
