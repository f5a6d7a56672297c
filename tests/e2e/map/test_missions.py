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
