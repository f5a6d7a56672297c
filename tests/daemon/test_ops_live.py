"""What `state`, `entities` and `locate` tell of live zones."""

from daemon import INSIDE, SQUARE, ZONES, Daemon

MIDNIGHT = 1_799_971_200  # in UTC
LIVE = {**ZONES, "timezone": "UTC", "schedules": {"raid": [{"from": "18:00", "to": "20:00"}]}, "zones": [
    {**SQUARE, "capture": {"seconds": 60}},
    {**SQUARE, "id": "shop", "armed": "raid", "priority": -1, "meta": {"k": "v"}},
    {"id": "convoy", "owner": "blue", "follow": {"entity": "truck", "rotate": True},
     "circle": {"center": [0, 0], "radius": 9}}]}


def test_state_shows_hours_anchors_and_captures(tmp_path):
    with Daemon(tmp_path, LIVE) as daemon:
        game = daemon.connect()

        def zones():
            return {zone["zone"]: zone for zone in game.ok("state")["worlds"][0]["zones"]}

        game.report(["a", "red", *INSIDE], time=0, date=MIDNIGHT)
        assert (zones()["convoy"]["follow"], "placed" in zones()["convoy"]) == ("truck", False)
        game.report(["a", "red", *INSIDE], ["truck", "blue", 900, 5, 800, {"heading": 90}], time=15)
        seen, placed = zones(), {"pos": [900, 800], "heading": 90, "height": 5}
        assert (seen["A"]["control"], seen["A"]["capture"], seen["A"]["counts"]) == (
            "capturing", {"faction": "red", "seconds": 60, "elapsed": 15}, {"red": 1})
        assert (seen["shop"]["armed"], seen["shop"]["armed_changes_at"]) == (False, MIDNIGHT + 18 * 3600)
        assert seen["convoy"]["placed"] == placed and game.ok("entities", world="w")["placed"] == {"convoy": placed}
        located = game.ok("locate", world="w", pos=INSIDE)["zones"]
        assert [(each["zone"], each["priority"], each["armed"], each["meta"]) for each in located] == [
            ("A", 0, True, {}), ("shop", -1, False, {"k": "v"})]
        outlines = game.ok("zones", world="w", outline=True)["outlines"]
        assert [len(outline["edge"]) for outline in outlines] == [1, 1, 1]
