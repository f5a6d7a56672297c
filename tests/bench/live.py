"""What live zones cost: a world that has none, one that has many, and a schedule's turn."""

import statistics

import workload
from measure import ROUNDS, PicketLoad, costs_in_turns, cpu_ns, serve, show
from released_program import released_program

FOLLOWING = 50
DAY_SECONDS, TURNS = 86400, 200


def with_live_zones(zones):
    """Every zone warns, and copies of some follow the first entities."""
    def about_its_middle(shape):
        x, y = (statistics.mean(axis) for axis in zip(*shape))
        return [[px - x, py - y] for px, py in shape]

    return {**zones, "zones": [{**zone, "warn": 20} for zone in zones["zones"]] + [
        {**zone, "id": f"following-{i}", "follow": str(workload.FIRST_ID + i),
         "polygon": about_its_middle(zone["polygon"])} for i, zone in enumerate(zones["zones"][:FOLLOWING])]}


def scheduled(stack, zone_count, world_count):
    """Returns a function that turns the schedule in one world of a daemon, and gives the CPU ns of a turn."""
    zones = {**workload.zone_file(workload.outlines(zone_count)), "timezone": "UTC", "timeout": 0,
             "schedules": {"mornings": [{"from": "00:00", "to": "12:00"}]}, "defaults": {"armed": "mornings"}}
    daemon = serve(stack, zones)
    game, (x, z) = daemon.connect(), zones["zones"][0]["polygon"][0]
    for world in range(world_count):
        game.report(["guard", "blue", x, 0, z], world=f"w{world}", time=0, date=0)

    def turn():
        cpu = cpu_ns(daemon.process.pid)
        for half_day in range(TURNS):
            game.report(world="w0", time=0, date=half_day * DAY_SECONDS / 2 + 60)
        return (cpu_ns(daemon.process.pid) - cpu) / TURNS

    return turn


def live(stack, _):
    zones = workload.zone_file(workload.outlines(200))
    ticks = workload.batches(workload.walk(10_000, workload.side_for(200)), 1000, workload.rows)
    cost = costs_in_turns({
        "first release": PicketLoad(stack, zones, ticks, 10_000, program=released_program(optimised=True)),
        "plain": PicketLoad(stack, zones, ticks, 10_000),
        "live": PicketLoad(stack, with_live_zones(zones), ticks, 10_000)})
    show("standard rows with no live zone", f"{cost['plain']:.0f} ns",
         f"{cost['plain'] / cost['first release']:.2f} times release 0.1.0, which has none")
    show(f"with {FOLLOWING} following zones, and 200 that warn", f"{cost['live']:.0f} ns",
         f"{cost['live'] / cost['plain']:.2f} times as much")
    small, large = scheduled(stack, 100, 1), scheduled(stack, 10_000, 1000)
    few, many = map(statistics.median, zip(*((small(), large()) for _ in range(ROUNDS))))
    show("a schedule's turn: 10,000 zones, 1,000 worlds", f"{many / 1000:.0f} us",
         f"{many / few:.2f} times with 100 zones and one world")
