"""500 zones and 2,000 entities. With -s it prints what a frame costs; it asserts no time."""

import math
import random
import threading

from daemon import FACTIONS, Daemon, wait_until

ZONE_COUNT, ENTITY_COUNT, FRAMES = 500, 2000, 60
OWNERS = ("blue", "red")

# Finds the most entities drawn in one frame, perhaps while dragging the map to and fro.
# At rest, only frames in which they move count.
WATCH = """
    const [frames, pans, done] = arguments;
    const pen = document.getElementById('entities-layer').getContext('2d');
    const map = document.getElementById('map');
    const began = performance.now();
    let drawn = 0, most = 0, count = 0;
    for (const how of ['drawImage', 'fillRect']) {
      pen[how] = (...given) => { drawn++; Object.getPrototypeOf(pen)[how].apply(pen, given); };
    }
    const mouse = (type, x) => map.dispatchEvent(new MouseEvent(type, {bubbles: true, clientX: 400 + x, clientY: 400}));
    if (pans) mouse('mousedown', 0);
    (function frame() {
      if (pans) mouse(count < frames - 1 ? 'mousemove' : 'mouseup', 40 - 4 * Math.abs(count % 20 - 10));
      most = Math.max(most, drawn);
      count += pans || drawn > 0;
      drawn = 0;
      if (count < frames || !most) requestAnimationFrame(frame);
      else done([most, performance.now() - began]);
    })()"""


def zone(i):
    x, y = i % 25 * 800, i // 25 * 800
    star = [[x + (180 - k % 2 * 70) * math.cos(k * math.pi / 6), y + (180 - k % 2 * 70) * math.sin(k * math.pi / 6)]
            for k in range(12)]
    shapes = [{"polygon": star}, {"circle": {"center": [x, y], "radius": 120}},
              {"rectangle": {"center": [x, y], "size": [260, 140], "angle": i}}]
    return {"id": f"zone-{i}", "owner": OWNERS[i % 25 > 12], "ring": 100, **shapes[i % 3]}


def march(game, stop):
    """Each side keeps to its own half, but for one in twenty."""
    chance = random.Random(1)
    homes = [(chance.uniform(0, 19200), chance.uniform(0, 15200)) for _ in range(ENTITY_COUNT)]
    step = 0
    while not stop.wait(0.5):
        step += 1
        game.report(*([i, OWNERS[(x > 10000) ^ (i % 20 == 0)], x + 200 * math.cos(i + step / 10),
                       y + 200 * math.sin(i + step / 10)] for i, (x, y) in enumerate(homes)))


def processor_seconds(browser):
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def test_a_crowd_is_drawn_whole(page, tmp_path):
    zones = {"timeout": 0, "factions": FACTIONS, "zones": [zone(i) for i in range(ZONE_COUNT)]}
    with Daemon(tmp_path, zones, {"offline_after": 3600}) as daemon:
        stop = threading.Event()
        game = threading.Thread(target=march, args=(daemon.connect(), stop))
        game.start()
        try:
            page.open(daemon)
            page.sees("#zone-count", str(ZONE_COUNT))
            wait_until(lambda: page.text("#alarm-list"))
            page.browser.execute_cdp_cmd("Performance.enable", {})
            page.browser.set_script_timeout(120)
            for activity, pans in (("watching", False), ("panning", True)):
                before = processor_seconds(page.browser)
                drawn, milliseconds = page.browser.execute_async_script(WATCH, FRAMES, pans)
                cost = (processor_seconds(page.browser) - before) * 1000 / FRAMES
                print(f"{activity}: {cost:.1f} ms of the page's thread a frame, "
                      f"{FRAMES * 1000 / milliseconds:.0f} frames a second")
                assert drawn == ENTITY_COUNT
        finally:
            stop.set()
            game.join()
