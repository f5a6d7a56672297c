"""Shaping zones in a real browser."""

import pytest
import yaml
from daemon import INSIDE, SQUARE, Daemon, wait_until
from map_page import STEADY, ZONES, edits_of, zones_of
from selenium.webdriver.common.keys import Keys

CORNERS = [(-420, -100), (-320, -100), (-320, 0), (-420, 0)]
SCHEDULES = {"timezone": "UTC", "schedules": {"raid": [{"from": "18:00", "to": "22:00"}]}}


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, {**ZONES, **SCHEDULES, "defaults": {"hold": 5}}, STEADY) as started:
        yield started


def test_a_zone_drawn_with_the_mouse_raises_an_alarm(page, game):
    expected = [page.ground_at(*corner) for corner in CORNERS]
    game.report(["raider", "red", *page.ground_at(-370, 30)])
    page.click("#draw-polygon")
    page.click_map(*CORNERS, CORNERS[0])
    for name, text in {"id": "A", "owner": "blue", "name": "Outpost", "ring": "20", "max": "80"}.items():
        page.fill(name, text)
    page.sees("#errors", 'already a zone "A"')
    page.fill("id", "outpost")
    wait_until(lambda: page.find("[name=hold]").get_property("placeholder") == "5")
    assert list(zones_of(game)) == ["A"]

    page.apply()
    page.sees("#alarm-list", "ALARM", "Outpost", "raider")
    assert zones_of(game)["outpost"] == {"id": "outpost", "name": "Outpost", "owner": "blue", "polygon": expected,
                                         "ring": 20, "height": {"max": 80}, "hold": 5}
    page.click("#toast button")
    page.sees("#alarms", "All clear")
    assert list(zones_of(game)) == ["A"]


def test_points_are_dragged_added_and_removed_with_errors_and_undo(page, game):
    page.edit()
    page.drag("point 1", 300, -100)
    page.sees("#errors", "crosses")
    assert not page.find("#apply").is_enabled() and wait_until(lambda: page.painted("draft", "on-breach"))
    page.press(Keys.CONTROL, "z")
    wait_until(lambda: page.text("#errors") == "" and not page.painted("draft", "on-breach"))

    page.drag("add after point 1", 0, 40)
    page.double_click(page.centre_of("[title='point 5']"))
    page.fill("ring", "1,5")
    page.sees("#errors", "1,5")
    page.fill("ring", "")
    page.apply()
    first, added, *rest = zones_of(game)["A"]["polygon"]
    assert [first, *rest] == SQUARE["polygon"][:3] and added == pytest.approx([50, -19], abs=3)
    assert "ring" not in zones_of(game)["A"]
    page.sees("#zone-list", "changed")

    page.edit()
    page.apply("#revert")
    assert game.ok("zones", world="w")["edited"] == {}


def test_the_band_is_shown_before_it_is_applied(page, game):
    def band_reaches(x):
        return page.run("const c = document.getElementById('draft-layer');"
                        "return c.getContext('2d').getImageData(c.width / 2 + arguments[0], c.height / 2 + 9, 1, 1)"
                        ".data[3] > 0", x)

    page.edit()
    # The zone is in the middle of the map. Its band ends at x = 150, and will end at 200.
    assert 160 < page.ground_at(260, 0)[0] < 190
    wait_until(lambda: band_reaches(150))
    assert not band_reaches(260)
    page.fill("ring", "100")
    wait_until(lambda: band_reaches(260))
    assert zones_of(game)["A"]["ring"] == 50


def test_emptied_fields_are_unset(page, game):
    game.ok("zone.set", world="w", zone={"id": "A", "name": "Old", "height": {"min": 1}, "kinds": ["tank"]})
    before = zones_of(game)
    page.edit("Old")
    for name in ("name", "owner", "min", "hold"):
        page.fill(name, "")
    page.apply()
    assert zones_of(game) == {"A": {"id": "A", "polygon": SQUARE["polygon"], "ring": 50, "kinds": ["tank"]}}
    page.undo()
    assert zones_of(game) == before


