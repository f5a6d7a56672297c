"""Runs the program's commands as a user does."""

import json
import os
import signal
import subprocess
from pathlib import Path

from daemon import PICKET, wait_until


def environment(env):
    return {**{k: v for k, v in os.environ.items() if not k.startswith(("PICKET_TOKEN", "NO_COLOR"))}, **env}


def picket(*words, status=0, stdin=None, **env):
    done = subprocess.run([PICKET, *map(str, words)], input=stdin, capture_output=True, text=True, timeout=120,
                          env=environment(env))
    assert done.returncode == status, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def without(events, *keys):
    return [{key: value for key, value in event.items() if key not in keys} for event in events]


class Running:
    """A command that watches, from when it has subscribed until Ctrl-C at the end of a `with`."""

    def __init__(self, folder, *words, **env):
        self.paths = Path(folder) / "out", Path(folder) / "err"
        with self.paths[0].open("w") as out, self.paths[1].open("w") as err:
            self.process = subprocess.Popen([PICKET, *map(str, words)], stdout=out, stderr=err, env=environment(env))

    @property
    def out(self):
        text = self.paths[0].read_text()
        return text[:text.rfind("\n") + 1]

    @property
    def err(self):
        return self.paths[1].read_text()

    def events(self, count):
        wait_until(lambda: self.out.count("\n") >= count)
        return json_lines(self.out)

    def shows(self, text):
        wait_until(lambda: text in self.out)

    def __enter__(self):
        wait_until(lambda: "watching" in self.err or self.process.poll() is not None)
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure and self.process.returncode is None:
                self.process.send_signal(signal.SIGINT)
                assert self.process.wait(30) == 0, self.err
        finally:
            self.process.kill()
            self.process.wait()


def on_terminal(*words, stream, **env):
    """What a short command writes to "stdout" or "stderr" when that is a terminal."""
    ours, theirs = os.openpty()
    try:
        subprocess.run([PICKET, *map(str, words)], check=True, timeout=120, env=environment({"TERM": "xterm", **env}),
                       **{"stdout": subprocess.DEVNULL, stream: theirs})
        os.write(theirs, b"<end>")
        shown = b""
        while not shown.endswith(b"<end>"):
            shown += os.read(ours, 65536)
        return shown.decode()
    finally:
        os.close(ours)
        os.close(theirs)
