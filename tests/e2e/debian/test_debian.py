"""The README's commands and the package, on a Debian 13 that has nothing installed. They run on
what is committed, for the tree clones this checkout."""

import json
import re
import shutil

import pytest
from daemon import ROOT
from debian_tree import Tree, run

RAISE_AN_ALARM = """
install -d -o picket /var/lib/picket
: >/tmp/log
setpriv --reuid picket --regid picket --clear-groups picket serve --config /etc/picket/picket.yaml \
    --data /var/lib/picket --listen 127.0.0.1:0 --http 127.0.0.1:0 2>/tmp/log &
trap 'kill $!; wait $!' EXIT
timeout 60 sh -c 'until grep -q " ready$" /tmp/log; do sleep 0.1; done'
to=$(sed -n 's/.*listening on //p' /tmp/log)
[ -n "$is_restart" ] || echo '{"time": 0, "entities": [["anna", "red", -100, 0, 100]]}' | picket replay - --to "$to" >&2
picket status --json --to "$to"
"""
# The same files as a later version, so that dpkg takes the path of an upgrade.
UPGRADE = """
dpkg-deb --raw-extract /tmp/picket.deb /tmp/next
sed -i 's/^Version: .*/&+next/' /tmp/next/DEBIAN/control
dpkg-deb --build /tmp/next /tmp/next.deb
dpkg --install /tmp/next.deb
"""


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    with Tree.bootstrap(tmp_path_factory.mktemp("fresh") / "tree", "trixie") as tree:
        yield tree


@pytest.fixture(scope="module")
def developer(fresh, tmp_path_factory):
    with fresh.copy(tmp_path_factory.mktemp("developer") / "tree") as tree:
        run("git", "-C", ROOT, "bundle", "create", tree.folder / "tmp/picket.bundle", "HEAD")
        tree.run("apt-get update -qq; apt-get install -y -qq --no-install-recommends git\n"
                 "git clone -q --bare /tmp/picket.bundle /srv/picket.git; git clone -q file:///srv/picket.git /picket")
        yield tree


def test_the_demo_raises_an_alarm(developer):
    assert developer.run("cat /etc/debian_version").startswith("13")
    lines = developer.run("cd /picket; ./dev demo --speed 0 --seconds 300 --json").splitlines()
    assert "alarm" in [json.loads(line)["type"] for line in lines]


def test_the_tests_pass(developer):
    output = developer.run("cd /picket; ./dev test")
    assert "100% tests passed" in output and re.search(r"^\d{3,} passed", output, re.M)


def test_the_package_installs_upgrades_and_purges(fresh, developer, tmp_path):
    package = developer.run("cd /picket; ./dev package").strip()
    with fresh.copy(tmp_path / "tree") as tree:
        shutil.copy(developer.folder / package.lstrip("/"), tree.folder / "tmp/picket.deb")
        tree.run("apt-get update -qq; apt-get install -y -qq --no-install-recommends /tmp/picket.deb")
        enabled = tree.folder / "etc/systemd/system/multi-user.target.wants/picket.service"
        assert enabled.is_symlink()
        assert '"status":"alarm"' in tree.run(RAISE_AN_ALARM)

        tree.run("echo '# mine' >>/etc/picket/zones.yaml; rm /etc/systemd/system/*.wants/picket.service")
        tree.run(UPGRADE)
        assert tree.run("dpkg-query -W picket").endswith("+next\n")
        assert tree.run("tail -n 1 /etc/picket/zones.yaml") == "# mine\n" and not enabled.is_symlink()
        assert '"status":"alarm"' in tree.run("is_restart=1" + RAISE_AN_ALARM)

        tree.run("dpkg --purge picket")
        assert not (tree.folder / "etc/picket").exists() and "journal.db" in tree.run("ls /var/lib/picket")
