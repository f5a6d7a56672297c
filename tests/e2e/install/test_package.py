"""What the Debian package holds. tests/e2e/debian installs it."""

import pytest
from daemon import ROOT
from debian_tree import run


@pytest.fixture(scope="module")
def package():
    return run(ROOT / "daemon/packaging/debian/build.sh", ROOT / "build/package").strip()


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
