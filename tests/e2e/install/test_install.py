"""`cmake --install` of the release build, used from outside the checkout."""

import os
import re
import shutil
import subprocess

import pytest
from daemon import ROOT, Daemon, types

MANUAL = (ROOT / "docs/library.md").read_text()


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(prefix, **env):
    run("cmake", "--install", ROOT / "build", "--prefix", prefix, env={**os.environ, **env})


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.S)[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    install(folder)
    return folder


@pytest.fixture(scope="module")
def options(prefix):
    """Each command's options, as its help lists them."""
    program = prefix / "bin/picket"
    return {name: re.findall(r"^  (--[\w-]+)", run(program, name, "--help").split("Options:")[1], re.M)
            for name in re.findall(r"^  (\w+) ", run(program, "--help"), re.M)}


@pytest.fixture
def project(prefix, tmp_path):
    (tmp_path / "alarm.c").write_text(block("c"))
    shutil.copy(prefix / "etc/picket/zones.yaml", tmp_path)
    return tmp_path


def test_the_program_raises_an_alarm_with_the_sample_zones(prefix, tmp_path):
    run(prefix / "bin/picket", "check", "--strict", prefix / "etc/picket/picket.yaml")
    zones = (prefix / "etc/picket/zones.yaml").read_text()
    with Daemon(tmp_path, zones, program=prefix / "bin/picket", cwd="/") as daemon:
        client = daemon.connect()
        client.report(["anna", "red", -100, 0, 100])
        assert types(client.history()) == ["online", "enter", "alarm"]


def test_the_installed_pages_link_only_to_what_is_installed(prefix):
    links = [page.parent / link for page in (prefix / "share/doc/picket").rglob("*.md")
             for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert len(links) > 50 and [link for link in links if not link.exists()] == []


@pytest.mark.parametrize("compiler", ["cc -std=c99 -pedantic", "c++ -x c++ -std=c++20"])
def test_the_manuals_program_by_pkg_config(prefix, project, compiler):
    library = next(prefix.rglob("libpicket.so")).parent
    env = {**os.environ, "PKG_CONFIG_PATH": str(library / "pkgconfig"), "LD_LIBRARY_PATH": str(library)}
    command = f"{compiler} -Wall -Werror alarm.c $(pkg-config --cflags --libs picket) -o alarm && ./alarm"
    assert run("sh", "-c", command, cwd=project, env=env) == block("console").split("\n", 1)[1]
    assert "[libpicket.so.0]" in run("readelf", "-d", project / "alarm")


def test_the_manuals_program_by_cmake(prefix, project):
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(alarm C)\nadd_executable(alarm alarm.c)\n" + block("cmake"))
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project)
    run("cmake", "--build", "out", cwd=project)
    assert "alarm airfield anna" in run("out/alarm", cwd=project)


def test_the_library_needs_none_of_the_daemons(prefix):
    needed = run("readelf", "-d", next(prefix.rglob("libpicket.so")))
    assert "libyaml" in needed and not re.search("libuv|sqlite|microhttpd|curl|nats|systemd", needed)


def test_the_manual_page_has_every_option(prefix, options):
    page = prefix / "share/man/man1/picket.1"
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, text=True)
    assert shown.stderr == ""
    sections = dict(re.findall(r"^   picket (\w+)(.*?)(?=^ {0,3}\S)", shown.stdout, re.M | re.S))
    assert sections.keys() == options.keys()
    for name, listed in options.items():
        assert set(re.findall(r"^ {7}(--[\w-]+)", sections[name], re.M)) | {"--help"} >= set(listed), name


def test_bash_completes_commands_options_and_choices(prefix, options):
    def offers(*words):
        script = '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _picket; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script, prefix / "share/bash-completion/completions/picket", "picket", *words).split()

    assert set(offers("")) == {*options, "--help", "--version"}
    assert offers("ser") == ["serve"]
    assert offers("import", "--up", "") == ["y", "z"]
    assert offers("completion", "b") == ["bash"]
    assert offers("check", "") == []
    assert {name: offers(name, "--") for name in options} == options


def test_zsh_is_given_every_option(prefix, options):
    script = '_arguments() { print -rl -- "$@" }; words=(picket $1 --) CURRENT=3; . $0'
    for name, listed in options.items():
        given = run("zsh", "-fc", script, prefix / "share/zsh/site-functions/_picket", name)
        assert set(re.findall(r"^\*?(--[\w-]+)\[", given, re.M)) == set(listed)


def test_installing_again_keeps_the_operators_files(tmp_path):
    install("/usr/local", DESTDIR=str(tmp_path))
    zones = tmp_path / "etc/picket/zones.yaml"
    zones.write_text("zones: []")
    install("/usr/local", DESTDIR=str(tmp_path))
    assert zones.read_text() == "zones: []"
    assert (tmp_path / "etc/picket/credentials").stat().st_mode & 0o777 == 0o700
    unit = (tmp_path / "usr/local/lib/systemd/system/picket.service").read_text()
    assert "ExecStart=/usr/local/bin/picket serve --config /etc/picket/picket.yaml" in unit


def test_systemd_accepts_the_units(prefix):
    units = sorted((prefix / "lib/systemd/system").iterdir())
    assert [unit.name for unit in units] == ["picket-http.socket", "picket.service", "picket.socket"]
    run("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", *units)
    report = run("systemd-analyze", "security", "--offline=yes", units[1])
    assert float(re.search(r"exposure level for picket.service: ([\d.]+)", report)[1]) <= 2.0
