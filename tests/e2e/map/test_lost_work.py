"""No edit and no draft is lost: to another admin, to Undo, or to a slip."""

import pytest
from daemon import SQUARE, wait_until
from map_page import ZONES, edits_of, zones_of
from selenium.webdriver.common.keys import Keys

CAMP = {"id": "camp", "owner": "red", "ring": 5, "circle": {"center": [200, 50], "radius": 20}}


@pytest.fixture
def other_tab(page, daemon, game):
    """Use it in a `with`, to work in a second window on the same world."""
    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("window")
    second = page.browser.current_window_handle
    page.emulate()
    page.open(daemon)
    page.browser.switch_to.window(first)
    yield lambda: page.in_window(second)
    with page.in_window(second):
        page.browser.close()


def change(page, title="A", **fields):
    page.edit(title)
    for name, text in fields.items():
        page.fill(name, text)
    page.apply()


def test_two_tabs_neither_apply_nor_undo_over_each_other(page, game, other_tab):
    page.edit()
    page.fill("ring", "70")
    page.fill("allow", "anna")
    # This tab does not hear of the other's edit before its own is sent.
    with page.holding("map"):
        with other_tab():
            change(page, ring="20", owner="red", allow="bob")
        page.click("#apply")
    page.sees("#conflict", "changed this zone", "Band width: 50 → 20", "Owner: blue → red")
    assert page.value("ring") == "70" and zones_of(game)["A"]["ring"] == 20
    page.click("#keep-mine")
    page.apply()
    merged = {**SQUARE, "ring": 70, "owner": "red", "allow": ["bob", "anna"]}
    assert zones_of(game)["A"] == merged

    with other_tab():
        page.click("#toast button")
        page.was_told("Not undone: someone has changed")
    assert zones_of(game)["A"] == merged


def test_a_zone_deleted_in_another_tab_comes_back_only_whole_and_on_request(page, game, other_tab):
    page.edit()
    page.drag("point 3", 40, 0)
    with other_tab():
        page.edit()
        page.apply("#delete")
    page.sees("#conflict", "deleted this zone")
    assert not page.find("#apply").is_enabled() and zones_of(game) == {}
    page.click("#keep-mine")
    page.apply()
    zone = zones_of(game)["A"]
    assert zone["owner"] == "blue" and zone["ring"] == 50 and zone["polygon"][2][0] > 110


def test_undo_puts_back_exactly_the_edits_that_were_there(page, daemon, game):
    game.ok("zone.set", world="w", zone={"id": "A", "hold": 9})
    game.ok("zone.set", world="w", zone={"id": "A", "owner": "red"}, transient=True)
    before = edits_of(game)
    page.click("#zones-tab")
    page.sees("#zone-list", "changed", "this mission")
    change(page, name="Typo", owner="green")
    page.undo()
    assert edits_of(game) == before
    for button in ("#delete", "#revert"):
        page.edit()
        page.apply(button)
        assert edits_of(game) != before
        page.undo()
        assert edits_of(game) == before

    game.ok("reset", world="w")
    daemon.write_zones({**ZONES, "zones": [{**SQUARE, "ring": 11}]})
    wait_until(lambda: zones_of(game)["A"] == {**SQUARE, "ring": 11, "hold": 9})


def test_a_relation_is_undone_exactly_unless_it_has_changed_since(page, game):
    def befriend():
        page.click("#add-relation")
        page.press("red")
        page.click("#relation option[value=friendly]")
        page.click("#relation [name=mutual]")
        page.click("#relation-apply")
        page.sees("#relation-list", "Friend: red", "Friend: blue")
        page.hides("#relation")

    game.ok("relation.set", world="w", owner="blue", faction="red", relation="neutral", transient=True)
    before = edits_of(game)
    page.click("#relations-tab")
    page.sees("#relation-list", "Neutral: red", "this mission")
    befriend()
    page.undo()
    assert edits_of(game) == before
    befriend()
    game.ok("relation.set", world="w", owner="red", faction="blue", relation="neutral")
    page.click("#toast button")
    page.was_told("Not undone")


