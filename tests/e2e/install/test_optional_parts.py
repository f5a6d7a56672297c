"""A build without NATS, systemd, TLS and GEOS raises alarms, and says what it lacks."""

import subprocess

import pytest
from daemon import INSIDE, ROOT, Daemon, types
from debian_tree import run


@pytest.fixture(scope="module")
def picket():
    folder = ROOT / "build/bare"
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None", "-DPICKET_WERROR=ON",
        "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF",
        *(f"-DPICKET_{part}=OFF" for part in ("NATS", "SYSTEMD", "TLS", "CLIENT_TLS", "GEOS")))
    run("cmake", "--build", folder)
    return str(folder / "picket")


def complaint(*words):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    return done.stderr


def test_it_links_none_of_them_and_raises_an_alarm(picket, tmp_path):
    linked = run("readelf", "--dynamic", picket)
    assert not [name for name in ("libnats", "libsystemd", "libgnutls", "libgeos") if name in linked]
    with Daemon(tmp_path, program=picket) as daemon:
        client = daemon.connect()
        client.report(["raider", "red", *INSIDE])
        assert types(client.history()) == ["online", "enter", "alarm", "breach"]


@pytest.mark.parametrize("settings, says", [({"nats": {"url": "nats://127.0.0.1:1", "node": "a"}}, "no fleet"),
                                            ({"tls": {"cert": "zones.yaml", "key": "zones.yaml"}}, "no TLS")])
def test_a_setting_that_needs_one_says_so(picket, tmp_path, settings, says):
    assert says in complaint(*Daemon(tmp_path, settings=settings, program=picket).command)


def test_a_command_that_needs_one_says_so(picket):
    assert "GEOS" in complaint(picket, "shape", "grow", ROOT / "conf/zones.yaml", "airfield", "--by", 5)
