"""What one HTTP client may take, and that none can stop the others."""

import resource
import select

import pytest
from daemon import INSIDE, PLAIN_PICKET, Daemon, code, wait_until
from web import Web, read_answer

LIMIT = 2 << 20
SECRET = "secret-of-the-admin"
TOKENS = [{"name": "admin", "secret": SECRET, "can": ["admin"]}]


def padded(size):
    return b'{"padding":"' + b"x" * (size - 14) + b'"}'


def head(length, query=""):
    return f"POST /v1/ping{query} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("size, status", [(LIMIT, 200), (LIMIT + 1, 413), (20 * LIMIT, 413)])
def test_a_body_may_have_2_mib(tmp_path, size, status, is_chunked):
    """The client reads nothing until it has sent everything, and must still get its answer."""
    with Daemon(tmp_path) as daemon:
        body = padded(size)
        answer = Web(daemon).post("/v1/ping", [body[:1000], body[1000:]] if is_chunked else body)
        assert (answer.status, code(answer.json)) == (status, "ok" if status == 200 else "too_large")


@pytest.mark.parametrize("sent, status", [
    (head(10**12), 413),
    (head(10**12, "?status=200"), 200),
    (b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 3000000\r\n\r\n", 413),
    (b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nffffff\r\n"
     + b" " * (LIMIT + 1), 413),
], ids=["length", "status=200", "expect", "chunk"])
def test_a_long_body_is_refused_without_waiting_for_its_end(tmp_path, sent, status):
    with Daemon(tmp_path) as daemon:
        connection = Web(daemon).socket(sent)
        answer = read_answer(connection)
        assert (answer.status, code(answer.json), connection.recv(1)) == (status, "too_large", b"")


def test_nesting_may_be_16_deep(tmp_path):
    with Daemon(tmp_path) as daemon:
        bodies = [b'{"a":' + b"[" * depth + b"]" * depth + b"}" for depth in (15, 16, 1_000_000)]
        assert [Web(daemon).post("/v1/ping", body).status for body in bodies] == [200, 413, 413]


def test_the_costliest_body_takes_bounded_memory(tmp_path):
    with Daemon(tmp_path, program=PLAIN_PICKET) as daemon:
        body = b'{"world":"w","entities":[' + b"0," * (LIMIT // 2 - 20) + b"0]}"
        for _ in range(5):
            assert code(Web(daemon).post("/v1/positions", body).json) == "too_large"
        assert daemon.memory_mib("VmHWM") < 128


@pytest.mark.parametrize("sent", [
    b"\0\0\0\5\x81\xa2op\xc0\r\n\r\n",
    b"GET /" + b"x" * 100_000 + b" HTTP/1.1\r\nHost: localhost\r\n\r\n",
    b"GET / HTTP/1.1\r\nHost: localhost\r\n" + b"A: b\r\n" * 20_000 + b"\r\n",
    b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n",
    b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    b"GET /v1/stream HTTP/9.9\r\n\r\n",
], ids=["msgpack", "long path", "many headers", "negative length", "bad chunk", "version"])
def test_what_is_not_http_is_closed_and_leaves_nothing(tmp_path, sent):
    with Daemon(tmp_path, settings={"limits": {"request_seconds": 1}}) as daemon:
        web = Web(daemon)
        try:
            assert b" 200 " not in web.socket(sent).makefile("rb").read()
        except ConnectionError:
            pass
        web.wait_for_metric("picket_connections", 1)


@pytest.mark.parametrize("start, drop, is_told", [
    (b"", b"", False),
    (b"POST /", b"x", False),
    (b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nSlow: ", b"x", True),
    (head(100_000), b" ", True),
    (b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n", True),
], ids=["silent", "path", "headers", "body", "chunks"])
def test_an_unfinished_request_has_a_deadline_even_if_it_drips(tmp_path, start, drop, is_told):
    with Daemon(tmp_path, settings={"limits": {"request_seconds": 1}}) as daemon:
        web = Web(daemon)
        stream, slow = web.stream(), web.socket(start)
        web.ok("ping")
        wait_until(lambda: select.select([slow], [], [], 0.05)[0] or slow.sendall(drop), seconds=10)
        if is_told:
            assert "unfinished" in read_answer(slow).json["error"]["message"]
        # Neither a connection between requests nor a stream is unfinished.
        web.report([1, "red", *INSIDE])
        assert len(stream.take(4)) == 4


def test_both_ports_share_the_limit_on_connections(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"connections": 3}}) as daemon:
        web, tcp = Web(daemon), daemon.connect()
        web.ok("ping"), tcp.ok("ping"), web.stream()
        answer = Web(daemon).post("/v1/ping", padded(100))
        assert (answer.status, code(answer.json)) == (503, "busy")
        assert code(daemon.connect().reply()) == "busy"
        tcp.close()
        web.wait_for_metric("picket_connections", 2)
        Web(daemon).ok("ping")


def test_more_than_a_thousand_connections_are_served(tmp_path):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with Daemon(tmp_path) as daemon:
        web = Web(daemon)
        connections = [web.socket(head(0)) for _ in range(1200)]
        assert all(read_answer(connection).status == 200 for connection in connections)
        assert web.metrics()["picket_connections"] == 1201


def test_using_up_descriptors_stops_neither_a_new_client_nor_a_reload(tmp_path):
    with Daemon(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))) as daemon:
        web = Web(daemon)
        web.ok("ping")
        silent = [web.socket() for _ in range(200)]
        assert code(read_answer(silent[0]).json) == "busy"
        Web(daemon).ok("ping")
        web.ok("reload")
        assert web.report([1, "red", *INSIDE])["accepted"] == 1


