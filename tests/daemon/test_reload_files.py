"""Each file takes effect or fails by itself, and only once it is whole."""

import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from daemon import PICKET, RING, SQUARE, ZONES, Daemon, code, types, wait_until

ADMIN = {"name": "admin", "secret": "a" * 20, "can": ["admin"]}
GAME = {"name": "game", "secret": "g" * 20, "can": ["send"]}
WORLDS = [{"match": "test", "zones": "test.yaml"}, {"match": "*", "zones": "zones.yaml"}]
WIDER = {**ZONES, "zones": [{**SQUARE, "ring": 70}]}


def ring_of(client, world="w"):
    return client.ok("zones", world=world)["zones"][0]["ring"]


def with_two_files(folder, **settings):
    (folder / "test.yaml").write_text(json.dumps(ZONES))
    return Daemon(folder, settings={"worlds": WORLDS, **settings})


def test_a_broken_zone_file_holds_up_no_other_file(tmp_path):
    with with_two_files(tmp_path, tokens=[ADMIN, GAME]) as daemon:
        admin = daemon.connect(ADMIN["secret"])
        (tmp_path / "test.yaml").write_text("rign: 3")
        daemon.write_zones(WIDER)
        daemon.write_settings({"worlds": WORLDS, "tokens": [ADMIN]})
        assert code(admin.call("reload")) == "bad_config"
        assert (ring_of(admin), ring_of(admin, "test")) == (70, 50)
        assert code(daemon.connect().call("hello", token=GAME["secret"])) == "unauthorized"

        daemon.write_zones(ZONES)
        wait_until(lambda: ring_of(admin) == 50)
        assert "test.yaml:1:1" in admin.ok("state")["reload_errors"][0]
        assert [e["action"] for e in admin.history()[-2:]] == ["reload", "reload_failed"]


def test_a_broken_daemon_file_holds_up_no_zone_file(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.connect()
        daemon.daemon_file.write_text("lisen: 1")
        wait_until(lambda: "reload_errors" in client.ok("state"))
        daemon.write_zones(WIDER)
        wait_until(lambda: ring_of(client) == 70)
        assert "picket.yaml:1:1" in client.ok("state")["reload_errors"][0]


@pytest.mark.parametrize("worlds", [
    [{"match": "*", "zones": "typo.yaml"}],
    [{"match": "w", "zones": "typo.yaml"}, {"match": "*", "zones": "test.yaml"}],
])
def test_worlds_sent_to_a_file_that_does_not_load_keep_their_zones(tmp_path, worlds):
    with with_two_files(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING], time=0)
        daemon.write_settings({"worlds": worlds})
        for _ in range(2):
            assert code(game.call("reload")) == "bad_config"
        assert game.history(types=["clear"]) == [] and ring_of(game) == 50
        (tmp_path / "typo.yaml").write_text(json.dumps(WIDER))
        wait_until(lambda: ring_of(game) == 70)


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("rign: 3")], ids=["missing", "broken"])
def test_a_start_serves_a_spoilt_file_as_it_last_was(tmp_path, spoil):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        daemon.write_zones(WIDER)
        game.ok("reload")
        game.report(["p", "red", *RING], time=0)
        for _ in range(2):
            daemon.kill()
            daemon.write_zones(WIDER)
            spoil(daemon.zone_file)
            game = daemon.start().connect()
            assert ring_of(game) == 70 and game.history(types=["clear"]) == []
            assert game.ok("state")["reload_errors"][0] in daemon.log
        daemon.write_zones(ZONES)
        wait_until(lambda: ring_of(game) == 50 and "reload_errors" not in game.ok("state"))


