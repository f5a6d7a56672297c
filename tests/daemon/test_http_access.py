"""Who may use the HTTP port: tokens, and the Origin and Host rule without them."""

import select
import time

import pytest
from daemon import INSIDE, OUTSIDE, Daemon, code, types, wait_until
from web import Web, read_answer

TOKENS = {
    "admin": {"can": ["admin"]},
    "game": {"can": ["send"]},
    "viewer": {"can": ["watch"], "worlds": ["w"]},
    "red": {"can": ["watch"], "owners": ["red"]},
}
WRONG = "a-wrong-secret-0123456789"
IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4096


def secret(name):
    return f"secret-of-{name}-0123456789"


def settings(tokens=TOKENS):
    background = {"image": "map.png", "bounds": [[0, 0], [100, 100]]}
    return {"log": "debug",
            "tokens": [{"name": name, "secret": secret(name), **token} for name, token in tokens.items()],
            "worlds": [{"match": "[wx]", "zones": "zones.yaml", "background": background},
                       {"match": "*", "zones": "zones.yaml"}]}


@pytest.fixture
def daemon(tmp_path):
    (tmp_path / "map.png").write_bytes(IMAGE)
    with Daemon(tmp_path, settings=settings()) as started:
        yield started
    assert "0123456789" not in started.log


def post_with(daemon, way, token, op="state"):
    return Web(daemon, token if way == "header" else None).post(
        f"/v1/{op}?token={token}" if way == "query" else f"/v1/{op}", {"token": token} if way == "body" else {})


@pytest.mark.parametrize("way", ["header", "query", "body"])
def test_a_token_may_come_three_ways(daemon, way):
    assert post_with(daemon, way, secret("viewer")).status == 200
    assert post_with(daemon, way, secret("viewer"), "hello").json["can"] == ["watch"]
    assert post_with(daemon, way, secret("game")).status == 403


@pytest.mark.parametrize("way", ["header", "query", "body"])
def test_a_wrong_token_is_answered_late_and_closed(daemon, way):
    start = time.monotonic()
    answer = post_with(daemon, way, WRONG, "hello")
    assert time.monotonic() - start >= 1
    assert (answer.status, code(answer.json), answer.headers["Connection"]) == (401, "unauthorized", "close")


def test_waiting_out_a_wrong_token_holds_up_nobody_else(daemon):
    web = Web(daemon, secret("game"))
    request = f"POST /v1/ping?status=200&token={WRONG} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    waiting = [web.socket(request * 2) for _ in range(5)]
    web.ok("ping")
    assert select.select(waiting, [], [], 0)[0] == []
    for connection in waiting:
        answer = read_answer(connection)
        assert (answer.status, code(answer.json), connection.recv(1)) == (200, "unauthorized", b"")


