"""A minimal Debian system in a folder, in which commands run as root with processes and mounts of their own."""

import os
import shutil
import subprocess
from pathlib import Path

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]
ENTER = 'mount --bind "$0" "$0"; mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"'
ENVIRONMENT = ["PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root", "LANG=C.UTF-8", "DEBIAN_FRONTEND=noninteractive"]


def run(*words):
    done = subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-8000:]
    return done.stdout


def mirror():
    """Where this machine gets Debian's packages."""
    run(*AS_ROOT, "apt-get", "update", "-qq")
    return run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", "Component: main").split()[0]


class Tree:
    """Use it in a `with`, which removes it."""

    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def bootstrap(cls, folder, release):
        debootstrap = shutil.which("debootstrap") or "/usr/sbin/debootstrap"
        run(*AS_ROOT, debootstrap, "--variant=minbase", release, folder, mirror())
        tree = cls(folder)
        tree.run("printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d; chmod +x /usr/sbin/policy-rc.d\n"
                 "echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/scratch")
        return tree

    def copy(self, folder):
        run(*AS_ROOT, "cp", "-a", self.folder, folder)
        return Tree(folder)

    def run(self, script):
        """Its standard output. Whatever the script leaves running ends with it."""
        return run(*AS_ROOT, "unshare", "--mount", "--pid", "--kill-child", "sh", "-ec", ENTER, self.folder,
                   "env", "-i", *ENVIRONMENT, "bash", "-ec", script)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        run(*AS_ROOT, "rm", "-rf", "--one-file-system", self.folder)
