"""Requests as games really write them, and what an operator is told of the ones that go wrong."""

import json
import struct

import pytest
from daemon import INSIDE, OUTSIDE, RING, SQUARE, Daemon, code, frame, types, wait_until
from web import Web

DISC = {"id": "B", "owner": "red", "circle": {"center": [1000, 0], "radius": 20}}
SHAPES = [SQUARE, DISC]


@pytest.mark.parametrize("op, fields, meant", [
    ("positions", {"entites": []}, "entities"),
    ("positions", {"Entities": []}, "entities"),
    ("positions", {"teleportedd": []}, "teleported"),
    ("positions", {"FULL": True}, "full"),
    ("positions", {"atfer": 0}, "after"),
    ("positions", {"world": None, "World": "w"}, "world"),
    ("zone.set", {"zone": {"id": "A"}, "transiant": True}, "transient"),
    ("zone.set", {"zone": {"id": "A"}, "transiant": True, "transient": None}, "transient"),
    ("events", {"after": 0, "Owner": "red"}, "owner"),
    ("events", {"after": 0, "relation": "enemy"}, "relations"),
    ("relation.set", {"relations": [{"owner": "a", "faction": "b", "relation": "enemy", "mutal": True}]}, "mutual"),
])
def test_a_misspelt_key_is_refused_with_the_right_one(client, world, op, fields, meant):
    reply = client.call(op, **{"world": world, **fields})
    assert code(reply) == "bad_request" and f"`{meant}`" in reply["error"]["message"]


@pytest.mark.parametrize("fields", [
    {"server_fps": 50, "rate": 2, "type": "update", "Type": 1, "owner": "me", "zone": "EU", "entity": 7},
    {"tim": 1, "ful": True, "runs": 2},  # too short to tell from a key of the game's own
    {"entites": None},
    {"entites": [], "entities": []},
])
def test_other_unknown_keys_are_ignored(client, world, fields):
    client.ok("positions", world=world, **fields)


def test_the_stream_refuses_a_misspelt_parameter(daemon):
    response = Web(daemon).open_stream(ownrs="red")
    assert response.status == 400 and "`owners`" in json.load(response)["error"]["message"]


def test_a_filter_may_name_one_thing(client, world):
    client.report(["a", "red", *INSIDE], [7, "blue", 1000, 0], world=world)
    for one, many in [({"owner": "red"}, {"owners": ["red"]}), ({"zone": "A"}, {"zones": ["A"]}),
                      ({"entity": 7}, {"entities": ["7"]}), ({"type": "alarm"}, {"types": ["alarm"]}),
                      ({"type": "alarm", "types": ["enter"]}, {"types": ["alarm", "enter"]})]:
        narrowed = client.history(worlds=[world], **many)
        assert client.history(world=world, **one) == narrowed != client.history(worlds=[world])
    assert client.history(world=world, type="update", owner="") == client.history(worlds=[world])
    assert [zone["id"] for zone in client.ok("zones", world=world, owner="red")["zones"]] == ["B"]
    assert types(client.report(world=world, after=0, type="breach")["events"]) == ["breach"] * 2


def test_a_cursor_of_now_begins_with_the_next_event(daemon, client, world):
    client.report(["a", "red", *RING], world=world)
    watcher, stream = daemon.connect(), Web(daemon).stream(after="now", world=world)
    assert watcher.ok("subscribe", after="now", journal="another", world=world).keys() == {"ok", "seq", "journal"}
    polled = client.ok("events", after="now")
    reply = client.report(["a", "red", *INSIDE], world=world, after="now")
    assert types(reply["events"]) == ["enter", "breach"] and "gap" not in reply and polled["events"] == []
    assert watcher.take(2) == stream.take(2) == reply["events"] == client.history(polled["next"])


def test_a_game_that_polls_is_not_held_up_by_other_worlds_events(tmp_path):
    with Daemon(tmp_path) as daemon:
        game = daemon.connect()
        after = game.report(after="now")["next"]
        for place in [INSIDE, OUTSIDE] * 4:
            game.report(*([id, "blue", *place, {"label": "x" * 128}] for id in range(5000)), world="busy")
        reply = game.report(["a", "red", *RING], after=after)
        assert (types(reply["events"]), reply["more"]) == (["enter", "alarm"], False)
        game.ok("zone.delete", world="w", zone="A")
        assert types(game.report(after=reply["next"])["events"]) == ["config", "exit", "clear"]


@pytest.mark.parametrize("label, shown", [
    (b"\xa4Ren\xe9", "Ren\ufffd"),
    (b"\xc4\x04Ren\xe9", "Ren\ufffd"),
    (b"\xd9\x82" + "ж".encode() * 65, "ж" * 64),
    (b"\xda\x01\x01a" + "ж".encode() * 128, "a" + "ж" * 63),
    (b"\xc3", None),
], ids=["latin-1", "bin", "long", "longer", "true"])
def test_a_label_never_costs_a_row(client, world, label, shown):
    request = frame({"op": "positions", "world": world, "after": "now", "types": ["alarm"],
                     "entities": [["a", "red", *RING, {"label": 0}]]})
    client.socket.sendall(frame(request[4:-1] + label))
    assert [event.get("label") for event in client.reply()["events"]] == [shown]


def test_a_rejected_row_names_its_entity(client, world):
    reply = client.report(["a", "red", "x", 0], [2**63, "*", 0, 0], [None, "red", 0, 0], world=world)
    assert [row.get("entity") for row in reply["rejected"]] == ["a", str(2**63), None]


