"""What is for one mission ends with it, and what is meant to last does."""

import pytest
from daemon import INSIDE, SQUARE
from map_page import edits_of, zones_of

CIRCLE = {"center": [50, 50], "radius": 100}


@pytest.fixture
def layered(page, daemon, game):
    """Gives a zone lasting and transient edits, and opens the page on them."""
    def make(lasting, transient, zone="A"):
        for fields in (lasting, transient):
            if fields:
                game.ok("zone.set", world="w", zone={"id": zone, **fields}, transient=fields is transient)
        # After this batch they cannot be meant for the next run, however late they came.
        game.report()
        page.open(daemon)
    return make


def next_mission(game):
    game.ok("reset", world="w")
    return zones_of(game)


@pytest.mark.parametrize("key", ["allow", "allow_add"])
def test_a_zone_that_is_made_to_last_keeps_no_transient_edit(page, game, layered, key):
    layered(None, {"circle": CIRCLE, "hold": 0, key: ["a", "b"]}, "camp")
    page.edit("camp")
    page.click("#editor [name=transient]")
    page.fill("allow", "a")
    page.apply()
    assert zones_of(game)["camp"]["allow"] == ["a"] and list(edits_of(game)[0]["camp"]) == ["lasting"]


@pytest.mark.parametrize("lasting, transient, field, now, later", [
    (None, {"height": {"min": 5}}, "[name=max]", {"height": {"min": 5, "max": 10}}, {"height": {"max": 10}}),
    ({"circle": CIRCLE}, {"circle": {**CIRCLE, "radius": 5}}, "[data-key=center]",
     {"circle": {"center": [10, 50], "radius": 5}}, {"circle": {"center": [10, 50], "radius": 100}}),
    ({"capture": {"seconds": 60}}, {"capture": {"seconds": 5}}, "[name=capture_min]",
     {"capture": {"seconds": 5, "min": 10}}, {"capture": {"seconds": 60, "min": 10}}),
])
def test_a_lasting_edit_of_a_part_lets_the_others_end(page, game, layered, lasting, transient, field, now, later):
    layered({"allow_add": ["a", "b"], **(lasting or {})}, {"allow_add": ["visitor"], **transient})
    before = edits_of(game)
    page.edit()
    page.type(f"#editor {field}", "10")
    page.fill("allow", "b, visitor, c")
    page.fill("ring", "")
    page.apply()
    zone = zones_of(game)["A"]
    assert zone == {**zone, **now, "allow": ["b", "visitor", "c"]} and edits_of(game) != before
    zone = next_mission(game)["A"]
    assert zone == {**zone, **later, "allow": ["b", "c"]} and "ring" not in zone


def test_the_values_of_a_mission_are_marked_and_hold_throughout_a_lasting_edit(page, game, layered):
    layered(None, {"height": {"min": 5}})
    game.report(["below", "red", *INSIDE])
    before = edits_of(game)
    page.edit()
    page.sees("#transient-note", "Height: from 5 → none")
    assert page.run("return [...document.querySelectorAll('#fields .transient')].map(e => e.name)") == ["min"]
    page.fill("max", "10")
    page.apply()
    assert edits_of(game)[0]["A"]["lasting"] == {"height": {"max": 10}} and game.history(types=["alarm"]) == []
    page.undo()
    assert edits_of(game) == before


@pytest.mark.parametrize("lasting, transient, field, label, later", [
    (None, {"capture": {"seconds": 5}}, "[name=capture_min]", "Capture", {"capture": {"seconds": 5, "min": 10}}),
    ({"height": {"min": 20}}, {"height": {"min": 5}}, "[name=max]", "Height", {"height": {"min": 5, "max": 10}}),
    (None, {"circle": CIRCLE}, "[data-key=radius]", "Shape", {"circle": {**CIRCLE, "radius": 10}}),
    ({"circle": CIRCLE}, {"follow": "ship"}, "[data-key=radius]", "Following",
     {"circle": {**CIRCLE, "radius": 10}, "follow": "ship"}),
])
def test_apply_asks_before_a_missions_value_lasts(page, game, layered, lasting, transient, field, label, later):
    layered(lasting, transient)
    before = edits_of(game)
    page.edit()
    page.type(f"#editor {field}", "10")
    page.click("#apply")
    page.sees("#confirm", f"this mission’s “{label}”")
    page.click("#confirm-no")
    assert edits_of(game) == before
    page.click("#apply")
    page.apply("#confirm-yes")
    zone = next_mission(game)["A"]
    assert zone == {**zone, **later}


def test_a_deleted_zone_is_brought_back_from_a_draft_without_the_missions_values(page, game, layered):
    layered(None, {"armed": False})
    page.edit()
    page.fill("ring", "70")
    game.ok("zone.delete", world="w", zone="A")
    page.click("#keep-mine")
    page.apply()
    assert next_mission(game)["A"] == {**SQUARE, "ring": 70}


def test_restore_leaves_out_the_edits_of_a_mission_until_they_are_asked_for(page, daemon, game, layered):
    layered({"ring": 77}, {"armed": False})
    game.ok("zone.delete", world="w", zone="A")
    next_mission(game)
    page.click("#zones-tab")
    page.click("[aria-label='Restore A']")
    page.was_told("without its edits for one mission")
    assert zones_of(game)["A"] == {**SQUARE, "ring": 77}
    page.click("#toast button + button")
    page.was_told("Restored “A”.")
    assert zones_of(game)["A"] == {**SQUARE, "ring": 77, "armed": False}


def test_a_zone_deleted_for_this_mission_is_restored_with_all_its_edits(page, daemon, game, layered):
    layered({"ring": 77}, {"armed": False})
    game.ok("zone.delete", world="w", zone="A", transient=True)
    page.open(daemon)
    page.click("#zones-tab")
    page.click("[aria-label='Restore A']")
    page.was_told("Restored “A”.")
    assert zones_of(game)["A"] == {**SQUARE, "ring": 77, "armed": False}


@pytest.mark.parametrize("button", ["#delete", "#revert"])
def test_undo_does_not_bring_back_the_edits_of_an_ended_mission(page, game, layered, button):
    layered({"ring": 77}, {"armed": False})
    page.edit()
    page.apply(button)
    next_mission(game)
    page.undo()
    assert zones_of(game)["A"] == {**SQUARE, "ring": 77}


def test_undo_does_not_bring_back_a_relation_of_an_ended_mission(page, daemon, game):
    game.ok("relation.set", world="w", owner="blue", faction="red", relation="neutral", transient=True)
    game.report()
    page.open(daemon)
    page.click("#relations-tab")
    page.click("#relation-list .quiet")
    page.was_told("Reverted")
    next_mission(game)
    page.undo()
    assert edits_of(game)[1] == []


def test_a_new_mission_is_not_blamed_on_someone_else(page, game, layered):
    layered(None, {"armed": False})
    page.edit()
    page.fill("ring", "9")
    page.apply()
    next_mission(game)
    page.click("#toast button")
    page.was_told("Not undone: a new mission has begun")

    layered(None, {"circle": CIRCLE}, "camp")
    page.edit("camp")
    page.fill("ring", "7")
    next_mission(game)
    page.sees("#conflict", "A new mission has ended this zone")
    page.click("#drop-mine")
