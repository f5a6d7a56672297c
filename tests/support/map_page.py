"""Works the live map in a browser as a person would."""

import contextlib
import json
import os
import shutil
import time

import pytest
from daemon import FACTIONS, SQUARE, wait_until
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

# Nothing ends by itself, however slowly a test runs.
STEADY = {"offline_after": 3600}
ZONES = {"timeout": 0, "factions": FACTIONS, "zones": [SQUARE]}
RECORDING = {**STEADY, "record": {"days": 1, "megabytes": 64}}
ADMIN, BLUE, SENDER, VIEWER = "ädmin" * 4, "blue" * 4, "send" * 4, "view" * 4
TOKENS = [{"name": "admin", "secret": ADMIN, "can": ["admin"]}, {"name": "game", "secret": SENDER, "can": ["send"]},
          {"name": "blue", "secret": BLUE, "can": ["watch"], "owners": ["blue"]},
          {"name": "viewer", "secret": VIEWER, "can": ["watch"], "worlds": ["w"]}]

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--mute-audio"]

# Keeps the page's requests for one op waiting, before they are sent, until `release()`.
HOLD = """
    const op = arguments[0], send = window.fetch, released = new Promise(resolve => { window.release = resolve; });
    window.held = 0;
    window.fetch = async (path, options) => {
      if (path.startsWith(`v1/${op}?`)) { window.held++; await released; }
      return send(path, options);
    };"""


