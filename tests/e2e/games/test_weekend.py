"""A survival server's weekend, played through the Python client with no file edited and no admin token."""

import re
import subprocess
import sys
from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import picket
from daemon import ROOT, wait_until
from endpoints import endpoint_fixture  # noqa: F401

CLANS = 300
SECRET = "the-secret-of-the-game"
ZONES = {"timezone": "Europe/Berlin", "max_speed": 0, "factions": {"*": {"others": "enemy"}},
         "schedules": {"raid": [{"days": ["fri", "sat"], "from": "18:00", "to": "02:00"}]},
         "defaults": {"armed": "raid"}, "zones": []}
FRIDAY_NOON, FRIDAY_NIGHT, SATURDAY_NIGHT, SUNDAY = (
    datetime(2027, 1, day, hour, tzinfo=ZoneInfo("Europe/Berlin")).timestamp()
    for day, hour in ((8, 12), (8, 21), (9, 23), (10, 9)))


def start_daemon(stage, discord, zones=ZONES):
    token = {"name": "game", "secret": SECRET, "can": ["send", "watch", "edit", "manage"], "worlds": ["chernarus"]}
    return stage.daemon(zones, tokens=[token], webhook_urls=[discord.origin], offline_after=600)


def clan(number):
    return f"clan{number % CLANS}"


class Server:
    """Each clan has one player, who is at some clan's base."""

    def __init__(self, stage, daemon):
        self.events, self.time = [], 0
        self.sender = stage.stack.enter_context(picket.Sender(
            "chernarus", daemon.address, token=SECRET, on_event=self.events.append, types="alarm,breach,clear"))

    def report(self, date, visits, settles=True):
        """`visits` gives, for those who are away, whose base they are at."""
        self.time += 1
        self.sender.send(self.time, [picket.Entity(f"player{i}", clan(i), (1000 * (visits.get(i, i) % CLANS), 0))
                                     for i in range(CLANS)], date=date)
        if settles:
            wait_until(lambda: [world["time"] for world in self.sender.edit("state").result(60)["worlds"]]
                       == [self.time])

    def ally(self, op, pairs, **fields):
        edits = [self.sender.edit(op, owner=clan(a), faction=clan(b), mutual=True, **fields) for a, b in pairs]
        assert all(edit.result(60)["ok"] for edit in edits)


def test_each_of_300_clans_hears_of_exactly_its_own_alarms(stage, endpoint):
    discord = endpoint()
    daemon = start_daemon(stage, discord)
    server, views = Server(stage, daemon), []
    for i in range(CLANS):
        server.sender.edit("zone.set", zone={"id": f"base{i}", "owner": clan(i),
                                             "circle": {"center": [1000 * i, 0], "radius": 60}})
        server.sender.edit("webhook.set", name=clan(i), url=f"{discord.origin}/{clan(i)}", format="discord",
                           owners=[clan(i)], mention=f"<@&{i}>")
        views.append(server.sender.edit("token.issue", name=clan(i), owners=[clan(i)]))
    secrets = [view.result(120)["secret"] for view in views]
    with picket.Connection(daemon.address, token=SECRET) as connection:
        beginning = picket.Cursor(connection.journal, 0)

    # Each clan's story, as (type, intruder or reason).
    stories = [[] for _ in range(CLANS)]

    def expect_raids(visits, ending):
        for raider, base in visits.items():
            stories[base % CLANS] += [("alarm", f"player{raider}"), ("breach", f"player{raider}"), ("clear", ending)]

    next_door = {i: i + 1 for i in range(CLANS)}
    allies = [(i, i + 1) for i in range(0, CLANS, 2)]

    # Outside raid hours nobody is an intruder. Then allies are not, nor is a guest.
    server.report(FRIDAY_NOON, next_door)
    server.ally("relation.set", allies, relation="friendly")
    for guest in "player1", "someone else":
        server.sender.edit("zone.set", zone={"id": "base2", "allow_add": [guest]}).result(60)
    server.report(FRIDAY_NIGHT, next_door)

    # The game restarts in mid-raid.
    assert server.sender.close(60)
    server = Server(stage, daemon)
    server.report(FRIDAY_NIGHT, {})
    expect_raids({i: i + 1 for i in range(3, CLANS, 2)}, "reset")
    first_nights = [len(story) for story in stories]

    # A third of the alliances end, and the daemon is killed as the raids begin.
    server.ally("relation.revert", allies[::3])
    pairs = {i: i + 1 for i, _ in allies}
    server.report(SATURDAY_NIGHT, pairs)
    daemon.kill()
    server.report(SATURDAY_NIGHT, {**pairs, 5: 10}, settles=False)
    daemon.start()
    server.report(SATURDAY_NIGHT, {**pairs, 5: 10})
    server.report(SUNDAY, {**pairs, 5: 10})
    expect_raids({**dict(allies[::3]), 5: 10}, "disarmed")

    # One last raid on every base shows where each story ends.
    server.report(SUNDAY + 7 * 86400 - 12 * 3600, {i: i + 2 for i in range(CLANS)})
    server.report(SUNDAY + 7 * 86400 - 12 * 3600, {})
    last_raids = {i: i + 2 for i in range(CLANS)}
    expect_raids(last_raids, "quiet")

    wait_until(lambda: not any(each["backlog"] for each in server.sender.edit("webhooks").result(60)["webhooks"]), 120)
    heads = {"alarm": "Alarm", "breach": "Breach", "reset": "Alarm closed", "disarmed": "Alarm closed",
             "quiet": "All clear"}
    for i, (story, secret) in enumerate(zip(stories, secrets)):
        with picket.Connection(daemon.address, token=secret) as view:
            seen = view.call("events", after=beginning.after, types=["alarm", "breach", "escalate", "clear"])["events"]
        assert [(event["type"], event.get("entity") or event["reason"]) for event in seen] == story
        assert {event["zone"] for event in seen} == {f"base{i}"}

        lines = [re.sub(rf"^<@&{i}> | · <t:.*", "", line) for line in discord.lines_at(f"/{clan(i)}")]
        assert all(f"**base{i}** ({clan(i)})" in line for line in lines)
        told = [(line.split("**")[1], (re.findall(r"player\d+", line) or [None])[0]) for line in lines]
        wanted = [(heads[what], None) if kind == "clear" else (heads[kind], what) for kind, what in story]
        # Only a message that was under way at the kill may come twice.
        assert list(dict.fromkeys(told)) == list(dict.fromkeys(wanted))
        assert not Counter(wanted) - Counter(told) and not Counter(told) - Counter(wanted + wanted[:-3])

    server.sender.poll()
    assert len(server.events) == sum(map(len, stories)) - sum(first_nights)


def test_the_manuals_story_runs(stage, endpoint, tmp_path):
    discord = endpoint()
    page = (ROOT / "docs/clans.md").read_text()
    daemon = start_daemon(stage, discord, re.findall(r"```yaml\n(.*?)```", page, re.S)[0])
    script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.S))
    script = script.replace("127.0.0.1:7420", daemon.address).replace("https://discord.com", discord.origin)
    script = script.replace("url=url,", 'url=url, format="discord",')
    assert "discord.com" not in script
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60, cwd=tmp_path,
                   env={"PYTHONPATH": str(ROOT / "proto/clients/python"), "PICKET_TOKEN": SECRET})
    wait_until(lambda: len(discord.lines) == 2)
    assert discord.lines[0].startswith("<@&") and "**Breach** at **Green Mountain** (wolves)" in discord.lines[1]
