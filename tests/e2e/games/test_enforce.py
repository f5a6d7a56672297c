"""Reforger's and DayZ's scripts, in an interpreter of this folder's own: no game has compiled them."""

import json

import pytest
from daemon import FACTIONS
from enforce.library import to_script
from rigs.dayz import DayZ
from rigs.game import EAST, INSIDE, RING, WEST, Unit
from rigs.reforger import Reforger
from rigs.scripted import to_python


def test_air_defence_arms_on_alarm_and_stands_down_on_clear(stage):
    game = stage.game(Reforger, stage.daemon(Reforger.zones(kinds=["heli"])))
    _, modes = game.add_air_defence("A")
    _, elsewhere = game.add_air_defence("west")
    destroyed, modes_of_destroyed = game.add_air_defence("A")
    game.put("walker", INSIDE)
    game.run_ticks(10)
    destroyed.OnDelete(None)
    assert modes == ["hold fire"]

    game.put("pilot", RING, is_flying=True)
    assert game.expect("alarm")["entity"] == "ai-100000" + b"pilot".hex()
    _, latecomer = game.add_air_defence("A")
    game.put("pilot", RING, is_alive=False)
    game.expect("alarm", "clear")
    assert modes == ["hold fire", "fire at will", "hold fire"]
    assert latecomer == ["fire at will", "hold fire"]
    assert elsewhere == modes_of_destroyed == ["hold fire"]


def test_air_defence_arms_on_inbound_and_stands_down_if_nobody_comes(stage):
    game = stage.game(Reforger, stage.daemon(Reforger.zones(warn=600), offline_after=600))
    _, modes = game.add_air_defence("A")
    game.approach("pilot", is_flying=True)
    assert modes == ["hold fire", "fire at will"] and game.story() == []
    game.skipped_ms += 616_000
    game.run_until(lambda: modes == ["hold fire", "fire at will", "hold fire"])


def test_a_vehicle_is_an_anchor_until_it_is_destroyed(stage):
    zone = {"id": "hq", "owner": "blue", "follow": {"entity": "truck", "rotate": True},
            "circle": {"center": [0, 100], "radius": 10}}
    game = stage.game(Reforger, stage.daemon({"factions": FACTIONS, "zones": [zone]}))
    truck = Unit("truck", (500, 500), faction="blue", heading=-90)
    game.classes["PicketComponent"].statics.SetAnchor("truck", game.vehicle(truck))
    game.put("1", (400, 500))
    game.expect("alarm", "breach")
    truck.is_alive = False
    assert game.expect("alarm", "breach", "clear")["reason"] == "anchor"


def test_state_is_asked_only_for_zones_in_alarm(stage):
    zones = [{"id": f"z{i}", "circle": {"center": [100 * i, 0], "radius": 5}} for i in range(2000)]
    daemon = stage.daemon({"zones": zones})
    daemon.connect().report(*([i, "red", 100 * i, 0] for i in range(2000)), run="before", time=0)
    game = stage.game(DayZ, daemon)
    game.run_until(lambda: game.pending)
    assert game.requests[0][0].startswith("v1/state") and len(game.pending[0][1].result()) < 1000


def test_a_respawn_is_told_though_the_reply_to_the_first_sighting_was_lost(stage):
    daemon = stage.daemon(DayZ.zones())
    game, client = stage.game(DayZ, daemon), daemon.connect()
    finish = game.finish
    game.finish = lambda callback, reply: finish(callback, None if game.requests[-1][0].startswith("v1/pos") else reply)
    game.put("1", WEST)
    game.run_until(lambda: client.history(zones=["west"], types=["enter"]))
    game.put("1", EAST, life=2)
    assert game.run_until(lambda: client.history(zones=["east"], types=["enter"]))[0]["reason"] == "appeared"


def test_relations_change_in_play(stage):
    game = stage.game(Reforger, stage.daemon(Reforger.zones()))
    game.put("1", RING, faction="FIA")
    game.link.SetRelation("blue", "FIA", "enemy")
    game.expect("alarm")
    game.link.SetRelation("blue", "FIA", "friendly")
    game.expect("alarm", "clear")


def test_a_batch_and_its_events_may_be_long(stage):
    zones = [{"id": f"z{i}", "owner": "blue", "circle": {"center": [100 * i, 0], "radius": 5}, "ring": 20}
             for i in range(150)]
    game = stage.game(Reforger, stage.daemon({"factions": FACTIONS, "zones": zones}))
    for i in range(150):
        game.put(str(i + 1), (100 * i, 10))
    game.expect(*["alarm"] * 150)
    assert len(game.requests[-1][1]) > 8191
    assert len(json.loads(game.requests[-1][1])["entities"]) == 150


def test_a_game_that_never_calls_back_is_not_waited_for(stage):
    game = stage.game(DayZ, stage.daemon(DayZ.zones()))
    game.run_until(lambda: game.pending)
    game.pending.clear()
    game.skipped_ms += 31_000
    game.put("1", RING)
    game.expect("alarm")


def test_a_clock_that_goes_back_starts_a_new_run(stage):
    game = stage.game(DayZ, stage.daemon(DayZ.zones()))
    game.skipped_ms = 2_000_000
    game.put("1", RING)
    game.expect("alarm")
    game.skipped_ms = 0
    game.expect("alarm", "clear", "alarm")


def test_dayz_notifies_only_the_owners(stage):
    game = stage.game(DayZ, stage.daemon(DayZ.zones(name="The barn")))
    game.put("1", RING)
    game.put("2", WEST, faction="blue")
    game.expect("alarm")
    assert game.chat == [("2", "Picket: alarm", "The barn")]


@pytest.mark.parametrize("indent", [None, 1])
def test_the_reader_takes_a_whole_reply_or_nothing(stage, indent):
    reader = stage.game(DayZ, stage.daemon(DayZ.zones())).classes["PicketJsonReader"]()
    reply = to_script(json.dumps({"a": [2**40, -1.5e-7, None, True], "b": {"é": '"\\\n\x01}'}}, ensure_ascii=False,
                                 indent=indent))
    assert to_python(reader.ReadObject(reply)) == {"a": [str(2**40), "-1.5e-07", "", "true"], "b": {"é": '"\\  }'}}
    for broken in [reply[:size] for size in range(len(reply))] + ["<html>", '{"a":]}', '{"a":' + "[" * 99]:
        assert reader.ReadObject(broken) is None
