"""Socket activation. The test holds the sockets, as systemd does."""

import contextlib
import fcntl
import os
import socket

import pytest
from daemon import INSIDE, Client, Daemon, types
from web import Web


class Activated(Daemon):
    def __init__(self, folder, sockets, names=None, **options):
        self.copies = [fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, 100) for each in sockets]
        env = {**os.environ, "LISTEN_FDS": str(len(sockets)), **({"LISTEN_FDNAMES": names} if names else {})}
        super().__init__(folder, env=env, pass_fds=self.copies, **options)

    @property
    def command(self):
        moves = " ".join(f"{3 + i}<&{copy}-" for i, copy in enumerate(self.copies))
        return ["bash", "-c", f'LISTEN_PID=$$ exec "$0" "$@" {moves}', *super().command]


@pytest.fixture
def listener():
    with contextlib.ExitStack() as stack:
        yield lambda host="127.0.0.1": stack.enter_context(socket.create_server((host, 0)))


def port(listener):
    return listener.getsockname()[1]


@pytest.mark.parametrize("names, tcp, http", [("listen:http", 0, 1), ("http:listen", 1, 0), (None, 0, 1),
                                              ("other:listen", 1, 0)])
def test_both_ports(tmp_path, listener, names, tcp, http):
    sockets = [listener(), listener()]
    with Activated(tmp_path, sockets, names) as daemon:
        assert (daemon.port, daemon.http_port) == (port(sockets[tcp]), port(sockets[http]))
        Web(daemon).report(["anna", "red", *INSIDE])
        assert "alarm" in types(daemon.connect().history())


def test_the_other_port_is_the_daemons_own(tmp_path, listener):
    passed = listener()
    with Activated(tmp_path, [passed], "http") as daemon:
        assert daemon.http_port == port(passed) != daemon.port
        daemon.connect().ok("ping")


def test_clients_wait_through_a_restart(tmp_path, listener):
    sockets = [listener(), listener()]
    with Activated(tmp_path, sockets) as daemon:
        daemon.stop()
        daemon.clients.append(early := Client(socket.create_connection(sockets[0].getsockname(), 30)))
        early.send("ping")
        (web := Web(daemon)).connection.request("GET", "/healthz")
        daemon.start()
        assert early.reply()["ok"] and web.connection.getresponse().status == 200


@pytest.mark.parametrize("name", ["listen", "http"])
def test_beyond_loopback_needs_tokens(tmp_path, listener, name):
    with pytest.raises(AssertionError, match="0.0.0.0:.* is beyond loopback"):
        Activated(tmp_path, [listener("0.0.0.0")], name).start()
    tokens = [{"name": "a", "secret": os.urandom(16).hex(), "can": ["admin"]}]
    with Activated(tmp_path, [listener("0.0.0.0")], name, settings={"tokens": tokens}) as daemon:
        admin = daemon.connect(tokens[0]["secret"])
        daemon.write_settings({})
        assert "needs tokens" in admin.call("reload")["error"]["message"]


def test_sockets_that_cannot_be_served(tmp_path, listener):
    with pytest.raises(AssertionError, match="one too many"):
        Activated(tmp_path, [listener(), listener()], "listen:listen").start()
    with socket.socket(type=socket.SOCK_DGRAM) as udp, pytest.raises(AssertionError, match="not a listening TCP"):
        Activated(tmp_path, [udp]).start()
    with Activated(tmp_path, [listener()], "http", settings={"http": "off"}) as daemon:
        assert "HTTP, which is off" in daemon.log
