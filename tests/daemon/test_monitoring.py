"""GET /metrics and GET /healthz."""

import re
import resource
import socket

import pytest
from daemon import INSIDE, OUTSIDE, ROOT, ZONES, Daemon, code, wait_until
from web import Web


@pytest.fixture
def web(tmp_path):
    with Daemon(tmp_path) as daemon:
        yield Web(daemon)


def test_metrics_count_what_happened_on_both_ports(web):
    tcp = web.daemon.subscribe()
    web.stream()
    web.report([1, "red", *INSIDE], [2, "red", "x", 0, 0], [3, "blue", *OUTSIDE])
    tcp.report([1, "red", *INSIDE], world="other")
    tcp.report([1, "red", *OUTSIDE], world="other")
    web.call("nonsense")
    expected = {
        "picket_positions_total": 4,
        'picket_rejected_rows_total{cause="position"}': 1,
        'picket_refusals_total{code="unknown_op"}': 1,
        'picket_events_total{type="alarm"}': 2,
        'picket_events_total{type="clear"}': 1,
        "picket_alarms_open": 1,
        "picket_worlds_online": 2,
        "picket_entities": 3,
        "picket_presences": 1,
        "picket_connections": 3,
        'picket_limit_used_ratio{limit="worlds"}': 2 / 4000,
        "picket_subscribers": 2,
        "picket_subscriber_lag_events": 0,
        "picket_stored_seq": 10,
        "picket_batch_seconds_count": 3,
        'picket_batch_seconds_bucket{le="+Inf"}': 3,
    }
    metrics = web.metrics()
    assert {name: metrics.get(name) for name in expected} == expected
    buckets = [count for name, count in metrics.items() if name.startswith("picket_commit_seconds_bucket")]
    assert buckets == sorted(buckets) and buckets[-1] == metrics["picket_commit_seconds_count"] >= 3


def test_clients_cannot_add_series(web):
    before = web.metrics().keys()
    for number in range(20):
        web.report([number, f"faction-{number}", *INSIDE], [None], world=f"world-{number}")
        web.call(f"op-{number}")
    assert web.metrics().keys() == before


def test_the_last_reload_is_reported(web):
    assert web.metrics()["picket_last_reload_successful"] == 1
    web.daemon.write_zones("zones: 5")
    assert code(web.call("reload")) == "bad_config"
    metrics = web.metrics()
    assert metrics["picket_last_reload_successful"] == 0 and metrics['picket_reloads_total{result="failed"}'] >= 1
    assert web.get("/healthz").status == 200
    web.daemon.write_zones(ZONES)
    web.ok("reload")
    assert web.metrics()["picket_last_reload_successful"] == 1


def test_a_webhooks_backlog_is_reported_under_its_name_and_never_its_url(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hook = {"name": 'a"b\\c', "url": f"http://127.0.0.1:{refusing.getsockname()[1]}/hidden", "format": "json"}
        with Daemon(tmp_path, settings={"webhooks": [hook]}) as daemon:
            web = Web(daemon)
            web.report([1, "red", *INSIDE])
            wait_until(lambda: web.metrics()[r'picket_webhook_failures_total{webhook="a\"b\\c"}'])
            metrics = web.metrics()
            assert metrics[r'picket_webhook_backlog_events{webhook="a\"b\\c"}'] >= 2
            assert metrics["picket_subscribers"] == 0 and "hidden" not in web.get("/metrics").text


def test_health_fails_while_events_cannot_be_stored(web):
    assert web.get("/healthz").json == {"ok": True}
    pid, unlimited = web.daemon.process.pid, resource.RLIM_INFINITY
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, unlimited))
    game = Web(web.daemon)
    game.connection.request("POST", "/v1/positions", b'{"world":"w","entities":[[1,"red",50,0,50]]}')
    wait_until(lambda: web.get("/healthz").status == 503)
    assert code(web.get("/healthz").json) == "storage" and code(web.call("positions", world="w")) == "storage"
    metrics = web.metrics()
    assert metrics["picket_storage_up"] == 0 and metrics["picket_commit_failures_total"] >= 1

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert game.connection.getresponse().status == 200
    assert web.get("/healthz").status == 200 and web.metrics()["picket_storage_up"] == 1


def test_a_batch_that_was_never_stored_is_never_answered(web):
    resource.prlimit(web.daemon.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    game = web.socket(b'POST /v1/positions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 13\r\n\r\n{"world":"w"}')
    wait_until(lambda: web.get("/healthz").status == 503)
    web.daemon.process.terminate()
    assert (game.recv(1), web.daemon.process.wait(30)) == (b"", 1)


def test_the_manual_and_the_alert_rules_name_real_metrics(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        nats = {"url": f"nats://127.0.0.1:{refusing.getsockname()[1]}", "node": "a"}
        with Daemon(tmp_path, settings={"nats": nats}) as daemon:
            text = Web(daemon).get("/metrics").text
    assert "\npicket_fleet_connected 0\n" in text
    served = set(re.findall(r"^# TYPE (\w+)", text, re.M))

    def named_in(path):
        return {re.sub("_bucket$", "", name) for name in re.findall(r"\bpicket_\w+", (ROOT / path).read_text())}

    assert named_in("docs/monitoring.md") == served
    assert named_in("conf/prometheus-rules.yaml") <= served
