import contextlib
import sys
from pathlib import Path

import pytest
from daemon import ROOT, Daemon

sys.path += [str(Path(__file__).parent), str(ROOT / "proto/clients/python")]
pytest.register_assert_rewrite("rigs")


@pytest.fixture
def stage(tmp_path):
    """Starts daemons and games, and stops them at the test's end."""
    with contextlib.ExitStack() as stack:
        yield Stage(tmp_path, stack)


class Stage:
    def __init__(self, folder, stack):
        self.folders, self.stack = (folder / str(number) for number in range(100)), stack

    def daemon(self, zones, **settings):
        return self.stack.enter_context(Daemon(next(self.folders), zones, settings))

    def game(self, rig, *daemons, token="", **options):
        folder = next(self.folders)
        folder.mkdir()
        addresses = ",".join(f"127.0.0.1:{each.http_port if rig.speaks_http else each.port}" for each in daemons)
        return self.stack.enter_context(contextlib.closing(rig(folder, addresses, token, **options)))
