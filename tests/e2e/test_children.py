"""A child that starts anew, as it must where there is no fork, does all that a forked one does."""

import pathlib

import test_front_end
from builds import CRASHING, PLAIN, RUNAWAY, BuildCase, is_running, list_workers, snapshot


class WithoutFork(BuildCase):
    def setUp(self):
        super().setUp()
        self.forking = self.env
        self.env = dict(self.env, SHADERPERM_NO_FORK="1")

    def assertSameFiles(self, *arguments):
        self.shaderperm(*arguments, "--no-cache", "-o", "forked", env=self.forking)
        self.shaderperm(*arguments, "--no-cache", "-o", "anew")
        self.assertTrue(snapshot(self.folder / "anew"))
        self.assertEqual(snapshot(self.folder / "anew"), snapshot(self.folder / "forked"))

    def test_a_build(self):
        self.assertSameFiles("build", self.family(PLAIN, {"A": list(range(100))}), "-j3")

    def test_another_front_end(self):
        self.assertSameFiles("build", self.family(PLAIN, {"A": [0, 1]}, front_end=test_front_end.GLSLC))

    def test_a_draw_with_buffers_and_textures(self):
        manifest = self.family(test_front_end.SOURCE, {"GREY": [1]})
        self.assertSameFiles("render", manifest, "--set", "Tint=1,0.5,0.25,1", "--texture", "Albedo=checker")

    def test_a_crash_and_a_hang_cost_one_job_each(self):
        for source, words in (CRASHING, "crashed"), (RUNAWAY, "time limit"):
            with self.subTest(words):
                self.family(source, {"A": [0, 1, 2]}, rewrites="off")
                errors = self.build("--time-limit", "1", "-j1", status=1)["errors"]
                self.assertEqual([(words in error["message"], error["count"]) for error in errors], [(True, 1)])

    def test_a_worker_is_a_new_program_and_ends_with_the_parent(self):
        build = self.start("build", self.family(RUNAWAY, {"A": [1]}), "-o", "out")
        [worker] = self.wait_for(lambda: list_workers(build.pid, busy=True))
        self.assertNotIn(b"m.json", pathlib.Path(f"/proc/{worker}/cmdline").read_bytes())
        build.kill()
        self.wait_for(lambda: not is_running(worker))