def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # As root, Chromium does not start with its sandbox.
    for flag in FLAGS + [f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def zones_of(client):
    return {zone["id"]: zone for zone in client.ok("zones", world="w")["zones"]}


def edits_of(client):
    reply = client.ok("zones", world="w", edits=True)
    return reply["edits"], reply["relation_edits"]


class Page:
    """What works in any browser."""

    def __init__(self, browser):
        self.browser = browser

    def visit(self, daemon, query=""):
        self.browser.get(f"http://127.0.0.1:{daemon.http_port}/{query}")

    def open(self, daemon, query="?world=w", token=None):
        self.visit(daemon, query)
        if token:
            self.sign_in(token)
        self.connects()

    def connects(self):
        wait_until(lambda: self.find("#link").get_property("title") in ("Live", "Offline", "In the past"))

    def sign_in(self, token):
        wait_until(lambda: self.text("#sign-in"))
        self.find("#token").send_keys(token, Keys.ENTER)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return wait_until(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))[0]

    def text(self, selector):
        """What can be seen of it."""
        return self.run("const e = document.querySelector(arguments[0]);"
                        "return e && e.checkVisibility() ? e.innerText : ''", selector)

    def texts(self, selector):
        """Of each match, scrolled into sight or not."""
        return self.run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def value(self, name):
        return self.find(f"#editor [name={name}]").get_property("value")

    def expect(self, look, is_right, wanted):
        try:
            # Looking takes the page's own thread, so it gets a rest in between.
            wait_until(lambda: is_right(look()) or time.sleep(0.05))
        except AssertionError:
            pytest.fail(f"never showed {wanted}, but {look()!r}")

    def sees(self, selector, *texts):
        self.expect(lambda: self.text(selector), lambda seen: all(text in seen for text in texts), (selector, texts))

    def hides(self, selector):
        self.expect(lambda: self.text(selector), lambda seen: not seen, f"nothing of {selector}")

    def lists(self, selector, texts):
        self.expect(lambda: self.texts(selector), lambda seen: seen == texts, (selector, texts))

    def feed(self):
        """The types of the events listed, oldest first."""
        return [text.split()[-1] for text in self.texts("#event-list .badge")][::-1]

    def has_feed(self, *types):
        self.expect(self.feed, lambda seen: seen == list(types), types)

    def was_told(self, text):
        """A message may have gone from sight by the time that a slow test looks."""
        self.expect(lambda: self.texts("#toast")[0], lambda seen: text in seen, text)

    def keep_notices(self):
        """The notices under the alarms then stay, however late a slow test looks."""
        self.run("const set = setTimeout; window.setTimeout = (action, ms) => ms === 15000 ? 0 : set(action, ms)")

    def listen(self):
        """Turns the sound on. From then on `notes` has the pitch of each note played."""
        self.run("window.notes = []; OscillatorNode.prototype.stop = () => {};"
                 "OscillatorNode.prototype.start = function () { window.notes.push(this.frequency.value); }")
        self.click("#sound")

    def hears(self, pitch):
        wait_until(lambda: pitch in self.run("return window.notes"))

    def click(self, selector):
        def clicked():
            try:
                element = self.find(selector)
                is_ready = self.run("const e = arguments[0];"
                                    "return (e.closest('select') || e).checkVisibility() && !e.disabled", element)
                return is_ready and not element.click()
            except StaleElementReferenceException:
                return False
        wait_until(clicked)

    def type(self, selector, *keys):
        """Replaces what is there."""
        field = self.find(selector)
        self.run("arguments[0].focus(); arguments[0].select()", field)
        field.send_keys(Keys.DELETE, *keys)

    def fill(self, name, text):
        """A field of the editor, whose group is unfolded first."""
        if self.browser.find_elements(By.CSS_SELECTOR, f"details:not([open]) [name={name}]"):
            self.click(f"details:has([name={name}]) summary")
        self.type(f"#editor [name={name}]", text)

    def edit(self, title="A"):
        self.click("#zones-tab")
        self.click(f"#zone-list [aria-label='Edit {title}']")
        self.sees("#editor", title)

    def apply(self, button="#apply"):
        self.click(button)
        self.hides("#editor")
        wait_until(lambda: self.text("#toast"))

    def undo(self):
        self.click("#toast button")
        self.was_told("Undone")

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def tab_to(self, selector, *modifier):
        for _ in range(60):
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
            self.press(*modifier, Keys.TAB)
        pytest.fail(f"Tab never reached {selector}")

    def mouse(self):
        return ActionChains(self.browser, duration=20)

    def click_map(self, *pixels):
        """Each is an offset from the map's centre."""
        mouse = self.mouse()
        for x, y in pixels:
            mouse.move_to_element_with_offset(self.find("#map"), x, y).click()
        mouse.perform()

    def handle(self, name):
        return self.find(f".handle[title='{name}']")

    def drag(self, name, x, y):
        self.mouse().drag_and_drop_by_offset(self.handle(name), x, y).perform()

    def ground_at(self, x, y):
        self.mouse().move_to_element_with_offset(self.find("#map"), x, y).perform()
        return json.loads(f"[{self.text('#pointer')}]")

    def painted(self, layer, colour):
        """Where a canvas has one of the stylesheet's colours: the mean offset from its centre, or None."""
        return self.run("""
            const canvas = document.getElementById(arguments[0] + '-layer'), {width, height} = canvas;
            if (canvas.hidden) return null;
            const pen = new OffscreenCanvas(width, height).getContext('2d');
            pen.drawImage(canvas, 0, 0);
            pen.fillStyle = getComputedStyle(canvas).getPropertyValue('--' + arguments[1]);
            pen.fillRect(0, 0, 1, 1);
            const pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
            let count = 0, x = 0, y = 0;
            for (let i = 1; i < pixels.length; i++) {
              if (pixels[i] === pixels[0]) { count++; x += i % width; y += i / width; }
            }
            return count ? [x / count - width / 2, y / count - height / 2] : null""", layer, colour)

    @contextlib.contextmanager
    def holding(self, op):
        self.run(HOLD, op)
        yield
        self.run("window.release()")


class ChromiumPage(Page):
    """What needs Chromium's DevTools protocol."""

    def emulate(self, width=1280, height=800, scheme="light", is_phone=False):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 2 if is_phone else 1, "mobile": is_phone})
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                     {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def centre_of(self, selector):
        box = self.find(selector).rect
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def double_click(self, place):
        """The browser is told that it is one, so the time between the clicks does not matter."""
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent",
                                             {"type": kind, "button": "left", "clickCount": count, **place})

    @contextlib.contextmanager
    def in_window(self, handle):
        first = self.browser.current_window_handle
        self.browser.switch_to.window(handle)
        try:
            yield
        finally:
            self.browser.switch_to.window(first)

    def faults(self):
        """Exceptions and breaches of the security policy. Tests make requests fail on purpose."""
        return [entry["message"] for entry in self.browser.get_log("browser")
                if entry["source"] not in ("network", "intervention")]
