"""Edits through a kill of the daemon, and a zone file that changed while it was down."""

from daemon import FACTIONS, Daemon

CIRCLE = {"center": [0, 0], "radius": 10}


def zone_file(**fields):
    return {"factions": FACTIONS, "zones": [{"id": "a", "circle": CIRCLE, **fields}, {"id": "b", "circle": CIRCLE}]}


def rings(client):
    return {zone["id"]: zone.get("ring") for zone in client.ok("zones", world="w")["zones"]}


def test_a_dormant_edit_and_one_made_after_a_restart_reach_the_new_run(tmp_path):
    with Daemon(tmp_path, zone_file()) as daemon:
        client = daemon.connect()
        client.report(run="one")
        client.ok("zone.set", world="w", transient=True, run="one", zone={"id": "a", "ring": 1})
        client.ok("zone.set", world="w", transient=True, run="two", zone={"id": "fob", "circle": CIRCLE})
        daemon.kill()
        daemon.start().connect().ok("zone.set", world="w", transient=True, zone={"id": "b", "ring": 2})
        daemon.kill()
        client = daemon.start().connect()
        assert rings(client) == {"a": 1, "b": 2}
        client.report(run="two")
        assert rings(client) == {"a": None, "b": 2, "fob": None}


def test_a_file_that_changed_meanwhile_catches_up_only_with_the_zones_that_changed(tmp_path):
    with Daemon(tmp_path, zone_file()) as daemon:
        client = daemon.connect()
        client.ok("zone.set", world="w", zones=[{"id": "a", "ring": 5}, {"id": "b", "ring": 0}])
        versions = client.ok("zones", world="w")["versions"]
        daemon.kill()
        daemon.write_zones(zone_file(ring=5))
        reply = daemon.start().connect().ok("zones", world="w")
        assert (reply["edited"], reply["pinned"]) == ({}, ["b"])
        assert reply["versions"]["b"] == versions["b"]
