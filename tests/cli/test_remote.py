"""How commands, and the C client under them, reach a daemon: addresses, tokens and TLS."""

import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from commands import environment, picket
from daemon import PICKET, ROOT, Daemon

SECRET = "sixteen-or-more-characters"
TOKENS = {"tokens": [{"name": "all", "secret": SECRET, "can": ["admin"]}]}


@pytest.mark.parametrize("command", ["status", "watch", "reload", "history"])
def test_an_absent_daemon_fails_and_a_bad_address_is_bad_usage(command):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        assert f"cannot connect to {address}: Connection refused" in picket(command, "--to", address, status=1).stderr
    assert "HOST:PORT" in picket(command, "--to", "host:99999", status=2).stderr


def test_the_token_comes_from_the_environment(tmp_path):
    with Daemon(tmp_path, settings=TOKENS) as daemon:
        status = "status", "--to", daemon.address
        assert "No world" in picket(*status, PICKET_TOKEN=SECRET).stdout
        assert "PICKET_TOKEN" in picket(*status, status=1).stderr
        refused = picket(*status, status=1, PICKET_TOKEN="mistaken").stderr
        assert "unauthorized" in refused and "mistaken" not in refused
        assert "No world" in picket(*status, PICKET_TOKEN=f"{SECRET} ").stdout
        (tmp_path / "token").write_text(f"\ufeff{SECRET}\r\n")
        assert "No world" in picket(*status, PICKET_TOKEN_FILE=str(tmp_path / "token")).stdout
        assert "cannot open PICKET_TOKEN_FILE" in picket(*status, status=2, PICKET_TOKEN_FILE="absent").stderr


@pytest.mark.parametrize("variable", ["PICKET_DATA", "PICKET_CONFIG"])
def test_backup_finds_the_data_folder_as_the_daemon_does(tmp_path, variable):
    with Daemon(tmp_path) as daemon:
        named = daemon.data if variable == "PICKET_DATA" else daemon.daemon_file
        picket("backup", tmp_path / "copy.db", **{variable: str(named)})
    assert (tmp_path / "copy.db").read_bytes().startswith(b"SQLite")


def certify(folder, name, subject):
    pem = folder / f"{name}.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", f"/CN={name}", "-addext", f"subjectAltName={subject}",
                    "-keyout", pem.with_suffix(".key"), "-out", pem], check=True, capture_output=True)
    return pem


@contextmanager
def tls_front(daemon, pem, version=ssl.TLSVersion.TLSv1_3):
    """Another TLS library in front of the daemon, for one connection. Gives its address and what it was sent."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, pem.with_suffix(".key"))
    context.minimum_version = context.maximum_version = version
    received = bytearray()

    def serve():
        with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as front:
            back = daemon.connect().socket
            while data := (source := select.select([front, back], [], [])[0][0]).recv(1 << 16):
                received.extend(data if source is front else b"")
                (back if source is front else front).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", received


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_tls_carries_batches_larger_than_any_buffer(tmp_path, version):
    pem = certify(tmp_path, "good", "IP:127.0.0.1")
    rows = "".join(f"{n // 50000},{n % 50000:0100},red,9000,0,0\n" for n in range(100000))
    with Daemon(tmp_path, settings=TOKENS) as daemon, tls_front(daemon, pem, version) as (address, _):
        done = picket("replay", "-", "--to", address, "--ca", pem, stdin="time,id,faction,x,y,z\n" + rows,
                      PICKET_TOKEN=SECRET)
        assert "2 batches with 100000 rows" in done.stdout


@pytest.mark.parametrize("subject, trusted, cause", [
    ("IP:127.0.0.1", "other", "issuer is unknown"),
    ("IP:127.0.0.1", None, "certificate"),
    ("DNS:elsewhere.example", "served", "name in the certificate does not match"),
])
def test_an_unverified_server_never_gets_the_token(tmp_path, subject, trusted, cause):
    pem = certify(tmp_path, "served", subject)
    certify(tmp_path, "other", subject)
    trust = ["--ca", tmp_path / f"{trusted}.pem"] if trusted else ["--tls"]
    with Daemon(tmp_path, settings=TOKENS) as daemon, tls_front(daemon, pem) as (address, received):
        assert cause in picket("status", "--to", address, *trust, status=1, PICKET_TOKEN=SECRET).stderr
        assert received == b""


def test_a_mismatch_of_tls_is_explained(tmp_path):
    pem = certify(tmp_path, "good", "IP:127.0.0.1")
    with Daemon(tmp_path) as daemon:
        assert "TLS handshake" in picket("status", "--to", daemon.address, "--ca", pem, status=1).stderr
        assert "absent.pem" in picket("status", "--to", daemon.address, "--ca", "absent.pem", status=1).stderr
        with tls_front(daemon, pem) as (address, _):
            assert "without TLS" in picket("status", "--to", address, status=1).stderr


def test_the_c_clients_example_raises_and_ends_an_alarm(tmp_path):
    example = Path(PICKET).parent / "tests/client/client_example"
    if not example.exists():
        pytest.skip("this build has no test programs")
    with Daemon(tmp_path, (ROOT / "conf/zones.yaml").read_text(), TOKENS) as daemon:
        done = subprocess.run([example, daemon.address], capture_output=True, text=True, check=True, timeout=60,
                              env=environment({"PICKET_TOKEN": SECRET}))
        assert done.stdout.split() == "connected alarm airfield breach airfield clear airfield".split()
