"""Has the release that $PICKET names write one folder of stored data; see README.md."""

import base64
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from daemon import FACTIONS, PICKET, SQUARE, Daemon, wait_until
from nats import Nats
from node import Node
from released import FOR_EVER, JOURNALS, daemon_on, edits_in_force, hooks, observe


def circle(zone_id, x, **fields):
    return {"id": zone_id, "owner": "blue", "circle": {"center": [x, 0], "radius": 30}, **fields}


ZONES = {"max_speed": 350, "factions": FACTIONS, "zones": [
    {**SQUARE, "name": "Airfield", "meta": {"radio": "7"}, "hold": 5},
    circle("deleted", 1000), circle("reverted", 2000), circle("layered", 3000), circle("hidden", 4000)]}


def edit(client):
    """Every kind of edit, lasting and transient."""
    def zone_set(zone, **fields):
        client.ok("zone.set", world="w", zone=zone, **fields)

    zone_set({"id": "A", "allow": ["guest", 76561198000000001], "holes": [[[10, 10], [20, 10], [20, 20]]]})
    zone_set(circle("added", 5000, name="Überwachung", ring=12.5, margin=1, dwell=2, hold=3, kinds=["heli"],
                    height={"min": -5, "max": 80}, meta={"clan": "狼"}))
    zone_set({"id": "turned", "enabled": False, "rectangle": {"center": [6000, 0], "size": [40, 10], "angle": 30}})
    zone_set({"id": "objective", "owner": "red", "polygon": [[7000, 0], [7100, 0], [7100, 90]]}, transient=True)
    zone_set({"id": "layered", "ring": 7})
    zone_set({"id": "layered", "ring": 9, "owner": "red"}, transient=True)
    zone_set({"id": "reverted", "ring": 3})
    client.ok("zone.revert", world="w", zone="reverted")
    client.ok("zone.delete", world="w", zone="deleted")
    client.ok("zone.delete", world="w", zone="hidden", transient=True)
    client.ok("relation.set", world="w", owner="blue", faction="green", relation="enemy")
    client.ok("relation.set", world="w", owner="blue", faction="green", relation="friendly", transient=True)
    client.ok("relation.set", world="w", owner="*", faction="zombie", relation="enemy")


def play(daemon, hook_server):
    client = daemon.connect()
    client.report(["scout", "red", -20, 0, 50], run="first", time=100)
    client.report(run="second", time=0)
    wait_until(lambda: all(len(hook_server.seqs.get(path, [])) == 2 for path in ("/current", "/behind")))
    hook_server.refused_paths.add("/behind")
    edit(client)
    client.ok("zone.set", world="unheard", transient=True, zone=circle("prepared", 0))
    client.report(["raider", "red", 50, 0, 50, {"kind": "infantry", "label": "Анна"}], ["guest", "red", 60, 0, 60],
                  [76561198000000002, "blue", -10, 50], ["far", "red", -900, 0, 0],
                  ["pilot", "red", 5000, 10, 0, {"kind": "heli"}], run="second", time=30)
    client.report(["squatter", "red", 1000, 0], world="own-clock")
    wait_until(lambda: len(hook_server.seqs["/current"]) == 6)
    daemon.stop()  # stores the newest cursors
    daemon.start().connect().report(["raider", "red", -15, 0, 50, {"kind": "infantry", "label": "Анна"}],
                                    run="second", time=31)


def write_journals(out, scratch):
    def keep(path, name):
        (out / f"{name}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))

    for end in ("stopped", "killed"):
        with hooks() as hook_server, Daemon(scratch / end, ZONES, hook_server.settings) as daemon:
            play(daemon, hook_server)
            if end == "stopped":
                subprocess.run([PICKET, "backup", "--data", daemon.data, scratch / "copy"], check=True)
                keep(scratch / "copy", "backup.db")
                daemon.stop()
            else:
                daemon.kill()
                keep(daemon.data / "journal.db-wal", "killed.db-wal")
            keep(daemon.data / "journal.db", f"{end}.db")


def write_bucket_entry(out, scratch):
    with Nats(scratch / "nats") as nats, Node(scratch, "old", nats, ZONES, **FOR_EVER) as node:
        node.join().client.report(["raider", "red", 50, 0, 50], run="second", time=30)
        edit(node.client)
        message = nats.patiently(lambda session: session.api(
            "STREAM.MSG.GET.KV_picket", last_by_subj="$KV.picket.world.w"))
        (out / "bucket-entry.msgpack").write_bytes(base64.b64decode(message["message"]["data"]))
        return edits_in_force(node.client, "w")


def main(out):
    out.mkdir()
    (out / "zones.json").write_text(json.dumps(ZONES) + "\n")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_journals(out, scratch)
        expected = {"bucket": write_bucket_entry(out, scratch)}
        for journal in JOURNALS:
            with hooks() as server, daemon_on(out, journal, scratch / f"open-{journal}", server.settings) as daemon:
                expected[journal] = observe(daemon, server)
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