def test_a_rectangle_is_turned_and_the_result_downloaded_and_copied(page, game, tmp_path):
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    (left, top), (right, bottom) = page.ground_at(-100, -40), page.ground_at(100, 40)
    page.click("#draw-rectangle")
    page.click_map((-100, -40), (100, 40))
    page.drag("turn", 68, 0)
    page.apply()
    rectangle = zones_of(game)["zone-1"]["rectangle"]
    assert rectangle["size"] == pytest.approx([right - left, top - bottom])
    assert rectangle["angle"] == pytest.approx(45, abs=2)

    page.click("#zones-tab")
    lasting = zones_of(game)
    game.ok("zone.set", world="w", transient=True, zones=[{"id": "A", "owner": "red"}, {**SQUARE, "id": "camp"}])
    page.sees("#zone-list", "this mission")
    page.click("#download")
    page.was_told("leaves out 2 edits")
    wait_until((tmp_path / "w-zones.yaml").exists)
    text = wait_until((tmp_path / "w-zones.yaml").read_text)
    assert yaml.safe_load(text)["zones"] == list(lasting.values())
    page.browser.execute_cdp_cmd("Browser.grantPermissions",
                                 {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
    page.click("#copy")
    page.was_told("Copied")
    assert page.run("return navigator.clipboard.readText()") == text


def test_a_circle_is_drawn_by_keyboard_alone(page, game):
    page.tab_to("#map")
    page.press(Keys.ENTER)
    page.sees("#inspector", "Inside")
    page.tab_to("#draw-circle")
    page.press(Keys.ENTER)
    page.press(Keys.ENTER)
    page.press(Keys.ARROW_RIGHT)
    wait_until(lambda: not page.run("return document.querySelector('.leaflet-pan-anim')"))
    page.press(Keys.ENTER)
    page.press("typed")
    page.tab_to(".handle[title=move]", Keys.SHIFT)
    page.press(Keys.SHIFT, Keys.ARROW_UP)
    page.tab_to("#apply")
    page.press(Keys.ENTER)
    circle = wait_until(lambda: zones_of(game).get("typed"))["circle"]
    # The arrow panned by 40 pixels, and the handle moved by 20.
    assert circle["center"] == pytest.approx([50, 50 + circle["radius"] / 2], abs=1) and circle["radius"] > 5


def test_a_point_is_dragged_by_touch(page, game):
    page.emulate(390, 800, is_phone=True)
    page.browser.refresh()
    page.edit()
    x, y = page.centre_of("[title='point 3']").values()
    for kind, shift in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", None)):
        fingers = [] if shift is None else [{"x": x + shift, "y": y}]
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    wait_until(page.find("#apply").is_enabled)
    page.apply()
    moved = zones_of(game)["A"]["polygon"][2]
    assert moved[0] > 115 and moved[1] == pytest.approx(100, abs=1)


def test_an_owner_without_enemies_gets_a_warning(page, game):
    page.edit()
    page.fill("owner", "Blue")
    page.sees("#warnings", "only in case", "never alarm")


def test_errors_and_warnings_use_the_words_of_the_form(page, game):
    game.ok("zone.set", world="w", zone={"id": "A", "circle": {"center": [0, 0], "radius": 9}, "height": {"min": 2},
                                         "allow": ["anna"], "kinds": ["tank"], "capture": {"seconds": 60}})
    wrong = [("ring", "ring", '“Band width” must be a number, not "ring"'), ("warn", "-1", "“Warn ahead” must"),
             ("min", "low", "“Height from” must"), ("capture_min", "0", "“Least attackers” must"),
             ("max", "1", "“Height from” (2) is above “Height to” (1)"), ("capture_seconds", "x", "“Seconds to take"),
             ("deny", "anna", 'Id "anna" is in both “Guests” and “Always enemies”'), ("priority", "1.5", "“Priority”"),
             ("capture_by", "*", '"*" cannot be listed; with “By factions”'), ("allow", "a" * 200, "“Guests”")]
    page.click("#zones-tab")
    page.sees("#zone-list", "circle")
    page.edit()
    for name, text, opening in wrong:
        old = page.value(name)
        page.fill(name, text)
        page.expect(lambda: page.text("#errors"), lambda seen, words=opening: seen.startswith(words), opening)
        page.fill(name, old)
        page.hides("#errors")
    page.type("[data-key=radius]", "0")
    page.sees("#errors", "“Radius” must be above 0")
    page.find("[data-key=radius][aria-invalid]")
    page.type("[data-key=radius]", "9")
    page.fill("owner", "green")
    page.fill("ignore_kinds", "tank")
    page.sees("#warnings", "choose Add beside “Enemies”", "each of “Only kinds” is in “Ignored kinds”")
    assert not page.texts("#fields [aria-invalid]")


def test_a_double_click_finishes_a_polygon_with_all_its_corners(page, game):
    centre = page.centre_of("#map")
    for number, (clicked, (x, y)) in enumerate([(CORNERS[:3], CORNERS[3]), (CORNERS, CORNERS[0])], 1):
        page.click("#draw-polygon")
        page.click_map(*clicked)
        page.double_click({"x": centre["x"] + x, "y": centre["y"] + y})
        page.apply()
        assert len(zones_of(game)[f"zone-{number}"]["polygon"]) == 4


def test_a_crossing_is_marked_while_it_is_drawn(page, game):
    page.click("#draw-polygon")
    page.click_map((0, 0), (100, 100), (100, 0), (0, 100))
    assert wait_until(lambda: page.painted("sketch", "on-breach")) == pytest.approx([50, 50], abs=3)


def test_holes_are_cut_and_removed(page, game):
    page.edit()
    corners = [(-60, -60), (60, -60), (0, 50)]
    hole = [page.ground_at(*corner) for corner in corners]
    page.click("#add-hole")
    page.click_map(*corners, corners[0])
    page.apply()
    assert [sorted(ring) for ring in zones_of(game)["A"]["holes"]] == [sorted(hole)]
    page.edit()
    page.click("#remove-holes")
    page.apply()
    assert "holes" not in zones_of(game)["A"]


def test_the_fields_of_live_zones_are_set_and_set_aside(page, game):
    typed = {"repeat": "30", "warn": "20", "priority": "-2", "kinds": "tank, heli", "ignore_kinds": "sleeper",
             "deny": "7656", "capture_seconds": "45", "capture_min": "2", "capture_by": "red\nblue",
             "capture_kinds": "infantry"}
    before = zones_of(game)["A"]
    page.edit()
    for name, text in typed.items():
        page.fill(name, text)
    page.click("[name=capture_lasting]")
    page.click("[name=armed] option:last-child")
    page.apply()
    assert zones_of(game)["A"] == {
        **before, "repeat": 30, "warn": 20, "priority": -2, "kinds": ["tank", "heli"], "ignore_kinds": ["sleeper"],
        "deny": ["7656"], "armed": "raid",
        "capture": {"seconds": 45, "min": 2, "by": ["red", "blue"], "kinds": ["infantry"], "lasting": True}}

    page.edit()
    assert page.value("capture_by") == "red\nblue" and page.text("details:has([name=warn])[open]")
    for name in list(typed)[:7]:
        page.fill(name, "")
    page.click("[name=armed] option:first-child")
    page.apply()
    assert zones_of(game)["A"] == before


def test_a_guest_is_added_by_name_and_the_file_keeps_its_say(page, daemon, game):
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "name": "Base", "allow": ["Doe, John"]}]})
    game.report([7656, "red", *INSIDE, {"label": "Anna"}])
    page.sees("#alarm-list", "Anna")
    page.edit("Base")
    page.find("[name=allow]").send_keys("\nanna", Keys.TAB)
    page.sees("#allow-names", "Anna")
    page.apply()
    assert zones_of(game)["A"]["allow"] == ["Doe, John", "7656"]
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "allow": ["other"]}]})
    wait_until(lambda: zones_of(game)["A"]["allow"] == ["other", "7656"])


