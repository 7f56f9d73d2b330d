"""What a test does with a page, in any browser. chromium.py and firefox.py supply the rest."""

import json
import shutil
import subprocess
import tempfile

PATIENCE = 120
READY = """new Promise((done) => {
  const look = () => document.documentElement?.classList.contains("ready") ? done() : setTimeout(look, 10);
  look();
})"""
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))))"


class Browser:
    def __init__(self, name):
        self.program = shutil.which(name)
        if not self.program:
            raise RuntimeError(f"{name} is not on PATH; install the Debian package")
        self.profile = tempfile.TemporaryDirectory(prefix=f"shaderperm-{name}-", ignore_cleanup_errors=True)
        self.process = None

    def await_exit(self):
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.profile.cleanup()

    def open(self, path, fragment=""):
        self.load("about:blank")
        self.load(path.as_uri() + fragment)
        if self.complaints():
            raise RuntimeError(self.complaints())
        self.evaluate(READY)
        self.evaluate(SETTLED)

    def run(self, function, *arguments):
        return self.evaluate(f"({function})(...{json.dumps(arguments)})")

    def texts(self, selector):
        return self.run("(selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent)", selector)

    def text(self, selector):
        return next(iter(self.texts(selector)), None)

    def click(self, selector):
        """Returns once the events that follow from it have run."""
        self.run("(selector) => document.querySelector(selector).click()", selector)
        self.evaluate(SETTLED)

    def go(self, steps):
        """Back or forward, among the addresses of one page."""
        self.run("""(steps) => new Promise((done, fail) => {
          addEventListener("hashchange", () => done(), { once: true });
          setTimeout(() => fail(new Error("the history has no such entry")), 20000);
          history.go(steps);
        })""", steps)
