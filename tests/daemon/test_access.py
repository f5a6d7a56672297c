"""Tokens: their rights and bounds on every path, guessing them, and changing them."""

import json
import re
import select
import socket
import stat
import time

import pytest
from commands import picket
from daemon import INSIDE, OUTSIDE, ROOT, SQUARE, ZONES, Client, Daemon, code, frame, types
from web import Web

KINDS = {
    "send": {"can": ["send"]},
    "watch": {"can": ["watch"]},
    "edit": {"can": ["edit"]},
    "admin": {"can": ["admin"]},
    "manage": {"can": ["watch", "manage"]},
    "here": {"can": ["send", "watch", "edit", "manage"], "worlds": ["w*"]},
    "away": {"can": ["send", "watch", "edit", "manage"], "worlds": ["elsewhere"]},
    "blue": {"can": ["watch"], "owners": ["blue"]},
}
# These are issued at run time, for the world and owners given.
ISSUED = {"issued": ("w", None), "issued-blue": ("w", ["blue"]), "issued-away": ("elsewhere", None)}
ANY, AWAY, OWNERS = {*KINDS, *ISSUED}, {"away", "issued-away"}, {"blue", "issued-blue"}
SENDERS, EDITORS, MANAGERS = {"send", "admin", "here"}, {"edit", "admin", "here"}, {"manage", "admin", "here"}
VIEWERS = {"watch", "blue", "issued", "issued-blue", *MANAGERS}
# Each is asked of world "w", and allowed to these tokens.
REQUESTS = [
    ("hello", {}, ANY),
    ("ping", {}, ANY),
    ("positions", {}, SENDERS),
    ("positions", {"after": 0}, SENDERS & VIEWERS),
    ("subscribe", {}, VIEWERS | AWAY),
    ("events", {"after": 0}, VIEWERS | AWAY),
    ("state", {}, VIEWERS | AWAY),
    ("events", {"before": "now", "search": "a"}, VIEWERS | AWAY),
    ("find", {"search": "a"}, VIEWERS | AWAY),
    ("entities", {}, VIEWERS),
    ("zones.export", {}, VIEWERS),
    ("map", {}, VIEWERS),
    ("zone.check", {"zone": {"id": "A"}}, EDITORS),
    ("zone.restore", {"zone": "A"}, EDITORS),
    ("relation.revert", {"owner": "blue", "faction": "green"}, EDITORS),
    ("token.issue", {"name": "clan"}, MANAGERS),
    ("token.revoke", {"name": "clan"}, MANAGERS),
    ("webhook.set", {"name": "clan", "types": ["alarm"]}, MANAGERS),
    ("webhook.delete", {"name": "clan"}, MANAGERS),
    ("webhooks", {}, MANAGERS),
    ("tokens", {}, MANAGERS),
    ("explain", {"entity": "a", "zone": "A"}, VIEWERS),
    ("explain", {"entity": "a", "zone": "A", "at": 1}, VIEWERS - OWNERS),
    ("past", {"at": 1}, VIEWERS - OWNERS),
    ("recording", {}, VIEWERS - OWNERS),
    ("recording.read", {"segment": 1}, VIEWERS - OWNERS),
    ("forget", {"entity": "a"}, {"admin"}),
    ("clients", {}, {"admin"}),
    ("zones", {}, VIEWERS),
    ("locate", {"pos": [0, 0]}, VIEWERS),
    ("zone.set", {"zone": {"id": "A", "ring": 9}}, EDITORS),
    ("zone.delete", {"zone": "spare"}, EDITORS),
    ("zone.revert", {"zone": "A"}, EDITORS),
    ("relation.set", {"owner": "blue", "faction": "green", "relation": "enemy"}, EDITORS),
    ("reset", {}, SENDERS),
    ("reset", {"edits": True}, EDITORS),
    ("reload", {}, {"admin"}),
]


def secret(kind):
    return f"the-secret-of-{kind}-token"


def tokens(kinds=KINDS, **more):
    return {"tokens": [{"name": kind, "secret": secret(kind), **entry} for kind, entry in kinds.items()],
            "log": "debug", **more}


