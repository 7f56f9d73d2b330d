"""The README and the manual lead somewhere, and show what the program prints."""

import os
import re
import subprocess

from harness import PROGRAM, ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))}


class Manual(Case):
    def test_links_resolve_and_the_readme_has_every_page(self):
        for page in PAGES:
            linked = set()
            for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
                with self.subTest(page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
                    linked.add(target)
            if page == PAGES[0]:
                self.assertLessEqual(set(PAGES[1:]), linked)

    def test_rejected_examples_are_shown_as_they_print(self):
        shown = [match for page in PAGES
                 for match in re.findall(r"(?s)\$ (?:build/)?shaderperm (check permutations/broken/[^\n]*)\n(.*?)```", page.read_text())]
        self.assertGreaterEqual(len(shown), 3)
        for command, text in shown:
            done = self.shaderperm(*command.split(), cwd=ROOT, status=1)
            printed = [line.split() for line in (done.stdout + done.stderr).splitlines()]
            for line in set(text.splitlines()) - {"…"}:
                self.assertIn(line.split(), printed)

    def test_the_tutorial_runs_as_it_is_shown(self):
        """A block of code is saved as the last file named before it. In an output, … stands for the rest of the line."""
        env = {**self.env, "PATH": os.path.dirname(PROGRAM) + os.pathsep + self.env["PATH"]}
        statuses = []
        for before, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text()):
            if language != "console":
                self.write(re.findall(r"`(\w+\.\w+)`", before)[-1], block)
                continue
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
                done = subprocess.run(command, shell=True, cwd=self.folder, env=env, encoding="utf-8",
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                self.assertRegex(done.stdout, r"\A" + re.escape(shown).replace("…", ".*") + r"\Z")
                statuses.append(done.returncode)
        self.assertEqual(statuses, [0, 0, 1, 0, 0, 0])