def test_a_zone_is_put_on_an_anchor_and_edited_there(page, game):
    game.report(["truck", "blue", 1000, 0, 2000])
    page.sees("#legend", "1")
    page.edit()
    page.fill("follow", "truck")
    page.click("[name=rotate]")
    page.apply()
    zone = zones_of(game)["A"]
    assert zone["follow"] == {"entity": "truck", "rotate": True}
    assert zone["polygon"] == [[-50, -50], [50, -50], [50, 50], [-50, 50]]

    page.edit()
    assert page.ground_at(0, 0) == pytest.approx([1000, 2000], abs=2)
    page.drag("point 3", 44, 0)
    page.apply()
    assert zones_of(game)["A"]["polygon"][2] == pytest.approx([70, 50], abs=3)
    page.edit()
    page.fill("follow", "")
    page.apply()
    assert zones_of(game)["A"]["polygon"][0] == [950, 1950] and "follow" not in zones_of(game)["A"]


def test_a_base_on_an_empty_file_is_given_an_enemy(page, tmp_path):
    with Daemon(tmp_path, {"timeout": 0, "zones": []}, STEADY) as daemon:
        game = daemon.connect()
        game.report(["raider", "wolves", *INSIDE])
        page.open(daemon)
        page.click("#draw-circle")
        page.click_map((0, 0), (80, 0))
        page.fill("owner", "bears")
        page.sees("#warnings", "never alarm")
        page.apply()
        page.sees("#banners", "No zone can alarm")
        page.sees("#alarms", "No enemies are set")

        page.edit("zone-1")
        page.click("#add-enemy")
        page.press("wolves", Keys.ENTER)
        page.sees("#enemies", "wolves")
        page.sees("#alarm-list", "BREACH", "raider")
        page.hides("#banners")
        page.click("#cancel")
        page.click("#relations-tab")
        page.sees("#relation-list", "bears", "Enemy: wolves", "edited")
        page.click("#relation-list .quiet")
        wait_until(lambda: edits_of(game)[1] == [])


