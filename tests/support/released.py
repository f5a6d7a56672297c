"""Opening the journals of past releases (tests/released), and playing on from them."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from daemon import ROOT, Daemon, wait_until

RELEASES = sorted(path.parent for path in (ROOT / "tests/released").glob("*/expected.json"))
JOURNALS = ("stopped", "killed", "backup")
WORLDS = ("w", "own-clock", "unheard")
FOR_EVER = {"retain": {"days": 36500}, "offline_after": 3600}


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        refuses = self.path in self.server.refused_paths
        if not refuses:
            self.server.seqs.setdefault(self.path, []).extend(event["seq"] for event in body["events"])
        self.send_response(503 if refuses else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hooks():
    """A server that notes the seqs posted to each path. Its `settings` name two webhooks."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.seqs, server.refused_paths = {}, set()
        url = f"http://127.0.0.1:{server.server_port}"
        server.settings = {**FOR_EVER, "webhooks": [
            {"name": name, "url": f"{url}/{name}", "types": ["alarm", "breach", "clear"]}
            for name in ("current", "behind")]}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def daemon_on(release, journal, folder, settings=FOR_EVER, **options):
    """A daemon, not yet started, whose data folder holds a copy of that journal."""
    daemon = Daemon(folder, Path(release, "zones.json").read_text(), settings, **options)
    daemon.data.mkdir(mode=0o700)
    for path in Path(release).glob(f"{journal}.db*.gz"):
        (daemon.data / path.stem.replace(journal, "journal")).write_bytes(gzip.decompress(path.read_bytes()))
    return daemon


def edits_in_force(client, world):
    reply = client.ok("zones", world=world)
    return {key: reply[key] for key in ("zones", "factions", "edited")}


def observe(daemon, hook_server):
    """All that the journal holds, then what comes of playing on: moves, then a new run."""
    client = daemon.connect()
    seen = {"history": client.history(), "zones": {world: edits_in_force(client, world) for world in WORLDS}}
    seen["state"] = {world["world"]: world["zones"] for world in client.ok("state")["worlds"]}
    seen["stale"] = client.call("positions", world="w", run="first", time=900)["error"]["code"]
    client.report(["raider", "red", -20, 0, 50], ["guest", "red", 60, 0, 60], run="second", time=40)
    client.report(["raider", "red", -200, 0, 50], run="second", time=41)
    client.report(run="second", time=60)
    client.report(run="third", time=0)
    client.report(world="own-clock", gone=["squatter"])
    client.report(world="unheard", run="first")
    later = client.history(seen["history"][-1]["seq"])
    seen["later"] = [{key: value for key, value in event.items() if key not in ("at", "time")} for event in later]
    seen["later_zones"] = {world: edits_in_force(client, world) for world in WORLDS}
    last = max(event["seq"] for event in later if event["type"] == "clear")
    wait_until(lambda: all(last in hook_server.seqs.get(path, []) for path in ("/current", "/behind")))
    seen["posted"] = hook_server.seqs
    return seen


def differences(expected, found, place="."):
    """Where `found` departs from `expected`. Later releases may add keys, but change none."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return [line for key in expected for line in differences(expected[key], found.get(key), f"{place}{key}.")]
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return [line for i, pair in enumerate(zip(expected, found)) for line in differences(*pair, f"{place}{i}.")]
    return [] if expected == found else [f"{place} was {expected!r}, and is {found!r}"]
