"""Under make and ninja: the dependency file and the job server. And --watch, without either."""

import json
import os
import select
import signal
import time

from builds import PLAIN, RUNAWAY, BuildCase, is_running, list_times, list_workers
from harness import PROGRAM

BUILD = '"$$SP" build m.json -o out --depfile out.d -q'
MAKEFILE = f"out/index.json: Makefile\n\t@echo ran; {BUILD}\n-include out.d\n"
NINJA = f"rule shaders\n  command = echo ran; {BUILD}\n  depfile = out.d\n{{}}build out/index.json: shaders m.json\n"


def including(header):
    return f'#if A\n#include "{header}"\n#endif\n' + PLAIN


class Depfile:
    """The same story for each build system."""

    def setUp(self):
        super().setUp()
        self.env["SP"] = PROGRAM

    def runs(self, fails=False):
        done = self.tool(self.command, status=None)
        self.assertEqual(done.returncode != 0, fails, done.stdout + done.stderr)
        time.sleep(0.02)  # The next edit must get a later time.
        return "ran" in done.stdout.splitlines()

    def assertRunsOnce(self):
        self.assertEqual([self.runs(), self.runs()], [True, False])

    def test_it_runs_exactly_when_an_input_changes(self):
        header = "odd dir/a#b $c:d \u00e9.ush"
        self.write(header, "")
        self.write("unread.ush", "")
        self.family(including(header), {"A": [0, 1]})
        self.assertRunsOnce()
        self.write("unread.ush", "// nobody includes this")
        self.assertFalse(self.runs())
        for name in (header, "s.usf", "m.json"):
            self.write(name, (self.folder / name).read_text() + "\n")
            self.assertRunsOnce()
        (self.folder / header).unlink()
        self.assertTrue(self.runs(fails=True) and self.runs(fails=True))
        self.write("s.usf", PLAIN)
        self.assertRunsOnce()

    def test_a_save_during_the_build_is_not_missed(self):
        self.family_that_is_saved_meanwhile()
        self.check_saves_during_builds(self.runs, "out")

    def test_a_first_build_that_fails_is_not_taken_for_done(self):
        self.family("#if A\n#error no\n#endif\n" + PLAIN, {"A": [0, 1]})
        self.assertTrue(self.runs(fails=True) and self.runs(fails=True))

    def test_no_name_hides_an_edit(self):
        for mark in "%=|*?[]&'()<^`~!@,+{}":
            with self.subTest(mark):
                header = self.write(f"a{mark}b.ush", "")
                self.family(including(header.name), {"A": [0, 1]})
                self.assertTrue(self.runs())
                if self.command == "make":
                    self.assertFalse(self.runs())
                header.write_text("// edited")
                self.assertTrue(self.runs())


class Make(Depfile, BuildCase):
    command = "make"

    def setUp(self):
        super().setUp()
        self.write("Makefile", MAKEFILE)

    def test_a_prerequisite_that_only_make_knows(self):
        self.family(PLAIN, {"A": [0]})
        self.assertRunsOnce()
        self.write("Makefile", MAKEFILE + "\n")
        self.assertRunsOnce()

    def test_a_stamp_as_the_target_leaves_every_time_alone(self):
        self.write("Makefile", f"my\\ stamp:\n\t@echo ran; {BUILD} --depfile-target '$@' && touch '$@'\n-include out.d\n")
        self.family(PLAIN, {"A": [0]})
        self.assertRunsOnce()
        times = list_times(self.out)
        self.write("s.usf", "// note\n" + PLAIN)
        self.assertRunsOnce()
        self.assertEqual(list_times(self.out), times)

    def test_what_cannot_be_written_fails_the_build(self):
        self.write("a;b.ush", "")
        self.family(including("a;b.ush"), {"A": [0, 1]})
        self.assertEqual(self.build("--depfile", "out.d", status=2)["errors"][0]["file"], "a;b.ush")
        self.family(PLAIN, {"A": [0]})
        self.assertCounts(self.build("--depfile", "s.usf/out.d", status=2), index="untouched")


class Ninja(Depfile, BuildCase):
    command = "ninja"

    def setUp(self):
        super().setUp()
        self.write("build.ninja", NINJA.format(""))


class NinjaWithItsOwnLog(Depfile, BuildCase):
    command = "ninja"

    def setUp(self):
        super().setUp()
        self.write("build.ninja", NINJA.format("  deps = gcc\n  restat = 1\n"))


class Stamps(BuildCase):
    RECIPES = [f"{BUILD} --stamp done", f"{BUILD} --depfile-target done && touch done"]
    runs = Depfile.runs

    def check_each_recipe(self, command, file, text):
        self.env["SP"], self.command = PROGRAM, command
        self.family_that_is_saved_meanwhile()
        for recipe in self.RECIPES:
            with self.subTest(recipe):
                self.env["XDG_CACHE_HOME"] += "-next"  # or nothing would be compiled
                self.write(file, text.format(recipe))
                self.check_saves_during_builds(self.runs, "out")

    def test_make(self):
        self.check_each_recipe("make", "Makefile", "done:\n\t@echo ran; {}\n-include out.d\n")

    def test_ninja(self):
        self.check_each_recipe("ninja", "build.ninja", "rule r\n  command = echo ran; {}\n  depfile = out.d\n"
                                                       "  deps = gcc\n  restat = 1\nbuild done: r\n")


