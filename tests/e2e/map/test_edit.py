"""Shaping zones in a real browser."""

import pytest
import yaml
from daemon import INSIDE, OUTSIDE, SQUARE, ZONES, Daemon, wait_until
from selenium.webdriver.common.keys import Keys


@pytest.fixture
def game(tmp_path, page):
    with Daemon(tmp_path, {**ZONES, "timeout": 0, "defaults": {"hold": 5}}, {"offline_after": 3600}) as daemon:
        client = daemon.connect()
        client.report()
        page.open(daemon)
        yield client
        # A page with a draft asks before it is left.
        page.run("document.getElementById('cancel').click()")


def zones(game):
    return {zone["id"]: zone for zone in game.ok("zones", world="w")["zones"]}


def apply(page, button="#apply"):
    page.click(button)
    wait_until(lambda: page.text("#toast") and not page.text("#editor"))


def edit_first(page):
    page.click("#zones-tab")
    page.click("#zone-list .quiet")


def handle(page, name):
    return page.find(f".handle[title='{name}']")


def centre_of(page, name):
    box = handle(page, name).rect
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(page, name, x, y):
    page.mouse().drag_and_drop_by_offset(handle(page, name), x, y).perform()


def test_a_zone_drawn_with_the_mouse_raises_an_alarm(page, game):
    corners = [(-420, -100), (-320, -100), (-320, 0), (-420, 0)]
    expected = [page.ground_at(*corner) for corner in corners]
    game.report(["raider", "red", *page.ground_at(-370, 30)])
    page.click("#draw-polygon")
    page.click_map(*corners, corners[0])
    for name, text in {"id": "A", "owner": "blue", "name": "Outpost", "ring": "20", "max": "80"}.items():
        page.fill(name, text)
    page.sees("#errors", 'already a zone "A"')
    page.fill("id", "outpost")
    wait_until(lambda: page.find("[name=hold]").get_attribute("placeholder") == "5")
    assert list(zones(game)) == ["A"]

    apply(page)
    page.sees("#alarm-list", "ALARM", "Outpost", "raider")
    assert zones(game)["outpost"] == {"id": "outpost", "name": "Outpost", "owner": "blue", "polygon": expected,
                                      "ring": 20, "height": {"max": 80}, "hold": 5}
    page.click("#toast button")
    page.sees("#alarms", "All clear")
    assert list(zones(game)) == ["A"]


def test_points_are_dragged_added_and_removed_with_errors_and_undo(page, game):
    edit_first(page)
    drag(page, "point 1", 300, -100)
    page.sees("#errors", "crosses")
    assert not page.find("#apply").is_enabled()
    page.press(Keys.CONTROL, "z")
    wait_until(lambda: page.text("#errors") == "")

    drag(page, "add after point 1", 0, 40)
    page.double_click(centre_of(page, "point 5"))
    page.fill("ring", "1,5")
    page.sees("#errors", "1,5")
    page.fill("ring", "")
    apply(page)
    first, added, *rest = zones(game)["A"]["polygon"]
    assert [first, *rest] == SQUARE["polygon"][:3] and added == pytest.approx([50, -19], abs=3)
    assert "ring" not in zones(game)["A"]
    page.sees("#zone-list", "changed")

    edit_first(page)
    apply(page, "#revert")
    assert game.ok("zones", world="w")["edited"] == {}


def test_the_band_is_shown_before_it_is_applied(page, game):
    def band_reaches(x):
        return page.run("const c = document.getElementById('draft-layer');"
                        "return c.getContext('2d').getImageData(c.width / 2 + arguments[0], c.height / 2 + 9, 1, 1)"
                        ".data[3] > 0", x)

    edit_first(page)
    # The zone is in the middle of the map. Its band ends at x = 150, and will end at 200.
    assert 160 < page.ground_at(260, 0)[0] < 190
    wait_until(lambda: band_reaches(150))
    assert not band_reaches(260)
    page.fill("ring", "100")
    wait_until(lambda: band_reaches(260))
    assert zones(game)["A"]["ring"] == 50


def test_emptied_fields_are_unset(page, game):
    game.ok("zone.set", world="w", zone={"id": "A", "name": "Old", "height": {"min": 1}, "kinds": ["tank"]})
    page.sees("#zone-count", "1 edited")
    before = zones(game)
    edit_first(page)
    for name in ("name", "owner", "min", "hold"):
        page.fill(name, "")
    apply(page)
    assert zones(game) == {"A": {"id": "A", "polygon": SQUARE["polygon"], "ring": 50, "kinds": ["tank"]}}
    page.click("#toast button")
    page.was_told("Undone")
    assert zones(game) == before


