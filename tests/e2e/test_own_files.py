"""No command destroys a file of the user's, or waits for ever on one."""

import json
import os
import signal
import subprocess

from builds import PLAIN, BuildCase, snapshot
from harness import PROGRAM, ROOT


class Index(BuildCase):
    def test_only_one_with_our_mark_is_replaced(self):
        self.family(PLAIN, {"A": [0]})
        for content in ['// notes\n{"pages": []}', '{"pages": [1,]}', '{"a": 1}\n{"a": 2}\n', '{"checksum": "ab"}',
                        '{"checksum": "ab", "shaders": []}', "{}", "[]", "42", "text", b"\0\1", '{"a": 1}'.encode("utf-16"),
                        '{"outputs": [{"format": "shaderperm-index"},]}', '{"format": "shaderperm-golden"}']:
            with self.subTest(content):
                self.write("out/index.json", content)
                before = snapshot(self.out)
                self.assertEqual(self.build(status=2)["errors"][0]["file"], "out/index.json")
                self.assertEqual(snapshot(self.out), before)

    def test_what_cannot_be_read_is_not_ours(self):
        self.family(PLAIN, {"A": [0]})
        self.out.mkdir()
        for make in os.mkfifo, lambda path: path.symlink_to("nowhere"):
            make(self.out / "index.json")
            self.build(status=2, timeout=120)
            self.shaderperm("lookup", "out", status=2, timeout=120)
            self.assertFalse((self.out / "index.json").is_file())
            (self.out / "index.json").unlink()

    def test_ours_is_mended_however_it_was_damaged(self):
        self.family(PLAIN, {"A": [0]})
        self.build()
        good = (self.out / "index.json").read_text()
        for content in ["", good[:60], "<<<<<<< ours\n" + good, "\ufeff" + good.replace("\n", "\r\n"),
                        good.replace("shaderperm-index", "shaderperm-indeX"), json.dumps(json.loads(good), sort_keys=True)]:
            self.write("out/index.json", content)
            self.build()
            self.assertEqual((self.out / "index.json").read_text(), good)

    def test_naming_the_format_does_not_make_a_golden_index(self):
        self.family(PLAIN, {"A": [0]})
        index = self.write("g/index.json", '// see shaderperm-golden\n{"pages": []}')
        self.shaderperm("golden", "m.json", "--dir", "g", "--update", status=2)
        self.assertEqual(index.read_text(), '// see shaderperm-golden\n{"pages": []}')


class Outputs(BuildCase):
    CALLS = [["build", "-o", "out", "--depfile"], ["build", "-o", "out", "--depfile", "out.d", "--stamp"],
             ["build", "-o", "out", "--junit", "new.xml", "--sarif"], ["check", "--junit"], ["lint", "--sarif"],
             ["golden", "--dir", "g", "--update", "--junit"], ["report", "--no-pictures", "-o"], ["preprocess", "-DA=0", "-o"]]

    def setUp(self):
        super().setUp()
        self.write("s.usf", '#if A\n#include "fog.ush"\n#endif\n' + PLAIN)
        self.write("fog.ush", "#define PICK(a) a ? 1 : \\\n  2\n")
        self.write("other.usf", '#include "missing.ush"\n#include "other.ush"\n')
        self.write("other.ush", "// mine\n")
        self.shaders({"name": "S", "axes": {"A": [0, 1]}}, {"name": "Other", "source": "other.usf"})

    def assertRefused(self, *arguments):
        before = snapshot(self.folder)
        said = self.shaderperm(*arguments, status=2).stderr
        self.assertEqual(snapshot(self.folder), before)
        self.assertIn("input", said)

    def test_no_flag_overwrites_an_input_even_of_what_is_not_selected(self):
        (self.folder / "link").symlink_to("fog.ush")
        for command, *flags in self.CALLS:
            for name in "m.json", "./s.usf", "fog.ush", "link", self.folder / "other.ush":
                with self.subTest(command=command, flag=flags[-1], name=name):
                    self.assertRefused(command, "m.json", "--shader", "S", *flags, name)

    def test_other_inputs(self):
        self.write("used.txt", "S A=0\n")
        self.write("shaders.cfg", "s.usf -T ps\n")
        self.assertRefused("preprocess", "s.usf", "-DA=1", "-o", "s.usf")
        self.assertRefused("preprocess", "s.usf", "-DA=1", "-o", "fog.ush")
        self.assertRefused("build", "m.json", "-o", "out", "--used", "used.txt", "--depfile", "used.txt")
        self.assertRefused("import", "--from", "shadermake", "shaders.cfg", "--force", "-o", "shaders.cfg")
        self.shaderperm("jobs", "m.json", "--shader", "S", "-o", "jobs", "--program", "shaderperm")
        job = next(self.folder.glob("jobs/*.job"))
        self.assertRefused("run-job", job, "-o", job)

    def test_a_failed_call_does_not_know_its_inputs(self):
        self.assertRefused("lint", "--sarif", "m.json")
        self.write("m.json", "{")
        self.assertRefused("lint", "m.json", "--sarif", "m.json")
        self.assertRefused("lint", "m.json", "--junit", "s.usf")
        for manifest in "m.json", "gone.json":
            self.shaderperm("lint", manifest, "--sarif", "r.sarif", "--junit", "r.xml", status=2)
            self.assertIn(manifest, (self.folder / "r.sarif").read_text())
            self.assertIn(manifest, (self.folder / "r.xml").read_text())

    def test_a_link_is_written_through(self):
        link, target = self.folder / "link", self.folder / "target"
        link.symlink_to("target")
        for command, *flags in self.CALLS[:1] + self.CALLS[2:]:
            for prepare in lambda: target.unlink(missing_ok=True), lambda: target.write_text("old " * 100000):
                prepare()
                self.shaderperm(command, "m.json", "--shader", "S", *flags, "link")
                self.assertTrue(link.is_symlink() and target.read_text(), command)
                self.assertNotIn("old old", target.read_text())

    def test_so_are_a_pipe_and_a_redirected_stream(self):
        text = self.shaderperm("preprocess", "s.usf").stdout
        os.mkfifo(self.folder / "pipe")
        reader = self.start("pipe", program="cat")
        self.shaderperm("preprocess", "s.usf", "-o", "pipe")
        self.assertEqual(reader.stdout.read().decode(), text)
        (self.folder / "stdout").symlink_to("/dev/stdout")
        with self.write("log", "before\n").open("a") as log:
            subprocess.run([PROGRAM, "preprocess", "s.usf", "-o", "stdout"], cwd=self.folder, stdout=log, check=True)
        self.assertEqual((self.folder / "log").read_text(), "before\n" + text)


