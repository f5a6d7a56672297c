"""Names in the lists of guests and enemies become the right ids."""

import pytest
from daemon import OUTSIDE, wait_until
from map_page import zones_of
from selenium.webdriver.common.keys import Keys


def join(page, game, players):
    game.report(*([id, "red", *OUTSIDE, {"label": name}] for id, name in players.items()))
    page.sees("#legend", str(len(players)))


@pytest.mark.parametrize("field", ["allow", "deny"])
def test_a_listed_id_is_not_taken_for_the_name_of_a_player(page, daemon, game, field):
    game.ok("zone.set", world="w", zone={"id": "A", field: ["Dave"]})
    page.open(daemon)
    join(page, game, {666: "dave", 1: "Anna"})
    page.edit()
    page.find(f"[name={field}]").send_keys("\nAnna", Keys.TAB)
    page.apply()
    assert zones_of(game)["A"][field] == ["Dave", "1"]


def test_a_name_may_have_a_comma_and_a_shared_name_is_asked_about(page, game):
    join(page, game, {7: "Smith, John", 8: "Twin", 88: "Twin"})
    page.edit()
    page.fill("allow", "Smith, John\nTwin\nx, y")
    page.sees("#allow-names", "“Twin” is the name of 2 players", "88", "taken as ids: x · y")
    page.press(Keys.TAB)
    wait_until(lambda: page.value("allow") == "7\nTwin\nx\ny")
    page.click("#apply")
    page.sees("#confirm", "“Twin” is the name of 2 players")
    page.click("#confirm-no")
    assert "allow" not in zones_of(game)["A"]
    page.fill("allow", "7\n88")
    page.apply()
    assert zones_of(game)["A"]["allow"] == ["7", "88"]
