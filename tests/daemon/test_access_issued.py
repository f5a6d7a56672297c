"""Tokens that are issued at run time, and each token's share of the daemon."""

import contextlib
import json
import time

import pytest
from daemon import INSIDE, SQUARE, Daemon, code, types, wait_until
from web import Web

GAME, OTHER = "the-secret-of-the-game", "the-secret-of-another"
RIGHTS = ["send", "watch", "edit", "manage"]


def settings(game_limits=None, **limits):
    game = {"name": "game", "secret": GAME, "can": RIGHTS, "worlds": ["w*"]}
    return {"log": "debug", "limits": limits,
            "tokens": [{**game, "limits": game_limits} if game_limits else game,
                       {"name": "other", "secret": OTHER, "can": RIGHTS, "worlds": ["other"]}]}


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, settings=settings(world_tokens=3)) as running:
        yield running


def issue(game, name="wolves", world="w", **fields):
    return game.ok("token.issue", world=world, name=name, **fields)["secret"]


def works(daemon, secret):
    return daemon.connect().call("hello", token=secret)["ok"]


def test_it_outlasts_resets_and_kills_and_is_stored_only_as_a_digest(daemon):
    game = daemon.connect(GAME)
    secret = issue(game, owners=["blue"], expires=4e9)
    game.ok("reset", world="w", edits=True)
    daemon.kill()
    assert all(secret.encode() not in path.read_bytes() for path in daemon.folder.rglob("*") if path.is_file())
    hello = daemon.start().connect().ok("hello", token=secret)
    assert [hello[key] for key in ("name", "can", "worlds", "owners")] == ["wolves", ["watch"], ["w"], ["blue"]]
    listed = daemon.connect(GAME).ok("tokens", world="w")["tokens"]
    assert listed == [{"name": "wolves", "owners": ["blue"], "expires": 4e9}]


def test_its_world_is_no_pattern(daemon):
    game = daemon.connect(GAME)
    viewer = daemon.connect(issue(game, world="w*"))
    for world in "w*", "w1":
        game.report(["a", "red", *INSIDE], world=world)
    assert {event["world"] for event in viewer.history()} == {"w*"}
    assert code(viewer.call("zones", world="w1")) == "forbidden"


def watch_with_new_token(daemon, game, is_brief):
    """A brief token that expires before it is in use is issued again, for longer."""
    for seconds in (2, 8, 32) if is_brief else (3600,):
        expires = time.time() + seconds
        secret, watcher = issue(game, expires=expires if is_brief else None), daemon.connect()
        with contextlib.suppress(AssertionError, OSError):
            watcher.ok("hello", token=secret)
            watcher.ok("subscribe")
            stream = Web(daemon, secret).stream()
            if time.time() < expires - 1:
                return secret, watcher, stream
    pytest.fail("the token never worked")


@pytest.mark.parametrize("how", ["revoked", "replaced", "expired"])
def test_withdrawing_it_disconnects_it_and_no_other(daemon, how):
    game = daemon.connect(GAME)
    kept = [daemon.subscribe(issue(game, "game")), daemon.subscribe(GAME)]
    issue(game, world="w2")
    secret, watcher, stream = watch_with_new_token(daemon, game, is_brief=how == "expired")
    game.ok("token.revoke", world="w2", name="wolves")
    if how == "revoked":
        assert [token["name"] for token in game.ok("token.revoke", world="w", name="wolves")["tokens"]] == ["game"]
    if how == "replaced":
        assert works(daemon, issue(game))
    assert code(watcher.reply()) == "unauthorized" and watcher.is_closed()
    assert [message.event for message in stream.messages()] == ["unauthorized"] and not works(daemon, secret)
    game.report()
    assert [types(each.take(1)) for each in kept] == [["online"]] * 2


def test_a_world_has_a_limit_of_tokens_which_expired_ones_do_not_use_up(daemon):
    game = daemon.connect(GAME)
    assert not works(daemon, issue(game, "old", expires=1))
    for name in "abcc":
        issue(game, name)
    assert code(game.call("token.issue", world="w", name="d")) == "too_large"
    issue(game, "d", world="w2")


@pytest.mark.parametrize("fields", [{"owners": []}, {"owners": "blue"}, {"owner": "blue"}, {"owners": [""]},
                                    {"owners": None}, {"owner": None}, {"Owner": "blue"}, {"ownr": "blue"},
                                    {"Owners": None}, {"onwers": None}, {"OWNER": None}, {"owner": []},
                                    {"expires": 1.8e12}, {"expires": "soon"}])
def test_a_bound_that_is_unclear_issues_nothing(daemon, fields):
    game = daemon.connect(GAME)
    assert code(game.call("token.issue", world="w", name="wolves", **fields)) == "bad_request"
    assert game.ok("tokens", world="w")["tokens"] == []


def test_a_daemon_without_tokens_issues_none(tmp_path):
    with Daemon(tmp_path) as daemon:
        assert code(daemon.connect().call("token.issue", world="w", name="wolves")) == "forbidden"


def test_a_former_owner_is_not_told_that_its_zone_was_deleted(daemon):
    game = daemon.connect(GAME)
    former = daemon.connect(issue(game, owners=["blue"]))
    game.ok("zone.set", world="w", zone={"id": "A", "owner": "red"})

    def seen():
        return [former.ok(op, world="w", edits=True) for op in ("zones", "map", "zones.export")]

    before = seen()
    game.ok("zone.delete", world="w", zone="A")
    assert seen() == before and '"A"' not in json.dumps(before)


def test_a_config_event_names_the_token(daemon):
    game = daemon.connect(GAME)
    game.report()
    game.ok("zone.set", world="w", zone={"id": "A", "ring": 1})
    assert [event["by"] for event in game.history(type="config")] == ["game"]


def test_a_token_cannot_take_all_the_connections(tmp_path):
    with Daemon(tmp_path, settings=settings(connections=8)) as daemon:
        held = [daemon.connect(GAME) for _ in range(3)]
        web = Web(daemon, GAME)
        web.ok("ping"), web.ok("ping"), held[0].ok("hello", token=GAME)
        refused = daemon.connect()
        assert code(refused.call("hello", token=GAME)) == "busy" and refused.is_closed()
        other = daemon.connect(OTHER)
        other.report(world="other")
        other.close()
        held[0].close()
        wait_until(lambda: works(daemon, GAME))


def test_a_token_cannot_take_all_the_room_for_edits(tmp_path):
    zones = [{**SQUARE, "id": str(id)} for id in range(100)]
    with Daemon(tmp_path, settings=settings({"edit_megabytes": 1})) as daemon:
        game = daemon.connect(GAME)
        codes = [code(game.call("zone.set", world=f"w{number}", zones=zones)) for number in range(40)]
        assert (codes[0], codes[-1]) == ("ok", "too_large")
        daemon.connect(OTHER).ok("zone.set", world="other", zones=zones)
        game.ok("zone.delete", world="w39", zone="A")