def test_guessing_in_parallel_is_slowed_and_locks_out_no_known_client(daemon):
    web, start = Web(daemon, secret("game")), time.monotonic()
    web.ok("ping")
    guesses = [web.socket(f"POST /v1/ping?token={WRONG}-{number} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
               for number in range(200)]
    Web(daemon, secret("game")).ok("ping")
    codes = [code(read_answer(guess).json) for guess in guesses]
    assert set(codes) == {"unauthorized", "busy"}
    assert codes.count("unauthorized") <= 21 + 4 * (time.monotonic() - start)


def test_the_daemon_stops_while_a_wrong_token_waits(daemon):
    web = Web(daemon)
    web.socket(f"POST /v1/ping?token={WRONG} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    wait_until(lambda: "wrong token" in daemon.log)
    daemon.stop()


def test_a_token_lasts_for_one_request(daemon):
    web = Web(daemon)
    web.ok("hello", token=secret("admin"))
    answer = web.post("/v1/state")
    assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("path, statuses", [
    ("/", [200, 200, 200, 200, 200]),
    ("/healthz", [200, 200, 200, 200, 200]),
    ("/metrics", [401, 200, 403, 403, 403]),
    ("/v1/stream", [401, 200, 403, 200, 200]),
    ("/background?world=w", [401, 200, 403, 200, 200]),
    ("/background?world=x", [401, 200, 403, 403, 200]),
    ("/background?world=bare", [401, 404, 403, 403, 404]),
    ("/background", [401, 400, 403, 400, 400]),
])
def test_each_path_takes_its_right(daemon, path, statuses):
    tokens = [None, *map(secret, TOKENS)]
    assert [Web(daemon, token).request("HEAD", path).status for token in tokens] == statuses


def test_a_background_is_the_file_as_it_is_now(daemon):
    web = Web(daemon, secret("viewer"))
    answer = web.get("/background?world=w")
    assert (answer.body, answer.headers["Content-Type"]) == (IMAGE, "image/png")
    (daemon.folder / "map.png").unlink()
    answer = web.get("/background?world=w")
    assert code(answer.json) == "storage" and "map.png" not in answer.text and "map.png" in daemon.log


def test_a_stream_keeps_to_its_tokens_bounds(daemon):
    game = Web(daemon, secret("game"))
    viewer, red = Web(daemon).stream(token=secret("viewer")), Web(daemon, secret("red")).stream()
    for world in "x", "w":
        game.report([1, "red", *INSIDE], world=world)
    assert {event["world"] for event in viewer.take(4)} == {"w"}
    assert types(red.take(2)) == ["online", "online"]


@pytest.mark.parametrize("change", [{}, {"viewer": {"can": ["watch"], "worlds": ["x"]}}], ids=["removed", "changed"])
def test_a_reload_ends_only_streams_whose_token_changed(daemon, change):
    admin = Web(daemon, secret("admin"))
    kept, ended = admin.stream(types="alarm"), Web(daemon, secret("viewer")).stream(types="alarm")
    head = f"POST /v1/zones?token={secret('viewer')} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 13\r\n\r\n"
    unfinished = admin.socket(head.encode())
    daemon.write_settings(settings({"admin": TOKENS["admin"], **change}))
    admin.ok("reload")
    admin.report([1, "red", *INSIDE])
    assert [(message.event, code(message.data)) for message in ended.messages()] == [("unauthorized", "unauthorized")]
    assert types(kept.take(1)) == ["alarm"]
    unfinished.sendall(b'{"world":"w"}')
    assert read_answer(unfinished).status == 401


def test_a_reload_that_brings_tokens_ends_streams_without_one(tmp_path):
    (tmp_path / "map.png").write_bytes(IMAGE)
    with Daemon(tmp_path) as daemon:
        web = Web(daemon)
        stream = web.stream(types="alarm")
        daemon.write_settings(settings())
        web.ok("reload")
        assert [message.event for message in stream.messages()] == ["unauthorized"]
        assert code(web.call("ping")) == "unauthorized"


OWN = [{"Host": "localhost:1"}, {"Host": "LOCALHOST"}, {"Host": "127.0.0.2:80"}, {"Host": "[::1]:7421"},
       {"Host": "localhost:1", "Origin": "http://localhost:1"}]
FOREIGN_ORIGINS = [{"Host": "localhost:1", "Origin": origin} for origin in (
    "http://example.test", "null", "", "http://localhost:2", "http://localhost:1.example.test", "file://localhost:1")]
FOREIGN_HOSTS = [{"Host": host, "Origin": f"http://{host}"} for host in (
    "example.test", "localhost.example.test", "127.0.0.1.example.test", "localhost:1@example.test", "[::1", "[::2]",
    "192.0.2.1:7421", "x" * 300)]


@pytest.mark.parametrize("flags, refused", [([], FOREIGN_ORIGINS + FOREIGN_HOSTS), (["--insecure"], FOREIGN_ORIGINS)])
def test_without_tokens_no_other_page_can_drive_the_daemon(tmp_path, flags, refused):
    with Daemon(tmp_path, flags=flags) as daemon:
        web = Web(daemon)
        for number, headers in enumerate(OWN + FOREIGN_ORIGINS + FOREIGN_HOSTS):
            answers = [web.post("/v1/positions", {"world": f"w{number}", "entities": [[1, "red", *OUTSIDE]]}, headers),
                       web.get("/metrics", headers), web.request("HEAD", "/v1/stream", None, headers)]
            assert {answer.status for answer in answers} == {403 if headers in refused else 200}, headers
            assert len(web.ok("state", worlds=[f"w{number}"])["worlds"]) == (headers not in refused)


def test_with_tokens_any_host_and_origin_will_do(daemon):
    headers = {"Host": "picket.example.test", "Origin": "https://example.test"}
    assert Web(daemon, secret("game")).post("/v1/ping", b"", headers).status == 200
