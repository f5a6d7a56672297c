import pytest
from daemon import FACTIONS, types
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


def test_a_zone_follows_and_turns_with_a_real_entity(stage):
    ahead = {"id": "ahead", "owner": "blue", "follow": {"entity": "cart", "rotate": True},
             "circle": {"center": [0, 20], "radius": 4}}
    daemon = stage.daemon({"factions": FACTIONS, "zones": [ahead]})
    game = stage.game(Luanti, daemon)
    game.put("ambusher", (15, 8))
    game.walks.append({"name": "scene:sheep", "anchor": "cart", "stays": True, "from": [-14, 8, 8], "to": [6, 8, 8]})
    game.expect("alarm", "breach", "clear")
    assert daemon.connect().history(types=["enter"])[0]["pos"] == [15, 7, 8]


def test_a_real_entity_captures_a_zone_and_its_owner_is_told(stage):
    daemon = stage.daemon({**PEN, "zones": [{**PEN["zones"][0], "capture": {"seconds": 1}}]})
    game = stage.game(Luanti, daemon, settings={
        "picket.entities": "scene:wolf=red", "static_spawnpoint": "-100, 0, 50", "picket.default_faction": "blue"})
    guard = game.join("guard")
    game.walks.append({"name": "scene:wolf", "stays": True, "from": [5, 8, 8], "to": [18, 8, 8]})
    game.run_until(lambda: "[Picket] pen was captured by red." in guard.chat)
    assert [event["status"] for event in game.events if event["type"] == "control"] == ["capturing", "captured"]
    assert daemon.connect().ok("zones", world="w")["zones"][0]["owner"] == "red"


def test_only_the_owning_faction_is_told_of_a_player(stage):
    game = stage.game(Luanti, stage.daemon(Luanti.zones(name="The\x1bkeep")), settings={
        "static_spawnpoint": "-100, 0, 50", "default_privs": "shout, server, teleport",
        "picket.default_faction": "red"})
    guard, raider = game.join("guard"), game.join("raider")

    def told(player):
        return [line for line in player.chat if "[Picket]" in line]

    guard.say("/picket_faction guard blue")
    game.run_until(lambda: 'guard is in the faction "blue".' in guard.chat)
    for count, order in enumerate(["/teleport -20 0 50", "/teleport 50 0 50", "/kill"], 1):
        raider.say(order)
        game.run_until(lambda: len(told(guard)) == count)
    assert told(guard) == ["[Picket] Alarm at The keep: raider is near.",
                           "[Picket] Breach at The keep: raider is inside.",
                           "[Picket] Alarm over at The keep: an intruder died or logged out there."]
    assert told(raider) == []


def test_an_owner_who_joins_during_an_alarm_is_told_of_it(stage):
    game = stage.game(Luanti, stage.daemon(Luanti.zones(name="The keep")), settings={
        "static_spawnpoint": "50, 0, 50", "default_privs": "shout, server", "picket.default_faction": "blue"})
    game.join("raider").say("/picket_faction raider red")
    game.expect("alarm", "breach")
    guard = game.join("guard")
    game.run_until(lambda: "[Picket] Breach at The keep: raider is inside." in guard.chat)


@pytest.mark.parametrize("key, value, complaint", [
    ("secure.http_mods", "", "add picket to secure.http_mods"),
    ("picket.entities", "scene:wolf red", '"scene:wolf red" is not name=faction'),
    ("picket.interval", "0,5", '"0,5" is not a number of seconds'),
])
def test_a_setting_that_would_leave_zones_unwatched_stops_the_server(stage, key, value, complaint):
    game = stage.game(Luanti, stage.daemon(PEN), settings={key: value})
    assert game.process.wait(30) != 0
    assert complaint in (game.folder / "output").read_text()