def test_a_heading_comes_from_a_row_or_a_column(client, world):
    client.report([1, "red", *OUTSIDE, {"heading": 90.5}], world=world)
    packed = {key: struct.pack(f"<{form}", number) for key, form, number in [
        ("id", "Q", 2), ("faction", "H", 0), ("x", "f", 1), ("y", "f", 2), ("z", "f", -900), ("heading", "f", 45)]}
    client.ok("positions", world=world, columns={**packed, "factions": ["red"]})
    assert [row[-1] for row in client.ok("entities", world=world)["entities"]] == [{"heading": 90.5}, {"heading": 45}]
    assert code(client.call("positions", world=world, columns={**packed, "heading": b"123"})) == "bad_request"


def test_a_date_in_milliseconds_is_refused(client, world):
    assert "milliseconds" in client.call("positions", world=world, date=1.8e12)["error"]["message"]


def test_state_tells_of_refused_batches_rejected_rows_and_alternating_runs(client, world):
    def seen():
        return client.ok("state", world=world)["worlds"][0]

    client.report(world=world, run="A", time=0)
    client.report(["bad", "red", 0], world=world, run="B", time=0)
    assert seen()["rejected"]["entity"] == "bad" and {"refused", "runs_alternate"}.isdisjoint(seen())
    for second in range(1, 6):
        for run in "AB":
            client.call("positions", world=world, run=run, time=second)
    client.call("positions", world=world, entites=[])
    assert (seen()["refused"]["count"], seen()["runs_alternate"]) == (6, True)
    assert "entites" in seen()["refused"]["message"]


def test_state_tells_of_a_world_whose_every_batch_is_refused(client, world):
    for name in world, "unserved", world:
        client.call("positions", world=name, time="noon" if name == world else 0)
    reply = client.ok("state", worlds=[world, "unserved"])
    assert [(each["world"], each["refused"]["count"], each["refused"]["code"]) for each in reply["refused_worlds"]] == [
        (world, 2, "bad_request"), ("unserved", 1, "unknown_world")]
    client.report(world=world)
    assert "refused_worlds" not in client.ok("state", world=world)


def test_state_can_list_only_the_zones_in_alarm(daemon, client, world):
    client.report(["a", "red", *INSIDE], ["b", "red", *RING], ["c", "red", 1000, 0], world=world)
    for reply in (client.ok("state", world=world, alarmed=True, present=False),
                  Web(daemon).stream(world=world, alarmed="true", present="false").subscribed):
        (zone,) = reply["worlds"][0]["zones"]
        assert (zone["zone"], zone["intruders"], zone["inside"], "present" in zone) == ("A", 2, 1, False)


def test_events_page_backward_with_a_search(client, world):
    for turn in range(6):
        place = OUTSIDE if turn % 2 else RING
        client.report([1, "red", *place, {"label": "Жанна Doe"}], [2, "red", *place, {"label": "Joe"}], world=world)

    def pages(**fields):
        page, found = {"more": True, "next": "now"}, []
        while page["more"]:
            page = client.ok("events", before=page["next"], world=world, limit=4, **fields)
            found += page["events"]
        return found

    everything = client.history(world=world)
    assert pages() == everything[::-1]
    wanted = [event for event in everything if event["type"] == "enter" and event["entity"] == "1"]
    assert len(wanted) == 3
    assert pages(search=" жАН  ENTER ")[::-1] == wanted == client.history(world=world, search="doe enter")


def test_a_search_looks_in_the_action_of_an_edit(client, world):
    client.ok("zone.set", world=world, zone={"id": "A", "ring": 9})
    client.ok("zone.delete", world=world, zone="B")
    assert [event["action"] for event in client.history(world=world, search="zone.delete")] == ["zone.delete"]


def test_find_goes_by_id_or_label_across_worlds(client, world):
    client.report([76561, "red", *OUTSIDE, {"label": "Sergeant Éclair"}], world=world)
    client.report(["x", "red", *RING, {"label": "éclair"}], ["y", "red", *RING], world=world + "2")
    reply = client.ok("find", search="ÉCLAIR")
    assert [(each["world"], each["entity"], each["zones"]) for each in reply["entities"]] == [
        (world + "2", "x", [{"zone": "A", "level": "ring"}]), (world, "76561", [])]
    assert client.ok("find", search=76561)["entities"][0]["pos"] == list(OUTSIDE)
    limited = client.ok("find", search="clair", limit=1)
    assert (len(limited["entities"]), limited["total"]) == (1, 2)


def test_clients_lists_senders_and_subscribers(tmp_path):
    secret = "sixteen-or-more-characters"
    with Daemon(tmp_path, settings={"tokens": [{"name": "all", "secret": secret, "can": ["admin"]}]}) as daemon:
        admin, game, watcher = daemon.connect(secret), daemon.connect(secret), daemon.subscribe(secret, world="v")
        for name in "wv":
            game.report(world=name)
            game.call("positions", world=name, time=1)
            poster = Web(daemon, secret)
            poster.report(world=f"http-{name}")
            poster.connection.close()
        listed = admin.ok("clients")["clients"]
        assert [(each["transport"], each["token"], each["sends"], each["subscribes"], each["worlds"])
                for each in listed] == [
            ("tcp", "all", False, True, ["v"]), ("tcp", "all", True, False, ["v", "w"]),
            ("http", "all", True, False, ["http-v", "http-w"])]
        assert [each["address"] for each in listed[1:]] == ["%s:%d" % game.socket.getsockname(), "127.0.0.1"]
        assert (listed[1]["refusal"]["code"], listed[1]["refusal"]["count"]) == ("bad_request", 2)
        watcher.close()
        wait_until(lambda: len(admin.ok("clients")["clients"]) == 2)