class JobServer(BuildCase):
    def open_fifo(self):
        path = self.folder / "job server"
        os.mkfifo(path)
        server = os.open(path, os.O_RDWR)
        self.addCleanup(os.close, server)
        self.env["MAKEFLAGS"] = " -j8 --jobserver-auth=fifo:" + str(path).replace(" ", "\\ ")
        return server

    def endless_family(self, *more):
        self.family(RUNAWAY.replace("* A", "* A * B"), {"A": [1, *more], "B": [2, 3, 4, 5]})

    def assertWorkers(self, parent, count):
        self.wait_for(lambda: len(list_workers(parent, busy=True)) >= count)
        self.assertEqual(len(list_workers(parent)), count)

    def test_each_further_worker_takes_a_token_and_a_signal_returns_them(self):
        server = self.open_fifo()
        self.endless_family()
        build = self.start("build", "m.json", "-o", "out", "-j4")
        self.assertWorkers(build.pid, 1)
        os.write(server, b"ab")
        self.assertWorkers(build.pid, 3)
        build.terminate()
        self.assertEqual(build.wait(), -signal.SIGTERM)
        os.set_blocking(server, False)
        self.assertEqual(sorted(os.read(server, 9)), list(b"ab"))

    def test_idle_workers_give_their_tokens_back(self):
        server = self.open_fifo()
        os.write(server, b"+++")
        self.family(RUNAWAY, {"A": list(range(8))})
        build = self.start("build", "m.json", "-o", "out", "-j4")
        self.wait_for(lambda: list_workers(build.pid, busy=True))
        returned = b""
        while len(returned) < 3 and select.select([server], [], [], 60)[0]:
            returned += os.read(server, 9)
        self.assertEqual(returned, b"+++")
        self.assertIsNone(build.poll())

    def test_real_make_limits_the_workers(self):
        self.endless_family()
        self.write("Makefile", f"all:\n\t+@echo $$$$; exec '{PROGRAM}' build m.json -o out -j4\n")
        make = self.start("-j2", program="make")
        build = int(make.stdout.readline())
        try:
            self.assertWorkers(build, 2)
        finally:
            os.kill(build, signal.SIGTERM)
        self.wait_for(lambda: not is_running(build))

    def test_real_make_gets_every_token_back_with_or_without_a_plus(self):
        self.family(PLAIN, {"A": list(range(50))})
        recipe = f"@'{PROGRAM}' build m.json -o $@ -j4 -q --no-cache\n"
        self.write("Makefile", f"all: a b c\na b:\n\t+{recipe}c:\n\t{recipe}")
        self.assertEqual(self.tool("make", "-j4").stderr, "")
        self.assertTrue(all((self.folder / name / "index.json").exists() for name in "abc"))


class Watch(BuildCase):
    def test_it_builds_on_each_save_that_matters(self):
        self.write("lib/k.ush", "#define K 11\n")
        self.family('#include "k.ush"\n' + PLAIN.replace("0.5", "K"), {"A": [0]}, {"include_dirs": ["lib"]})
        manifest = (self.folder / "m.json").read_text()
        time.sleep(0.02)
        watch = self.start("build", "m.json", "-o", "out", "--watch", "--json", bufsize=0)

        def next_round():
            text = b""
            while not text.endswith(b"\n}\n"):
                self.assertTrue(select.select([watch.stdout], [], [], 120)[0])
                text += watch.stdout.read(1)
            return json.loads(text)

        def save(name, text):
            self.write("saving", text).rename(self.folder / name)
            return next_round()

        def assert_built(report, value):
            self.assertEqual(report["errors"], [])
            self.assertIn(f"{value}.0", self.lookup("out", "S", target="glsl").read_text())

        assert_built(next_round(), 11)
        assert_built(save("lib/k.ush", "#define K 12\n"), 12)
        self.assertCounts(save("k.ush", '#include "new/later.ush"\n'), index="kept")
        (self.folder / "new").mkdir()
        assert_built(save("new/later.ush", "#define K 13\n"), 13)
        self.assertCounts(save("k.ush", '#include "new/other.ush"\n'), index="kept")
        assert_built(save("new/OTHER.ush", "#define K 14\n"), 14)
        self.assertEqual(save("m.json", "{")["errors"][0]["file"], "m.json")
        self.assertCounts(save("m.json", manifest), compiled=0, cached=1)
        self.write("unrelated.txt", "")
        self.assertEqual(select.select([watch.stdout], [], [], 0.5)[0], [])
