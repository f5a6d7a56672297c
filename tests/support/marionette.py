"""Lets Selenium drive Firefox through its own Marionette port, for Debian has no geckodriver."""

import contextlib
import json
import shutil
import socket
import subprocess

from daemon import wait_until
from selenium import webdriver

# Selenium's names for the commands that the tests use, and Marionette's.
COMMANDS = {
    "newSession": "NewSession", "get": "Navigate", "refresh": "Refresh", "goBack": "Back", "getTitle": "GetTitle",
    "getCurrentUrl": "GetCurrentURL", "setWindowRect": "SetWindowRect", "screenshot": "TakeScreenshot",
    "w3cExecuteScript": "ExecuteScript", "w3cExecuteScriptAsync": "ExecuteAsyncScript",
    "findElement": "FindElement", "findElements": "FindElements", "w3cGetActiveElement": "GetActiveElement",
    "clickElement": "ElementClick", "sendKeysToElement": "ElementSendKeys", "isElementEnabled": "IsElementEnabled",
    "getElementProperty": "GetElementProperty", "getElementRect": "GetElementRect", "actions": "PerformActions",
}
PREFERENCES = {
    # Firefox picks a free port, and writes it into the profile.
    "marionette.port": 0,
    "media.volume_scale": "0.0",
    # It has no business beyond loopback, which it reaches even when offline.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Connection:
    """Stands in for Selenium's HTTP connection to a driver."""

    def __init__(self, stream):
        self.stream = stream
        self.read()

    def read(self):
        """A message is its length in digits, a colon, and JSON."""
        digits = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox closed the connection"
            digits += byte
        return json.loads(self.stream.read(int(digits)))

    def execute(self, command, parameters):
        given = {"newSession": {}, "screenshot": {"full": False}}.get(command, parameters or {})
        body = json.dumps([0, 1, f"WebDriver:{COMMANDS[command]}", given]).encode()
        self.stream.write(b"%d:%b" % (len(body), body))
        self.stream.flush()
        _, _, error, result = self.read()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if isinstance(result, dict) and list(result) == ["value"] else {"value": result}


@contextlib.contextmanager
def start_firefox(profile):
    (profile / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                             for name, value in PREFERENCES.items()))
    port_file = profile / "MarionetteActivePort"
    command = [shutil.which("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with (profile / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as firefox:
        try:
            port = wait_until(lambda: port_file.exists() and port_file.read_text(), 120)
            with socket.create_connection(("127.0.0.1", int(port)), 120) as link, link.makefile("rwb") as stream:
                yield webdriver.Remote(Connection(stream), options=webdriver.FirefoxOptions())
        finally:
            firefox.terminate()