def test_the_form_suits_a_phone(page, daemon, game):
    name = "everon-conflict-eu-2"
    game.ok("zone.set", world=name, zone={**SQUARE, "id": "B"})
    game.report(["raider", "red", *INSIDE], world=name)
    page.emulate(360, 700, is_phone=True)
    page.open(daemon, f"?world={name}")
    assert page.find("#worlds").rect["width"] > 180
    page.edit()
    rows = page.run("""const box = document.getElementById('fields').getBoundingClientRect();
        return [...document.querySelectorAll('#fields input')].map(input => input.getBoundingClientRect())
            .filter(field => field.height && field.bottom <= box.bottom).map(field => field.top)""")
    assert len(set(rows)) >= 3
    for name, keyboard in {"id": ["", "none"], "owner": ["", "none"], "ring": ["decimal", "none"]}.items():
        field = page.find(f"#editor [name={name}]")
        assert [field.get_property("inputMode"), field.get_property("autocapitalize")] == keyboard
    page.fill("min", "5")
    page.click("[name=min] + .sign")
    page.fill("capture_seconds", "9")
    assert page.find("#fields").get_property("scrollTop") > 0
    page.apply()
    assert game.ok("zones", world="everon-conflict-eu-2")["zones"][0]["height"] == {"min": -5}
    page.edit("B")
    assert page.find("#fields").get_property("scrollTop") == 0
