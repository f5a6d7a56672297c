"""One headless Chromium for all the tests, and a daemon for each."""

import pytest
from daemon import Daemon
from map_page import STEADY, ZONES, ChromiumPage, start_chromium


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("chromium")) as started:
        yield started


@pytest.fixture
def page(browser):
    page = ChromiumPage(browser)
    page.emulate()
    yield page
    # A later test's daemon may get the same port.
    page.run("if (location.host) sessionStorage.clear()")
    browser.get("about:blank")
    assert page.faults() == []


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, ZONES, STEADY) as started:
        yield started


@pytest.fixture
def game(daemon, page):
    """A connection that has reported as the world "w", which the page has open."""
    client = daemon.connect()
    client.report()
    page.open(daemon)
    return client


@pytest.fixture
def timed_game(game):
    """The same, but its batches must give their `time`."""
    game.ok("reset", world="w")
    game.report(time=0)
    return game
