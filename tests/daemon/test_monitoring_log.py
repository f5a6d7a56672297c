"""The log: levels, journald's form, its rate limit, and clients' text in it."""

import os
import re
import time

import pytest
from daemon import INSIDE, Daemon, wait_until

LINE = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (error|warn |info |debug) \S.*"


class Journalled(Daemon):
    @property
    def log(self):
        """As journald shows it."""
        return re.sub(r"^<\d>", " ", super().log, flags=re.M)


def provoke_each_level(daemon, client):
    client.call("nonsense")
    daemon.write_zones("zones: 5")
    client.call("reload")


@pytest.mark.parametrize("level, shown, hidden", [
    ("error", {"error"}, {"warn", "info", "debug"}),
    ("info", {"error", "info"}, {"debug"}),
    ("debug", {"error", "info", "debug"}, set()),
])
def test_a_reload_sets_the_level(tmp_path, level, shown, hidden):
    with Daemon(tmp_path) as daemon:
        client = daemon.connect()
        daemon.write_settings({"log": level})
        client.ok("reload")
        start = len(daemon.log)
        provoke_each_level(daemon, client)
    levels = {re.fullmatch(LINE, line)[1].strip() for line in daemon.log[start:].splitlines()}
    assert levels >= shown and not levels & hidden


@pytest.mark.parametrize("is_ours", [True, False])
def test_lines_begin_with_a_priority_only_on_journalds_own_stream(tmp_path, is_ours):
    (tmp_path / "log").touch()
    status = (tmp_path / "log").stat()
    environment = {**os.environ, "JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino + (not is_ours)}"}
    with Journalled(tmp_path, settings={"log": "debug"}, env=environment) as daemon:
        provoke_each_level(daemon, daemon.connect())
    lines = daemon.log_file.read_text().splitlines()
    assert all(re.fullmatch(r"<[3467]>\S.*" if is_ours else LINE, line) for line in lines)
    assert not is_ours or {line[:3] for line in lines} >= {"<3>", "<6>", "<7>"}


def test_a_flood_is_held_back_and_counted_and_hides_nothing_else(tmp_path):
    with Daemon(tmp_path, settings={"log": "debug"}) as daemon:
        client, start = daemon.connect(), time.monotonic()
        sent = len([client.call("nonsense") for _ in range(2000)])
        assert daemon.log.count("nonsense") <= 50 + 1 + time.monotonic() - start

        def accounted():
            return daemon.log.count("nonsense") + sum(map(int, re.findall(r"after (\d+) like it", daemon.log)))

        def send_one_more():
            nonlocal sent
            client.call("nonsense")
            sent += 1
            return accounted() == sent

        wait_until(send_one_more)
    assert "stopping" in daemon.log


@pytest.mark.parametrize("breaker", ["\n", "\r", "\x1b[2K", "\x85", "\u2028", "\u202e", "\x0b"])
def test_a_clients_text_cannot_forge_a_line(tmp_path, breaker):
    forged = f"x{breaker}<3>FORGED %s%n"
    with Daemon(tmp_path, settings={"log": "debug"}) as daemon:
        client = daemon.connect()
        client.call(forged)
        client.call("positions", world=forged, entities=[[forged, forged, *INSIDE], [forged]])
        client.call("zone.delete", world=forged, zone=forged)
    log = daemon.log_file.read_bytes().decode()
    assert "FORGED %s%n" in log
    assert all(re.fullmatch(LINE, line) and line.isprintable() for line in log.split("\n")[:-1])
