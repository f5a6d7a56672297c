"""What a Windows operator expects of picket.exe."""

import json
import re
import socket
import ssl
import subprocess
import urllib.request
from pathlib import Path

import pytest
from certificates import Authority
from daemon import INSIDE, ROOT, ZONES, Client, Daemon, types, wait_until
from debian_tree import run
from endpoints import endpoint_fixture, raid  # noqa: F401

RAID_HOURS = {**ZONES, "schedules": {"raid": [{"from": "18:00", "to": "02:00"}]}, "defaults": {"armed": "raid"}}


def dos(path):
    return "Z:" + str(path).replace("/", "\\")


def attempt(*words):
    return subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


def test_the_zip_is_whole_and_needs_only_the_system(windows):
    for name in ("picket_x64.dll", "conf/zones.yaml", "docs/windows.md", "proto/clients/arma3/picket.sqf",
                 "licences/geos.txt", "licences/curl.txt", "zoneinfo/Europe/Berlin"):
        assert (windows.folder / name).stat().st_size > 0, name
    tables = run("x86_64-w64-mingw32-objdump", "-p", windows.folder / "picket.exe")
    imports = re.findall(r"dll name: (\w+)", tables.lower())
    assert "kernel32" in imports and all((windows.drive / f"windows/system32/{name}.dll").exists() for name in imports)
    assert not [name for name in imports if name.startswith(("lib", "zlib"))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_notepad_saves_them_in_folders_with_accents(windows, tmp_path, encoding):
    folder = tmp_path / "Zoë 鍵 files"
    (folder / "maps").mkdir(parents=True)
    zones = "zones:\n  - {id: Überwachung, circle: {center: [0, 0], radius: 5}}\n"
    (folder / "maps/zones.yaml").write_text(zones, encoding, newline="\r\n")
    settings = ("worlds:\n  - {match: a, zones: maps\\zones.yaml}\n"
                f"  - match: b\n    zones: {dos(folder)}\\maps\\zones.yaml\n")
    (folder / "picket.yaml").write_text(settings, encoding, newline="\r\n")
    run(windows.picket, "check", dos(folder / "picket.yaml"))
    assert "Überwachung" in run(windows.picket, "locate", "--zones", dos(folder / "maps/zones.yaml"), "0", "0")


def test_a_file_is_not_loaded_while_a_program_is_writing_it(windows, tmp_path):
    with Daemon(tmp_path, program=windows.picket) as daemon:
        client = daemon.connect()
        client.report(["raider", "red", *INSIDE])
        (tmp_path / "upload.bat").write_text("@set /p line=zones: [] >zones.yaml\n")  # writes, and waits for input
        with subprocess.Popen([windows.wine, "cmd", "/c", "upload.bat"], cwd=tmp_path, stdin=subprocess.PIPE):
            wait_until(lambda: "zones: []" in daemon.zone_file.read_text())
            assert "being written" in client.call("reload")["error"]["message"]
            assert not client.history(types=["clear"])
        wait_until(lambda: client.history(types=["clear"]))


def test_the_data_folder_is_in_the_profile(windows, tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    daemon = Daemon(tmp_path, program=windows.picket)
    monkeypatch.setattr(Daemon, "command", [windows.picket, "serve", daemon.zone_file, "--listen", "127.0.0.1:0",
                                            "--http", "off"])
    with daemon:
        assert list(windows.drive.glob("users/*/AppData/Local/picket/journal.db"))


# July 2027, and January 2019, in Brazil's last summer time.
@pytest.mark.parametrize("zone, six_pm", [("Europe/Berlin", 1815148800), ("America/Sao_Paulo", 1546372800)])
def test_schedules_keep_the_summer_time_of_their_date(windows, tmp_path, zone, six_pm):
    with Daemon(tmp_path, {**RAID_HOURS, "timezone": zone}, program=windows.picket) as daemon:
        client = daemon.connect()
        client.report(["raider", "red", *INSIDE], date=six_pm - 1)
        assert types(client.history()) == ["online", "enter"]
        client.report(date=six_pm)
        assert types(client.history(2)) == ["alarm", "breach"]


def test_the_map_and_its_bands_are_served(windows, tmp_path):
    with Daemon(tmp_path, program=windows.picket) as daemon:
        assert daemon.connect().ok("zones", world="w", outline=True)["outlines"][0]["band"]
        assert b"<title>" in urllib.request.urlopen(f"http://127.0.0.1:{daemon.http_port}/").read()


def test_webhooks_go_over_https_to_trusted_servers_alone(windows, tmp_path, endpoint):
    trusted = Authority(tmp_path / "trusted", "trusted", key_type="rsa")
    stranger = Authority(tmp_path / "stranger", "stranger", key_type="rsa")
    run("x86_64-w64-mingw32-gcc", Path(__file__).with_name("trust.c"), "-lcrypt32", "-o", tmp_path / "trust.exe")
    (tmp_path / "issuer.der").write_bytes(ssl.PEM_cert_to_DER_cert(Path(trusted.cert).read_text()))
    run(windows.wine, tmp_path / "trust.exe", tmp_path / "issuer.der")
    servers = []
    for issuer in (trusted, stranger):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*issuer.issue().values())
        servers.append(endpoint(tls=context))
    hooks = [{"name": f"hook{i}", "url": f"https://localhost:{one.server_port}/"} for i, one in enumerate(servers)]
    with Daemon(tmp_path, settings={"webhooks": hooks}, program=windows.picket) as daemon:
        raid(daemon.connect())
        wait_until(lambda: types(servers[0].events) == ["alarm", "clear"] and "hook1" in daemon.log)
    assert not servers[1].posts


@pytest.mark.parametrize("key, value, says", [("nats", {"url": "nats://127.0.0.1:1", "node": "a"}, "no fleet"),
                                              ("tls", {"cert": "zones.yaml", "key": "zones.yaml"}, "no TLS")])
def test_a_part_that_is_left_out_says_so(windows, tmp_path, key, value, says):
    done = attempt(*Daemon(tmp_path, settings={key: value}, program=windows.picket).command)
    assert done.returncode == 1 and says in done.stderr


def test_the_demo_raises_an_alarm(windows):
    lines = run(windows.picket, "demo", "--speed", 0, "--seconds", 30, "--json").splitlines()
    assert "alarm" in [json.loads(line)["type"] for line in lines]


def test_the_demo_ends_when_its_output_is_closed(windows):
    with subprocess.Popen([windows.picket, "demo", "--seconds=100"], stdout=subprocess.PIPE) as demo:
        assert b"online" in demo.stdout.readline()
        demo.stdout.close()
        assert demo.wait(90) == 1
    assert not list(windows.drive.glob("users/**/picket-demo-*"))


def test_a_service_is_installed_serves_and_is_removed(windows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # on drive Z:, while the service starts on C:
    zones, log = tmp_path / "my zones.yaml", windows.drive / "ProgramData/picket.log"
    install = [windows.picket, "service", "install", dos(zones).removeprefix("Z:"), "--data", "my data\\",
               "--listen", "127.0.0.1:0", "--http", "off"]
    assert "there is no file" in attempt(*install).stderr
    zones.write_text("zones: []\nrign: 3")
    assert "picket.log says why" in attempt(*install).stderr
    assert "rign" in log.read_text()

    zones.write_text(json.dumps(ZONES))
    run(*install)
    assert (tmp_path / "my data/journal.db").exists()
    port = int(re.findall(r"listening on \S+:(\d+)", log.read_text())[-1])
    client = Client(socket.create_connection(("127.0.0.1", port), timeout=30))
    client.report(["raider", "red", *INSIDE])
    assert "breach" in types(client.history())
    run(windows.picket, "service", "remove")
    assert client.is_closed() and "stopping" in log.read_text()
    wait_until(lambda: "does not exist" in attempt(windows.picket, "service", "remove").stderr)


def test_clang_tidy_passes_the_files_that_only_windows_builds(windows):
    files = [*ROOT.glob("daemon/**/*_windows.c"), *ROOT.glob("lib/base/windows/*.c")]
    assert len(files) > 5
    run("clang-tidy", "-p", ROOT / "build/windows", "--quiet", "--extra-arg=--target=x86_64-w64-mingw32", *files)
