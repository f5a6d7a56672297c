"""What the daemon tells systemd, heard on a socket of the test's own."""

import os
import re
import signal
import socket
import subprocess

import pytest
from daemon import ROOT, ZONES, Daemon


class Manager:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(str(path))
        self.socket.settimeout(30)
        self.env = {**os.environ, "NOTIFY_SOCKET": str(path)}

    def until(self, last):
        """The lines heard, up to the message that has `last`."""
        lines = []
        while last not in lines:
            lines += self.socket.recv(65536).decode().split("\n")
        return lines

    def waiting(self):
        self.socket.setblocking(False)
        messages = []
        try:
            while True:
                messages.append(self.socket.recv(65536).decode())
        except BlockingIOError:
            self.socket.settimeout(30)
            return messages


@pytest.fixture
def manager(tmp_path_factory):
    manager = Manager(tmp_path_factory.mktemp("n") / "s")
    yield manager
    manager.socket.close()


def test_ready_reloading_and_stopping(tmp_path, manager):
    with Daemon(tmp_path, env=manager.env) as daemon:
        assert manager.until("READY=1") == ["STATUS=Serving", "READY=1"]
        daemon.write_settings({"worlds": [{"match": "new", "zones": "zones.yaml"}]})
        daemon.process.send_signal(signal.SIGHUP)
        assert [line.split("=")[0] for line in manager.until("READY=1")] == ["RELOADING", "MONOTONIC_USEC", "READY"]
        assert not daemon.connect().call("positions", world="old")["ok"]
        daemon.stop()
        assert manager.until("STOPPING=1")[0] == "STOPPING=1"


def test_a_failed_reload_shows_until_it_is_mended(tmp_path, manager):
    with Daemon(tmp_path, env=manager.env) as daemon:
        manager.until("READY=1")
        daemon.write_zones('zones: [{id: "a\\nSTOPPING=1"}]')
        daemon.process.send_signal(signal.SIGHUP)
        lines = manager.until("READY=1")
        assert [line for line in lines if "failed reload: " in line and "zones.yaml:1:" in line]
        assert "STOPPING=1" not in lines
        daemon.write_zones(ZONES)
        assert manager.until("STATUS=Serving") == ["STATUS=Serving"]


def test_the_units_reload_fails_when_the_daemon_refuses(tmp_path, manager):
    line = re.findall(r"^ExecReload=(.*)", (ROOT / "systemd/picket.service").read_text(), re.M)[-1]
    env = {**manager.env, "RUNTIME_DIRECTORY": str(tmp_path)}
    with Daemon(tmp_path, env=env) as daemon:
        for zones, status in ((ZONES, 0), ("zones: [{id: a}]", 1), (ZONES, 0)):
            manager.waiting()
            daemon.write_zones(zones)
            done = subprocess.run(line.replace("$$", "$"), shell=True, capture_output=True, text=True, timeout=60,
                                  env={**env, "MAINPID": str(daemon.process.pid)})
            assert (done.returncode, "zones.yaml:1:" in done.stdout) == (status, status == 1)


def test_a_daemon_that_cannot_listen_is_never_ready(tmp_path, manager):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        daemon = Daemon(tmp_path, env=manager.env)
        daemon.port = taken.getsockname()[1]
        with pytest.raises(AssertionError, match="cannot listen"):
            daemon.start()
    assert "READY=1" not in manager.waiting()


def test_the_watchdog_is_fed(tmp_path, manager):
    with Daemon(tmp_path, env={**manager.env, "WATCHDOG_USEC": "400000"}):
        manager.until("READY=1")
        assert [manager.until("WATCHDOG=1") for _ in range(3)] == [["WATCHDOG=1"]] * 3
