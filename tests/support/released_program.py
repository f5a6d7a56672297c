"""Builds the program of a past release from this repository's history, once, under build/."""

import fcntl
import shutil
import subprocess
import sys

from daemon import ROOT

FIRST_RELEASE = "e5cfc23"


def released_program(commit=FIRST_RELEASE, optimised=False):
    """Optimised, it is built as users have it. Otherwise it is built quickly."""
    folder = ROOT / "build/released" / (f"{commit}-optimised" if optimised else commit)
    program = folder / "picket"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            source, build = folder / "source", folder / "build"
            source.mkdir(exist_ok=True)
            archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
            assert archive.returncode == 0, f"the whole history is needed: {archive.stderr.decode()}"
            subprocess.run(["tar", "-xC", source], input=archive.stdout, check=True)
            # It calls a function of msgpack-c before declaring it, which GCC 14 makes an error.
            subprocess.run(["cmake", "-S", source, "-B", build, "-G", "Ninja",
                            f"-DCMAKE_BUILD_TYPE={'RelWithDebInfo' if optimised else 'None'}",
                            "-DCMAKE_C_FLAGS=-Wno-error=implicit-function-declaration"], check=True, stdout=sys.stderr)
            subprocess.run(["cmake", "--build", build, "--target", "picket"], check=True, stdout=sys.stderr)
            (build / "picket").replace(program)
            shutil.rmtree(source)
            shutil.rmtree(build)
    return str(program)
