"""The extension's Windows build, under Wine."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from certificates import Authority
from rigs.arma3 import ENTRY_POINTS, Arma3
from rigs.game import CLIENTS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds the DLL, a program that loads it, and Wine's files."""
    folder = tmp_path_factory.mktemp("windows")
    for command in ([CLIENTS / "arma3/build-windows.sh", folder],
                    ["x86_64-w64-mingw32-gcc", Path(__file__).parent / "rigs/arma3_host.c", "-o", folder / "host.exe"]):
        built = subprocess.run(command, capture_output=True, text=True)
        assert (built.returncode, built.stderr) == (0, "")
    yield folder
    subprocess.run(["wineserver", "--kill"], env={**os.environ, "WINEPREFIX": str(folder / "wine")})


def play(folder, address, **variables):
    environment = {**os.environ, "WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
                   "WINEDLLOVERRIDES": "mscoree,mshtml=", **variables}
    # Not a pipe, which Wine's own server would keep open.
    with (folder / "output").open("w") as output:
        subprocess.run(["wine", "host.exe", "picket_x64.dll", address, "-port=2402"], cwd=folder, env=environment,
                       stdout=output, stderr=subprocess.DEVNULL, check=True, timeout=300)
    return (folder / "output").read_text()


def test_it_needs_only_the_system(folder):
    tables = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", folder / "picket_x64.dll"], text=True)
    exported = tables.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert set(re.findall(r"(\w+)$", exported, re.M)) - {"Name"} == ENTRY_POINTS
    assert set(re.findall(r"dll name: (\w+)", tables.lower())) <= {"kernel32", "msvcrt", "ws2_32", "secur32", "crypt32"}


def test_a_breach_arrives_without_tls(stage, folder):
    assert re.search(r'^breach .*"world","2402"', play(folder, stage.daemon(Arma3.zones()).address), re.M)


@pytest.mark.parametrize("host, key_type", [("127.0.0.1", "ecdsa"), ("localhost", "rsa")])
def test_a_trusted_daemon_is_spoken_to(stage, folder, tmp_path, host, key_type):
    issuer = Authority(tmp_path / "Zoë's 鍵", key_type="rsa")
    daemon = stage.daemon(Arma3.zones(), tls=issuer.issue(key_type=key_type))
    output = play(folder, f"{host}:{daemon.port}", PICKET_CA_FILE=f"Z:{issuer.cert}")
    assert output.count("\nenter ") == 1000 and "\nbreach " in output


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("fault, complaint", [
    ("stranger", "not trusted"), ("system", "not trusted"), ("expired", "has expired"),
    ("name", "is not for"), ("plain", "no TLS handshake"), ("file", "cannot read certificates")])
def test_any_other_is_not(stage, folder, tmp_path, host, fault, complaint):
    issuer = Authority(tmp_path / "issuer", key_type="rsa")
    stranger = Authority(tmp_path / "stranger", key_type="rsa")
    tls = issuer.issue(host="other.test" if fault == "name" else None, expired=fault == "expired")
    daemon = stage.daemon(Arma3.zones(), **({} if fault == "plain" else {"tls": tls}))
    trusted = {"stranger": stranger.cert, "file": tls["key"]}.get(fault, issuer.cert)
    variables = {"PICKET_TLS": "1"} if fault == "system" else {"PICKET_CA_FILE": f"Z:{trusted}"}
    output = play(folder, f"{host}:{daemon.port}", **variables)
    assert output.startswith("disconnected ") and complaint in output
