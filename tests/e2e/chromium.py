"""Headless Chromium, driven over the DevTools pipe, so that no port is opened."""

import base64
import fcntl
import json
import os
import select
import subprocess

from browser import PATIENCE, Browser

FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-breakpad", "--disable-domain-reliability",
         "--metrics-recording-only", "--no-pings", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]


class Chromium(Browser):
    def __init__(self):
        super().__init__("chromium")
        its_input, self.output = os.pipe()
        self.input, its_output = os.pipe()

        def place_pipes():
            high = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (its_input, its_output)]
            os.dup2(high[0], 3)
            os.dup2(high[1], 4)

        command = [self.program, *FLAGS, f"--user-data-dir={self.profile.name}", *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"]
        self.process = subprocess.Popen(command, preexec_fn=place_pipes, close_fds=False, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.calls, self.session, self.events = b"", 0, None, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.output)
        self.await_exit()
        os.close(self.input)

    def receive(self):
        while b"\0" not in self.unread:
            more = select.select([self.input], [], [], PATIENCE)[0] and os.read(self.input, 1 << 20)
            if not more:
                raise RuntimeError(f"Chromium does not answer; the page said {self.complaints()}")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **({"sessionId": self.session} if self.session else {})}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def complaints(self):
        """Exceptions, and what the console shows, such as a breach of the page's policy."""
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded") + self.seen("Runtime.consoleAPICalled")

    def requests(self):
        return [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]

    def load(self, url):
        self.events = []
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
