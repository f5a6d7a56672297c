"""The room that events take, and that what is pruned is gone."""

import contextlib
import sqlite3
import subprocess

import pytest
from daemon import OUTSIDE, PICKET, RING, Daemon, wait_until
from released import RELEASES, daemon_on


def shuttle(game, steps, crowd):
    for step in range(steps):
        game.report(*([i, "civ", *(OUTSIDE if step % 2 else RING)] for i in range(crowd)), time=0)


def files_with(daemon, text):
    return [path.name for path in daemon.data.iterdir() if text in path.read_bytes()]


# A block of 12 events takes just over half a page.
@pytest.mark.parametrize("crowd", [12, 300])
def test_events_keep_to_their_megabytes_of_the_file(tmp_path, crowd):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 1}}) as daemon:
        shuttle(daemon.connect(), 7200 // crowd, crowd)
    with contextlib.closing(sqlite3.connect(daemon.data / "journal.db")) as database:
        [[used]] = database.execute("SELECT sum(pgsize) FROM dbstat WHERE name = 'runs'")
    assert 0.85 < used / 2**20 < 1.05


def test_lowering_megabytes_gives_the_disk_back(tmp_path):
    with Daemon(tmp_path) as daemon:
        shuttle(daemon.connect(), 30, 2000)
        wait_until(lambda: (daemon.data / "journal.db").stat().st_size > 8 * 2**20)
        daemon.write_settings({"retain": {"megabytes": 1}})
        wait_until(lambda: sum(path.stat().st_size for path in daemon.data.iterdir()) < 6 * 2**20)


def test_an_expired_player_is_in_no_file_and_no_backup(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["7656-expired", "red", *RING, {"label": "Ann Expired"}], time=0)
        game.report(gone=["7656-expired"], time=1)
        assert files_with(daemon, b"7656-expired") and files_with(daemon, b"Ann Expired")
        daemon.write_settings({"retain": {"days": 1e-6}})
        wait_until(lambda: not files_with(daemon, b"xpired"))
        subprocess.run([PICKET, "backup", "--data", daemon.data, tmp_path / "copy.db"], check=True)
        assert b"xpired" not in (tmp_path / "copy.db").read_bytes()


def test_a_migration_erases_what_the_old_format_had_pruned(tmp_path):
    daemon = daemon_on(RELEASES[0], "stopped", tmp_path)
    with contextlib.closing(sqlite3.connect(daemon.data / "journal.db", isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("INSERT INTO cursors VALUES (?, 0)", ["long-expired " * 9999])
        database.execute("DELETE FROM cursors WHERE name LIKE 'long-%'")
    assert files_with(daemon, b"long-expired")
    with daemon:
        assert not files_with(daemon, b"long-expired")
