"""The Debian package. To install it too, run as root with PICKET_DEBIAN_TREE naming a folder from
`debootstrap --variant=minbase` of this machine's release; the test works on a copy."""

import os
import shutil
import subprocess

import pytest
from daemon import ROOT

TREE = os.environ.get("PICKET_DEBIAN_TREE")

RAISE_AN_ALARM = """
install -d -o picket /var/lib/picket
: >/tmp/log
setpriv --reuid picket --regid picket --clear-groups picket serve --config /etc/picket/picket.yaml \
    --data /var/lib/picket --listen 127.0.0.1:0 --http 127.0.0.1:0 2>/tmp/log &
trap 'kill $!; wait $!' EXIT
timeout 60 sh -c 'until grep -q " ready$" /tmp/log; do sleep 0.1; done'
to=$(sed -n 's/.*listening on //p' /tmp/log)
echo '{"time": 0, "entities": [["anna", "red", -100, 0, 100]]}' | picket replay - --to "$to" >&2
picket status --json --to "$to"
"""


def run(*words):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package():
    return run(ROOT / "conf/install/debian/build.sh", ROOT / "build/package").strip()


def test_contents(package, tmp_path):
    run("dpkg-deb", "--raw-extract", package, tmp_path / "in")
    top = tmp_path / "in"
    for pattern in ("usr/bin/picket", "usr/share/man/man1/picket.1.gz", "usr/lib/*/libpicket.so.0",
                    "usr/lib/*/pkgconfig/picket.pc", "usr/lib/*/cmake/picket/picketConfig.cmake",
                    "usr/include/picket/picket.h", "usr/share/zsh/vendor-completions/_picket",
                    "usr/share/bash-completion/completions/picket", "etc/picket/credentials"):
        assert list(top.glob(pattern)), pattern
    settings = {f"/{path.relative_to(top)}" for path in top.glob("etc/**/*") if path.is_file()}
    assert set((top / "DEBIAN/conffiles").read_text().split()) == settings
    assert (top / "usr/lib/systemd/system/picket.service").read_text() == (ROOT / "systemd/picket.service").read_text()
    assert all(name in run("dpkg-deb", "--field", package, "Depends") for name in ("libuv1", "libsystemd0", "passwd"))
    run("shellcheck", *(top / "DEBIAN" / script for script in ("postinst", "prerm", "postrm")))


@pytest.fixture
def tree(tmp_path):
    run("cp", "-a", TREE, tmp_path / "tree")
    yield tmp_path / "tree"
    shutil.rmtree(tmp_path / "tree")


@pytest.mark.skipif(not TREE, reason="PICKET_DEBIAN_TREE is not set")
def test_install_alarm_upgrade_and_purge(package, tree):
    def inside(script):
        return run("chroot", tree, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-ec", script)

    shutil.copy(package, tree / "tmp/picket.deb")
    inside("apt-get update -qq; apt-get install -y -qq --no-install-recommends /tmp/picket.deb")
    enabled = tree / "etc/systemd/system/multi-user.target.wants/picket.service"
    assert enabled.is_symlink()
    assert '"status":"alarm"' in inside(RAISE_AN_ALARM)

    (tree / "etc/picket/zones.yaml").write_text("zones: []")
    enabled.unlink()
    inside("dpkg --install /tmp/picket.deb")
    assert (tree / "etc/picket/zones.yaml").read_text() == "zones: []" and not enabled.is_symlink()

    inside("dpkg --purge picket")
    assert not (tree / "etc/picket").exists() and any((tree / "var/lib/picket").iterdir())