def secret_at(daemon, kind):
    if kind not in ISSUED:
        return kind and secret(kind)
    world, owners = ISSUED[kind]
    bounds = {"owners": owners} if owners else {}
    return daemon.connect(secret("admin")).ok("token.issue", world=world, name=kind, **bounds)["secret"]


def ask_by_tcp(daemon, token, op, fields):
    client = daemon.connect()
    if token and not (hello := client.call("hello", token=token))["ok"]:
        assert client.is_closed()
        return hello
    return client.call(op, **fields)


def ask_by_http(daemon, token, op, fields):
    if op != "subscribe":
        return Web(daemon, token).call(op, **fields)
    response = Web(daemon, token).open_stream()
    return {"ok": True} if response.status == 200 else json.load(response)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        settings = tokens(webhook_urls=[f"http://127.0.0.1:{refusing.getsockname()[1]}/"])
        with Daemon(tmp_path_factory.mktemp("access"), settings=settings) as running:
            yield running
    assert "secret-of" not in running.log


@pytest.mark.parametrize("ask", [ask_by_tcp, ask_by_http])
@pytest.mark.parametrize("kind", [*KINDS, *ISSUED, None])
def test_each_op_with_each_token(daemon, ask, kind):
    admin, token = daemon.connect(secret("admin")), secret_at(daemon, kind)
    for op, fields, allowed in REQUESTS:
        admin.ok("zone.set", world="w", zone={**SQUARE, "id": "spare"})
        expected = "ok" if kind in allowed else "forbidden" if kind else "unauthorized"
        if op == "recording.read" and ask is ask_by_http and kind in VIEWERS:
            expected = "bad_request"  # JSON cannot carry its bytes
        request = {"world": "w", "url": daemon.settings["webhook_urls"][0], **fields}
        assert code(ask(daemon, token, op, request)) == expected, (op, fields)


def test_the_table_has_every_op():
    sources = "".join(path.read_text() for path in (ROOT / "daemon/ops").glob("*.c"))
    assert set(re.findall(r'const struct op \w+ = {\s*\.name = "(.*?)"', sources)) == {op for op, _, _ in REQUESTS}


@pytest.mark.parametrize("ask, op", [(ask_by_tcp, "ping"), (ask_by_http, "ping"), (ask_by_http, "subscribe")])
def test_a_wrong_token_is_unauthorized(daemon, ask, op):
    assert code(ask(daemon, secret("nobody"), op, {})) == "unauthorized"


@pytest.mark.parametrize("token", [secret("admin")[:-1], secret("admin") * 2, secret("admin") + "\0", "", 7])
def test_nearly_right_is_wrong_and_what_follows_is_not_served(daemon, token):
    client = daemon.connect(secret("admin"))
    client.socket.sendall(frame({"op": "hello", "token": token}) + frame({"op": "state"}))
    assert code(client.reply()) == "unauthorized" and client.is_closed()


def test_a_subscriber_cannot_trade_its_token(daemon):
    client = daemon.subscribe(secret("admin"))
    client.ok("hello", token=secret("admin"))
    assert code(client.call("hello", token=secret("send"))) == "unauthorized" and client.is_closed()


@pytest.mark.parametrize("kind, own_world, other_world", [
    ("blue", "w", "w"), ("issued-blue", "w", "w"), ("here", "w", "hidden-world"), ("issued", "w", "hidden-world")])
