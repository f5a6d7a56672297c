"""Zones that move, keep hours, warn ahead and change hands."""

import datetime

import pytest
from daemon import INSIDE, RING, SQUARE, wait_until
from map_page import ZONES

INBOUND_HZ, ESCALATE_HZ = 587, 1047


def test_a_zone_moves_and_turns_with_its_anchor(page, game):
    def is_painted_at(x, y):
        place = page.painted("live", "faction-1")
        return place and page.ground_at(*map(round, place)) == pytest.approx([x, y], abs=4)

    game.ok("zone.set", world="w", zone={"id": "bow", "owner": "red", "follow": {"entity": "ship", "rotate": True},
                                         "circle": {"center": [0, 40], "radius": 15}})
    page.click("#zones-tab")
    page.sees("#zone-list", "waits for ship")
    game.report(["ship", "red", 0, 0])
    wait_until(lambda: is_painted_at(0, 40))
    game.report(["ship", "red", 30, 80, {"heading": 90}])
    wait_until(lambda: is_painted_at(70, 80))
    page.sees("#zone-list", "follows ship")
    game.report(gone=["ship"])
    wait_until(lambda: not page.painted("live", "faction-1"))


def test_a_disarmed_zone_says_when_it_arms(page, daemon, game):
    def fill():
        return page.run("const c = document.getElementById('zones-layer');"
                        "return c.getContext('2d').getImageData(c.width / 2 + 9, c.height / 2 + 9, 1, 1).data[3]")

    def friday_at(hour):
        return datetime.datetime(2030, 1, 4, hour, tzinfo=datetime.timezone(datetime.timedelta(hours=9))).timestamp()

    daemon.write_zones({**ZONES, "timezone": "Asia/Tokyo", "zones": [{**SQUARE, "armed": "raid"}],
                        "schedules": {"raid": [{"days": ["fri"], "from": "18:00", "to": "22:00"}]}})
    game.report(["raider", "red", *INSIDE], date=friday_at(19))
    page.click("#zones-tab")
    page.sees("#zone-list", "· armed until Fri", "22:00")
    page.keep_notices()
    armed_fill = wait_until(fill)
    game.report(date=friday_at(23))
    page.sees("#zone-list", "disarmed until Fri", "18:00")
    page.sees("#notes", "disarmed")
    wait_until(lambda: 0 < fill() < armed_fill / 2)


def test_an_inbound_jet_has_a_track_and_newcomers_are_announced(page, timed_game):
    timed_game.ok("zone.set", world="w", zone={"id": "A", "warn": 600, "repeat": 0})
    page.listen()
    page.keep_notices()
    for step in range(3):
        timed_game.report(["jet", "red", -90 + step / 8, 0, 50], time=step)
    page.sees("#notes", "Inbound to A", "jet (red)", "from the west")
    page.hears(INBOUND_HZ)
    assert wait_until(lambda: page.painted("live", "inbound"))[0] < -100
    timed_game.report(["jet", "red", *RING], time=3)
    wait_until(lambda: not page.painted("live", "inbound"))
    timed_game.report(["second", "red", *RING], time=4)
    page.hears(ESCALATE_HZ)
    page.sees("#event-list", "INBOUND", "ESCALATE", "2 in the band")
    page.lists("#alarm-list .badge", ["▲ alarm"])


def test_a_capture_shows_its_progress(page, timed_game):
    timed_game.ok("zone.set", world="w", zone={"id": "A", "capture": {"seconds": 100}})
    timed_game.report(["raider", "red", *INSIDE], time=0)
    timed_game.report(time=40)
    page.click("#zones-tab")
    page.sees("#zone-list", "red capturing, 4")
    # The dial has gone less than half way round, clockwise from the top.
    assert wait_until(lambda: page.painted("live", "faction-1"))[0] > 5
    timed_game.report(["guard", "blue", *INSIDE], time=50)
    page.sees("#zone-list", "contested")
    timed_game.report(gone=["guard"], time=60)
    timed_game.report(time=200)
    page.sees("#zone-list", "red · polygon", "this mission")
    page.click("#events-tab")
    page.sees("#event-list", "Captured by red", "Contested")
