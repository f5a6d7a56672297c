"""GET /v1/stream: every event once and in order, across reconnections, at bounded cost."""

import json

import pytest
from daemon import INSIDE, OUTSIDE, PLAIN_PICKET, Daemon, code, types
from web import Web


@pytest.fixture
def web(tmp_path):
    with Daemon(tmp_path) as daemon:
        yield Web(daemon)


def churn(client, turns, entities=2000):
    """Gives `turns * entities` events and one more, and returns the last seq."""
    for turn in range(turns):
        place = OUTSIDE if turn % 2 else INSIDE
        reply = client.report(*([number, "blue", *place, {"label": "x" * 128}] for number in range(entities)))
    return reply["seq"]


def test_it_begins_with_the_state_and_goes_on_with_events(web):
    web.report([1, "red", *INSIDE])
    stream = web.stream()
    journal = web.ok("hello")["journal"]
    assert stream.response.headers["Content-Type"] == "text/event-stream"
    assert (stream.first.id, stream.subscribed["seq"], stream.subscribed["journal"]) == (f"{journal}:4", 4, journal)
    assert stream.subscribed["worlds"][0]["zones"][0]["status"] == "breach"
    expected = web.report([1, "red", *OUTSIDE], after=4)["events"]
    assert [stream.read(), stream.read()] == [("message", f"{journal}:{event['seq']}", event) for event in expected]


@pytest.mark.parametrize("query, expected", [
    ({"worlds": "a,b", "types": "online"}, [("online", "a"), ("online", "b")]),
    ({"world": "c,d", "type": "alarm"}, [("alarm", "c,d")]),
    ({"entities": "b", "zones": "A", "owners": "red,blue", "types": "enter,breach"}, [("enter", "b"), ("breach", "b")]),
    ({"worlds": "", "types": "online,"}, [("online", "c,d"), ("online", "a"), ("online", "b")]),
])
def test_filters_come_from_the_query(web, query, expected):
    stream = web.stream(**query)
    for world in "c,d", "a", "b":
        web.report([world, "red", *INSIDE], world=world)
    assert [(event["type"], event["world"]) for event in stream.take(len(expected))] == expected


def test_last_event_id_goes_before_the_url_and_survives_a_restart(web):
    web.report([1, "red", *INSIDE])
    stream = web.stream(after=1)
    last = stream.read()
    assert last.data["seq"] == 2 and "worlds" not in stream.subscribed
    web.daemon.stop()
    assert [message.data["seq"] for message in stream.messages()] == [3, 4]
    web = Web(web.daemon.start())
    stream = web.stream({"Last-Event-ID": last.id}, after=1)
    web.report([1, "red", *OUTSIDE])
    assert [event["seq"] for event in stream.take(4)] == [3, 4, 5, 6] and "gap" not in stream.subscribed


def test_a_reader_cut_off_before_any_event_misses_none(web):
    stream = web.stream()
    stream.close()
    web.report([1, "red", *INSIDE])
    assert types(web.stream({"Last-Event-ID": stream.first.id}).take(4)) == ["online", "enter", "alarm", "breach"]


@pytest.mark.parametrize("cursor", [{"headers": {"Last-Event-ID": "other:1"}}, {"after": 1, "journal": "other"},
                                    {"after": 99}])
def test_a_cursor_from_another_history_gives_a_gap_and_the_state(web, cursor):
    web.report([1, "red", *INSIDE])
    stream = web.stream(**cursor)
    assert stream.subscribed["gap"] and stream.subscribed["worlds"][0]["world"] == "w"
    web.report([1, "red", *OUTSIDE])
    assert stream.take(1)[0]["seq"] == 5


@pytest.mark.parametrize("after", ["-1", "1.5", "x", "j:", "1" * 30])
def test_a_malformed_cursor_is_refused(web, after):
    response = web.open_stream(after=after)
    assert (response.status, code(json.load(response))) == (400, "bad_request")


def test_the_heartbeat_moves_a_narrow_readers_cursor(web):
    stream = web.stream(worlds="quiet")
    web.report([1, "red", *INSIDE])
    assert stream.read() == ("heartbeat", f"{stream.subscribed['journal']}:4", {"next": 4})


def test_many_readers_each_get_everything(web):
    streams = [web.stream() for _ in range(200)]
    last = churn(web, 4, entities=25)
    for stream in streams:
        assert [event["seq"] for event in stream.take(last)] == list(range(1, last + 1))


def test_a_reader_that_leaves_is_forgotten(web):
    connection = web.socket(b"GET /v1/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
    web.wait_for_metric("picket_subscribers", 1)
    connection.close()
    web.wait_for_metric("picket_connections", 1, seconds=8)


def test_a_stream_over_http_1_0_is_not_chunked_and_ends_with_the_daemon(web):
    """nginx speaks this version to what is behind it, unless told otherwise."""
    lines = web.socket(b"GET /v1/stream?types=alarm HTTP/1.0\r\n\r\n").makefile("rb")
    web.wait_for_metric("picket_subscribers", 1)
    web.report([1, "red", *INSIDE])
    web.daemon.stop()
    body = lines.read().partition(b"\r\n\r\n")[2]
    assert body.startswith(b"retry: ") and body.endswith(b"}\n\n") and b'"type":"alarm"' in body


def test_unread_streams_cost_bounded_memory_and_catch_up(tmp_path):
    with Daemon(tmp_path, program=PLAIN_PICKET) as daemon:
        web, game = Web(daemon), daemon.connect()
        churn(game, 40)
        streams = [web.stream(receive_bytes=65536) for _ in range(10)]
        before = daemon.memory_mib()
        last = churn(game, 60)  # 40 MB of text for each
        metrics = web.metrics()
        assert metrics["picket_subscriber_lag_events"] > 80_000 and metrics["picket_buffered_bytes"] < 10 * 300_000
        assert daemon.memory_mib() - before < 25
        first = streams[0].subscribed["seq"] + 1
        assert [event["seq"] for event in streams[0].take(last - first + 1)] == list(range(first, last + 1))


def test_a_reader_that_retention_overtakes_is_not_skipped_in_silence(tmp_path):
    with Daemon(tmp_path, settings={"retain": {"megabytes": 1}}) as daemon:
        web, game = Web(daemon), daemon.connect()
        stream = web.stream(receive_bytes=65536)
        for _ in range(100):
            churn(game, 2, entities=1000)
            if web.metrics()["picket_subscriber_disconnections_total"]:
                break
        *events, farewell = stream.messages()
        assert [message.data["seq"] for message in events] == list(range(1, len(events) + 1))
        assert (farewell.event, code(farewell.data)) == ("lagging", "lagging")
        assert web.stream({"Last-Event-ID": events[-1].id}).subscribed["gap"]