def test_bounds_hold_on_every_path(tmp_path, kind, own_world, other_world):
    """Everything beyond the bounds has "hidden" in its name."""
    theirs = {"id": "hidden-zone", "owner": "hidden-owner", "circle": {"center": [-200, 50], "radius": 9}}
    with Daemon(tmp_path, settings=tokens()) as daemon:
        token = secret_at(daemon, kind)
        admin, client, web = daemon.connect(secret("admin")), daemon.connect(token), Web(daemon, token)
        watcher, stream = daemon.subscribe(token), web.stream()
        admin.ok("zone.set", world=other_world, zone=theirs)
        admin.ok("relation.set", world=other_world, owner="hidden-owner", faction="hidden-faction", relation="enemy")
        admin.report(["hidden-entity", "hidden-faction", *OUTSIDE], ["hidden-row"], world=other_world)
        admin.call("zone.set", world=other_world, zone={"id": "hidden-zone", "ring": 1}, transient=True)
        admin.call("positions", world="hidden-unheard", time="noon")
        daemon.write_zones("zones: [{id: hidden-mistake}]")
        assert code(admin.call("reload")) == "bad_config"
        seq = admin.report(["a", "red", *INSIDE], world=own_world)["seq"]

        pushed = watcher.take(4)
        assert types(pushed) == ["online", "enter", "alarm", "breach"] and pushed[-1]["seq"] == seq
        seen = [pushed, stream.take(4), web.stream().subscribed, web.stream(after=0).take(4),
                daemon.connect(token).ok("subscribe"), daemon.subscribe(token, after=0).take(4),
                client.ok("events", before="now")]
        for filters in {}, {"worlds": [other_world], "owners": ["hidden-owner"], "zones": ["hidden-zone"]}:
            for op in "events", "state", "entities", "zones", "locate", "find", "zones.export":
                fields = {"world": own_world, "after": 0, "pos": OUTSIDE, "outline": True, "edits": True,
                          "search": "e", **filters}
                seen += [client.ok(op, **fields), web.ok(op, **fields)]
        assert "hidden" not in json.dumps(seen)
        assert all(f"hidden-{name}" in json.dumps(admin.ok("state"))
                   for name in ("zone", "entity", "mistake", "row", "unheard"))


@pytest.mark.parametrize("kind", ["blue", "issued-blue", "here", "issued"])
def test_every_type_of_event_keeps_to_the_bounds(tmp_path, kind):
    """One raid is played on two zones in two worlds. Of the four, the token must see just its own."""
    live = {**SQUARE, "warn": 60, "repeat": 1, "capture": {"seconds": 100}}
    zones = {**ZONES, "factions": {"*": {"enemies": ["red"]}}, "zones": [live, {**live, "id": "B", "owner": "green"}]}
    with Daemon(tmp_path, zones, tokens()) as daemon:
        token, admin = secret_at(daemon, kind), daemon.connect(secret("admin"))
        watcher, stream = daemon.subscribe(token), Web(daemon, token).stream()
        for world in "other", "w":
            for second, rows in enumerate([[["a", "red", -300, 50]], [["a", "red", -250, 50]], [["a", "red", 50, 50]],
                                           [["b", "red", 50, 50]], [["b", "blue", 50, 50]], [["a", "red", 900, 50]]]):
                admin.report(*rows, world=world, time=2 * second)
        everything = [event for event in admin.history() if "zone" in event]
        assert set(types(everything)) == {"enter", "exit", "change", "alarm", "breach", "escalate", "clear", "inbound",
                                          "control"}
        own = [event for event in everything
               if (event["owner"] == "blue" or kind not in OWNERS) and (event["world"] == "w" or kind == "blue")]
        history = daemon.connect(token).history()
        assert [event["seq"] for event in history if "zone" in event] == [event["seq"] for event in own]
        assert watcher.take(len(history)) == stream.take(len(history)) == history


def test_an_owner_is_not_told_where_a_teleport_went(daemon):
    admin, owner = daemon.connect(secret("admin")), daemon.connect(secret("blue"))
    watcher, stream = daemon.subscribe(secret("blue"), type="exit"), Web(daemon, secret("blue")).stream(type="exit")
    admin.report(["spy", "red", *INSIDE], world="teleport")
    admin.report(["spy", "red", 7777.0, 7777.0], world="teleport", teleported=["spy"])
    seen = [watcher.take(1), stream.take(1), owner.history(world="teleport", type="exit"),
            owner.ok("events", world="teleport", before="now", search="exit")["events"]]
    assert [{"pos", "distance", "entity"} & event.keys() for event, in seen] == [{"entity"}] * 4
    assert owner.ok("explain", world="teleport", entity="spy", zone="A")["why"] == "unknown"
    assert owner.ok("find", search="spy")["total"] == owner.ok("entities", world="teleport")["total"] == 0