def test_a_zone_for_one_mission_stays_so_unless_it_is_made_to_last(page, game):
    game.ok("zone.set", world="w", zones=[CAMP, {**CAMP, "id": "fort", "allow": ["anna"]}], transient=True)
    change(page, "camp", ring="6")
    page.edit("fort")
    page.click("#editor [name=transient]")
    page.apply()
    game.ok("reset", world="w")
    assert zones_of(game) == {"A": SQUARE, "fort": {**CAMP, "id": "fort", "allow": ["anna"]}}


def test_deleted_zones_are_restored_with_their_edits_by_an_admin_who_never_saw_them(page, daemon):
    game = daemon.connect()
    game.ok("zone.set", world="w", zones=[{"id": "A", "hold": 1}, {**CAMP, "name": "Camp"}])
    game.ok("zone.delete", world="w", zone="A")
    game.ok("zone.revert", world="w", zone="A")
    game.ok("zone.set", world="w", zone={"id": "A", "hold": 9})
    zones, edits = zones_of(game), edits_of(game)
    for zone in zones:
        game.ok("zone.delete", world="w", zone=zone)
    daemon.stop()
    daemon.start()
    page.open(daemon)
    page.click("#zones-tab")
    page.lists("#zone-list .title", ["Camp", "A"])
    for title in ("A", "Camp"):
        page.click(f"[aria-label='Restore {title}']")
        page.was_told(f"Restored “{title}”")
    game = daemon.connect()
    assert zones_of(game) == zones and edits_of(game) == edits


def test_two_tabs_neither_set_nor_revert_a_relation_over_each_other(page, game, other_tab):
    def choose(relation):
        page.click("#relations-tab")
        page.click("#add-relation")
        page.press("green")
        page.click(f"#relation option[value={relation}]")

    def lasting():
        return [edit["lasting"] for edit in edits_of(game)[1]]

    choose("enemy")
    with other_tab():
        choose("friendly")
        page.click("#relation-apply")
        page.hides("#relation")
    page.click("#relation-apply")
    page.sees("#relation-error", "Someone else", "green is now a friend of blue")
    assert lasting() == ["friendly"]
    page.click("#relation-apply")
    page.sees("#relation-list", "Enemy: green")
    page.hides("#relation")

    with page.holding("relation.revert"):
        page.click("#relation-list .quiet")
        game.ok("relation.set", world="w", owner="blue", faction="green", relation="neutral")
    page.was_told("Not done: someone has changed")
    assert lasting() == ["neutral"]


def test_a_draft_is_dropped_only_when_the_user_agrees(page, game):
    game.report(world="other")
    page.edit()
    page.fill("ring", "70")
    for leave in (lambda: page.click("#cancel"), lambda: page.press(Keys.ESCAPE), lambda: page.click("#delete"),
                  lambda: page.click("#worlds option[value=other]")):
        leave()
        page.click("#confirm-no")
        assert page.value("ring") == "70" and page.text("#editor")
    wait_until(lambda: page.find("#worlds").get_property("value") == "w")
    page.click("#cancel")
    page.click("#confirm-yes")
    page.hides("#editor")
    assert zones_of(game)["A"] == SQUARE


def test_what_is_typed_during_a_slow_apply_is_kept(page, game):
    page.edit()
    page.fill("ring", "70")
    with page.holding("zone.set"):
        page.click("#apply")
        page.sees("#apply", "Applying")
        page.fill("name", "Typed meanwhile")
    page.was_told("Applied")
    assert zones_of(game)["A"] == {**SQUARE, "ring": 70} and page.value("name") == "Typed meanwhile"
    page.apply()
    assert zones_of(game)["A"]["name"] == "Typed meanwhile"


def test_a_failed_apply_keeps_the_draft(page, daemon, game):
    page.edit()
    page.fill("ring", "70")
    daemon.stop()
    page.click("#apply")
    page.was_told("Not done")
    daemon.start()
    page.apply()
    assert zones_of(daemon.connect())["A"]["ring"] == 70


def test_apply_asks_about_an_unfinished_outline(page, game):
    page.edit()
    page.fill("ring", "70")
    page.click("#draw-polygon")
    page.click_map((-100, -100), (100, -100), (0, 100))
    page.click("#apply")
    page.click("#confirm-no")
    assert zones_of(game)["A"] == SQUARE
    page.click("#apply")
    page.apply("#confirm-yes")
    assert len(zones_of(game)["A"]["polygon"]) == 3 and zones_of(game)["A"]["ring"] == 70
