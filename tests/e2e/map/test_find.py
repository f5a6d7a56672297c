"""Finding old events, and players."""

import datetime

import pytest
from daemon import INSIDE, OUTSIDE, RING, SQUARE, Daemon, wait_until
from map_page import STEADY, ZONES
from selenium.webdriver.common.keys import Keys


def test_the_feed_reaches_past_the_last_thousand_events(page, daemon):
    game = daemon.connect()
    game.report(["raider", "red", *INSIDE])
    for step in range(8):
        game.report(*([i, "blue", *(OUTSIDE if step % 2 else RING)] for i in range(150)))
    page.open(daemon)
    page.has_feed("online", "enter", "alarm", "breach")
    day = datetime.date.fromtimestamp(game.history(type="breach")[0]["at"] / 1000)
    page.sees("#event-list .group", str(day.day), str(day.year))
    assert "Today" in page.text("#event-list .group") or day != datetime.date.today()

    page.click("#event-kinds option[value=all]")
    wait_until(lambda: len(page.feed()) == 100)
    page.click("#older")
    wait_until(lambda: page.feed() == ["enter"] * 50 + ["exit"] * 150)
    page.type("#event-search", "BREACH raider")
    page.has_feed("breach")
    page.sees("#no-events", "No older events")


def test_every_word_must_match_and_a_whole_name_matches_only_itself(page, tmp_path):
    searches = {"outpost_1 breach": ["outpost_1"], "outpost_ breach": ["outpost_12", "outpost_1"],
                "north FORT": ["North fort"] * 3, "#8 enter": ["outpost_1"], '"bo" breach': [],
                "bob breach": ["outpost_1"], "bob north fort": [], "bo breach": ["outpost_12", "outpost_1"]}
    zones = [{"id": "outpost_1"}, {"id": "outpost_12"}, {"id": "f", "name": "North fort"}]
    zones = [{**zone, "owner": "blue", "circle": {"center": [300 * i, 0], "radius": 50}}
             for i, zone in enumerate(zones)]
    with Daemon(tmp_path, {**ZONES, "zones": zones}, STEADY) as daemon:
        for i, (entity, label) in enumerate([(8, "Bob"), (80, "Bobby"), (81, "Cy")]):
            daemon.connect().report([entity, "red", 300 * i, 0, {"label": label}])
        page.open(daemon)
        for search, titles in searches.items():
            page.type("#event-search", search)
            page.lists("#event-list .title", titles)
            page.sees("#no-events", "kept")


def test_a_player_is_found_in_another_world_and_their_card_stays_fresh(page, game):
    def report(*place, faction="red"):
        game.report([7656, faction, *place, {"label": "Anna Berg", "kind": "heli"}], world="other")

    game.ok("zone.set", world="other", zone={**SQUARE, "height": {"max": 100}})
    report(5000, 0, 7000)
    page.press("/")
    page.press("berg ann")
    page.sees("#player-list", "Anna Berg", "other")
    page.type("#player-search", "7656", Keys.ENTER)
    page.sees("#card", "Anna Berg", "x 5000, z 7000", "Does not count at A")
    assert wait_until(lambda: page.painted("entities", "accent")) == pytest.approx([0, 0], abs=3)

    report(50, 400, 50)
    page.sees("#card", "x 50, z 50", "height 400")
    page.sees("#card-reasons .height", "Anna Berg is", "400", "100")
    report(*INSIDE, faction="blue")
    page.sees("#card-reasons .relation", "Does not count")
    report(*INSIDE)
    page.sees("#card-reasons", "Intruder at A")
    assert page.painted("entities", "accent")
    game.report(world="other", gone=[7656])
    page.sees("#card", "Not on the map now", "Not known")


def test_the_feed_and_the_search_call_a_zone_by_its_name_in_every_world(page, daemon):
    game = daemon.connect()
    game.ok("zone.set", world="other", zone={"id": "A", "name": "North fort", "ring": 60})
    game.report(["raider", "red", *RING], world="other")
    page.open(daemon, query="")
    page.click("#event-kinds option[value=all]")
    page.lists("#event-list .title", ["North fort", "North fort", "Game reporting", "Zone edited"])
    page.sees("#event-list", "North fort · name, band width")
    game.ok("zone.set", world="other", zone={"id": "A", "name": "Keep"})
    page.lists("#event-list .title", ["Zone edited", "Keep", "Keep", "Game reporting", "Zone edited"])
    page.type("#event-search", "keep")
    page.has_feed("enter", "alarm")
    page.click("#players-tab")
    page.type("#player-search", "raider")
    page.sees("#player-list", "near Keep")
