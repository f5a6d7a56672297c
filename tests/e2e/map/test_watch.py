"""Watching a world in a real browser."""

import re
import shutil

import pytest
from daemon import FACTIONS, INSIDE, OUTSIDE, RING, SQUARE, Daemon, wait_until
from selenium.webdriver.common.keys import Keys

# Nothing ends by itself, however slowly a test runs.
STEADY = {"offline_after": 3600}
ZONES = {"timeout": 0, "factions": FACTIONS, "zones": [SQUARE]}
BREACH_HZ, OFFLINE_HZ = 988, 440
CAMP = {"id": "hidden-camp", "owner": "red", "ring": 20, "circle": {"center": [300, 50], "radius": 60}}
ADMIN, BLUE, SENDER = "ädmin" * 4, "blue" * 4, "send" * 4
TOKENS = [{"name": "admin", "secret": ADMIN, "can": ["admin"]}, {"name": "game", "secret": SENDER, "can": ["send"]},
          {"name": "blue", "secret": BLUE, "can": ["watch"], "owners": ["blue"]}]


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, ZONES, STEADY) as started:
        yield started


def feed(page):
    """The types of the events listed, oldest first."""
    return page.run("return [...document.querySelectorAll('#event-list .badge')].map(b => b.classList[1])")[::-1]


def shows_how_long(page):
    wait_until(lambda: re.fullmatch(r"\d:\d\d", page.text("#alarm-list time")))


def test_an_approach_shows_as_an_alarm_then_a_breach(page, daemon):
    game = daemon.connect()
    game.report(["raider", "red", *OUTSIDE])
    page.open(daemon, query="")
    page.sees("#alarms", "All clear")
    assert page.painted("alarms", "alarm") == 0
    page.listen()

    game.report(["raider", "red", *RING, {"label": "Raider One"}])
    page.sees("#alarm-list", "ALARM", "Raider One (red)")
    shows_how_long(page)
    wait_until(lambda: page.painted("alarms", "alarm") and page.painted("entities", "faction-1"))
    assert "1 alarm" in page.browser.title
    game.report(["raider", "red", *INSIDE])
    page.sees("#alarm-list", "BREACH")
    wait_until(lambda: page.painted("alarms", "breach") and BREACH_HZ in page.run("return notes"))
    game.report(["raider", "red", *OUTSIDE])
    page.sees("#alarms", "All clear")
    wait_until(lambda: feed(page) == ["online", "enter", "alarm", "enter", "breach", "exit", "clear"])

    page.click("#event-kinds option[value=alarms]")
    assert feed(page) == ["online", "alarm", "breach", "clear"]
    page.find("#event-search").send_keys("breach")
    assert feed(page) == ["breach"]
    page.click("#event-list .row")
    page.sees("#inspector", "x 50, z 50", "Inside, 50 from the edge")


def test_a_restart_is_survived_without_holes(page, daemon):
    daemon.connect().report(["raider", "red", *RING])
    page.open(daemon)
    page.sees("#alarm-list", "ALARM")
    shows_how_long(page)
    page.listen()
    daemon.kill()
    page.sees("#banners", "Connection lost")
    wait_until(lambda: page.browser.title.startswith("Out of date") and OFFLINE_HZ in page.run("return notes"))

    # These happen while the page has no way to hear of them.
    with Daemon(daemon.folder, ZONES, {**STEADY, "http": "off"}) as unseen:
        for place in (INSIDE, OUTSIDE, RING):
            unseen.connect().report(["raider", "red", *place])
    daemon.start()
    wait_until(lambda: feed(page) == ["online", "enter", "alarm", "enter", "breach", "exit", "clear", "enter", "alarm"])
    page.sees("#link", "Live")
    page.sees("#alarm-list", "ALARM")
    assert page.text("#banners") == ""

    daemon.stop()
    shutil.rmtree(daemon.data)
    daemon.start()
    page.sees("#event-list", "Some events are missing")
    daemon.connect().report(["other", "red", *INSIDE])
    page.sees("#alarm-list", "BREACH", "other")


def test_silence_and_a_failed_reload_are_shown(page, daemon):
    daemon.connect().report(["raider", "red", *OUTSIDE])
    page.open(daemon)
    daemon.write_zones("zones: [{id: A, ring: wide}]")
    page.sees("#banners", "The last reload failed", "zones.yaml:1:")
    daemon.write_zones({**ZONES, "zones": [SQUARE, CAMP]})
    page.sees("#zone-count", "2")
    wait_until(lambda: page.text("#banners") == "")
    daemon.write_settings({"offline_after": 1})
    daemon.connect().ok("reload")
    page.sees("#banners", "World offline")
    page.sees("#alarms", "Nothing is being watched")
    assert page.browser.title == "Offline · w · Picket"


def test_an_abridged_state_loses_no_alarm_and_says_nobody_has_gone(page, tmp_path):
    long, zone_count = "x" * 120, 40
    zones = [{**SQUARE, "id": f"zone-{i}"} for i in range(zone_count)]
    with Daemon(tmp_path, {**ZONES, "factions": {"*": {"others": "enemy"}}, "zones": zones}, STEADY) as daemon:
        game = daemon.connect()
        game.report(*([f"{long}{i}", long, *INSIDE, {"label": long}] for i in range(2000)))
        page.open(daemon)
        page.sees("#banners", "Too many to name")
        page.sees("#alarm-count", str(zone_count))
        details = page.run("return [...document.querySelectorAll('#alarm-list .detail')].map(e => e.textContent)")
        assert "Intruders not listed" in details
        assert all(text.startswith(("At least", "Intruders not listed")) for text in details)


