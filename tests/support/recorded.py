"""For tests of a daemon that records."""

import time
from datetime import datetime, timezone

from commands import picket
from daemon import wait_until

RECORD = {"record": {"days": 1, "megabytes": 50}}


def ask(daemon, *words, **options):
    return picket(*words, "--to", daemon.address, **options)


def mark():
    """A time after every step so far and before any to come, in Unix milliseconds."""
    now = int(time.time() * 1000) + 1
    wait_until(lambda: time.time() * 1000 > now + 1)
    return now


def iso(at):
    return datetime.fromtimestamp(at / 1000, timezone.utc).isoformat(timespec="milliseconds")
