"""Several worlds on one page."""

import subprocess

from daemon import INSIDE, OUTSIDE, RING, Daemon, wait_until
from map_page import ADMIN, BLUE, STEADY, TOKENS, VIEWER, ZONES
from selenium.webdriver.common.keys import Keys

BREACH_HZ = 988


def test_the_overview_has_the_worst_world_first(page, daemon):
    game = daemon.connect()
    for world, place in {"a": OUTSIDE, "b": RING, "c": INSIDE}.items():
        game.report(["raider", "red", *place], world=world)
    page.open(daemon, query="")
    page.lists("#world-list h3", ["c", "b", "a"])
    wait_until(lambda: page.browser.title == "◆ 2 alarms in 2 worlds · Picket")
    game.report(["raider", "red", *OUTSIDE], world="c")
    page.lists("#world-list h3", ["b", "a", "c"])

    page.tab_to("#world-list a")
    page.press(Keys.ENTER)
    page.sees("#legend", "red")
    assert page.browser.current_url.endswith("?world=b")
    page.browser.back()
    page.sees("#world-list", "a")


def test_a_breach_in_another_world_is_seen_and_heard_over_one_stream(page, daemon):
    game = daemon.connect()
    for world in ("w", "other", "third"):
        game.report(world=world)
    page.open(daemon)
    page.listen()
    page.click("#worlds option[value=third]")
    page.sees("#alarms", "All clear")

    game.report(["raider", "red", *INSIDE], world="other")
    page.sees("#alarm-list", "BREACH", "other")
    page.hears(BREACH_HZ)
    wait_until(lambda: page.browser.title == "◆ 1 alarm in other · third · Picket")
    assert "All clear" not in page.text("#alarms") and not page.painted("alarms", "breach")
    page.click("#alarm-list .row")
    wait_until(lambda: page.painted("alarms", "breach"))
    assert page.find("#worlds").get_property("value") == "other" and page.text("#sound") == "Sound on"
    assert sum(client["subscribes"] for client in game.ok("clients")["clients"]) == 1


def test_a_silent_world_is_no_all_clear(page, tmp_path):
    with Daemon(tmp_path, ZONES, {"offline_after": 1}) as daemon:
        game = daemon.connect()
        game.report(world="silent")
        page.open(daemon)
        wait_until(lambda: game.report() and "1 world offline" in page.text("#alarms"))
        assert "All clear" not in page.text("#alarms")


def test_a_world_without_enemies_is_no_all_clear_in_the_overview(page, daemon):
    game = daemon.connect()
    game.report()
    page.open(daemon, query="")
    page.sees("#alarms", "All clear")
    game.ok("relation.set", world="w", owner="blue", faction="red", relation="neutral")
    page.sees("#alarms", "No open alarms", "1 world with no enemies")
    page.sees("#world-list", "No enemies are set")


def test_a_token_that_is_not_told_of_rejected_rows_gets_no_all_clear(page, tmp_path):
    with Daemon(tmp_path, ZONES, {**STEADY, "tokens": TOKENS}) as daemon:
        daemon.connect(ADMIN).report(["raider", "red", "here", 0, 0])
        page.open(daemon, token=BLUE)
        page.sees("#alarms", "No open alarms", "not told of refused reports")


def test_the_first_screen_has_a_command_that_makes_a_world_report(page, daemon):
    page.open(daemon, query="")
    page.sees("#first-report", "No game has reported yet", "curl")
    subprocess.run(page.text("#first-command"), shell=True, check=True, capture_output=True)
    page.sees("#world-list", "test", "1 entity")
    page.type("#world-search", "later", Keys.ENTER)
    page.sees("#banners", "No game has reported as this world")
    page.sees("#zone-count", "1")


def test_a_mistyped_or_forbidden_world_says_so_and_offers_the_others(page, tmp_path):
    settings = {**STEADY, "tokens": TOKENS, "worlds": [{"match": "w*", "zones": "zones.yaml"}]}
    with Daemon(tmp_path, ZONES, settings) as daemon:
        for world in ("w", "west"):
            daemon.connect(ADMIN).report(["raider", "red", *INSIDE], world=world)
        page.open(daemon, "?world=vest", token=ADMIN)
        page.sees("#refusal", "There is no world “vest”")
        page.lists("#world-list h3", ["w", "west"])
        page.click("#sign-out")
        page.open(daemon, "?world=west", token=VIEWER)
        page.sees("#refusal", "This token may not see “west”")
        page.lists("#world-list h3", ["w"])
        page.sees("#link", "Live")
        page.lists("#alarm-count", ["1"])
        page.click("#world-list a")
        page.sees("#alarm-list", "raider")
