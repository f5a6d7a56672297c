"""The one stream, and how a node stands to NATS."""

import time

import pytest
from certificates import Authority
from daemon import FACTIONS, INSIDE, OUTSIDE, SQUARE, wait_until
from nats import PASSWORD, Nats
from node import Node

RAIDER = ["raider", "red", *INSIDE]


def test_any_name_is_one_token_of_a_subject(nats, start_node):
    a = start_node("a", zones={"factions": FACTIONS, "zones": [{**SQUARE, "id": "a.b *>\r\n"}]})
    worlds = {"eu-1_x": "eu-1_x", ">": "=3E", "=": "=3D", "a b.é": "a=20b=2E=C3=A9", "." * 128: "=2E" * 128}
    for world in worlds:
        a.client.report(RAIDER, world=world)
    a.wait_until_relayed()
    zone = "a=2Eb=20=2A=3E=0D=0A"
    assert [subject for subject, _ in nats.messages()] == [
        f"picket.events.{token}.{rest}" for token in worlds.values()
        for rest in ["=.online", f"{zone}.enter", f"{zone}.alarm", f"{zone}.breach"]]
    journal = a.client.ok("hello")["journal"]
    assert nats.events() == [{"node": "a", "journal": journal, **event} for event in a.client.history()]
    b = start_node("b")
    assert [b.holder(world) for world in worlds] == [("a", 1)] * len(worlds)
    assert nats.info()["config"]["num_replicas"] == 1


def test_the_relay_goes_on_from_its_stored_cursor(nats, a):
    a.client.report(RAIDER)
    a.wait_until_relayed()
    nats.kill()
    a.client.report(["raider", "red", *OUTSIDE])
    a.kill()
    a.start()
    nats.start()
    a.wait_until_relayed()
    assert [event["seq"] for event in nats.events()] == [1, 2, 3, 4, 5, 6]


def test_pruning_what_was_never_relayed_publishes_a_gap(nats, start_node):
    a = start_node("a", retain={"megabytes": 1})
    nats.kill()
    for step in range(30):
        a.client.report(*([i, "blue", *(OUTSIDE if step % 2 else INSIDE)] for i in range(1000)))
    nats.start()
    wait_until(lambda: not a.is_online())  # it begins afresh, for the stream has missed events
    a.wait_until_relayed()
    next_seq, gaps = 1, 0
    for event in nats.events():
        gaps += event["type"] == "gap"
        assert event.get("after", event["seq"] - 1) + 1 == next_seq
        next_seq = event["seq"] + 1
    assert gaps == 1 and next_seq == a.client.ok("state")["seq"] + 1


def test_a_deleted_stream_is_made_again(nats, a):
    nats.patiently(lambda session: session.api("STREAM.DELETE.PICKET"))
    a.client.report(RAIDER)
    a.wait_until_relayed()
    assert len(nats.events()) == 4


@pytest.mark.parametrize("outage", ["kill", "freeze"])
def test_a_node_stops_cleanly_without_nats(nats, a, outage):
    getattr(nats, outage)()
    a.client.send("positions", world="w", entities=[RAIDER])
    a.connect().send("zone.delete", world="x", zone="A")
    time.sleep(0.2)
    for _ in range(2):
        a.stop()
        a.start()


def test_a_node_that_was_refused_comes_back_and_never_tells_the_url(nats, a):
    nats.kill()
    nats.start_one(0, password="another")
    wait_until(lambda: "Authentication" in a.fleet().get("trouble", ""))
    assert PASSWORD not in a.log + str(a.fleet()) + str(a.client.call("zone.delete", world="w", zone="A"))
    nats.kill()
    nats.start()
    a.join().client.report(RAIDER)
    a.wait_until_relayed()


def test_a_url_that_is_not_valid_is_not_quoted(tmp_path):
    nowhere = Nats(tmp_path / "nats")
    nowhere.url = f"nats://picket:{PASSWORD}@127.0.0.1:port"
    with Node(tmp_path, "a", nowhere) as a:
        a.client.report(RAIDER)
        assert a.fleet()["trouble"] == "the URL is not valid"
        assert PASSWORD not in a.log


def test_tls_needs_a_server_that_the_system_trusts(tmp_path, nats, monkeypatch):
    authority = Authority(tmp_path / "authority")
    files = authority.issue(key_type="rsa")
    nats.kill()
    nats.start_one(0, flags=["--tls", "--tlscert", files["cert"], "--tlskey", files["key"]])
    nats.url = f"tls://picket:{PASSWORD}@localhost:{nats.ports[0]}"
    with Node(tmp_path, "a", nats) as a:
        wait_until(lambda: "SSL" in a.fleet().get("trouble", ""))
    monkeypatch.setenv("SSL_CERT_FILE", authority.cert)
    with Node(tmp_path, "a", nats) as a:
        a.join().client.report(RAIDER)
        a.wait_until_relayed()


def test_a_token_sees_only_its_own_worlds_of_the_fleet(a, start_node):
    secret = "sixteen-characters-or-more"
    for world in ["mine", "theirs"]:
        a.client.report(world=world)
    a.write_settings({**a.settings, "tokens": [{"name": "t", "secret": secret, "can": ["watch"], "worlds": ["mine"]}]})
    a.stop()
    client = a.start().connect(secret)
    wait_until(lambda: client.ok("state")["fleet"]["connected"])
    assert client.ok("state")["fleet"] == {
        "node": "a", "connected": True, "worlds": [{"world": "mine", "node": "a", "epoch": 1, "online": True}]}
