"""picket watch."""

import shutil
import signal

from commands import Running, json_lines, on_terminal, picket
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon, types, wait_until


def test_json_is_the_daemons_events_and_filters_apply(tmp_path):
    zones = {**ZONES, "zones": [SQUARE, {**SQUARE, "id": "B"}]}
    with Daemon(tmp_path, zones) as daemon:
        game = daemon.connect()
        for world in "w", "other":
            game.report(["x", "red", *RING], ["y", "red", *INSIDE], world=world, time=0)
        watch = "watch", "--to", daemon.address, "--json", "--after", 0, "--seconds", 1
        assert json_lines(picket(*watch).stdout) == game.history()
        chosen = json_lines(picket(*watch, "--world=w", "--zone=B", "--entity=x", "--type=enter,exit").stdout)
        assert [(e["world"], e["zone"], e["entity"], e["type"]) for e in chosen] == [("w", "B", "x", "enter")]
        assert types(json_lines(picket(*watch, "--alarms", "--world=w", "--zone=A").stdout)) == [
            "online", "alarm", "breach"]


def test_a_mistyped_type_is_bad_usage():
    assert '"alarms" is no type' in picket("watch", "--type", "clear,alarms", status=2).stderr


def test_a_filter_that_matches_nothing_is_pointed_out(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report()
        watch = "watch", "--to", daemon.address, "--seconds", 0
        assert "no zone passes" in picket(*watch, "--owner", "Blue").stderr
        assert "no world of that name" in picket(*watch, "--world", "W").stderr
        assert "picket: no " not in picket(*watch, "--world", "w", "--owner", "blue").stderr


def test_open_alarms_come_first_and_only_a_terminal_gets_colour(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.connect().report(["x", "red", *INSIDE])
        watch = "watch", "--to", daemon.address, "--seconds", 0
        plain = picket(*watch).stdout
        assert "BREACH   A [blue]: already open" in plain and "\x1b" not in plain
        assert "\x1b[1;31m" in on_terminal(*watch, stream="stdout")
        assert "\x1b" not in on_terminal(*watch, stream="stdout", NO_COLOR="1")
        assert picket(*watch, "--json").stdout == ""


def test_a_name_cannot_drive_the_terminal(tmp_path):
    with Daemon(tmp_path) as daemon, Running(tmp_path, "watch", "--to", daemon.address) as watch:
        daemon.connect().report(["x\n12:00 CLEAR", "red", *RING, {"label": "\x1b[2J%s"}])
        watch.shows("ALARM")
        assert "\x1b" not in watch.out and "%s" in watch.out and watch.out.count("\n") == 3


def test_edits_and_reloads_say_what_changed(tmp_path):
    with Daemon(tmp_path) as daemon, Running(tmp_path, "watch", "--to", daemon.address) as watch:
        game = daemon.connect()
        game.report(["x", "red", *INSIDE])
        game.ok("zone.set", world="w", zone={"id": "A", "owner": "red"})
        watch.shows("config   zone.set A; fields owner\n")
        watch.shows("ENDED    A [blue]: the alarm was ended by the edit")
        daemon.write_zones({**ZONES, "zones": [SQUARE, {**SQUARE, "id": "B"}]})
        watch.shows("config   reload; added B\n")
        daemon.write_zones("zones: 7\n")
        watch.shows("reload_failed: the old zones stay in force\n    ")


def test_a_silent_game_is_contact_lost_and_never_clear(tmp_path):
    with Daemon(tmp_path, settings={"offline_after": 1}) as daemon:
        with Running(tmp_path, "watch", "--to", daemon.address) as watch:
            daemon.connect().report(["x", "red", *INSIDE])
            watch.shows("contact lost during the alarm")
            assert "OFFLINE  contact lost" in watch.out and "clear" not in watch.out.lower()


def test_it_resumes_after_a_crash_with_each_event_once(tmp_path):
    with Daemon(tmp_path) as daemon, Running(tmp_path, "watch", "--to", daemon.address, "--json") as watch:
        daemon.connect().report(["x", "red", *INSIDE], time=0)
        watch.events(4)
        watch.process.send_signal(signal.SIGSTOP)
        daemon.kill()
        game = daemon.start().connect()
        game.report(["x", "red", *OUTSIDE], time=10)
        watch.process.send_signal(signal.SIGCONT)
        assert watch.events(6) == game.history()
        assert "contact lost" in watch.err and "GAP" not in watch.err


def test_a_new_journal_is_a_gap_followed_by_the_open_alarms(tmp_path):
    with Daemon(tmp_path) as daemon, Running(tmp_path, "watch", "--to", daemon.address) as watch:
        watch.process.send_signal(signal.SIGSTOP)
        daemon.stop()
        shutil.rmtree(daemon.data)
        daemon.start().connect().report(["x", "red", *RING])
        watch.process.send_signal(signal.SIGCONT)
        watch.shows("already open")
        assert [line.replace("  w  ", "  ").split()[1] for line in watch.out.splitlines()] == ["LOST", "GAP", "ALARM"]


def test_it_ends_when_its_token_is_withdrawn(tmp_path):
    def tokens(secret):
        return {"tokens": [{"name": "bot", "secret": secret, "can": ["watch"]}]}

    with Daemon(tmp_path, settings=tokens("a" * 16)) as daemon:
        with Running(tmp_path, "watch", "--to", daemon.address, PICKET_TOKEN="a" * 16) as watch:
            daemon.stop()
            daemon.write_settings(tokens("b" * 16))
            daemon.start()
            wait_until(lambda: watch.process.poll() is not None)
            assert watch.process.returncode == 1 and "unauthorized" in watch.err


def test_newcomers_warnings_captures_and_vanishing_are_told(tmp_path):
    zone = {**SQUARE, "repeat": 1, "warn": 10, "capture": {"seconds": 5}}
    with Daemon(tmp_path, {**ZONES, "zones": [zone]}) as daemon:
        game = daemon.connect()
        game.report(["x", "red", 50, 0, 450], time=0)
        game.report(["x", "red", 50, 0, 350], time=1)
        game.report(["x", "red", 50, 0, 90], time=2)
        game.report(["y", "red", *RING], time=4)
        game.report(time=5, full=True)
        for second in 6, 12:
            game.report(["x", "red", *INSIDE], time=second)
        shown = picket("watch", "--to", daemon.address, "--alarms", "--after", 0, "--seconds", 1).stdout
    for line in ["INBOUND  A [blue]: red x, 250.0 from the edge at 50, 0, 350, bearing 000 (N); arrives in 2 s",
                 "ESCALATE A [blue]: red y, 20.0 from the edge", "bearing 270 (W); 2 intruders, 1 of them inside",
                 "GONE     A [blue]: an intruder vanished", "control  A [blue]: red is capturing it; inside: 1 red",
                 "TAKEN    A [blue]: captured by red"]:
        assert line in shown
    assert "CLEAR" not in shown


def test_a_raider_who_sleeps_in_the_base_is_no_all_clear(tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "ignore_kinds": ["sleeper"]}]}) as daemon:
        game = daemon.connect()
        game.report(["x", "red", *INSIDE])
        game.report(["x", "red", *INSIDE, {"kind": "sleeper"}])
        shown = picket("watch", "--to", daemon.address, "--alarms", "--after", 0, "--seconds", 1).stdout
    assert "STAYED   A [blue]: an intruder is still there" in shown and "CLEAR" not in shown


def test_config_events_of_other_zones_and_owners_are_left_out(tmp_path):
    zones = {**ZONES, "zones": [SQUARE, {**SQUARE, "id": "B"}]}
    with Daemon(tmp_path, zones) as daemon:
        game = daemon.connect()
        for zone in "AB":
            game.ok("zone.set", world="w", zone={"id": zone, "hold": 5})
        for owner in "blue", "red":
            game.ok("relation.set", world="w", owner=owner, faction="green", relation="enemy")
        for change in {"zones": [SQUARE]}, {"zones": [SQUARE], "timeout": 5}:
            daemon.write_zones({**ZONES, **change})
            game.ok("reload")
        with Running(tmp_path, "watch", "--to", daemon.address, "--json", "--after", 0, "--type", "config",
                     "--zone", "A", "--owner", "blue") as watch:
            watch.shows("timeout")
            assert [(event["action"], event.get("zones") or event.get("owner") or event["settings"])
                    for event in watch.events(3)] == [
                ("zone.set", ["A"]), ("relation.set", "blue"), ("reload", ["timeout"])]
