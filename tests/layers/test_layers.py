"""Each folder includes and links only what its CMakeLists.txt names, and folders form no cycle."""

import collections
import graphlib
import re
import subprocess
from pathlib import Path

import pytest
from daemon import PICKET, ROOT

BUILD = Path(PICKET).resolve().parent
# How a library's headers begin, and where they may be included.
LIBRARY_HEADERS = {
    "uv.h": ("daemon/",), "curl/": ("daemon/",), "sqlite3": ("daemon/journal/",), "microhttpd": ("daemon/http/",),
    "nats/": ("daemon/fleet/nats/",), "systemd/": ("daemon/systemd/",), "gnutls/": ("daemon/net/", "proto/clients/c/"),
    "glib": ("daemon/", "lib/config/", "lib/import/", "lib/recording/"), "geos_c": ("lib/polygon_ops/",),
    "yaml.h": ("lib/config/",), "yajl/": ("lib/codec/",), "msgpack": ("lib/codec/",),
    "zstd": ("daemon/", "lib/recording/"), "zlib": ("daemon/", "lib/import/", "lib/recording/"),
}


def read_modules():
    """The folder of each picket_module(), and the other modules that its CMakeLists.txt links."""
    folders, libraries = {}, {}
    for path in (found for top in ("lib", "proto", "daemon") for found in (ROOT / top).rglob("CMakeLists.txt")):
        text = re.sub(r"#.*", "", path.read_text())
        if module := re.search(r"picket_module\((\w+)", text):
            folders[path.parent] = module[1]
            libraries[module[1]] = set(re.findall(r"\bpicket_(\w+)", text)) - {module[1]}
    return folders, {name: used & set(libraries) for name, used in libraries.items()}


FOLDERS, LIBRARIES = read_modules()
SOURCES = [path for folder in FOLDERS for path in folder.rglob("*.[ch]")
           if ROOT / "proto/clients" not in path.parents or ROOT / "proto/clients/c" in path.parents]
INCLUDES = {path: [ROOT / name for name in re.findall(r'#include "((?:lib|proto|daemon)/.*)"', path.read_text())]
            for path in SOURCES}


def module_of(path):
    return next(FOLDERS[folder] for folder in path.parents if folder in FOLDERS)


def test_a_folder_includes_only_its_libraries():
    assert len(INCLUDES) > 200
    assert [f"{path.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
            for path, headers in INCLUDES.items() for header in headers
            if module_of(header) not in {module_of(path), *LIBRARIES[module_of(path)]}] == []


def test_folders_form_no_cycle():
    assert len(list(graphlib.TopologicalSorter(LIBRARIES).static_order())) == len(LIBRARIES)


def test_includes_run_from_daemon_to_proto_to_lib():
    def rank(path):
        return ("lib", "proto", "daemon").index(path.relative_to(ROOT).parts[0])

    assert [path for path, headers in INCLUDES.items() if any(rank(header) > rank(path) for header in headers)] == []


def test_private_headers_stay_in_their_folder():
    def reached(path, seen):
        for header in INCLUDES.get(path, []):
            if header not in seen:
                seen.add(header)
                reached(header, seen)
        return seen

    for private in (ROOT / "lib/engine/internal.h", ROOT / "daemon/app/server.h"):
        assert private.exists()
        outsiders = [path for path in SOURCES if private.parent not in path.parents]
        assert [path for path in outsiders if private in reached(path, set())] == []


def test_a_type_name_has_one_meaning():
    """Files that stand in for each other on different systems may define the same type."""
    homes = collections.defaultdict(set)
    for path in SOURCES:
        name = re.sub(r"_(linux|epoll|windows|gnutls|schannel)\.c$", ".c", str(path.resolve().relative_to(ROOT)))
        for tag in re.findall(r"^(?:struct|union|enum) (\w+) \{", path.read_text(), re.MULTILINE):
            homes[tag].add(name)
    assert len(homes) > 200
    assert {tag: names for tag, names in homes.items() if len(names) > 1} == {}


@pytest.mark.parametrize("header", LIBRARY_HEADERS)
def test_a_library_stays_in_its_folders(header):
    users = [str(path.relative_to(ROOT)) for path in SOURCES if f"#include <{header}" in path.read_text()]
    assert users and [user for user in users if not user.startswith(LIBRARY_HEADERS[header])] == []


def archive_of(module):
    folder = next(folder for folder, name in FOLDERS.items() if name == module)
    return BUILD / folder.relative_to(ROOT) / f"libpicket_{module}.a"


def symbols(module, which):
    listing = subprocess.check_output(["nm", "--extern-only", "--just-symbols", which, archive_of(module)], text=True)
    return set(listing.split())


def test_a_folder_links_to_its_libraries_alone():
    """Headers do not show a function that is declared by hand, or is reached through another folder's header."""
    defined = {module: symbols(module, "--defined-only") for module in LIBRARIES}
    homes = {symbol: module for module in defined for symbol in defined[module]}
    assert [f"{module} uses {symbol} of {homes[symbol]}" for module in LIBRARIES
            for symbol in symbols(module, "--undefined-only") - defined[module]
            if homes.get(symbol, module) not in {module, *LIBRARIES[module]}] == []


@pytest.mark.parametrize("module, libraries", [("api", ["glib-2.0", "yaml", "yajl", "unistring"]),
                                               ("client", ["gnutls"])])
def test_the_engine_and_the_client_link_without_the_daemons_libraries(module, libraries, tmp_path):
    lower = [archive_of(name) for name in LIBRARIES[module] | {"codec"}]
    subprocess.run(["gcc", "-shared", "-o", tmp_path / "linked.so", "-fsanitize=address,undefined",
                    "-Wl,--no-undefined,--whole-archive", archive_of(module), "-Wl,--no-whole-archive,--start-group",
                    *lower, "-Wl,--end-group", *(f"-l{name}" for name in libraries), "-lm"], check=True)
