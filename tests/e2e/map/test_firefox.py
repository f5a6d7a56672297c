"""The main paths, in Firefox."""

import pytest
from daemon import INSIDE, OUTSIDE, RING, Daemon, wait_until
from map_page import ADMIN, RECORDING, TOKENS, ZONES, Page, edits_of, zones_of
from marionette import start_firefox
from selenium.webdriver.common.keys import Keys

BREACH_HZ = 988
NOTE_FAULTS = """window.faults = [];
    addEventListener('error', event => window.faults.push(event.message));
    addEventListener('unhandledrejection', event => window.faults.push(String(event.reason)));"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with start_firefox(tmp_path_factory.mktemp("firefox")) as started:
        started.set_window_rect(width=1280, height=900)
        yield started


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, ZONES, {**RECORDING, "tokens": TOKENS}) as started:
        yield started


@pytest.fixture
def game(daemon):
    return daemon.connect(ADMIN)


@pytest.fixture
def page(firefox, daemon, game):
    game.report(["raider", "red", *OUTSIDE, {"label": "Anna"}])
    page = Page(firefox)
    page.open(daemon, query="", token=ADMIN)
    page.run(NOTE_FAULTS)
    page.click("#world-list a")
    page.sees("#legend", "red")
    yield page
    assert page.run("sessionStorage.clear(); return window.faults") == []
    firefox.get("about:blank")


def test_a_raid_is_watched_searched_and_played_back(page, game):
    page.listen()
    for place in (RING, INSIDE):
        game.report(["raider", "red", *place, {"label": "Anna"}])
    page.sees("#alarm-list", "BREACH", "Anna")
    page.hears(BREACH_HZ)
    wait_until(lambda: page.painted("alarms", "breach") and page.painted("entities", "faction-1"))
    page.click("#players-tab")
    page.type("#player-search", "anna", Keys.ENTER)
    page.sees("#card", "Intruder at A")
    game.report(["raider", "red", *OUTSIDE, {"label": "Anna"}])
    page.sees("#alarms", "All clear")
    page.sees("#card", "Does not count")

    page.click("#events-tab")
    page.type("#event-search", "anna breach")
    page.has_feed("breach")
    page.click("#event-list .row")
    page.sees("#link", "In the past")
    page.sees("#card", "x 50, z 50", "Intruder at A")
    page.type("#speed", "20")
    page.click("#play")
    page.sees("#link", "Live")


def test_a_zone_is_drawn_reshaped_contested_and_undone(page, game):
    page.click("#draw-polygon")
    page.click_map((-420, -100), (-320, -100), (-320, 0), (-420, 0), (-420, -100))
    page.fill("owner", "blue")
    page.apply()
    drawn = zones_of(game)["zone-1"]["polygon"]
    assert len(drawn) == 4

    page.edit("zone-1")
    page.drag("point 2", 60, 0)
    game.ok("zone.set", world="w", zone={"id": "zone-1", "hold": 9})
    before = edits_of(game)
    page.sees("#conflict", "Hold: none → 9")
    page.click("#keep-mine")
    page.apply()
    zone = zones_of(game)["zone-1"]
    assert zone["hold"] == 9 and zone["owner"] == "blue" and zone["polygon"][1][0] > drawn[1][0]
    page.undo()
    assert edits_of(game) == before


def test_a_restart_is_survived(page, daemon):
    daemon.kill()
    page.sees("#banners", "Connection lost")
    daemon.start()
    daemon.connect(ADMIN).report(["raider", "red", *INSIDE])
    page.sees("#alarm-list", "BREACH")
    page.hides("#banners")
