"""Fixtures that several modules share."""

import os
import subprocess

import pytest
from daemon import ROOT, ZONES, Daemon


@pytest.fixture(scope="module")
def daemon(request, tmp_path_factory):
    """One for the whole module, which gives its zones as SHAPES."""
    served = {"worlds": [{"match": "test_*", "zones": "zones.yaml"}], "offline_after": 3600}
    with Daemon(tmp_path_factory.mktemp("ops"), {**ZONES, "zones": request.module.SHAPES}, served) as running:
        yield running


@pytest.fixture
def client(daemon):
    return daemon.connect()


@pytest.fixture
def world(request):
    """A name of the test's own, with room for a suffix."""
    return request.node.name[:100]


@pytest.fixture(scope="session")
def slow_disk(tmp_path_factory):
    """The environment for a daemon whose syncs can be held up."""
    library = tmp_path_factory.mktemp("shim") / "slow_disk.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/journal/slow_disk.c", "-o", library], check=True)
    return {**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