def test_a_file_that_never_loaded_stops_the_start(tmp_path):
    with Daemon(tmp_path) as daemon:
        pass
    daemon.write_settings({"worlds": WORLDS})
    result = subprocess.run(daemon.command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "test.yaml: cannot open" in result.stderr


def test_saving_the_daemon_file_or_a_secret_reloads_it(tmp_path):
    def works(secret):
        return daemon.connect().call("hello", token=secret)["ok"]

    (tmp_path / "game.token").write_text("1" * 20)
    with Daemon(tmp_path, settings={"tokens": [ADMIN]}) as daemon:
        watcher = daemon.connect(ADMIN["secret"])
        daemon.write_settings({"tokens": [{"name": "game", "secret_file": "game.token", "can": ["watch"]}]})
        assert code(watcher.reply()) == "unauthorized"
        watcher = daemon.connect("1" * 20)
        (tmp_path / "game.token").write_text("2" * 20)
        assert code(watcher.reply()) == "unauthorized" and works("2" * 20)


def test_a_change_that_takes_a_restart_is_warned_of_until_then(tmp_path):
    with Daemon(tmp_path) as daemon:
        def warnings(data):
            daemon.write_settings({"data": data})
            return [line for line in daemon.connect().ok("reload").get("warnings", []) if "`data` takes a" in line]

        assert [len(warnings(data)) for data in ("elsewhere", "elsewhere", "data")] == [1, 1, 0]


HALF = "factions: {blue: {enemies: [red]}}\nzones:\n- {id: hut, circle: {center: [900, 0], radius: 5}}\n"
REST = f"- {json.dumps(SQUARE)}\n"


@pytest.fixture
def shared_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


# Only a file's owner can ask the system whether it is open, so another user's daemon has to watch.
@pytest.mark.parametrize("user", [None, "nobody"])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_file_is_not_loaded_while_it_is_being_uploaded(shared_folder, user, is_new):
    if user and os.geteuid() != 0:
        pytest.skip("running as another user takes root")
    daemon = with_two_files(shared_folder)
    if user:
        daemon.program, daemon.popen_options = shutil.copy(PICKET, shared_folder), {"user": user}
    with daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING], time=0)
        if is_new:
            daemon.zone_file.unlink()
        with daemon.zone_file.open("w") as upload:
            print(HALF, end="", file=upload, flush=True)
            (shared_folder / "test.yaml").write_text(json.dumps(WIDER))
            wait_until(lambda: ring_of(game, "test") == 70)
            assert "being written" in game.call("reload")["error"]["message"]
            upload.write(REST)
        wait_until(lambda: len(game.ok("zones", world="w")["zones"]) == 2)
        assert types(game.history(types=["alarm", "clear"])) == ["alarm"]


def test_a_start_during_an_upload_serves_the_file_as_it_last_was(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["p", "red", *RING], time=0)
        daemon.stop()
        with daemon.zone_file.open("w") as upload:
            print(HALF, end="", file=upload, flush=True)
            game = daemon.start().connect()
            upload.write(REST)
        wait_until(lambda: len(game.ok("zones", world="w")["zones"]) == 2)
        assert game.history(types=["clear"]) == []


@pytest.mark.parametrize("port", ["listen", "http"])
def test_a_failed_start_says_why_though_a_client_waits(tmp_path, port):
    (tmp_path / "bad.pem").write_text("no certificate")
    with socket.create_server(("127.0.0.1", 0)) as passed, socket.create_server(("127.0.0.1", 0)) as taken, \
            socket.create_connection(passed.getsockname()) as client:
        client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        other = {"http" if port == "listen" else "listen": f"127.0.0.1:{taken.getsockname()[1]}"}
        script = f'exec 3<&{passed.fileno()}; LISTEN_PID=$$ LISTEN_FDS=1 LISTEN_FDNAMES={port} exec "$@"'
        for settings, cause in (({"tls": {"cert": "bad.pem", "key": "bad.pem"}}, "bad.pem"), (other, "in use")):
            result = subprocess.run(["bash", "-c", script, "-", *Daemon(tmp_path, settings=settings).command],
                                    pass_fds=[passed.fileno()], capture_output=True, text=True, timeout=60)
            assert result.returncode == 1 and cause in result.stderr and "Sanitizer" not in result.stderr


@pytest.mark.parametrize("rights, warned", [(["edit"], ["bleu"]), (["send"], ["bleu", "clan8", "wolves"])])
def test_owners_that_an_edit_could_add_are_not_warned_of(tmp_path, rights, warned):
    viewer = {"name": "viewer", "secret": "v" * 20, "can": ["watch"], "owners": ["bleu", "clan8", "wolves"]}
    with Daemon(tmp_path, {**ZONES, "zones": [SQUARE, {**SQUARE, "id": "B", "owner": "clan7"}]},
                {"tokens": [{**GAME, "can": rights}, viewer]}) as daemon:
        assert re.findall(r'no zone file has the faction "(\w+)"', daemon.log) == warned
