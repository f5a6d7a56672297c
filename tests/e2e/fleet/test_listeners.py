"""What a game, a subscriber and a webhook hear of a fleet."""

import sys

from daemon import INSIDE, OUTSIDE, ROOT, types, wait_until

sys.path.insert(0, str(ROOT / "proto/clients/python"))

import picket  # noqa: E402

RAIDER = ["raider", "red", *INSIDE]


def test_subscribers_and_webhooks_are_served_without_nats_and_told_of_a_handover(nats, hook, start_node, b):
    url, posted = hook
    a = start_node("a", webhooks=[{"url": url}])
    subscriber = a.subscribe(types=["alarm", "breach", "clear", "offline"])
    nats.kill()
    a.wait_until_cut_off()
    for place in [INSIDE, OUTSIDE, INSIDE]:
        a.client.report(["raider", "red", *place])
    pushed = subscriber.take(5)
    assert types(pushed) == ["alarm", "breach", "clear", "alarm", "breach"]
    wait_until(lambda: posted == pushed)

    nats.start()
    wait_until(lambda: b.holder() == ("a", 1))
    b.join().client.report(RAIDER)
    pushed += subscriber.take(2)
    assert [(event["type"], event["reason"]) for event in pushed[5:]] == [
        ("offline", "handover"), ("clear", "handover")]
    wait_until(lambda: posted == pushed)


def test_a_game_moves_to_its_next_address_with_its_captured_base(a, b):
    heard, ticks = [], iter(range(10 ** 6))

    def play_until(condition, seconds=30):
        def tick():
            sender.send(next(ticks), [picket.Entity("guard", "blue", INSIDE)])
            sender.poll()
            return condition()
        wait_until(tick, seconds)

    with picket.Sender("w", [a.address, b.address], on_event=heard.append, types=["alarm", "clear"]) as sender:
        sender.set_owner("A", "red")
        play_until(lambda: heard)
        heard.clear()
        a.kill()
        play_until(lambda: "alarm" in types(heard))
    assert [(event["type"], event["owner"]) for event in heard if event["type"] != "gap"] == [
        ("clear", "red"), ("alarm", "red")]
    assert b.holder() == ("b", 2)
