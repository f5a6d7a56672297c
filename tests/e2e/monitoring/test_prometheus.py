"""The metrics and the files in conf/, against Prometheus itself."""

import json
import shutil
import socket
import subprocess
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from daemon import INSIDE, ROOT, Daemon, wait_until
from ports import hold_port
from web import Web

SECRET = "secret-of-the-scraper"
RULES_FILE = ROOT / "conf/prometheus-rules.yaml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(RULES_FILE.read_text())["groups"][0]["rules"]}

# For each alert, a sample a minute for half an hour: series that must fire it, ones that must not, and its labels.
CASES = {
    "PicketDown": ({'up{job="picket"}': "1x20 0x9"}, {'up{job="picket"}': "1x29 0", 'up{job="other"}': "0x30"},
                   {"job": "picket"}),
    "PicketCannotStore": ({"picket_storage_up": "1x27 0x2"}, {"picket_storage_up": "1x20 0x5 1x3"}, {}),
    "PicketNoWorldOnline": ({"picket_worlds_online": "3x10 0x19"}, {"picket_worlds_online": "0x30"}, {}),
    "PicketReloadFailed": ({"picket_last_reload_successful": "1x10 0x19"},
                           {"picket_last_reload_successful": "1x27 0x2"}, {}),
    "PicketRejectsRows": ({'picket_rejected_rows_total{cause="id"}': "0+5x30"},
                          {'picket_rejected_rows_total{cause="id"}': "0x27 500x2"}, {"cause": "id"}),
    "PicketRefusesRequests": ({'picket_refusals_total{code="stale"}': "0+60x30"},
                              {'picket_refusals_total{code="stale"}': "0+1x30"}, {"code": "stale"}),
    "PicketNearLimit": ({'picket_limit_used_ratio{limit="worlds"}': "0.95x30"},
                        {'picket_limit_used_ratio{limit="worlds"}': "0.85x30"}, {"limit": "worlds"}),
    "PicketTokenNearShare": ({'picket_token_used_ratio{token="eu1",limit="worlds"}': "0.95x30"},
                             {'picket_token_used_ratio{token="eu1",limit="worlds"}': "0.85x30"},
                             {"token": "eu1", "limit": "worlds"}),
    "PicketSlowCommits": tuple(
        {f'picket_commit_seconds_bucket{{le="{bound}"}}': f"0+{count}x30"
         for bound, count in (("0.1", quick), ("0.3", quick), ("1", 1000), ("+Inf", 1000))}
        for quick in (900, 999)) + ({},),
    "PicketSubscriberLagging": ({"picket_subscriber_lag_events": "0+1000x30"},
                                {"picket_subscriber_lag_events": "0x28 50000x1"}, {}),
    "PicketSubscriberDropped": ({"picket_subscriber_disconnections_total": "0x25 1x4"},
                                {"picket_subscriber_disconnections_total": "0x5 1x24"}, {}),
    "PicketWebhookBehind": ({'picket_webhook_backlog_events{webhook="hq"}': "0x10 2x19"},
                            {'picket_webhook_backlog_events{webhook="hq"}': "9x24 0 9x4"}, {"webhook": "hq"}),
    "PicketCutOffFromFleet": ({"picket_fleet_connected": "1x20 0x9"}, {"picket_fleet_connected": "1x29 0"}, {}),
    "PicketRelayBehind": ({"picket_fleet_backlog_events": "0+100x30"}, {"picket_fleet_backlog_events": "40x30"}, {}),
    "PicketNodeSilent": ({"picket_fleet_nodes_silent": "0x20 1x9"}, {"picket_fleet_nodes_silent": "0x28 1x1"}, {}),
}


def promtool(*arguments, **options):
    result = subprocess.run(["promtool", *arguments], capture_output=True, text=True, timeout=60, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture
def web(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hook = {"name": 'the "hq" \\ é', "url": f"http://127.0.0.1:{refusing.getsockname()[1]}/", "format": "json"}
        settings = {"tokens": [{"name": "scraper", "secret": SECRET, "can": ["admin"]}], "webhooks": [hook]}
        with Daemon(tmp_path / "daemon", settings=settings) as daemon:
            web = Web(daemon, SECRET)
            web.report([1, "red", *INSIDE], [None])
            yield web


def test_the_metrics_pass_promtool(web):
    promtool("check", "metrics", input=web.get("/metrics").text)


def test_the_sample_configuration_passes_promtool():
    promtool("check", "config", ROOT / "conf/prometheus.yaml")


@pytest.mark.parametrize("alert", RULES)
def test_an_alert_fires_on_its_fault_and_not_on_a_lesser_one(tmp_path, alert):
    faulty, healthy, labels = CASES[alert]
    summary = RULES[alert]["annotations"]["summary"]
    for name, text in labels.items():
        summary = summary.replace(f"{{{{ $labels.{name} }}}}", text)
    firing = {"exp_labels": {**labels, **RULES[alert]["labels"]}, "exp_annotations": {"summary": summary}}
    tests = [{"interval": "1m", "input_series": [{"series": name, "values": text} for name, text in series.items()],
              "alert_rule_test": [{"eval_time": "30m", "alertname": alert, "exp_alerts": expected}]}
             for series, expected in ((faulty, [firing]), (healthy, []))]
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(RULES_FILE)], "tests": tests}))
    promtool("test", "rules", tmp_path / "test.yaml")


def test_prometheus_scrapes_the_daemon(web, tmp_path):
    configuration = yaml.safe_load((ROOT / "conf/prometheus.yaml").read_text())
    configuration["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    configuration["scrape_configs"][0].update(authorization={"credentials": SECRET},
                                              static_configs=[{"targets": [f"127.0.0.1:{web.daemon.http_port}"]}])
    (tmp_path / "prometheus.yaml").write_text(json.dumps(configuration))
    shutil.copy(RULES_FILE, tmp_path)
    address = f"127.0.0.1:{hold_port()}"

    def query(expression):
        url = f"http://{address}/api/v1/query?{urlencode({'query': expression})}"
        try:
            with build_opener(ProxyHandler({})).open(url, timeout=10) as response:
                return [float(sample["value"][1]) for sample in json.load(response)["data"]["result"]]
        except URLError:
            return []

    with subprocess.Popen(["prometheus", "--config.file=prometheus.yaml", "--storage.tsdb.path=series",
                           f"--web.listen-address={address}"], cwd=tmp_path) as prometheus:
        try:
            wait_until(lambda: query('picket_alarms_open{job="picket"}') == [1], seconds=60)
            assert query('picket_events_total{type="breach"}') == [1]
            assert len(query(r'picket_webhook_backlog_events{webhook="the \"hq\" \\ é"}')) == 1
            web.daemon.write_zones("zones: 5")
            wait_until(lambda: query('ALERTS{alertname="PicketReloadFailed"}'))
        finally:
            prometheus.kill()
