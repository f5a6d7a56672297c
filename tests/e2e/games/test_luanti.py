import pytest
from daemon import FACTIONS, types
from rigs.game import INSIDE, RING, WEST
from rigs.luanti import Luanti

PEN = {"factions": FACTIONS,
       "zones": [{"id": "pen", "owner": "blue", "ring": 8, "circle": {"center": [20, 8], "radius": 10}}]}


def test_a_moving_entity_raises_the_alarm_before_and_after_the_daemon_restarts(stage):
    daemon = stage.daemon(PEN)
    game = stage.game(Luanti, daemon, settings={"picket.entities": " scene:wolf = red, "})
    route = {"from": [-12, 8, 8], "to": [22, 8, 8]}
    game.walks += [{"name": "scene:sheep", **route}, {"name": "scene:wolf", **route}]
    game.expect("alarm", "breach", "clear")
    daemon.kill()
    game.run_until(lambda: any("no contact" in line for line in game.log))
    daemon.start()
    game.run_until(lambda: any("in contact" in line for line in game.log))
    game.walks.append({"name": "scene:wolf", **route})
    game.expect("alarm", "breach", "clear", "alarm", "breach", "clear")

    entries = daemon.connect().history(types=["enter"])
    assert {event["kind"] for event in entries} == {"scene:wolf"}
    assert len({event["entity"] for event in entries}) == 2
    assert types(daemon.connect().history(types=["online"])) == ["online"]


def test_only_the_owning_faction_is_told(stage):
    game = stage.game(Luanti, stage.daemon(Luanti.zones(name="The\x1b keep")))
    game.put("guard", WEST, faction="blue")
    game.put("trader", WEST, faction="green")
    game.put("raider", RING)
    game.expect("alarm")
    game.put("raider", INSIDE)
    game.expect("alarm", "breach")
    game.put("raider", WEST)
    game.expect("alarm", "breach", "clear")
    assert game.chat == [["guard", "[Picket] Alarm at The  keep: raider is near."],
                         ["guard", "[Picket] Breach at The  keep: raider is inside."],
                         ["guard", "[Picket] The  keep is clear."]]


@pytest.mark.parametrize("key, value, complaint", [
    ("secure.http_mods", "", "add picket to secure.http_mods"),
    ("picket.entities", "scene:wolf red", '"scene:wolf red" is not name=faction'),
    ("picket.interval", "0,5", '"0,5" is not a number of seconds'),
])
def test_a_setting_that_would_leave_zones_unwatched_stops_the_server(stage, key, value, complaint):
    game = stage.game(Luanti, stage.daemon(PEN), settings={key: value})
    assert game.process.wait(30) != 0
    assert complaint in (game.folder / "output").read_text()
