"""TLS on the TCP port, and the certificate that both ports share."""

import random
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from certificates import Authority
from commands import picket
from daemon import INSIDE, Client, Daemon, code, frame, types, wait_until
from web import Web


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, authority):
    with Daemon(tmp_path_factory.mktemp("tls"), settings={"tls": authority.issue()}) as running:
        yield running


def connect(daemon, context):
    plain = socket.create_connection(("127.0.0.1", daemon.port), 60)
    daemon.clients.append(Client(context.wrap_socket(plain, server_hostname="localhost", suppress_ragged_eofs=False)))
    return daemon.clients[-1]


def common_name(connection):
    return dict(part[0] for part in connection.getpeercert()["subject"])["commonName"]


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_requests_and_events_larger_than_any_buffer(daemon, authority, version):
    context = authority.context()
    context.minimum_version = context.maximum_version = version
    client = connect(daemon, context)
    client.ok("subscribe", types=["enter"])
    client.report(*([id, "red", *INSIDE] for id in range(10_000)), world=version.name, padding=bytes(1 << 20))
    assert [event["entity"] for event in client.take(10_000)] == [str(id) for id in range(10_000)]
    client.socket.sendall(frame({"op": "ping"}) * 1000 + b"\x7f\xff\xff\xff")
    assert [code(client.reply()) for _ in range(1001)] == ["ok"] * 1000 + ["too_large"]
    assert client.is_closed()


def test_a_reply_sent_in_pieces_is_whole_before_the_connection_ends(daemon, authority):
    client = connect(daemon, authority.context())
    client.report(*([id, "green", *INSIDE, {"label": "x" * 100}] for id in range(8000)), world="pieces")
    client.socket.sendall(frame({"op": "events", "after": 0, "world": "pieces", "limit": 9000}) + b"\x7f\xff\xff\xff")
    assert len(client.reply()["events"]) == 8001
    assert code(client.reply()) == "too_large" and client.is_closed()


def test_records_cut_anywhere_and_an_orderly_end(daemon, authority):
    incoming, outgoing, pacer = ssl.MemoryBIO(), ssl.MemoryBIO(), connect(daemon, authority.context())
    session = authority.context().wrap_bio(incoming, outgoing, server_hostname="localhost")
    wire, chance = daemon.connect().socket, random.Random(1)

    def drive(step):
        while True:
            try:
                return step()
            except ssl.SSLWantReadError:
                while piece := outgoing.read(chance.randint(1, 9)):
                    wire.sendall(piece)
                    pacer.ok("ping")
                assert incoming.write(wire.recv(65536))

    drive(session.do_handshake)
    session.write(frame({"op": "ping", "ref": 5}))
    assert drive(session.read).endswith(b"ref\x05")
    drive(session.unwrap)
    assert wire.recv(1) == b""


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_older_versions_are_refused(daemon, authority):
    context = authority.context()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version, context.maximum_version = ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT"):
        connect(daemon, context)


def test_plain_text_is_never_served_but_told_why(daemon, authority):
    client, browser, garbled = daemon.connect(), daemon.connect(), daemon.connect()
    assert "needs TLS" in client.call("positions", world="plain")["error"]["message"] and client.is_closed()
    assert connect(daemon, authority.context()).ok("state", worlds=["plain"])["worlds"] == []
    browser.socket.sendall(b"POST /v1/ping HTTP/1.1\r\n\r\n")
    assert b"`http` port" in browser.reader.read()
    garbled.socket.sendall(b"\x16\x03\x01\x00\x04\x01\x00\x00\x00")
    assert garbled.reader.read()[0] == 21  # an alert


def test_a_handshake_has_a_deadline_but_an_idle_session_has_none(tmp_path, authority):
    with Daemon(tmp_path, settings={"tls": authority.issue("brief"), "limits": {"request_seconds": 0.5}}) as daemon:
        idle, silent, halfway = connect(daemon, authority.context()), daemon.connect(), daemon.connect()
        halfway.socket.sendall(b"\x16\x03\x01\x02")
        assert silent.is_closed() and halfway.is_closed()
        idle.ok("ping")


def test_a_reload_changes_the_certificate_for_new_sessions_only(tmp_path, authority):
    files = {part: shutil.copy(path, tmp_path) for part, path in authority.issue("first").items()}
    second = authority.issue("second", key_type="rsa")
    with Daemon(tmp_path, settings={"tls": files}) as daemon:
        old = connect(daemon, authority.context())
        old.ok("subscribe", types=["alarm"])
        shutil.copy(second["cert"], files["cert"])
        refusal = old.call("reload")
        assert code(refusal) == "bad_config" and "does not go with" in refusal["error"]["message"]
        assert common_name(connect(daemon, authority.context()).socket) == "first"
        shutil.copy(second["key"], files["key"])
        old.ok("reload")
        new = connect(daemon, authority.context())
        assert common_name(new.socket) == common_name(Web(daemon, tls=authority.context()).socket()) == "second"
        new.report(["a", "red", *INSIDE])
        assert types(old.take(1)) == ["alarm"]


def test_turning_it_on_or_off_takes_a_restart(tmp_path, authority):
    settings = {"tls": authority.issue("later")}
    with Daemon(tmp_path) as daemon:
        daemon.write_settings(settings)
        assert "takes a restart" in daemon.connect().call("reload")["error"]["message"]
        daemon.stop()
        daemon.start().write_settings({})
        assert "takes a restart" in connect(daemon, authority.context()).ok("reload")["warnings"][0]
        connect(daemon, authority.context()).ok("ping")


@pytest.mark.parametrize("part, other, cause", [("cert", "key", "not a certificate"), ("key", "cert", "not a private")])
def test_a_bad_file_keeps_it_from_starting(tmp_path, authority, part, other, cause):
    files = authority.issue("swapped")
    done = subprocess.run(Daemon(tmp_path, settings={"tls": {**files, part: files[other]}}).command,
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and f"{files[other]}: this is {cause}" in done.stderr, done.stderr


def test_the_command_line_verifies_the_daemon(tmp_path, authority):
    intermediate = Authority(tmp_path, "intermediate", authority)
    chained = intermediate.issue("chained")
    with open(chained["cert"], "a") as chain:
        chain.write(Path(intermediate.cert).read_text())
    with Daemon(tmp_path, settings={"tls": chained}) as daemon:
        trusting = ["status", "--to", daemon.address, "--ca", authority.cert]
        picket(*trusting)
        assert "needs TLS" in picket(*trusting[:3], status=1).stderr
        assert "issuer is unknown" in picket(*trusting[:4], Authority(tmp_path, "other").cert, status=1).stderr
        admin = connect(daemon, authority.context())
        for options, cause in ({"host": "elsewhere.invalid"}, "does not match"), ({"expired": True}, "expired"):
            daemon.write_settings({"tls": authority.issue("faulty", **options)})
            admin.ok("reload")
            assert cause in picket(*trusting, status=1).stderr
        wait_until(lambda: "the certificate has expired" in daemon.log)
