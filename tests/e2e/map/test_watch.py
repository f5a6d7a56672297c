"""Watching a world in a real browser."""

import re
import shutil

import pytest
from daemon import INSIDE, OUTSIDE, RING, SQUARE, Daemon, wait_until
from map_page import ADMIN, BLUE, RECORDING, SENDER, STEADY, TOKENS, ZONES

BREACH_HZ, OFFLINE_HZ = 988, 440
CAMP = {"id": "hidden-camp", "owner": "red", "ring": 20, "circle": {"center": [300, 50], "radius": 60}}


def shows_how_long(page):
    wait_until(lambda: re.fullmatch(r"\d:\d\d", page.text("#alarm-list time")))


def test_an_approach_shows_as_an_alarm_then_a_breach(page, daemon):
    game = daemon.connect()
    game.report(["raider", "red", *OUTSIDE])
    page.open(daemon)
    page.sees("#alarms", "All clear")
    assert not page.painted("alarms", "alarm")
    page.listen()

    game.report(["raider", "red", *RING, {"label": "Raider One"}])
    page.sees("#alarm-list", "ALARM", "Raider One (red)")
    shows_how_long(page)
    wait_until(lambda: page.painted("alarms", "alarm") and page.painted("entities", "faction-1"))
    wait_until(lambda: page.browser.title == "▲ 1 alarm · w · Picket")
    game.report(["raider", "red", *INSIDE])
    page.sees("#alarm-list", "BREACH")
    wait_until(lambda: page.painted("alarms", "breach") and BREACH_HZ in page.run("return notes"))
    game.report(["raider", "red", *OUTSIDE])
    page.sees("#alarms", "All clear")
    page.has_feed("online", "enter", "alarm", "enter", "breach", "exit", "clear")

    page.click("#event-kinds option[value=alarms]")
    page.has_feed("online", "alarm", "breach", "clear")
    page.find("#event-search").send_keys("breach")
    page.has_feed("breach")
    page.click("#event-list .row")
    page.sees("#inspector", "x 50, z 50", "not recorded", "Inside, 50 from the edge")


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
    page.has_feed("online", "enter", "alarm", "enter", "breach", "exit", "clear", "enter", "alarm")
    page.hears(BREACH_HZ)
    page.sees("#link", "Live")
    page.sees("#alarm-list", "ALARM")
    page.hides("#banners")

    daemon.stop()
    shutil.rmtree(daemon.data)
    daemon.start()
    page.sees("#events", "Some events are missing")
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
    wait_until(lambda: page.browser.title == "Offline · w · Picket")


def test_an_abridged_state_loses_no_alarm_and_counts_every_intruder(page, tmp_path):
    long, zone_count = "x" * 120, 40
    zones = [{**SQUARE, "id": f"zone-{i}"} for i in range(zone_count)]
    with Daemon(tmp_path, {**ZONES, "factions": {"*": {"others": "enemy"}}, "zones": zones}, STEADY) as daemon:
        game = daemon.connect()
        game.report(*([f"{long}{i}", long, *INSIDE, {"label": long}] for i in range(2000)))
        page.open(daemon)
        page.sees("#banners", "Too many to name")
        page.sees("#alarm-count", str(zone_count))
        page.lists("#alarm-list .detail", ["2000 inside"] * zone_count)


def test_a_name_full_of_markup_stays_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)><b>\"'&amp;,"
    zones = {"timeout": 0, "factions": {"*": {"others": "enemy"}},
             "zones": [{**SQUARE, "id": f"i{markup}", "name": f"n{markup}", "owner": f"o{markup}"}]}
    with Daemon(tmp_path, zones, STEADY) as daemon:
        daemon.connect().report([f"e{markup}", f"f{markup}", *INSIDE, {"label": f"l{markup}", "kind": markup}],
                                world=f"w{markup}")
        page.open(daemon, query="")
        page.sees("#world-list", f"w{markup}", f"n{markup}")
        page.click("#world-list a")
        page.sees("#alarm-list", f"n{markup}", f"l{markup} (f{markup})")
        page.sees("#event-list", f"n{markup}", f"l{markup}")
        page.sees("#legend", f"f{markup}")
        page.sees("#worlds", f"w{markup}")
        page.click_map((0, 0))
        page.sees("#card", f"n{markup}", f"e{markup}")
        page.click_map((60, 60))
        page.sees("#inspector", f"n{markup}")
        page.click("#players-tab")
        page.sees("#player-list", f"l{markup}")
        page.click("#zones-tab")
        page.sees("#zone-list", f"i{markup}", f"o{markup}")
        page.click("#inspector li button")
        page.fill("ring", "<b>")
        page.sees("#errors", "<b>")
        page.fill("ring", "50")
        assert page.run("return document.querySelectorAll('b, img:not(h1 img)').length") == 0
        page.click("#cancel")

        # Were a name ever to become markup, the policy would still keep it from running.
        page.run("document.body.insertAdjacentHTML('beforeend', '<img src=x onerror=\"window.ran = true\">')")
        assert "Content Security Policy" in wait_until(page.faults)[0]
        assert page.run("return window.ran") is None


