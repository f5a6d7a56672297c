"""What `forget` does to webhooks, zone files and factions. Recordings are in tests/cli/test_recorder.py."""

import json

import pytest
from commands import picket
from daemon import INSIDE, OUTSIDE, RING, SQUARE, ZONES, Daemon, types, wait_until
from endpoints import SILENCE, endpoint_fixture  # noqa: F401

PERSON, LABEL = "76561198000000042", "Zbigniew Q"
HOOK_TYPES = ["enter", "exit", "alarm", "breach", "clear"]


def copies(daemon):
    """The names of the files, in the data folder or a new backup, that have the id."""
    backup = daemon.folder / "backup"
    backup.unlink(missing_ok=True)
    picket("backup", backup, "--data", daemon.data)
    return [path.name for path in [*daemon.data.iterdir(), backup] if PERSON.encode() in path.read_bytes()]


@pytest.mark.parametrize("trouble", [503, SILENCE])
@pytest.mark.parametrize("visits", [1, 400], ids=["in memory", "and in the journal"])
def test_events_that_wait_for_a_webhook_go_out_renamed(tmp_path, endpoint, trouble, visits):
    def answer(body):
        return 200 if PERSON not in body and LABEL not in body else trouble

    bots, channel = [endpoint(usual=answer), endpoint(usual=answer)], endpoint(usual=answer)
    hooks = [{"url": bots[0].url, "types": HOOK_TYPES}, {"url": channel.url, "format": "discord", "types": ["breach"]}]
    with Daemon(tmp_path, settings={"webhook_urls": [bots[1].url], "webhooks": hooks}) as daemon:
        game = daemon.connect()
        game.ok("webhook.set", world="w", name="bot", url=bots[1].url, types=HOOK_TYPES)
        for step in range(2 * visits - 2):
            game.report([PERSON, "red", *(OUTSIDE if step % 2 else RING), {"label": LABEL}], time=step)
        game.report([PERSON, "red", *INSIDE, {"label": LABEL}], time=2 * visits)
        for server in *bots, channel:
            server.wait_for_posts(1)
        alias = game.ok("forget", world="w", entity=PERSON)["alias"]
        expected = game.history(types=HOOK_TYPES)
        wait_until(lambda: all(len(bot.events) == len(expected) for bot in bots) and channel.lines)
    assert types(expected[-2:]) == ["exit", "clear"] and expected[-2]["label"] == alias
    assert [bot.events for bot in bots] == [expected, expected]
    assert f"{alias} (red) is inside" in channel.lines[0] and PERSON not in json.dumps(expected)


@pytest.mark.parametrize("transient", [False, True])
@pytest.mark.parametrize("op, zone", [("zone.set", {"id": "A", "allow_remove": [PERSON]}),
                                      ("zone.set", {"id": "A", "allow": ["other"]}), ("zone.delete", "A")])
def test_a_zone_file_that_names_it_beneath_an_edit_is_listed(tmp_path, op, zone, transient):
    with Daemon(tmp_path, {**ZONES, "zones": [{**SQUARE, "allow": [PERSON]}]}) as daemon:
        game = daemon.connect()
        game.report([PERSON, "red", *INSIDE])
        game.ok(op, world="w", zone=zone, transient=transient)
        in_force = game.ok("zones", world="w")["zones"]
        reply = game.ok("forget", world="w", entity=PERSON)
        advice = f'zone "A" has it in allow, deny or follow in {daemon.zone_file}: take it out of that file'
        assert (reply["zones"], reply["remaining"]) == (["A"], [advice])
        assert game.ok("zones", world="w")["zones"] == in_force
        assert f"  {advice}\n" in picket("forget", PERSON, "--to", daemon.address).stdout

        daemon.write_zones(ZONES)
        game.ok("reload")
        reply = game.ok("forget", world="w", entity=PERSON)
        assert (reply["zones"], reply["remaining"], copies(daemon)) == ([], [], [])


def test_whatever_else_is_named_after_it_is_listed_until_it_has_gone(tmp_path, endpoint):
    server, secret = endpoint(), "the secret of the admin"
    settings = {"tokens": [{"name": "admin", "secret": secret, "can": ["admin"]}], "webhook_urls": [server.url]}
    watching = {**settings, "webhooks": [{"name": "filed", "url": server.url, "entities": [PERSON]}]}
    with Daemon(tmp_path, json.dumps(ZONES) + f"\n# {PERSON} left in May\n", watching) as daemon:
        game = daemon.connect(secret)
        game.ok("zone.set", world="w", zone={"id": "A", "owner": PERSON})
        game.ok("relation.set", world="w", owner="blue", faction=PERSON, relation="enemy")
        game.ok("token.issue", world="w", name="solo", owners=[PERSON])
        game.ok("webhook.set", world="w", name=PERSON, url=server.url)
        game.report([PERSON, PERSON, *INSIDE], ["friend", PERSON, *INSIDE])
        reply = game.ok("forget", world="w", entity=PERSON)
        assert reply["zones"] == [] and [sentence.split(": ")[0] for sentence in reply["remaining"]] == [
            f"{daemon.zone_file} has it in a comment", 'zone "A" has it as its owner or in capture',
            f'an edit says how "blue" sees "{PERSON}"', "it is the faction of 1 more in the game",
            'token "solo" has it as its name or in owners', f'webhook "{PERSON}" has it as its name or in owners',
            'webhook "filed" has it in entities']

        daemon.write_zones(ZONES)
        daemon.write_settings(settings)
        game.ok("reload")
        game.ok("zone.revert", world="w", zone="A")
        game.ok("relation.revert", world="w", owner="blue", faction=PERSON)
        game.ok("token.revoke", world="w", name="solo")
        game.ok("webhook.delete", world="w", name=PERSON)
        game.report(["friend", "red", *INSIDE])
        assert (game.ok("forget", world="w", entity=PERSON)["remaining"], copies(daemon)) == ([], [])


@pytest.mark.parametrize("fields", [{"entities": [int(PERSON)]}, {"entity": PERSON}])
def test_a_games_webhook_loses_the_id_but_neither_its_filter_nor_what_waits(tmp_path, endpoint, fields):
    server = endpoint(usual=lambda body: 503 if PERSON in body else 200)
    with Daemon(tmp_path, settings={"webhook_urls": [server.url]}) as daemon:
        game = daemon.connect()
        game.ok("webhook.set", world="w", name="watchlist", url=server.url, types=["enter", "exit"], **fields)
        game.report([PERSON, "red", *RING], ["other", "red", *RING])
        reply = game.ok("forget", world="w", entity=PERSON)
        assert (reply["webhooks"], reply["remaining"], copies(daemon)) == (["watchlist"], [], [])
        assert game.ok("webhooks", world="w")["webhooks"][0]["entities"] == [reply["alias"]]
        wait_until(lambda: "exit" in types(server.events))
    assert {(event["type"], event["entity"]) for event in server.events} == {
        ("enter", reply["alias"]), ("exit", reply["alias"])}
