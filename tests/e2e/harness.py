"""What the end-to-end tests share: a scratch folder, and the program run as a user runs it."""

import json
import os
import pathlib
import signal
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
UNDER_WINE = "SHADERPERM_WINE" in os.environ
PROGRAM = os.environ.get("SHADERPERM", str(ROOT / "build" / "shaderperm"))
# The compiler flags of a sanitizer run, or "". Tests that cap memory or time must allow for it.
SANITIZERS = os.environ.get("SHADERPERM_SANITIZERS", "")
# A sanitizer's report must not pass for the status of a faulty shader.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=86")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=86:print_stacktrace=1")
# Neither the make that runs the tests nor the developer's own cache may reach the program.
for variable in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "SHADERPERM_CACHE", "SHADERPERM_CACHE_SIZE"):
    os.environ.pop(variable, None)
# A shell starts background jobs with Ctrl-C ignored, and the program would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def define_flags(defines):
    return [f"-D{name}={value}" for name, value in defines.items()]


class Case(unittest.TestCase):
    """Each test gets an empty working folder, `self.folder`, and a cache of its own."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="shaderperm-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name).resolve() / "work"
        self.folder.mkdir()
        self.env = dict(os.environ, XDG_CACHE_HOME=str(self.folder.parent / "cache"))

    def write(self, name, content):
        """Writes text, bytes or (from a dict) JSON, and returns the path."""
        if isinstance(content, dict):
            content = json.dumps(content, indent=1)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def family(self, source, axes=None, top=None, **keys):
        """Writes s.usf and m.json, whose one pixel shader is named S. Returns the manifest's name."""
        self.write("s.usf", source)
        shader = {"name": "S", "source": "s.usf", "entry": "main", "stage": "pixel", "axes": axes or {}}
        self.write("m.json", {"version": 1, **(top or {}), "shaders": [{**shader, **keys}]})
        return "m.json"

    def tool(self, *command, status=0, **options):
        """Runs any program in the folder and checks its status, unless that is None."""
        options = {"cwd": self.folder, "env": self.env, "timeout": int(os.environ.get("SHADERPERM_TEST_SECONDS", "900")), **options}
        done = subprocess.run([str(word) for word in command], capture_output=True,
                              encoding="utf-8", errors="replace", **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}")
        return done

    def shaderperm(self, *arguments, **options):
        return self.tool(PROGRAM, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.shaderperm(*arguments, "--json", **options).stdout)

    def lookup(self, folder, shader, defines=None, target="spirv"):
        """The path of one permutation's file."""
        done = self.shaderperm("lookup", folder, "--shader", shader, "--target", target, *define_flags(defines or {}))
        return self.folder / done.stdout.rstrip("\n")
