"""Live zones, run-time tokens and run-time webhooks follow their world."""

from daemon import FACTIONS, INSIDE, SQUARE, code, types, wait_until

ADMIN = {"name": "admin", "secret": "sixteen-characters-or-more", "can": ["send", "watch", "edit", "manage", "admin"]}
LIVE = {"max_speed": 350, "factions": FACTIONS, "zones": [
    {**SQUARE, "warn": 20, "repeat": 1},
    {"id": "town", "owner": "blue", "capture": {"seconds": 2}, "circle": {"center": [900, 900], "radius": 50}},
    {"id": "convoy", "owner": "blue", "follow": "truck", "circle": {"center": [0, 0], "radius": 20}}]}
ATTACKER = ["attacker", "red", 900, 0, 900]


def take_town(node):
    for second in range(4):
        node.client.report(ATTACKER, time=second, run="one")
    assert node.owners()["town"] == "red"


def test_the_new_events_reach_the_stream_and_go_on_after_a_failover(nats, start_node):
    a, b = (start_node(name, zones=LIVE) for name in "ab")
    convoy = [["truck", "blue", 5000, 0, 0], ["thief", "red", 5005, 0, 0]]
    take_town(a)
    for second, x in enumerate([-500, -400, -300], 4):
        a.client.report(["jet", "red", x, 0, 50], ["raider", "red", *INSIDE], *convoy, time=second, run="one")
    a.client.report(["jet", "red", *INSIDE], time=7, run="one")
    a.wait_until_relayed()
    assert {"picket.events.w.A.inbound", "picket.events.w.A.escalate", "picket.events.w.town.control"} <= {
        subject for subject, _ in nats.messages()}
    assert [{key: event[key] for key in event if key not in ("node", "journal")}
            for event in nats.events()] == a.client.history()
    wait_until(lambda: b.owners()["town"] == "red")
    a.kill()
    b.client.report(["guard", "blue", 900, 0, 900], *convoy, time=8, run="one")
    assert {(event["type"], event["zone"]) for event in b.client.history(types=["alarm", "control"])} == {
        ("alarm", "convoy"), ("alarm", "town"), ("control", "town")}


def test_a_capture_without_nats_outlasts_a_kill_and_another_nodes_edit(nats, start_node):
    a, b = (start_node(name, zones=LIVE) for name in "ab")
    a.client.report(time=0, run="one")
    wait_until(b.holder)
    nats.kill()
    a.wait_until_cut_off()
    take_town(a)
    a.kill()
    nats.start()
    wait_until(lambda: code(b.client.call("zone.set", world="w", zone={"id": "A", "owner": "green"})) == "ok")
    a.start().join()
    for node in (a, b):
        wait_until(lambda: node.owners() == {"A": "green", "town": "red", "convoy": "blue"})


def test_a_token_works_at_every_node_until_it_is_revoked_at_any(start_node):
    a, b, c = (start_node(name, token=ADMIN) for name in "abc")
    a.client.report()
    secret = b.client.ok("token.issue", world="w", name="clan", owners=["blue"])["secret"]
    wait_until(lambda: all(code(node.connect().call("hello", token=secret)) == "ok" for node in (a, c)))
    watchers = [node.subscribe(secret, types=["alarm"]) for node in (a, b)]
    a.client.report(["raider", "red", *INSIDE])
    assert types(watchers[0].take(1)) == ["alarm"]
    c.stop()
    b.client.ok("token.revoke", world="w", name="clan")
    for watcher in watchers:
        assert code(watcher.reply()) == "unauthorized" and watcher.is_closed()
    c.start().join()
    assert code(c.connect().call("hello", token=secret)) == "unauthorized"


def test_a_webhook_follows_its_world(hook, start_node):
    url, posted = hook
    a, b = (start_node(name, token=ADMIN, webhook_urls=[url]) for name in "ab")
    a.client.report()
    a.client.ok("webhook.set", world="w", name="clan", url=f"{url}clan", types=["alarm"])
    a.kill()
    b.client.report(["raider", "red", *INSIDE])
    wait_until(lambda: [(event["type"], event["epoch"]) for event in posted] == [("alarm", 2)])
    a.start().join()
    b.client.ok("webhook.delete", world="w", name="clan")
    wait_until(lambda: a.client.ok("webhooks", world="w")["webhooks"] == [])
