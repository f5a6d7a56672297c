"""The data folder: full, shared, damaged, newer, and backed up."""

import contextlib
import resource
import shutil
import sqlite3
import subprocess

import pytest
from daemon import OUTSIDE, PICKET, RING, Daemon, code, types, wait_until


def run(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_a_second_daemon_is_refused(tmp_path):
    with Daemon(tmp_path) as daemon:
        second = run([*daemon.command, "--listen", "127.0.0.1:0"])
        assert second.returncode == 1 and "another daemon is using this data folder" in second.stderr
        daemon.connect().report()


def limit_files(daemon, size):
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_gives_storage_until_there_is_room(tmp_path):
    with Daemon(tmp_path) as daemon:
        game, other, watcher = daemon.connect(), daemon.connect(), daemon.subscribe()
        game.report(time=0)
        assert types(watcher.take(1)) == ["online"]
        limit_files(daemon, 4096)
        game.send("positions", world="w", time=1, entities=[["p", "red", *RING]])
        wait_until(lambda: "cannot write the journal" in daemon.log)

        assert code(other.call("positions", world="w", time=2, full=True)) == "storage"
        assert code(other.call("zone.delete", world="w", zone="A")) == "storage"
        assert code(other.call("state")) == "storage"
        assert types(other.history()) == ["online"]
        assert watcher.ok("ping") and watcher.pushed == []

        limit_files(daemon, resource.RLIM_INFINITY)
        assert game.reply()["seq"] == 3
        other.report(["p", "red", *OUTSIDE], time=2)
        assert types(watcher.take(4)) == ["enter", "alarm", "exit", "clear"]


def test_stopping_on_a_full_disk_fails_visibly(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["p", "red", *RING])
        limit_files(daemon, 4096)
        daemon.process.terminate()
        assert daemon.process.wait(30) == 1 and "cannot write the journal" in daemon.log
        assert types(daemon.start().connect().history()) == ["online", "enter", "alarm"]


def by_sql(script):
    def damage(path):
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript(script)
    return damage


def by_bytes(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def lose_all_but_the_log(path):
    path.rename(f"{path}-wal")


@pytest.mark.parametrize("damage, message", [
    (by_sql("PRAGMA user_version = 3"), "format 3, from a newer Picket"),
    (by_sql("PRAGMA application_id = 0"), "not a Picket journal"),
    (by_sql("UPDATE state SET records = substr(records, 1, 9)"), "damaged"),
    (by_sql("DELETE FROM state"), "damaged"),
    (by_sql("DELETE FROM runs WHERE first_seq = 1"), "damaged"),
    (by_sql("DROP TABLE cursors"), "damaged"),
    (by_bytes(lambda data: b"Dear diary" * 999), "damaged"),
    (by_bytes(lambda data: data[:len(data) // 2]), "damaged"),
    (by_bytes(lambda data: data[:8192] + b"\xff" * 4096 + data[12288:]), "damaged"),
    (by_bytes(lambda data: b""), "the file is empty"),
    (lose_all_but_the_log, "damaged"),
])
def test_a_bad_journal_is_refused_and_left_alone(tmp_path, damage, message):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING])
        game.report(["q", "red", *RING])
    damage(daemon.data / "journal.db")
    before = {path: path.read_bytes() for path in daemon.data.iterdir()}
    result = run(daemon.command)
    assert result.returncode == 1 and "journal.db: " in result.stderr and message in result.stderr
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("filters", [{}, {"entities": ["last"], "types": ["enter"]}])
def test_damage_hides_only_the_damaged_events(tmp_path, filters):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        for entity in ("first", "damaged", "last"):
            game.report([entity, "civ", *RING])
        daemon.stop()
        by_sql("UPDATE runs SET events = zeroblob(50) WHERE first_seq = 3")(daemon.data / "journal.db")
        watcher = daemon.start().connect()
        assert "gap" not in watcher.ok("subscribe", after=0, **filters)
        push = watcher.read()
        assert ([e["seq"] for e in push["events"]], push["next"]) == ([] if filters else [1, 2], 2)
        assert code(watcher.reply()) == "lagging"
        watcher = daemon.connect()
        assert watcher.ok("subscribe", after=2, **filters)["gap"] and watcher.take(1)[0]["entity"] == "last"
        assert "gap" not in watcher.ok("events", after=0) and watcher.ok("events", after=2)["gap"]
        assert [event["seq"] for event in watcher.history()] == [1, 2, 4]
        assert "events 3 to 3 cannot be read" in daemon.log


def test_a_backup_restores_under_a_new_journal_name(tmp_path):
    restored = Daemon(tmp_path / "restored")
    restored.data.mkdir()
    with Daemon(tmp_path / "live") as daemon:
        game = daemon.connect()
        game.report(["p", "red", *RING], time=0)
        backup = [PICKET, "backup", "--data", daemon.data, restored.data / "journal.db"]
        assert run(backup).returncode == 0
        assert "File exists" in run(backup).stderr
        name, state, events = game.ok("hello")["journal"], game.ok("state"), game.history()
    with restored:
        client = restored.connect()
        assert (client.ok("state"), client.history()) == (state, events)
        assert client.ok("events", after=1, journal=name)["gap"]


def test_each_restore_is_a_new_history_and_a_restart_is_not(tmp_path):
    with Daemon(tmp_path) as daemon:
        names = [daemon.connect().ok("hello")["journal"]]
        daemon.connect().report()
        assert run([PICKET, "backup", "--data", daemon.data, tmp_path / "copy.db"]).returncode == 0
        for _ in range(2):
            daemon.kill()
            shutil.rmtree(daemon.data)
            daemon.data.mkdir()
            shutil.copy(tmp_path / "copy.db", daemon.data / "journal.db")
            names.append(daemon.start().connect().ok("hello")["journal"])
            daemon.connect().report()
        daemon.kill()
        client = daemon.start().connect()
        assert len(set(names)) == 3 and client.ok("hello")["journal"] == names[-1]
        assert client.ok("events", after=0, since=0)["down"][0]["reason"] == "restored"