class Pipes(BuildCase):
    def test_one_that_a_file_names_is_an_error(self):
        os.mkfifo(self.folder / "pipe.ush")
        self.family('\n#include "pipe.ush"\n' + PLAIN, {"A": [0]})
        error, = self.build(status=1, timeout=120)["errors"]
        self.assertEqual((error["file"], error["line"]), ("s.usf", 2))
        self.assertIn("pipe or a device", error["message"])
        self.shaders({"name": "S", "source": "pipe.ush"})
        self.assertIn("pipe or a device", self.build(status=2, timeout=120)["errors"][0]["message"])

    def test_one_that_the_call_names_is_read(self):
        self.assertIn("42", self.tool("bash", "-c", '"$0" preprocess <(echo X) -DX=42', PROGRAM).stdout)
        self.shaders({"name": "S", "source": "/dev/stdin"})
        self.assertIn("piped", self.shaderperm("preprocess", "m.json", input="piped\n").stdout)


class GoldenUpdate(BuildCase):
    def setUp(self):
        super().setUp()
        self.tool("cc", "-shared", "-fPIC", ROOT / "tests/preload/signal_at_rename.c", "-o", "../signal.so")

    def update(self, folder="g", **options):
        return self.shaderperm("golden", "m.json", "--dir", folder, "--update", **options)

    def stop(self, rename, number=signal.SIGKILL):
        self.update(status=-number, env=dict(
            self.env, LD_PRELOAD=str(self.folder.parent / "signal.so"), AT_RENAME=str(rename), SIGNAL=str(int(number)),
            ASAN_OPTIONS=self.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"))

    def version(self, values, tint):
        self.family(PLAIN.replace("0.5", tint), {"A": values}, targets=["glsl"])

    def test_the_next_one_finishes_whatever_the_sources_have_become(self):
        self.version([0, 1], "0.75")
        self.update("clean")
        # The journal, three files and the index.
        for rename in range(1, 6):
            for has_index in False, True:
                with self.subTest(rename=rename, has_index=has_index):
                    folder = self.folder / "g"
                    self.tool("rm", "-rf", folder)
                    if has_index:
                        self.version([0, 3], "0.25")
                        self.update()
                    self.version([0, 1, 2], "0.5")
                    self.stop(rename)
                    self.version([0, 1], "0.625")
                    self.stop(2)
                    self.version([0, 1], "0.75")
                    self.update()
                    self.assertEqual(snapshot(folder), snapshot(self.folder / "clean"))

    def test_ctrl_c_leaves_no_file_in_part(self):
        self.version([0, 1], "0.5")
        self.stop(2, signal.SIGINT)
        self.assertEqual([name for name in snapshot(self.folder / "g") if "partial" in name], [])

    def test_files_of_the_user_stay(self):
        self.version([0, 1], "0.5")
        self.stop(3)
        mine = [self.write("g/S/base.glsl", "mine"), self.write("g/S/notes.sp-partial-1", "mine")]
        self.update(status=2)
        self.assertEqual([path.read_text() for path in mine], ["mine", "mine"])
