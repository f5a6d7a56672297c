"""Each greedy customer leaves room for the next."""

import pytest
from daemon import INSIDE, SQUARE, ZONES, Daemon, code, wait_until
from web import Web

ADMIN = {"name": "admin", "secret": "x" * 20, "can": ["admin"]}


def shared(folder, zones=ZONES, share_of_a=None, **limits):
    tokens = [{"name": name, "secret": name * 20, "can": ["send", "edit", "watch", "manage"], "worlds": [f"{name}*"]}
              for name in "abc"]
    tokens[0].update({"limits": share_of_a} if share_of_a else {})
    return Daemon(folder, zones, {"tokens": [*tokens, ADMIN], "limits": limits, "offline_after": 3600})


def used(daemon, token, limit):
    return Web(daemon, ADMIN["secret"]).metrics()[f'picket_token_used_ratio{{token="{token}",limit="{limit}"}}']


def worlds_taken(client, name):
    return [code(client.call("positions", world=f"{name}{i}", entities=[])) for i in range(20)].count("ok")


def test_entities(tmp_path):
    with shared(tmp_path, entities=40) as daemon:
        rows = [[id, "red", 900, 0] for id in range(15)]
        accepted = [[daemon.connect(name * 20).report(*rows, world=f"{name}{i}")["accepted"] for i in range(2)]
                    for name in "abc"]
        assert accepted == [[15, 5], [10, 0], [5, 0]] and used(daemon, "c", "entities") == 1


def test_presences(tmp_path):
    with shared(tmp_path, {**ZONES, "zones": [{**SQUARE, "id": f"z{i}"} for i in range(5)]}, presences=200) as daemon:
        rows = [[id, "red", *INSIDE] for id in range(50)]
        assert [daemon.connect(name * 20).report(*rows, world=name)["accepted"] for name in "abc"] == [20, 10, 5]


@pytest.mark.parametrize("share, taken", [(None, [8, 4, 2]), ({"worlds": 12}, [12, 2, 1])])
def test_worlds(tmp_path, share, taken):
    with shared(tmp_path, share_of_a=share, worlds=16) as daemon:
        clients = {name: daemon.connect(name * 20) for name in "abc"}
        assert [worlds_taken(client, name) for name, client in clients.items()] == taken
        assert "limits.worlds" in clients["a"].call("positions", world="a-more", entities=[])["error"]["message"]
        clients["a"].report(world="a0")
        assert used(daemon, "c", "worlds") == 1


def test_a_world_that_has_gone_offline_gives_its_place_back(tmp_path):
    daemon = shared(tmp_path, share_of_a={"worlds": 1})
    daemon.settings["offline_after"] = 0.2
    with daemon:
        client = daemon.connect("a" * 20)
        client.report(world="a1")
        wait_until(lambda: code(client.call("positions", world="a2", entities=[])) == "ok")


def test_connections_leave_room_for_the_operator(tmp_path):
    with shared(tmp_path, connections=32) as daemon:
        def taken(name):
            return next(count for count in range(32) if code(daemon.connect().call("hello", token=name * 20)) != "ok")

        assert [taken(name) for name in "abc"] == [16, 8, 4]
        assert used(daemon, "b", "connections") > 1 and 'a connection of token "c"' in daemon.log


@pytest.mark.parametrize("share, taken", [(None, 15), ({"connections": 5}, 5)])
def test_issued_tokens_divide_one_share_of_connections_however_many_their_worlds(tmp_path, share, taken):
    with shared(tmp_path, share_of_a=share, connections=32) as daemon:
        game = daemon.connect("a" * 20)
        secrets = [game.ok("token.issue", world=f"a{i}", name="view")["secret"] for i in range(8)]
        assert next(i for i in range(32) if code(daemon.connect().call("hello", token=secrets[i % 8])) != "ok") == taken
        for name in "ab":
            daemon.connect(name * 20).report(world=name)


def test_shares_of_worlds_and_entities_outlast_a_kill(tmp_path):
    with shared(tmp_path, worlds=16) as daemon:
        assert worlds_taken(daemon.connect("a" * 20), "a") == 8
        daemon.connect("a" * 20).report(["x", "red", *INSIDE], world="a0")
        daemon.kill()
        daemon.start()
        assert worlds_taken(daemon.connect("a" * 20), "another") == 0
        assert used(daemon, "a", "worlds") == 1 and used(daemon, "a", "entities") > 0


def test_edits(tmp_path):
    def taken(client, name):
        zones = ([{**SQUARE, "id": f"{i}-{k}"} for k in range(10)] for i in range(999))
        return next(i for i, some in enumerate(zones) if code(client.call("zone.set", world=name, zones=some)) != "ok")

    with shared(tmp_path, edit_megabytes=2) as daemon:
        first, second, third = (taken(daemon.connect(name * 20), name) for name in "abc")
        assert abs(first - 2 * second) <= 2 and abs(second - 2 * third) <= 2 and third > 5
        assert 0.8 < used(daemon, "c", "edits") <= 1
