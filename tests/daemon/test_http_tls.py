"""HTTPS: the same service, and a certificate that a reload replaces."""

import socket
import ssl

import pytest
from certificates import Authority
from daemon import INSIDE, Daemon, code, types
from web import Web, read_answer


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "certificates")


@pytest.fixture
def daemon(tmp_path, authority):
    settings = {"tls": authority.issue(key_type="rsa"), "limits": {"request_seconds": 3}}
    with Daemon(tmp_path, settings=settings) as started:
        yield started


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_ops_and_the_stream_work_over_tls(daemon, authority, version):
    context = authority.context()
    context.minimum_version = context.maximum_version = version
    web = Web(daemon, tls=context)
    stream = web.stream()
    last = web.report(*([number, "red", *INSIDE] for number in range(5000)))["seq"]
    assert [event["seq"] for event in stream.take(last)] == list(range(1, last + 1))
    assert "serving HTTPS on" in daemon.log


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls_1_1_and_plain_http_are_refused(daemon, authority):
    context = authority.context()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises((ssl.SSLError, ConnectionError)) as refusal:
        Web(daemon, tls=context).call("ping")
    assert "NO_PROTOCOLS_AVAILABLE" not in str(refusal.value)
    with pytest.raises(ConnectionError):
        Web(daemon).call("ping")
    Web(daemon, tls=authority.context()).wait_for_metric("picket_connections", 1)


def test_a_reload_replaces_the_certificate_and_keeps_connections(daemon, authority, tmp_path):
    old = Web(daemon, tls=authority.context())
    stream = old.stream(types="alarm")
    successor = Authority(tmp_path / "successor")
    daemon.write_settings({"tls": successor.issue(key_type="rsa")})
    old.ok("reload")
    Web(daemon, tls=successor.context()).report([1, "red", *INSIDE])
    assert types(stream.take(1)) == ["alarm"]
    with pytest.raises(ssl.SSLCertVerificationError):
        Web(daemon, tls=authority.context()).call("ping")


def test_unfinished_handshakes_and_requests_have_a_deadline(daemon, authority):
    web = Web(daemon, tls=authority.context())
    with socket.create_connection(("127.0.0.1", daemon.http_port), timeout=20) as half_greeted:
        half_greeted.sendall(b"\x16\x03\x01\x02\x00\x01")
        unfinished = web.socket(b"POST /v1/ping HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5\r\n\r\n{")
        assert code(read_answer(unfinished).json) == "bad_request"
        assert len(half_greeted.makefile("rb").read()) < 16  # an alert at most
    web.wait_for_metric("picket_connections", 1)


def test_a_long_chunked_body_is_refused_readably(daemon, authority):
    assert Web(daemon, tls=authority.context()).post("/v1/ping", [b" " * (3 << 20)]).status == 413