def test_a_delete_is_undone(page, game):
    before = zones(game)
    edit_first(page)
    apply(page, "#delete")
    page.sees("#zone-list", "deleted")
    assert zones(game) == {}
    page.click("#toast button")
    page.was_told("Undone")
    assert zones(game) == before


def test_a_rectangle_is_turned_and_the_result_downloaded_and_copied(page, game, tmp_path):
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    (left, top), (right, bottom) = page.ground_at(-100, -40), page.ground_at(100, 40)
    page.click("#draw-rectangle")
    page.click_map((-100, -40), (100, 40))
    drag(page, "turn", 68, 0)
    apply(page)
    rectangle = zones(game)["zone-1"]["rectangle"]
    assert rectangle["size"] == pytest.approx([right - left, top - bottom])
    assert rectangle["angle"] == pytest.approx(45, abs=2)

    page.click("#zones-tab")
    page.click("#download")
    wait_until((tmp_path / "w-zones.yaml").exists)
    text = wait_until((tmp_path / "w-zones.yaml").read_text)
    assert yaml.safe_load(text)["zones"] == list(zones(game).values())
    page.browser.execute_cdp_cmd("Browser.grantPermissions",
                                 {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
    page.click("#copy")
    page.was_told("Copied")
    assert page.run("return navigator.clipboard.readText()") == text


def test_a_circle_is_drawn_by_keyboard_alone(page, game):
    def tab_to(selector, *modifier):
        for _ in range(40):
            if page.run("return document.activeElement.matches(arguments[0])", selector):
                return
            page.press(*modifier, Keys.TAB)
        pytest.fail(f"Tab never reached {selector}")

    tab_to("#map")
    page.press(Keys.ENTER)
    page.sees("#inspector", "Inside")
    tab_to("#draw-circle")
    page.press(Keys.ENTER)
    page.press(Keys.ENTER)
    page.press(Keys.ARROW_RIGHT)
    wait_until(lambda: not page.run("return document.querySelector('.leaflet-pan-anim')"))
    page.press(Keys.ENTER)
    page.press("typed")
    tab_to(".handle[title=move]", Keys.SHIFT)
    page.press(Keys.SHIFT, Keys.ARROW_UP)
    tab_to("#apply")
    page.press(Keys.ENTER)
    circle = wait_until(lambda: zones(game).get("typed"))["circle"]
    # The arrow panned by 40 pixels, and the handle moved by 20.
    assert circle["center"] == pytest.approx([50, 50 + circle["radius"] / 2], abs=1) and circle["radius"] > 5


def test_a_point_is_dragged_by_touch(page, game):
    page.emulate(390, 800, is_phone=True)
    page.browser.refresh()
    edit_first(page)
    x, y = centre_of(page, "point 3").values()
    for kind, shift in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", None)):
        fingers = [] if shift is None else [{"x": x + shift, "y": y}]
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    wait_until(page.find("#apply").is_enabled)
    apply(page)
    moved = zones(game)["A"]["polygon"][2]
    assert moved[0] > 120 and moved[1] == pytest.approx(100, abs=1)


def test_a_deletion_that_is_undone_or_restored_leaves_the_zone_to_the_file(page, game):
    def is_as_in_file():
        reply = game.ok("zones", world="w")
        return not reply["edited"] and not reply["pinned"]

    for button in ("#toast button", "#zone-list .quiet[aria-label^=Restore]"):
        edit_first(page)
        apply(page, "#delete")
        assert not is_as_in_file()
        page.click(button)
        wait_until(is_as_in_file)
        page.sees("#zone-list", "Edit")
    game.ok("zone.set", world="w", zone={"id": "A", "owner": "blue"})
    page.sees("#zone-list", "pinned")
    edit_first(page)
    apply(page, "#revert")
    assert is_as_in_file()


def test_an_owner_without_enemies_gets_a_warning(page, game):
    edit_first(page)
    page.fill("owner", "Blue")
    page.sees("#warnings", "only in case", "never alarms")


def test_an_alarm_that_is_over_at_once_is_noted(page, game):
    game.ok("zone.set", world="w", zone={"id": "A", "hold": 0})
    for place in (INSIDE, OUTSIDE):
        game.report(["raider", "red", *place])
    page.sees("#passed", "raider (red) passed through")
