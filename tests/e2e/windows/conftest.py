"""The Windows zip, unpacked into a folder with a space and an accent, and run under Wine."""

import os
import shlex
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from daemon import ROOT
from debian_tree import run
from under_wine import stop_by_ctrl_c  # noqa: F401


@pytest.fixture(scope="package")
def windows(tmp_path_factory):
    """`picket` and `wine` are scripts that run picket.exe and any other program."""
    work = tmp_path_factory.mktemp("windows")
    run("unzip", "-q", ROOT / run(ROOT / "dev", "package", "windows").strip(), "-d", work / "Zoë's programs")
    folder = work / "Zoë's programs/picket"
    variables = {"WINEPREFIX": str(work / "prefix"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=",
                 "LC_ALL": "C.UTF-8"}
    loader = next(path for path in map(Path, ("/usr/lib/wine/wine64", "/usr/lib/wine/wine")) if path.exists())
    wine = ["env", *(f"{name}={value}" for name, value in variables.items()), str(loader)]
    for name, words in (("wine", wine), ("picket", [*wine, str(folder / "picket.exe")])):
        (work / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (work / name).chmod(0o755)
    (work / "prefix").mkdir()
    # Not pipes, which Wine's own processes would keep open.
    quietly = {"env": {**os.environ, **variables}, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], check=True, **quietly)
    # The first program boots Wine. `wineboot --init` would boot it twice, and leave two service managers.
    subprocess.run([work / "wine", "cmd", "/c", "exit"], check=True, **quietly)
    yield SimpleNamespace(folder=folder, picket=str(work / "picket"), wine=str(work / "wine"),
                          drive=work / "prefix/drive_c")
    subprocess.run(["wineserver", "--kill"], **quietly)