def test_full_buffers_refuse_long_bodies_but_not_short_ones(tmp_path):
    with Daemon(tmp_path, settings={"limits": {"buffered_megabytes": 2}}) as daemon:
        web = Web(daemon)
        hogs = [web.socket(head(LIMIT) + b" " * 1_500_000) for _ in range(2)]
        web.wait_for_metric("picket_buffered_bytes", 3_000_000)
        assert code(Web(daemon).post("/v1/ping", padded(100_000)).json) == "busy"
        assert code(Web(daemon).post("/v1/ping", [padded(100_000)]).json) == "busy"
        web.report([1, "red", *INSIDE])
        # Long before their deadline, those that sit on the buffers make way.
        assert code(read_answer(select.select(hogs, [], [], 20)[0][0]).json) == "busy"
        wait_until(lambda: web.metrics()["picket_buffered_bytes"] <= 1_500_000)
        assert web.post("/v1/ping", padded(100_000)).status == 200


def test_clients_without_a_token_cannot_take_all_the_buffers(tmp_path):
    with Daemon(tmp_path, settings={"tokens": TOKENS, "limits": {"buffered_megabytes": 2}}) as daemon:
        web = Web(daemon, SECRET)
        web.socket(head(LIMIT) + b" " * 1_500_000)
        web.wait_for_metric("picket_buffered_bytes", 1_500_000)
        assert code(Web(daemon).post("/v1/ping", padded(100_000)).json) == "busy"
        assert web.post("/v1/ping", padded(LIMIT)).status == 200


def test_clients_that_never_read_hold_one_reply_each_and_do_not_delay_a_stop(tmp_path):
    with Daemon(tmp_path) as daemon:
        web = Web(daemon)
        web.report(*([number, "blue", *INSIDE] for number in range(5000)))
        reply_bytes = len(web.post("/v1/state").body)
        for _ in range(3):
            web.socket(b"POST /v1/state HTTP/1.1\r\nHost: localhost\r\n\r\n" * 200, receive_bytes=4096)
        # Each reply holds the world's running clock, which takes from 1 to 24 characters.
        wait_until(lambda: abs(web.metrics()["picket_buffered_bytes"] - 3 * reply_bytes) < 3 * 24)
        web.ok("ping")
        daemon.stop()
