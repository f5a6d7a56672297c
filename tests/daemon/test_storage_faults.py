"""Storage that goes wrong under a running daemon, or in the middle of a migration."""

import json
import os
import select
import shutil
import subprocess

import pytest
from daemon import OUTSIDE, PICKET, RING, ZONES, Daemon, code, types, wait_until
from released import RELEASES, daemon_on, differences, edits_in_force
from web import Web


def ring_of(daemon):
    return daemon.connect().ok("zones", world="w")["zones"][0]["ring"]


def back_up(daemon, copy):
    subprocess.run([PICKET, "backup", "--data", daemon.data, copy], check=True)
    return copy


@pytest.mark.parametrize("remove", [
    shutil.rmtree,
    lambda data: data.rename(data.with_name("aside")),
    lambda data: (data / "journal.db").unlink(),
    lambda data: (data / "journal.db-wal").unlink(),
], ids=["folder", "moved", "file", "log"])
def test_a_journal_that_is_removed_is_written_back(tmp_path, remove):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["p", "red", *RING], time=0)
        daemon.stop()
        game = daemon.start().connect()
        before = game.history()
        remove(daemon.data)
        wait_until(lambda: game.call("zone.set", world="w", zone={"id": "A", "ring": 60})["ok"])
        assert game.history()[:3] == before
        second = subprocess.run([*daemon.command, "--listen", "127.0.0.1:0"], capture_output=True, text=True)
        assert "another daemon" in second.stderr
        daemon.kill()
        assert ring_of(daemon.start()) == 60 and daemon.connect().history()[:3] == before


def test_an_idle_daemon_and_one_that_stops_write_it_back_too(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().ok("zone.set", world="w", zone={"id": "A", "ring": 60})
        shutil.rmtree(daemon.data)
        wait_until(lambda: "can be written again" in daemon.log and "reloaded" in daemon.log)
        assert list(daemon.data.glob("last-zones-*"))
        shutil.rmtree(daemon.data)
        daemon.stop()
        assert ring_of(daemon.start()) == 60


@pytest.mark.parametrize("put", [os.replace, shutil.copyfile], ids=["renamed", "overwritten"])
def test_nothing_is_acknowledged_into_a_journal_that_was_replaced(tmp_path, put):
    with Daemon(tmp_path) as daemon:
        daemon.connect().ok("zone.set", world="w", zone={"id": "A", "ring": 60})
        copy = back_up(daemon, tmp_path / "copy.db")
        daemon.connect().report(*([i, "civ", *RING] for i in range(500)))
        daemon.stop()
        game = daemon.start().connect()
        game.ok("state")
        wait_until(lambda: (daemon.data / "journal.db-wal").stat().st_size == 0)
        game.ok("state")
        put(copy, daemon.data / "journal.db")
        game.send("zone.set", world="w", zone={"id": "A", "ring": 70})
        wait_until(lambda: Web(daemon).get("/healthz").status == 503)
        assert code(daemon.connect().call("positions", world="w")) == "storage"
        daemon.process.terminate()
        assert daemon.process.wait(30) == 1 and "while the daemon runs" in daemon.log
        assert b"\xa2ok\xc3" not in game.reader.read()
        assert ring_of(daemon.start()) == 60


def test_touching_the_journal_is_harmless(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING])
        os.utime(daemon.data / "journal.db", (1, 1))
        game.report(["p", "red", *OUTSIDE])
        assert "cannot write" not in daemon.log


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk takes root")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_journal_that_filled_its_disk_prunes_its_way_out(tmp_path, small_disk, restarts):
    with Daemon(tmp_path, settings={"data": str(small_disk)}) as daemon:
        game = daemon.connect()
        for step in range(1000):
            game.send("positions", world="w", entities=[[i, "civ", *(RING, OUTSIDE)[step % 2]] for i in range(500)])
            wait_until(lambda: "cannot write" in daemon.log or select.select([game.socket], [], [], 0.01)[0])
            if "cannot write" in daemon.log:
                break
            game.reply()
        assert Web(daemon).get("/healthz").status == 503
        if restarts:
            daemon.kill()
        daemon.write_settings({**daemon.settings, "retain": {"megabytes": 1}})
        if restarts:
            daemon.start()
        wait_until(lambda: daemon.connect().call("positions", world="x")["ok"])
        wait_until(lambda: (small_disk / "journal.db").stat().st_size < 6.5 * 2**20)
        if not restarts:
            assert [o["reason"] for o in daemon.connect().ok("events", after=0, since=0)["down"]] == ["storage"]


def test_a_hung_disk_fails_the_health_check_and_clears_no_alarm(tmp_path, slow_disk):
    flag = tmp_path / "hang"
    with Daemon(tmp_path, {**ZONES, "timeout": 1.8}, {"offline_after": 1.5},
                env={**slow_disk, "PICKET_TEST_HANG": str(flag)}) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING])
        flag.touch()
        game.send("positions", world="w", entities=[["p", "red", *RING], ["q", "blue", *RING]])
        wait_until(lambda: Web(daemon).get("/healthz").status == 503)
        flag.unlink()
        game.reply()
        game.report(["p", "red", *RING], ["q", "blue", *RING])
        assert types(game.history()) == ["online", "enter", "alarm", "enter"]
        assert Web(daemon).get("/healthz").status == 200


@pytest.mark.parametrize("journal", ["killed", "backup"])
def test_a_migration_can_be_killed_at_each_sync(tmp_path, slow_disk, journal):
    expected = json.loads((RELEASES[0] / "expected.json").read_text())[journal]
    for sync in range(1, 100):
        daemon = daemon_on(RELEASES[0], journal, tmp_path / str(sync))
        with subprocess.Popen(daemon.command, env={**slow_disk, "PICKET_TEST_KILL_AT": str(sync)},
                              stderr=subprocess.PIPE) as process:
            has_started = any(line.endswith(b" ready\n") for line in process.stderr)
            process.kill()
        with daemon:
            client = daemon.connect()
            found = {"history": client.history(), "zones": {w: edits_in_force(client, w) for w in expected["zones"]},
                     "state": {world["world"]: world["zones"] for world in client.ok("state")["worlds"]}}
            assert differences({key: expected[key] for key in found}, found) == [], sync
            daemon.kill()
        if has_started:
            break
    assert 4 < sync < 99
