"""`picket status` at a node, and `picket watch --nats`."""

import json
import re
import subprocess
from contextlib import closing

from daemon import INSIDE, PICKET, SQUARE, ZONES, types, wait_until
from nats import PASSWORD, Session
from nats_operator import make_files
from node import Node

RAIDER = ["raider", "red", *INSIDE]


def run(*arguments):
    return subprocess.run([PICKET, *arguments], capture_output=True, text=True, timeout=30)


def status(node):
    return run("status", "--to", node.address).stdout


def watch(nats, *options):
    result = run("watch", "--nats", nats.url, "--seconds", "1", *options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()] if "--json" in options else result.stdout


def test_status_shows_who_has_what_and_what_is_wrong(nats, a, b):
    a.client.report(RAIDER, time=1)
    b.client.report(RAIDER, time=2)
    wait_until(lambda: not a.is_online())
    shown = status(a)
    assert re.search(r"w +b +2 +online", shown) and "w: on node b." in shown and "Warning" not in shown
    b.write_zones({**ZONES, "zones": [{**SQUARE, "ring": 1}]})
    wait_until(lambda: 'zone files differ between this node and node b, for worlds "*"' in status(a))
    nats.kill()
    wait_until(lambda: "NATS is out of reach" in status(a))


def test_watch_filters_the_whole_fleet_and_resumes(nats, a, b):
    for node, time in [(a, 1), (b, 2)]:
        node.client.report(RAIDER, time=time)
    wait_until(lambda: not a.is_online())
    a.wait_until_relayed()
    b.wait_until_relayed()
    assert watch(nats, "--json") == []
    events = watch(nats, "--json", "--after", "0")
    assert events == [{**event, "stream_seq": i + 1} for i, event in enumerate(nats.events())]
    assert watch(nats, "--json", "--after", "6") == events[6:]
    alarms = watch(nats, "--json", "--after", "0", "--type", "alarm", "--owner", "blue")
    assert sorted((event["node"], event["epoch"]) for event in alarms) == [("a", 1), ("b", 2)]
    shown = watch(nats, "--after", "0")
    assert "reporting to node b; epoch 2" in shown and "epoch 1 is over at node a" in shown


def test_watch_begins_with_the_alarms_that_are_open_at_every_node(nats, a, b, start_node):
    worlds = [f"a long name for world {i}" for i in range(300)]
    a.report_all(worlds, RAIDER)
    b.client.report(RAIDER, world="far")
    start_node("dead").kill()
    a.wait_until_relayed()
    b.wait_until_relayed()
    done = run("watch", "--nats", nats.url, "--seconds", "0")
    assert len(done.stdout.splitlines()) == len(worlds) + 1 and "node dead does not say" in done.stderr
    assert len(watch(nats, "--world", "far").splitlines()) == 1 and watch(nats, "--owner", "red") == ""


def test_watch_marks_what_a_node_tells_too_late(nats, a):
    with closing(Session(nats.ports[0])) as session:
        for node, epoch, kind in [("y", 2, "online"), ("z", 1, "clear")]:
            event = {"node": node, "journal": node, "seq": 1, "type": kind, "world": "w", "epoch": epoch, "episode": 1}
            session.send(f"picket.events.w.A.{kind}", json.dumps(event).encode())
            session.read()
    assert watch(nats, "--after", "0").count("old news from node z") == 1


def test_watch_drops_duplicates_and_tells_of_gaps(nats, a):
    def event(seq, kind="alarm"):
        return json.dumps({"node": "z", "journal": "j", "seq": seq, "type": kind, "world": "w"}).encode()

    with closing(Session(nats.ports[0])) as session:
        for body in [b"purged", event(1), event(3), event(1), b"junk", event(2), event(3), event(3), event(9, "gap")]:
            session.send("picket.events.w.A.alarm", body)
            session.read()
        session.api("STREAM.PURGE.PICKET", seq=2)
    events = watch(nats, "--json", "--after", "1", "--type", "alarm")
    assert [event["seq"] for event in events] == [1, 3, 2, 3, 9] and types(events)[-1] == "gap"
    assert watch(nats, "--after", "0").count("GAP") == 2


def test_watch_says_why_it_cannot_without_the_url(nats):
    wait_until(lambda: "no node has joined" in run("watch", "--nats", nats.url).stderr)
    nats.kill()
    result = run("watch", "--nats", nats.url)
    assert result.returncode == 1 and "cannot watch NATS" in result.stderr and PASSWORD not in result.stderr
    assert run("watch", "--nats", nats.url, "--to", "127.0.0.1:1").returncode == 2


def test_a_credentials_file_with_the_documented_permissions_is_enough(tmp_path, nats):
    config, credentials = make_files(
        tmp_path, pub={"allow": ["picket.>", "$KV.picket.>", "$JS.API.>", "_INBOX.>"]},
        sub={"allow": ["picket.nodes.>", "_INBOX.>"]})
    nats.kill()
    nats.start_one(0, password=None, flags=["-c", config])
    nats.url = f"nats://127.0.0.1:{nats.ports[0]}"
    a, b = (Node(tmp_path, name, nats) for name in "ab")
    for node in [a, b]:
        node.settings["nats"]["credentials"] = credentials
    with a, b:
        a.join().client.report(RAIDER, time=1)
        a.client.ok("zone.set", world="w", zone={"id": "A", "ring": 1})
        b.join().client.report(RAIDER, time=2)
        wait_until(lambda: not a.is_online())
        a.wait_until_relayed()
        b.wait_until_relayed()
        alarms = watch(nats, "--credentials", credentials, "--json", "--after", "0", "--type", "alarm")
    assert sorted(event["node"] for event in alarms) == ["a", "b"]
    assert "Violation" not in (nats.folder / "0.log").read_text()
    assert run("watch", "--nats", nats.url).returncode == 1


def test_status_warns_of_two_daemons_with_one_name(tmp_path, nats, a):
    (tmp_path / "twin").mkdir()
    with Node(tmp_path / "twin", "a", nats):
        wait_until(lambda: "same node name" in status(a))
