"""picket check, as an operator runs it."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from certificates import Authority

PICKET = Path(os.environ.get("PICKET", "build/picket")).resolve()
CONF = Path(__file__).parents[2] / "conf"
CIRCLE = "circle: {center: [0, 0], radius: 5}"


@pytest.fixture
def check(tmp_path):
    """Writes NAME.yaml for each keyword, then runs the command beside them."""
    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.yaml").write_text(text)
        return subprocess.run([PICKET, "check", *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=60,
                              env={**os.environ, "CREDENTIALS_DIRECTORY": str(tmp_path)})
    return run


def test_the_samples_pass_strictly_and_each_is_checked_once(check):
    done = check("--strict", CONF / "picket.yaml", CONF / "zones.yaml")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"{CONF}/picket.yaml: ok, 1 world\n{CONF}/zones.yaml: ok, 10 zones\n"


def test_the_settings_that_the_sample_comments_out_are_valid(check, tmp_path):
    text = re.sub(r"(?m)^( *)#(?=[a-z-]|  )", r"\1", (CONF / "picket.yaml").read_text())
    for name in re.findall(r"[\w-]+\.(?:token|secret|pem|png|creds|url)\b", text):
        (tmp_path / name).write_text(f"https://example.test/{name}\n")
    for part, made in Authority(tmp_path).issue().items():
        shutil.copy(made, tmp_path / f"{part}.pem")
    for name in ("zones.yaml", "everon.yaml"):
        shutil.copy(CONF / "zones.yaml", tmp_path / name)
    done = check("--strict", "d.yaml", d=text)
    assert "\ntokens:\n  # send" in text
    assert (done.returncode, done.stderr) == (0, "")
    assert "d.yaml: ok, 2 worlds" in done.stdout


def test_every_error_of_every_file_is_reported(check):
    done = check("a.yaml", "missing.yaml", "b.yaml",
                 a=f"zones:\n- {{id: x, ring: 12m, {CIRCLE}}}\n- {{id: y}}\n", b="zones: []")
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        'a.yaml:2:17: zone "x": ring must be a finite number, not "12m"',
        'a.yaml:3:3: zone "y": no shape: give it a polygon, circle, rectangle or ellipse',
        "missing.yaml: cannot open: No such file or directory",
    ]
    assert done.stdout.splitlines() == ["a.yaml: failed, 2 errors", "missing.yaml: failed, 1 error",
                                        "b.yaml: ok, 0 zones"]


def test_warnings_fail_only_when_strict(check):
    done = check("a.yaml", a=f"zones: [{{id: x, {CIRCLE}}}, {{id: y, {CIRCLE}}}]")
    assert done.returncode == 0 and 'warning: zone "y": duplicate of "x"' in done.stderr
    assert check("--strict", "a.yaml").returncode == 1


def test_json_covers_a_daemon_files_zone_files(check):
    done = check("--json", "d.yaml", z="zones:\n", d="worlds: [{match: a, zones: z.yaml}, {match: b, zones: z.yaml}]")
    daemon, zones = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert (daemon["kind"], daemon["ok"], daemon["worlds"]) == ("daemon", True, 2)
    assert (zones["kind"], zones["ok"], zones["errors"]) == ("zones", False, done.stderr.splitlines())


@pytest.mark.parametrize("text, kind", [
    ("up: z", "zones"), ("zones: []\nlisten: a:1", "zones"), ("lisen: a:1", "daemon"), ("Tokens: []", "daemon"),
    ("http: off\nzones: z.yaml", "daemon"),
])
def test_files_are_told_apart_by_their_keys(check, text, kind):
    assert json.loads(check("--json", "a.yaml", a=text).stdout)["kind"] == kind


def test_a_file_saved_as_utf16_is_read(check, tmp_path):
    (tmp_path / "a.yaml").write_text((CONF / "zones.yaml").read_text(), encoding="utf-16", newline="\r\n")
    assert check("a.yaml").stdout == "a.yaml: ok, 10 zones\n"


def test_a_files_text_cannot_drive_the_terminal(check):
    assert r'zone "\x1b[2J\x0a": no shape' in check("a.yaml", a=r'zones: [{id: "\e[2J\n"}]').stderr


def test_no_file_is_bad_usage(check):
    assert check().returncode == 2


def test_a_certificate_that_the_daemon_would_refuse_is_an_error(check):
    result = check("p.yaml", p="tls: {cert: c.yaml, key: c.yaml}", c="not a certificate")
    assert result.returncode == 1 and "c.yaml" in result.stderr


def test_a_filter_or_bound_that_can_match_nothing_gets_a_warning(check):
    zones = f"factions: {{blue: {{others: enemy}}}}\nzones: [{{id: depot, owner: blue, {CIRCLE}}}]"
    daemon = """
        worlds: [{match: "*", zones: a.yaml}]
        tokens: [{name: bot, secret: sixteen-characters, can: [watch], owners: [%s]}]
        webhooks: [{name: hq, url: "http://127.0.0.1:1/", worlds: [%s], zones: [%s], owners: [%s]}]"""
    assert check("--strict", "d.yaml", a=zones, d=daemon % ("blue", "w", "depot", "blue")).returncode == 0
    said = check("d.yaml", d=daemon % ("bleu", "w-*", "depto", "Blue")).stderr
    for warning in ('token "bot": no zone file has the faction "bleu"', '"w-*" looks like a pattern',
                    'webhook "hq": no zone file has the zone "depto"', 'has the faction "Blue"'):
        assert warning in said


LIVE = """\
timezone: UTC
schedules:
  raid: [{from: "18:00", to: "02:00"}]
zones:
  - {id: base, circle: {center: [0, 0], radius: 60}, deny: [%s], armed: %s}
"""


@pytest.mark.parametrize("denied, armed, warning", [
    ("76561198000000042, 12e45, 1.5", "raid", None),
    ("x", "true", ':3:3: warning: no zone uses schedule "raid"'),
    ("x, 7.65612E+16", "raid", ':5:64: warning: zone "base": an id in deny is 7.65612E+16, which looks rounded'),
    ("7,65612E+16", "raid", "looks rounded"), ("'7.6561198e16'", "raid", "looks rounded"),
])
def test_slips_in_live_zones_are_warned_of(check, denied, armed, warning):
    lines = check("zones.yaml", zones=LIVE % (denied, armed)).stderr.splitlines()
    assert [warning in line for line in lines] == ([True] if warning else []), lines
