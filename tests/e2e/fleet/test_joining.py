"""A daemon that joins or rejoins its fleet, and a world whose edits fill their value in the bucket."""

import random
import shutil
import sys
from contextlib import contextmanager

import pytest
from daemon import INSIDE, ROOT, Daemon, code, wait_until

sys.path.insert(0, str(ROOT / "proto/clients/python"))

import picket  # noqa: E402

ADMIN = {"name": "admin", "secret": "sixteen-characters-or-more", "can": ["send", "watch", "edit", "manage", "admin"]}
CAMP = {"id": "camp", "owner": "red", "circle": {"center": [900, 900], "radius": 5}}


def greeting(node, secret):
    return code(node.connect().call("hello", token=secret))


def verdict(node, secret):
    """A node's link to NATS may lapse on a busy machine."""
    return wait_until(lambda: (found := greeting(node, secret)) != "busy" and found)


def edit(node, op, **fields):
    """Tries again, as the manual says, if NATS was too slow."""
    return wait_until(lambda: code(reply := node.client.call(op, world="w", **fields)) != "storage" and reply)


@contextmanager
def outside_the_fleet(node):
    settings = node.settings
    node.stop()
    node.write_settings({key: value for key, value in settings.items() if key != "nats"})
    yield node.start().client
    node.stop()
    node.write_settings(settings)
    node.start().join()


def test_edits_made_outside_the_fleet_reach_it(start_node):
    a, b = (start_node(name, token=ADMIN) for name in "ab")
    b.client.report()
    assert edit(b, "zone.set", zone={"id": "A", "owner": "green"})["ok"]
    with outside_the_fleet(a) as client:
        client.ok("zone.set", world="w", zone=CAMP)
        secret = client.ok("token.issue", world="w", name="clan")["secret"]
    for node in (a, b):
        wait_until(lambda: node.owners() == {"A": "green", "camp": "red"} and node.client.ok("tokens", world="w")[
            "tokens"])
        assert greeting(node, secret) == "ok"
    with outside_the_fleet(a) as client:
        client.ok("token.revoke", world="w", name="clan")
    wait_until(lambda: b.client.ok("tokens", world="w")["tokens"] == [])
    assert [verdict(node, secret) for node in (a, b)] == ["unauthorized"] * 2


def test_a_node_that_cannot_know_a_token_says_to_try_again(nats, start_node):
    a = start_node("a", token=ADMIN)
    secret = edit(a, "token.issue", name="clan")["secret"]
    a.kill()
    nats.freeze()
    shutil.rmtree(a.data)
    assert greeting(a.start(), secret) == "busy"
    nats.freeze(False)
    assert verdict(a.join(), secret) == "ok"
    assert verdict(a, "never-issued") == "unauthorized"


def test_a_watcher_asks_every_node_before_it_gives_up_its_token(tmp_path, start_node):
    a = start_node("a", token=ADMIN)
    secret = edit(a, "token.issue", name="clan")["secret"]
    a.client.report(["raider", "red", *INSIDE])
    with Daemon(tmp_path / "unaware", settings={"tokens": [ADMIN]}) as unaware:
        with picket.Watcher([unaware.address, a.address], token=secret, types="alarm") as watcher:
            assert next(watcher)["zone"] == "A"
            assert edit(a, "token.revoke", name="clan")["ok"]
            with pytest.raises(picket.Refused, match="unauthorized"):
                next(watcher)


def test_a_full_world_takes_removals_and_captures(start_node):
    town = {"id": "town", "owner": "blue", "capture": {"seconds": 1}, "circle": {"center": [0, 0], "radius": 50}}
    a, b = (start_node(name, token=ADMIN) for name in "ab")
    noise = random.Random(1)
    assert edit(a, "token.issue", name="clan")["ok"]
    assert edit(a, "zone.set", zone={**town, "meta": {"m": noise.randbytes(7000).hex()}})["ok"]
    count = 0
    for size, at_once in [(7000, 20), (7000, 1), (500, 1), (1, 1)]:
        while code(reply := edit(a, "zone.set", zones=[
                {**CAMP, "id": f"z{count + i}", "meta": {"m": noise.randbytes(size).hex()}}
                for i in range(at_once)])) == "ok":
            count += at_once
        assert code(reply) == "too_large"
    assert edit(b, "zone.delete", zone="A")["ok"]
    assert edit(b, "zone.set", zone={"id": "z0", "allow_remove": ["guest"]})["ok"]
    for second in range(3):
        a.client.report(["attacker", "red", 0, 0, 0], time=second)
    wait_until(lambda: b.owners()["town"] == "red")
    assert edit(b, "token.revoke", name="clan")["revoked"]
    wait_until(lambda: a.client.ok("tokens", world="w")["tokens"] == [] and "A" not in a.owners())
