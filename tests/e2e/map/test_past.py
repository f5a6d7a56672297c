"""Going back in time."""

import datetime
import time

import pytest
from daemon import INSIDE, OUTSIDE, Daemon, wait_until
from map_page import RECORDING, ZONES
from selenium.webdriver.common.keys import Keys


@pytest.fixture
def daemon(tmp_path):
    """A raid that is over, on a zone that has since been renamed. The recorder goes by the real time."""
    with Daemon(tmp_path, ZONES, RECORDING) as started:
        game = started.connect()
        for x in (-140, -100, -20, 50, 200):
            game.report(["raider", "red", x, 0, 50, {"label": "Anna"}])
            time.sleep(1.1 if x == -140 else 0.2)
        game.ok("zone.set", world="w", zone={"id": "A", "name": "Renamed"})
        game.report(gone=["raider"])
        yield started


def link_to(event):
    moment = datetime.datetime.fromtimestamp(event["at"] // 1000, datetime.timezone.utc)
    return f"?world=w&at={moment:%Y-%m-%dT%H:%M:%S}.{event['at'] % 1000:03}Z"


def test_a_click_on_an_event_shows_that_moment_and_links_to_it(page, daemon, game):
    page.type("#event-search", "breach")
    page.has_feed("breach")
    page.click("#event-list .row")
    page.sees("#link", "In the past")
    page.sees("#card", "Anna", "x 50, z 50", "Intruder at A")
    wait_until(lambda: page.painted("alarms", "breach"))
    assert wait_until(lambda: page.painted("tracks", "faction-1"))[0] < -50
    assert page.text("#tools") == ""
    link = link_to(game.history(type="breach")[0])
    wait_until(lambda: page.browser.current_url.endswith(link))

    # The present is still watched.
    game.report(["other", "red", *INSIDE], world="elsewhere")
    page.sees("#alarm-list", "elsewhere")
    page.open(daemon, link)
    page.click("#zones-tab")
    page.lists("#zone-list .title", ["A"])
    wait_until(lambda: page.painted("alarms", "breach"))
    page.click("#go-live")
    page.lists("#zone-list .title", ["Renamed"])
    wait_until(lambda: not page.painted("alarms", "breach") and page.browser.current_url.endswith("?world=w"))


def test_the_timeline_is_marked_dragged_stepped_and_played(page, daemon, game):
    page.sees("#timeline", "Live")
    wait_until(lambda: page.run("""const c = document.getElementById('marks');
        return c.getContext('2d').getImageData(0, 5, c.width, 1).data.some(Boolean)"""))
    page.click("#earlier-alarm")
    page.sees("#card", "x 50, z 50")
    page.click("#earlier-alarm")
    page.sees("#card", "x -20, z 50")
    scrub = page.find("#scrub")
    page.mouse().click_and_hold(scrub).move_by_offset(-scrub.rect["width"] // 2, 0).release().perform()
    page.sees("#card", "x -140, z 50", "Does not count")
    start = int(scrub.get_property("value"))
    page.press(Keys.ARROW_RIGHT)
    wait_until(lambda: int(scrub.get_property("value")) == start + 1000)

    page.type("#speed", "0.01")
    page.click("#play")
    wait_until(lambda: start + 1000 < int(scrub.get_property("value")) < start + 1400)
    game.report(["late", "red", *OUTSIDE])
    page.type("#speed", "50")
    page.sees("#link", "Live")


def test_a_moment_that_was_not_recorded_says_so(page, daemon):
    page.open(daemon, "?world=w&at=2020-01-01T00:00:00Z")
    page.sees("#past-note", "Nothing was recorded")


def test_a_card_forgets_the_zone_of_a_past_event_on_going_live(page, daemon, game):
    game.ok("zone.set", world="w", zone={"id": "B", "owner": "blue", "circle": {"center": [900, 0], "radius": 20}})
    game.report(["raider", "red", 900, 0, 0])
    page.type("#event-search", "A breach")
    page.lists("#event-list .title", ["Renamed"])
    page.click("#event-list .row")
    page.sees("#card", "Intruder at A")
    page.click("#go-live")
    page.sees("#card", "Intruder at B")
    assert page.find("#card-zone").get_property("value") == ""