def test_a_token_bounded_to_one_owner_sees_nothing_of_another(page, tmp_path):
    with Daemon(tmp_path, {**ZONES, "zones": [SQUARE, CAMP]}, {**RECORDING, "tokens": TOKENS}) as daemon:
        daemon.connect(ADMIN).report(["raider", "red", *RING], ["hidden-spy", "blue", 300, 0, 50],
                                     ["hidden-stray", "hidden-faction", 200, 0, 50])
        page.visit(daemon, "?world=w")
        page.sign_in("not the right token")
        page.sees("#sign-in", "does not accept")
        page.sign_in(SENDER)
        page.sees("#sign-in", "cannot watch")
        page.sign_in(ADMIN)
        page.sees("#alarm-list", "hidden-camp", "hidden-spy")
        page.sees("#timeline", "Live")
        page.click("#sign-out")

        page.sign_in(BLUE)
        page.sees("#alarm-list", "raider")
        page.sees("#event-list", "raider")
        daemon.write_zones({**ZONES, "zones": [{**SQUARE, "name": "Renamed"}, CAMP]})
        page.sees("#alarm-list", "Renamed")
        page.click("#players-tab")
        page.sees("#player-list", "raider")
        page.type("#player-search", "hidden")
        page.sees("#no-players", "Nobody")
        page.click("#zones-tab")
        assert page.text("#timeline") == "" and not page.texts("#zone-list .quiet")
        assert "hidden-" not in page.run("return document.body.textContent")
        assert page.text("#legend").split() == ["blue", "0", "red", "1"] and page.text("#tools") == ""
        assert not page.painted("entities", "faction-0") and not page.painted("zones", "faction-1")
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


def test_an_alarm_opens_to_all_its_intruders_by_depth(page, game):
    game.report(*([i, "red", *(INSIDE if i < 3 else RING), {"label": f"Soldier {i}"}] for i in range(37)))
    page.sees("#alarm-list", "3 inside, 34 in the band")
    page.sees("#event-list", "3 inside, 34 in the band")
    page.click("#alarm-list .row")
    page.lists(".intruders .group", ["Inside: 3", "In the band: 34"])
    assert page.texts(".intruders bdi") == [f"Soldier {i}" for i in range(37)]
    game.report([36, "red", *INSIDE, {"label": "Soldier 36"}])
    page.lists(".intruders .group", ["Inside: 4", "In the band: 33"])
    page.click(".intruders button")
    page.sees("#card", "Soldier 0", "Intruder at A")


def test_an_alarm_that_is_over_at_once_is_noted(page, timed_game):
    page.keep_notices()
    timed_game.report(["raider", "red", *OUTSIDE], time=1)
    timed_game.report(["raider", "red", -150, 0, 50], time=1.2)
    timed_game.report(["raider", "red", 200, 0, 50], time=3)
    page.sees("#notes", "raider (red) passed through")


def test_a_raider_who_logs_out_inside_is_no_plain_all_clear(page, game):
    page.keep_notices()
    game.report(["raider", "red", *INSIDE])
    game.report(gone=["raider"])
    page.sees("#notes", "vanished")
    page.sees("#event-list", "vanished")


def test_rejected_rows_are_no_all_clear(page, game):
    page.sees("#alarms", "All clear")
    game.report(["raider", "red", "here", 0, 0])
    page.sees("#banners", "Alarms may be missed", "raider")
    page.sees("#alarms", "No open alarms", "1 world with refused reports")


def test_an_alarm_in_its_hold_opens_to_who_was_there(page, game):
    game.ok("zone.set", world="w", zone={"id": "A", "hold": 3600})
    game.report([1, "red", *INSIDE, {"label": "Anna"}], [2, "red", *RING, {"label": "Bob"}], [3, "blue", *RING])
    game.report([1, "red", *OUTSIDE, {"label": "Anna"}], gone=[2, 3])
    page.sees("#alarm-list", "Empty now")
    page.click("#alarm-list .row")
    page.lists(".intruders .group", ["Who was here"])
    lines = sorted(text.split(" at ")[0] for text in page.texts(".intruders button"))
    assert lines == ["Annared · left", "Bobred · vanished"]
    game.report([1, "red", *RING])
    page.lists(".intruders .group", ["In the band: 1"])


def test_a_faction_looks_the_same_whichever_was_seen_first(page, daemon, game):
    def looks():
        return dict(page.run("return [...document.querySelectorAll('#legend li')].map(({children: [i, name]}) =>"
                             "[name.textContent, [i.className, i.style.background]])"))

    for faction in ("wolves", "team2", "bears", "team1"):
        game.report([faction, faction, *OUTSIDE])
        page.sees("#legend", faction)
    first = looks()
    assert all(one != other for one, other in zip(first["team1"], first["team2"]))
    game.report(gone=["bears"])
    page.open(daemon)
    page.sees("#legend", "wolves")
    assert looks() == {faction: look for faction, look in first.items() if faction != "bears"}
