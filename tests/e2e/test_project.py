"""The project's own tools: what make prints, and which skips the runner lets pass."""

import shutil
import sys

from harness import ROOT, Case

SKIPS = """import unittest

class T(unittest.TestCase):
    def test_runs(self):
        pass

    @unittest.skip({!r})
    def test_skips(self):
        pass
"""


class Project(Case):
    def test_make_is_brief_unless_asked(self):
        def compile_one(*words):
            target = self.folder / "src/base/buf.c.o"
            target.unlink(missing_ok=True)
            return self.tool("make", "--no-print-directory", "-C", ROOT, f"BUILD={self.folder}", target, *words).stdout

        self.assertEqual(compile_one("V=").split(), ["CC", "src/base/buf.c"])
        self.assertIn("-std=c11", compile_one("V=1"))
        self.assertEqual(compile_one("-s"), "")

    def test_in_ci_a_missing_tool_fails_unless_it_is_listed(self):
        shutil.copy(ROOT / "tests/run.py", self.folder)
        for ci, reason, status in [("", "needs ninja", 0), ("true", "needs ninja", 1), ("true", "needs DXC", 0)]:
            self.write("e2e/test_it.py", SKIPS.format(reason))
            done = self.tool(sys.executable, "-B", "run.py", env={**self.env, "CI": ci}, status=status)
            self.assertIn("may not skip in CI: needs ninja" if status else "1 skipped", done.stdout)