def test_a_reload_disconnects_only_the_tokens_that_changed(tmp_path):
    with Daemon(tmp_path, settings=tokens()) as daemon:
        clients = {kind: daemon.connect(secret(kind)) for kind in KINDS}
        clients["watch"].ok("subscribe")
        changed = {**KINDS, "send": {"can": ["send", "watch"]}, "here": {**KINDS["here"], "worlds": ["v"]},
                   "blue": {**KINDS["blue"], "owners": ["red"]}, "admin": {"can": ["admin"], "secret": secret("new")}}
        del changed["edit"]
        daemon.write_settings(tokens(dict(reversed(changed.items()))))
        clients["admin"].ok("reload")
        for kind in "send", "here", "blue", "admin", "edit":
            assert code(clients[kind].reply()) == "unauthorized" and clients[kind].is_closed()
        clients["away"].report(world="elsewhere")
        assert types(clients["watch"].take(1)) == ["online"]
        assert code(daemon.connect().call("hello", token=secret("admin"))) == "unauthorized"
        daemon.connect(secret("new"))


def test_the_first_token_shuts_out_those_who_came_without_one(tmp_path):
    with Daemon(tmp_path) as daemon:
        watcher = daemon.subscribe()
        daemon.write_settings(tokens())
        daemon.connect().ok("reload")
        assert code(watcher.reply()) == "unauthorized" and watcher.is_closed()


def test_guesses_are_slowed_however_many_connections_make_them(tmp_path):
    with Daemon(tmp_path, settings=tokens()) as daemon:
        daemon.connect(secret("send")).close()
        start, guessers = time.monotonic(), [daemon.connect() for _ in range(200)]
        for number, guesser in enumerate(guessers):
            guesser.send("hello", token=secret(number))
        daemon.connect(secret("send")).report()
        neighbour = Client(socket.create_connection(("127.0.0.1", daemon.port), 60, ("127.0.0.2", 0)))
        daemon.clients.append(neighbour)
        neighbour.ok("hello", token=secret("edit"))
        daemon.connect(secret("watch")).ok("state")
        waiting = select.poll()
        for guesser in guessers:
            waiting.register(guesser.socket, select.POLLIN)
        answered = len(waiting.poll(0))
        assert 20 <= answered <= min(21 + 4 * (time.monotonic() - start), 100)


def test_an_outdated_token_that_is_retried_spends_no_allowance(tmp_path):
    with Daemon(tmp_path, settings=tokens(limits={"request_seconds": 2})) as daemon:
        retries = []
        for _ in range(100):
            retries.append(daemon.connect())
            retries[-1].send("hello", token=secret("outdated"))
        assert {code(client.reply()) for client in retries} == {"unauthorized"}
        assert "a wrong token from 127.0.0.1" in daemon.log and "secret-of" not in daemon.log


def test_picket_token_makes_what_the_daemon_file_takes(tmp_path):
    path = tmp_path / "bot.token"
    shown, filed = picket("token"), picket("token", 'a "bot": #1', "--owner", "NO", "--world", "w*", "--file", path)
    assert filed.stdout == "" and path.read_text().strip() not in filed.stderr + shown.stdout
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "already exists" in picket("token", "--file", path, status=1).stderr
    entry = json.loads(picket("token", "third", "--can", "send,edit", "--json").stdout)
    with Daemon(tmp_path) as daemon:
        lines = [done.stderr.partition("tokens:\n")[2] for done in (shown, filed)]
        daemon.daemon_file.write_text(f"worlds: [{{match: w, zones: zones.yaml}}]\ntokens:\n{''.join(lines)}"
                                      f"  - {json.dumps(entry)}\n")
        daemon.connect().ok("reload")
        rights = [daemon.connect().ok("hello", token=token.strip())["can"]
                  for token in (shown.stdout, path.read_text(), entry["secret"])]
        assert rights == [["send", "watch"], ["watch"], ["send", "edit"]]


@pytest.mark.parametrize("words, cause", [(["--can", "fly"], "fly"), (["--can", "send", "--owner", "US"], "only watch"),
                                          (["--can", "admin", "--world", "w"], "neither")])
def test_picket_token_refuses_what_the_daemon_would(words, cause):
    done = picket("token", *words, status=2)
    assert cause in done.stderr and done.stdout == ""
