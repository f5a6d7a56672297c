"""The journals of past releases open whole, and go on as they would have in that release."""

import json

import pytest
from released import JOURNALS, RELEASES, daemon_on, differences, hooks, observe


@pytest.mark.parametrize("restarts", [0, 1])
@pytest.mark.parametrize("journal", JOURNALS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_journal_opens_whole_and_goes_on(release, journal, restarts, tmp_path):
    expected = json.loads((release / "expected.json").read_text())[journal]
    with hooks() as refusing, hooks() as server:
        refusing.refused_paths.add("/behind")
        daemon = daemon_on(release, journal, tmp_path, refusing.settings)
        for _ in range(restarts):
            daemon.start().kill()
        daemon.settings = server.settings
        with daemon:
            assert differences(expected, observe(daemon, server)) == []


def test_the_first_release_is_among_them():
    assert RELEASES[0].name == "0.1.0"