def test_a_name_full_of_markup_stays_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)><b>\"'&amp;,"
    zones = {"timeout": 0, "factions": {"*": {"others": "enemy"}},
             "zones": [{**SQUARE, "id": f"i{markup}", "name": f"n{markup}", "owner": f"o{markup}"}]}
    with Daemon(tmp_path, zones, STEADY) as daemon:
        daemon.connect().report([f"e{markup}", f"f{markup}", *INSIDE, {"label": f"l{markup}", "kind": markup}],
                                world=f"w{markup}")
        page.open(daemon, query="")
        page.sees("#alarm-list", f"n{markup}", f"l{markup} (f{markup})")
        page.sees("#event-list", f"n{markup}", f"l{markup}")
        page.sees("#legend", f"f{markup}")
        page.sees("#worlds", f"w{markup}")
        page.click_map((0, 0))
        page.sees("#inspector", f"n{markup}", f"e{markup}")
        page.click("#zones-tab")
        page.sees("#zone-list", f"i{markup}", f"o{markup}")
        page.click("#inspector li button")
        page.fill("ring", "<b>")
        page.sees("#errors", "<b>")
        assert page.run("return document.querySelectorAll('b, img:not(h1 img)').length") == 0
        page.click("#cancel")

        # Were a name ever to become markup, the policy would still keep it from running.
        page.run("document.body.insertAdjacentHTML('beforeend', '<img src=x onerror=\"window.ran = true\">')")
        assert "Content Security Policy" in wait_until(page.faults)[0]
        assert page.run("return window.ran") is None


def test_a_token_bounded_to_one_owner_sees_nothing_of_another(page, tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [SQUARE, CAMP]}, {**STEADY, "tokens": TOKENS}) as daemon:
        daemon.connect(ADMIN).report(["raider", "red", *RING], ["hidden-spy", "blue", 300, 0, 50],
                                     ["hidden-stray", "hidden-faction", 200, 0, 50])
        page.browser.get(f"http://127.0.0.1:{daemon.http_port}/")
        page.sign_in("not the right token")
        page.sees("#sign-in", "does not accept")
        page.sign_in(SENDER)
        page.sees("#sign-in", "cannot watch")
        page.sign_in(ADMIN)
        page.sees("#alarm-list", "hidden-camp", "hidden-spy")
        page.click("#sign-out")

        page.sign_in(BLUE)
        page.sees("#alarm-list", "raider")
        page.sees("#event-list", "raider")
        daemon.write_zones({**ZONES, "zones": [{**SQUARE, "name": "Renamed"}, CAMP]})
        page.sees("#alarm-list", "Renamed")
        assert "hidden-" not in page.run("return document.body.textContent")
        assert page.text("#legend").split() == ["blue", "0", "red", "1"] and page.text("#tools") == ""
        assert page.painted("entities", "faction-0") == 0 and page.painted("zones", "faction-1") == 0
        addresses = page.run("return performance.getEntries().map(entry => entry.name).concat(location.href)")
        assert not any(BLUE in address for address in addresses)
        assert all(f"//127.0.0.1:{daemon.http_port}/" in address for address in addresses if "//" in address)

        daemon.write_settings({**STEADY, "tokens": TOKENS[:1]})
        daemon.connect(ADMIN).ok("reload")
        page.sees("#sign-in", "does not accept")
        assert "raider" not in page.run("return document.body.textContent")


def test_a_background_on_a_phone_in_the_dark(page, tmp_path):
    (tmp_path / "ground.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>')
    worlds = [{"match": "*", "zones": "zones.yaml",
               "background": {"image": "ground.svg", "bounds": [[0, 0], [100, 50]]}}]
    with Daemon(tmp_path, ZONES, {**STEADY, "worlds": worlds, "tokens": TOKENS}) as daemon:
        daemon.connect(ADMIN).report(["raider", "red", *RING])
        page.emulate(360, 740, "dark", is_phone=True)
        page.open(daemon, token=ADMIN)
        page.sees("#alarm-list", "ALARM")
        image = page.find("#map img")
        wait_until(lambda: image.get_property("naturalWidth") == 8)
        assert image.rect["width"] == pytest.approx(2 * image.rect["height"], abs=3)
        assert page.run("return [innerWidth, document.documentElement.scrollWidth]") == [360, 360]
        assert page.run("return getComputedStyle(document.body).backgroundColor") == "rgb(23, 28, 36)"


def test_worlds_are_chosen_or_named(page, daemon):
    page.browser.get(f"http://127.0.0.1:{daemon.http_port}/")
    page.sees("#choose", "No game has reported yet")
    page.press("later", Keys.ENTER)
    page.sees("#banners", "World offline")
    daemon.connect().report(["raider", "red", *RING], world="busy")
    page.click("#worlds option[value=busy]")
    page.sees("#alarm-list", "raider")
