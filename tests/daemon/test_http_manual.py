"""Runs the examples in docs/http.md, and compares what they print."""

import os
import re
import subprocess

import pytest
from daemon import ROOT, Daemon

MANUAL = (ROOT / "docs/http.md").read_text()
SECRET = "secret-of-the-reader"


def examples():
    """Each command, whose later lines begin with `>`, and its output, whose indented lines go on from the last."""
    for block in re.findall(r"^```console\n(.*?)^```", MANUAL, re.M | re.S):
        for example in re.split(r"^\$ ", block.replace("\n>", " "), flags=re.M)[1:]:
            command, _, output = example.partition("\n")
            yield command, output.replace("\n  ", "")


@pytest.mark.parametrize("has_tokens", [False, True])
def test_the_examples_print_what_the_manual_shows(tmp_path, has_tokens):
    chosen = [example for example in examples() if ("PICKET_TOKEN" in example[0]) == has_tokens]
    assert len(chosen) >= 3
    zones = re.search(r"^```yaml\n(.*?)^```", MANUAL, re.M | re.S)[1]
    settings = {"tokens": [{"name": "reader", "secret": SECRET, "can": ["send"]}]} if has_tokens else {}
    with Daemon(tmp_path, zones, settings) as daemon:
        for command, output in chosen:
            printed = subprocess.run(command.replace("localhost:7421", f"127.0.0.1:{daemon.http_port}"), shell=True,
                                     env={"PATH": os.environ["PATH"], "PICKET_TOKEN": SECRET},
                                     capture_output=True, text=True, timeout=30).stdout
            pattern = ".*".join(map(re.escape, output.strip().split("…")))
            assert re.fullmatch(pattern, printed.strip()), f"{command}\n{printed}"
