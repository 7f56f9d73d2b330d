"""Headless Firefox, driven through Marionette on a loopback port. A message is its length, a colon and JSON."""

import base64
import json
import os
import pathlib
import socket
import subprocess
import time

from browser import PATIENCE, Browser

SWITCHED_OFF = """app.normandy.enabled app.update.auto app.update.enabled browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled
    browser.search.update datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    datareporting.usage.uploadEnabled dom.push.connection.enabled extensions.getAddons.cache.enabled
    extensions.systemAddon.update.enabled extensions.update.enabled media.gmp-manager.updateEnabled
    network.captive-portal-service.enabled network.connectivity-service.enabled toolkit.telemetry.enabled""".split()
PREFERENCES = {**dict.fromkeys(SWITCHED_OFF, False), "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
               "network.trr.mode": 5, "browser.region.network.url": "", "services.settings.server": "data:,#remote-settings-dummy/v1"}
# With the first, Firefox stops rather than connect to anything but loopback.
ENVIRONMENT = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}


class Firefox(Browser):
    def __init__(self):
        super().__init__("firefox-esr")
        profile = pathlib.Path(self.profile.name)
        (profile / "user.js").write_text("".join(f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items()))
        # The console and the size of the viewport can be reached only from the browser's own window.
        command = [self.program, "--headless", "--no-remote", "--marionette", "--remote-allow-system-access", "--profile", profile]
        self.process = subprocess.Popen(command, env={**os.environ, **ENVIRONMENT, "HOME": str(profile)},
                                        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            with socket.create_connection(("127.0.0.1", self.await_port(profile / "MarionetteActivePort")), PATIENCE) as connection:
                self.stream = connection.makefile("rwb")
            self.receive()
            self.call("WebDriver:NewSession", timeouts={"script": PATIENCE * 1000})
            self.call("WebDriver:SetWindowRect", width=1400, height=1100)
        except BaseException:
            self.process.kill()
            self.await_exit()
            raise

    def await_port(self, path):
        deadline = time.monotonic() + PATIENCE
        while not (path.exists() and path.read_text().strip()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("Firefox did not start")
            time.sleep(0.05)
        return int(path.read_text())

    def close(self):
        try:
            self.call("Marionette:Quit")
        finally:
            self.stream.close()
            self.await_exit()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1).strip(b":"), b""))
        if not length:
            raise RuntimeError("Firefox has gone")
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        text = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(text), text))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{command}: {error}")
        return result.get("value") if isinstance(result, dict) else result

    def evaluate(self, expression):
        return self.call("WebDriver:ExecuteScript", script=f"return {expression};", args=[])

    def evaluate_in_window(self, expression):
        self.call("Marionette:SetContext", value="chrome")
        try:
            return self.evaluate(expression)
        finally:
            self.call("Marionette:SetContext", value="content")

    def complaints(self):
        """What the console has about the page: exceptions, and breaches of its policy."""
        return self.evaluate_in_window('Services.console.getMessageArray().map(String).filter((text) => text.includes("file: \\"file:"))')

    def requests(self):
        return self.evaluate('performance.getEntriesByType("resource").map((entry) => entry.name)')

    def load(self, url):
        self.evaluate_in_window("Services.console.reset()")
        self.call("WebDriver:Navigate", url=url)

    def resize(self, width, height):
        """A window cannot be as narrow as a phone, but the view inside it can."""
        style = {f"{bound}{side}": f"{size}px" for bound in ("min", "max") for side, size in (("Width", width), ("Height", height))}
        self.evaluate_in_window(f"void Object.assign(gBrowser.selectedBrowser.style, {json.dumps(style)})")

    def screenshot(self):
        return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False))
