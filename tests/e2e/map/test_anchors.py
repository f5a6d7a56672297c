"""Changing what a zone follows does not move it by accident."""

import pytest
from daemon import SQUARE, wait_until
from map_page import zones_of
from selenium.webdriver.common.keys import Keys

BOW = {"id": "bow", "owner": "blue", "follow": "ship", "circle": {"center": [0, 200], "radius": 20}}


@pytest.fixture
def game(game, page, daemon):
    game.report([1, "blue", 300, 0, 300], ["ship", "blue", 1000, 0, 2000])
    game.ok("zone.set", world="w", zone=BOW)
    page.open(daemon)
    page.sees("#legend", "2")
    return game


@pytest.mark.parametrize("typed", ["123", "ship"])
def test_an_anchor_that_is_typed_and_cleared_leaves_the_zone_where_it_was(page, game, typed):
    page.edit()
    page.fill("follow", typed)
    page.fill("follow", "")
    page.fill("ring", "60")
    page.apply()
    assert zones_of(game)["A"] == {**SQUARE, "ring": 60}


def test_another_anchor_keeps_the_offset(page, game):
    page.edit("bow")
    page.find("[name=follow]").send_keys(Keys.BACKSPACE * 4, "1")
    page.apply()
    assert zones_of(game)["bow"] == {**BOW, "follow": "1"}


def test_a_shape_on_the_ground_is_not_put_on_top_as_offsets(page, game):
    page.edit()
    page.drag("point 3", 40, 0)
    game.ok("zone.set", world="w", zone={**BOW, "id": "A", "hold": 9})
    page.click("#keep-mine")
    page.apply()
    zone = zones_of(game)["A"]
    assert "follow" not in zone and zone["polygon"][:2] == SQUARE["polygon"][:2] and zone["hold"] == 9


def test_offsets_are_not_put_on_top_as_a_shape_on_the_ground(page, game):
    page.edit("bow")
    page.type("[data-key=radius]", "30")
    game.ok("zone.set", world="w", zone={"id": "bow", "follow": None, "circle": {"center": [5, 5], "radius": 20}})
    page.click("#keep-mine")
    page.apply()
    assert zones_of(game)["bow"] == {**BOW, "circle": {"center": [0, 200], "radius": 30}}


def test_an_open_zone_moves_to_the_anchor_that_someone_else_gives_it(page, game):
    page.edit()
    game.ok("zone.set", world="w", zone={"id": "A", "follow": "ship"})
    wait_until(lambda: page.value("follow") == "ship")
    page.fill("follow", "")
    page.apply()
    assert zones_of(game)["A"]["polygon"][0] == [1000, 2000]
