"""Settings and a token from the environment, which outlast reloads."""

import os
import stat
import subprocess

import pytest
from daemon import PICKET, Daemon, code


class Bare(Daemon):
    """No file is named on its command line."""

    @property
    def command(self):
        return [self.program, "serve", *self.flags]


def test_the_environment_stands_for_the_command_line(tmp_path):
    variables = {"PICKET_ZONES": str(tmp_path / "zones.yaml"), "PICKET_LISTEN": "127.0.0.1:0", "PICKET_HTTP": "off",
                 "PICKET_DATA": str(tmp_path / "elsewhere"), "PICKET_LOG": "debug", "PICKET_TOKEN": "a client's"}
    with Bare(tmp_path, env={**os.environ, **variables}) as daemon:
        client = daemon.connect()
        client.ok("reload")
        assert code(client.call("nonsense")) == "unknown_op" and " debug " in daemon.log
        assert not daemon.http_port and (tmp_path / "elsewhere/journal.db").exists()


@pytest.mark.parametrize("variable, setting, is_on", [("", True, True), ("false", True, False), ("1", False, True)])
def test_the_record_variable_goes_before_the_daemon_file(tmp_path, variable, setting, is_on):
    with Daemon(tmp_path, settings={"record": setting}, env={**os.environ, "PICKET_RECORD": variable}) as daemon:
        client = daemon.connect()
        client.ok("reload")
        assert client.ok("recording", world="w")["is_on"] == is_on


@pytest.mark.parametrize("variable, value, message", [
    ("PICKET_LOG", "loud", "PICKET_LOG must be error, warn"),
    ("PICKET_TOKEN", "short", "PICKET_TOKEN must hold at least 16"),
    ("PICKET_TOKEN_FILE", "missing", "cannot open PICKET_TOKEN_FILE"),
])
def test_a_bad_variable_is_named(tmp_path, variable, value, message):
    command = [PICKET, *Daemon(tmp_path).command[1:], "--make-token"]
    result = subprocess.run(command, env={**os.environ, variable: value}, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0 and message in result.stderr


def test_a_data_folder_that_no_shell_has_expanded_is_refused(tmp_path):
    result = subprocess.run([PICKET, "serve", "zones.yaml"], env={**os.environ, "PICKET_DATA": "~/picket"},
                            cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode != 0 and "PICKET_DATA must be written out" in result.stderr


def test_a_given_token_is_an_admins(tmp_path):
    with Daemon(tmp_path, flags=["--make-token"], env={**os.environ, "PICKET_TOKEN": "t" * 20}) as daemon:
        daemon.connect("t" * 20).ok("reload")
        daemon.connect("t" * 20).ok("clients")
        assert code(daemon.connect().call("state")) == "unauthorized" and not (daemon.data / "admin.token").exists()


def test_the_first_start_makes_a_token_that_later_ones_use(tmp_path):
    with Daemon(tmp_path, flags=["--make-token"]) as daemon:
        file = daemon.data / "admin.token"
        secret = file.read_text().strip()
        assert str(file) in daemon.log and secret not in daemon.log and stat.S_IMODE(file.stat().st_mode) == 0o600
        daemon.stop()
        daemon.start().connect(secret).ok("reload")
        assert code(daemon.connect().call("state")) == "unauthorized"
