"""Nothing that matters is covered or cut short, on a phone or a desktop."""

import pytest
from daemon import INSIDE, OUTSIDE, SQUARE, Daemon, wait_until
from map_page import RECORDING, ZONES

LONG_WORLD = "takistan-conflict-hardcore-first-person-eu-2"
# Whether a finger would find the element near each of its corners.
IS_UNCOVERED = """
    const e = document.querySelector(arguments[0]), {left, right, top, bottom} = e.getBoundingClientRect();
    const isOnTop = (x, y) => e.contains(document.elementFromPoint(x, y));
    return [left + 4, right - 4].every(x => isOnTop(x, top + 4) && isOnTop(x, bottom - 4))"""


@pytest.fixture
def daemon(tmp_path):
    zones = {**ZONES, "zones": [{**SQUARE, "name": "The old airfield north of the river"}]}
    with Daemon(tmp_path, zones, RECORDING) as started:
        yield started


def shows_whole(page, *selectors):
    for selector in selectors:
        page.expect(lambda wanted=selector: page.run(IS_UNCOVERED, wanted), bool, f"all of {selector}")


@pytest.mark.parametrize("size", [(360, 640), (412, 860)])
def test_a_card_on_a_phone_covers_neither_the_map_nor_the_alarm_nor_the_tabs(page, daemon, size):
    daemon.connect().report(*([i, "red", *INSIDE, {"label": f"Soldier {i}"}] for i in range(30)))
    page.emulate(*size, is_phone=True)
    page.open(daemon)
    page.sees("#alarm-list", "BREACH")
    assert page.find("#map").rect["height"] > size[1] / 2
    page.click("#players-tab")
    page.sees("#player-list", "Soldier 0")
    assert page.find("#players").rect["height"] > size[1] / 3
    shows_whole(page, "#alarm-list .row")

    page.click("#player-list .row")
    page.sees("#card", "Intruder at")
    shows_whole(page, "#alarm-list .row", "#events-tab", "#relations-tab", "#card-close", "#card-reasons strong")
    ground = page.find("#map").rect
    assert ground["height"] > size[1] / 4 and ground["y"] + ground["height"] <= page.find("#card").rect["y"] + 1
    wait_until(lambda: page.painted("entities", "accent"))

    page.click("#events-tab")
    page.sees("#event-list", "BREACH")
    page.click("#fold")
    page.hides("#event-list")
    page.sees("#card", "Soldier 0")


@pytest.mark.parametrize("size", [(360, 740), (1280, 800)])
def test_the_name_of_another_world_is_shown_whole(page, game, size):
    def shows_the_world_in(place):
        page.sees(f"{place} .world-name", LONG_WORLD)
        shows_whole(page, f"{place} .world-name")
        assert page.run("const e = document.querySelector(arguments[0]); return e.scrollWidth <= e.clientWidth",
                        f"{place} .world-name")

    page.emulate(*size, is_phone=size[0] < 640)
    page.keep_notices()
    game.report(["raider", "red", *OUTSIDE], world=LONG_WORLD)
    game.report(["raider", "red", *INSIDE], world=LONG_WORLD)
    page.sees("#alarm-list", "BREACH")
    shows_the_world_in("#alarm-list")
    game.report(gone=["raider"], world=LONG_WORLD)
    page.hides("#alarm-list")
    shows_the_world_in("#notes")


@pytest.mark.parametrize("size", [(390, 740), (740, 360)])
def test_a_breach_elsewhere_is_shown_while_editing_on_a_phone(page, daemon, size):
    game = daemon.connect()
    game.report()
    page.emulate(*size, is_phone=True)
    page.open(daemon)
    page.edit("The old airfield north of the river")
    game.report(["raider", "red", *INSIDE], world="other")
    page.sees("#alarm-list", "BREACH", "other")
    shows_whole(page, "#alarm-list .badge", "#alarm-list .world-name", "#apply", "#editor [name=id]")


def test_a_card_of_the_past_ends_above_the_timeline_of_a_phone_on_its_side(page, daemon):
    daemon.connect().report(["raider", "red", *INSIDE])
    page.emulate(740, 360, is_phone=True)
    page.open(daemon)
    page.sees("#event-list", "BREACH")
    page.find("#timeline:not([hidden])")
    page.click("#event-list button")
    page.sees("#link", "In the past")
    page.sees("#card", "Intruder at")
    card = page.find("#card").rect
    assert card["y"] + card["height"] <= page.find("#timeline").rect["y"]
