"""The image, run from its unpacked files under chroot, as its own configuration says to run it.

The Containerfile's first stage needs a registry and a container runtime, so its one command runs on this machine
instead, and the result is given to buildah in that stage's place."""

import json
import re
import shutil
import signal
import socket
import subprocess
import tarfile
import urllib.request
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import yaml
from daemon import ROOT, Client, code, wait_until
from debian_tree import AS_ROOT, Tree, run
from ports import free_ports

ENTER = ('mount -t proc proc "$1/proc"; mount --rbind /dev "$1/dev"; mount --bind "$2" "$1/data"; '
         'shift 2; exec env -i "$@"')


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    work = tmp_path_factory.mktemp("image")
    command = re.search(r"^RUN /picket/(.*)", (ROOT / "Containerfile").read_text(), re.M)[1].split()
    run(ROOT / command[0], *command[1:])
    shutil.copytree(ROOT / "build/container", work / "stage/picket/build/container", symlinks=True)
    buildah = [*AS_ROOT, "buildah", "--storage-driver", "vfs", "--root", work / "storage", "--runroot", work / "run"]
    with Tree(work):
        run(*buildah, "bud", "--format", "docker", "--network", "none", "--pull-never", "--tag", "picket",
            "--build-context", f"build={work / 'stage'}", "--file", ROOT / "Containerfile", work / "stage")
        run(*buildah, "push", "picket", f"docker-archive:{work / 'image.tar'}")
        with tarfile.open(work / "image.tar") as archive:
            (manifest,) = json.load(archive.extractfile("manifest.json"))
            config = json.load(archive.extractfile(manifest["Config"]))["config"]
            for folder in ("proc", "dev"):
                (work / "root" / folder).mkdir(parents=True)
            for layer in manifest["Layers"]:
                subprocess.run([*AS_ROOT, "tar", "x", "--numeric-owner", "-C", work / "root"], check=True,
                               input=archive.extractfile(layer).read())
        yield SimpleNamespace(root=work / "root", config=config, megabytes=(work / "image.tar").stat().st_size / 1e6)


class Container:
    """A new volume, which starts as the image's /data does. It listens on loopback in place of every address."""

    def __init__(self, image, folder, **variables):
        self.image, self.volume, self.log = image, folder / "volume", folder / "log"
        run(*AS_ROOT, "cp", "-a", image.root / "data", self.volume)
        self.port, self.http_port = free_ports(2)
        self.variables = {"PICKET_LISTEN": f"127.0.0.1:{self.port}", "PICKET_HTTP": f"127.0.0.1:{self.http_port}",
                          **variables}

    def command(self, words):
        variables = [*self.image.config["Env"], *(f"{name}={value}" for name, value in self.variables.items())]
        return [*AS_ROOT, "unshare", "--mount", "sh", "-ec", ENTER, "sh", self.image.root, self.volume, *variables,
                "/usr/sbin/chroot", f"--userspec={self.image.config['User']}", self.image.root, *words]

    def is_healthy(self):
        return subprocess.run(self.command(self.image.config["Healthcheck"]["Test"][1:])).returncode == 0

    @contextmanager
    def running(self):
        with self.log.open("w") as log:
            process = subprocess.Popen(self.command(self.image.config["Entrypoint"] + self.image.config["Cmd"]),
                                       stderr=log)
        try:
            wait_until(lambda: " ready\n" in self.log.read_text() or process.poll() is not None)
            assert process.poll() is None, self.log.read_text()
            yield Client(socket.create_connection(("127.0.0.1", self.port), timeout=30))
        finally:
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 0


def test_the_image_is_small_and_runs_without_root(image):
    assert image.megabytes < 60 and image.config["User"] == "65532:65532" and "/data" in image.config["Volumes"]
    assert not list(image.root.glob("**/bin/sh"))


def test_the_first_start_makes_a_token_and_an_alarm_outlasts_the_container(image, tmp_path):
    container = Container(image, tmp_path)
    assert not container.is_healthy()
    with container.running() as client:
        assert container.is_healthy() and "/data/admin.token" in container.log.read_text()
        assert code(client.call("state")) == "unauthorized"
        token = run(*AS_ROOT, "cat", container.volume / "admin.token").strip()
        assert token not in container.log.read_text()
        client.ok("hello", token=token)
        client.report(["anna", "red", -100, 0, 100])
        assert client.history(types=["alarm"])
    with container.running() as client:
        client.ok("hello", token=token)
        assert "alarm" in [zone["status"] for zone in client.ok("state")["worlds"][0]["zones"]]


def test_a_token_and_settings_come_from_the_environment(image, tmp_path):
    container = Container(image, tmp_path, PICKET_TOKEN="given-by-the-hosting-panel", PICKET_RECORD="true")
    with container.running() as client:
        client.ok("hello", token="given-by-the-hosting-panel")
        client.report(["anna", "red", -100, 0, 100])
    kept = run(*AS_ROOT, "ls", container.volume)
    assert "admin.token" not in kept and "recording" in kept


def test_the_compose_example_fits_the_image(image, tmp_path):
    (service,) = yaml.safe_load((ROOT / "conf/compose.yaml").read_text())["services"].values()
    assert (ROOT / "conf" / service["build"]["context"] / service["build"]["dockerfile"]).exists()
    assert {f"{port.split(':')[-1]}/tcp" for port in service["ports"]} == set(image.config["ExposedPorts"])
    assert ".:/etc/picket:ro" in service["volumes"]
    container = Container(image, tmp_path, **{**service["environment"], "PICKET_TOKEN": ""})
    with container.running():
        assert container.is_healthy()
        run(*container.command(["picket", "backup", "/data/copy.db"]))
    assert "copy.db" in run(*AS_ROOT, "ls", container.volume)


def test_the_readmes_first_alarm(image, tmp_path):
    container = Container(image, tmp_path, PICKET_TOKEN="choose-a-long-secret")
    words = re.search(r"^docker exec picket ([^#\n]*)", (ROOT / "README.md").read_text(), re.M)[1].split()
    with container.running() as client:
        run(*container.command([*words, "--to", f":{container.port}", "--speed", 0, "--seconds", 60]))
        client.ok("hello", token="choose-a-long-secret")
        assert client.history(types=["alarm"])
        assert b"<title>" in urllib.request.urlopen(f"http://127.0.0.1:{container.http_port}/").read()
