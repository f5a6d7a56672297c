import re
import shutil
import subprocess
import sys
import threading
from itertools import islice

import picket
import pytest
from daemon import INSIDE, OUTSIDE, RING, ROOT, ZONES, types
from rigs.game import CLIENTS

ALARMS = ["alarm", "breach", "clear"]


@pytest.fixture
def daemon(stage):
    return stage.daemon(ZONES)


@pytest.fixture
def watch(stage):
    """Makes watchers that end, rather than hang a test, after half a minute."""
    def make(*arguments, **options):
        watcher = stage.stack.enter_context(picket.Watcher(*arguments, **options))
        timer = threading.Timer(30, watcher.close)
        timer.start()
        stage.stack.callback(timer.cancel)
        return watcher
    return make


def move(daemon, place):
    daemon.connect().report(["1", "red", *place])


def test_a_watcher_begins_with_open_alarms_and_outlives_a_crash(daemon, watch):
    move(daemon, RING)
    watcher = watch(daemon.address, types=ALARMS)
    assert next(watcher) == {"type": "alarm", "world": "w", "zone": "A", "owner": "blue", "episode": 3,
                             "standing": True}
    move(daemon, INSIDE)
    assert next(watcher)["type"] == "breach"
    daemon.kill()
    move(daemon.start(), OUTSIDE)
    move(daemon, RING)
    assert types(islice(watcher, 2)) == ["clear", "alarm"]


def test_a_saved_cursor_resumes_in_the_middle_of_a_push(daemon, watch):
    for place in (RING, INSIDE, OUTSIDE):
        move(daemon, place)
    with picket.Connection(daemon.address) as connection:
        cursor = picket.Cursor(connection.journal, 0)
    history = daemon.connect().history()
    for event in history:
        watcher = watch(daemon.address, cursor=cursor)
        assert next(watcher) == event
        cursor = picket.Cursor(*list(watcher.cursor))
    assert len(history) == 7


def test_a_watcher_is_told_of_a_gap(stage, daemon, watch):
    other = stage.daemon(ZONES)
    move(daemon, RING)
    move(other, INSIDE)
    watcher = watch([daemon.address, other.address], worlds="w", types=ALARMS)
    assert next(watcher)["type"] == "alarm"
    daemon.kill()
    assert types(islice(watcher, 4)) == ["gap", "clear", "alarm", "breach"]


def test_closing_ends_a_wait_in_another_thread(daemon, watch):
    move(daemon, RING)
    watcher = watch(daemon.address, types="alarm")
    next(watcher)
    waiter = threading.Thread(target=list, args=[watcher])
    waiter.start()
    watcher.close()
    waiter.join(5)
    assert not waiter.is_alive()


def test_what_cannot_work_raises(stage, watch):
    daemon = stage.daemon(ZONES, tokens=[{"name": "t", "secret": "sixteen-or-more-letters", "can": ["send"]}])
    for token, code in [("wrong", "unauthorized"), ("sixteen-or-more-letters", "forbidden")]:
        with pytest.raises(picket.Refused, match=code):
            next(watch(daemon.address, token=token))
    for address in ["localhost", "http://127.0.0.1:7420", "127.0.0.1:99999"]:
        with pytest.raises(ValueError, match="HOST:PORT"):
            picket.Sender("w", address)


def test_a_sender_delivers_a_burst_before_it_closes_and_names_a_bad_row(daemon, caplog):
    sender = picket.Sender("w", daemon.address)
    for tick in range(100):
        sender.send(tick, [picket.Entity(2**63 + 1, "red", (50, 50)), picket.Entity("lost", None, (float("nan"), 0))])
    assert sender.close(30)
    assert [event["entity"] for event in daemon.connect().history(types=["alarm"])] == [str(2**63 + 1)]
    assert daemon.connect().ok("state")["worlds"][0]["time"] == 99
    assert caplog.text.count("entity lost was left out") == 1


def test_a_connection_outlives_the_daemon_for_as_long_as_its_patience(daemon):
    with picket.Connection(daemon.address) as patient, picket.Connection(daemon.address, patience=0) as hasty:
        daemon.kill()
        with pytest.raises(OSError):
            hasty.call("ping")
        restart = threading.Thread(target=daemon.start)
        restart.start()
        assert patient.call("zone.delete", world="w", zone="A")["ok"]
        restart.join()
        with pytest.raises(picket.Refused, match="unknown_zone"):
            hasty.call("zone.delete", world="w", zone="nowhere")


def test_an_edit_that_can_never_be_made_says_so(daemon):
    daemon.stop()
    with picket.Sender("w", daemon.address) as sender:
        with pytest.raises(TypeError):
            sender.edit("zone.set", zone=object())
        transient, lasting = (sender.edit("zone.delete", zone="A", transient=each) for each in (True, False))
        sender.new_run()
        assert transient.cancelled() and not lasting.done()
        assert not sender.close(0)
    assert lasting.cancelled()


def test_the_installed_package_runs_its_first_page(stage, tmp_path):
    source, target = shutil.copytree(CLIENTS / "python", tmp_path / "source"), tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation",
                    "--no-deps", "--target", target, source], check=True)
    assert (target / "picket/py.typed").exists()

    daemon = stage.daemon((ROOT / "conf/zones.yaml").read_text())
    page = (source / "README.md").read_text().replace("127.0.0.1:7420", daemon.address)
    bot, game = ([sys.executable, "-c", code] for code in re.findall(r"```python\n(.*?)```", page, re.S))
    options = {"env": {"PYTHONPATH": str(target)}, "stdout": subprocess.PIPE, "text": True, "cwd": tmp_path}
    with subprocess.Popen(["timeout", "30", *bot], **options) as watching:
        try:
            assert "'zone': 'airfield'" in subprocess.run(game, check=True, **options).stdout
            assert list(islice(watching.stdout, 2)) == ["alarm airfield\n", "breach airfield\n"]
        finally:
            watching.terminate()


@pytest.mark.parametrize("handled, then", [(1, "gap"), (2, "clear")])
def test_a_bot_that_stops_among_the_open_alarms_learns_of_their_end(daemon, watch, handled, then):
    move(daemon, INSIDE)
    first = watch(daemon.address, types=ALARMS)
    assert types(islice(first, handled)) == ["alarm", "breach"][:handled]
    move(daemon, OUTSIDE)
    second = watch(daemon.address, types="alarm, breach,clear", cursor=picket.Cursor(*list(first.cursor)))
    assert next(second)["type"] == then


def test_a_mistaken_tls_fails_at_once_rather_than_in_the_thread():
    with pytest.raises(TypeError, match="SSLContext"):
        picket.Sender("w", "127.0.0.1:1", tls="ca.pem")


def test_a_filter_that_matches_nothing_is_logged(daemon, watch, caplog):
    move(daemon, INSIDE)
    watcher = watch(daemon.address, owners="Blue")
    threading.Timer(1, watcher.close).start()
    assert list(watcher) == [] and "no zone passes the filters" in caplog.text
