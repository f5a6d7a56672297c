"""One headless Chromium for all the tests, and a way to work the map in it as a person would."""

import json
import os
import shutil

import pytest
from daemon import wait_until
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--mute-audio"]


def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # As root, Chromium does not start with its sandbox.
    for flag in FLAGS + [f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.emulate()

    def emulate(self, width=1280, height=800, scheme="light", is_phone=False):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 2 if is_phone else 1, "mobile": is_phone})
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                     {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def open(self, daemon, query="?world=w", token=None):
        self.browser.get(f"http://127.0.0.1:{daemon.http_port}/{query}")
        if token:
            self.sign_in(token)
        wait_until(lambda: self.text("#link") in ("Live", "Offline"))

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

    def sees(self, selector, *texts):
        try:
            wait_until(lambda: all(text in self.text(selector) for text in texts))
        except AssertionError:
            pytest.fail(f"{selector} never showed {texts}, but {self.text(selector)!r}")

    def was_told(self, text):
        """A message may have gone from sight by the time that a slow test looks."""
        wait_until(lambda: text in self.find("#toast").get_property("textContent"))

    def listen(self):
        """Turns the sound on. From then on `notes` has the pitch of each note played."""
        self.run("window.notes = []; OscillatorNode.prototype.stop = () => {};"
                 "OscillatorNode.prototype.start = function () { notes.push(this.frequency.value); }")
        self.click("#sound")

    def click(self, selector):
        def clicked():
            try:
                element = self.find(selector)
                return element.is_displayed() and element.is_enabled() and not element.click()
            except StaleElementReferenceException:
                return False
        wait_until(clicked)

    def fill(self, name, text):
        self.find(f"#editor [name={name}]").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text)

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def mouse(self):
        return ActionChains(self.browser, duration=20)

    def click_map(self, *pixels):
        """Each is an offset from the map's centre."""
        mouse = self.mouse()
        for x, y in pixels:
            mouse.move_to_element_with_offset(self.find("#map"), x, y).click()
        mouse.perform()

    def double_click(self, place):
        """The browser is told that it is one, so the time between the clicks does not matter."""
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent",
                                             {"type": kind, "button": "left", "clickCount": count, **place})

    def ground_at(self, x, y):
        self.mouse().move_to_element_with_offset(self.find("#map"), x, y).perform()
        return json.loads(f"[{self.text('#pointer')}]")

    def painted(self, layer, colour):
        """How many pixels of a canvas have one of the stylesheet's colours."""
        return self.run("""
            const canvas = document.getElementById(arguments[0] + '-layer');
            const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
            pen.drawImage(canvas, 0, 0);
            pen.fillStyle = getComputedStyle(canvas).getPropertyValue('--' + arguments[1]);
            pen.fillRect(0, 0, 1, 1);
            const pixels = new Uint32Array(pen.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
            return pixels.filter(pixel => pixel === pixels[0]).length - 1""", layer, colour)

    def faults(self):
        """Exceptions and breaches of the security policy. Tests make requests fail on purpose."""
        return [entry["message"] for entry in self.browser.get_log("browser") if entry["source"] != "network"]


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("chromium")) as started:
        yield started


@pytest.fixture
def page(browser):
    page = Page(browser)
    yield page
    browser.get("about:blank")
    assert page.faults() == []
