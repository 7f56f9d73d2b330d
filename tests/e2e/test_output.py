"""The output folder over many builds: what stays, what goes, and what survives a failure."""

import fcntl
import os
import random
import resource
import select
import shutil
import signal
import subprocess
import time

from builds import PLAIN, RUNAWAY, BuildCase, is_running, list_times, list_workers, snapshot
from harness import PROGRAM, UNDER_WINE

EXPORTS = ("--pack", "--per-permutation")


class Rebuilds(BuildCase):
    def test_unchanged_files_keep_their_times_and_stale_ones_go(self):
        self.family(PLAIN, {"A": [0, 1, 2]})
        self.cached_build(*EXPORTS)
        for name in snapshot(self.out):
            os.utime(self.out / name, (1000, 1000))
        before, times = snapshot(self.out), list_times(self.out)
        self.cached_build(*EXPORTS)
        self.assertEqual(list_times(self.out), times)
        self.family(PLAIN, {"A": [1, 2, 3]})
        self.cached_build(*EXPORTS)
        after = snapshot(self.out)
        self.assertEqual(after, self.clean_build(*EXPORTS))
        self.assertEqual({name for name, when in list_times(self.out).items() if when == times.get(name)},
                         {name for name in after if after[name] == before.get(name)})
        self.cached_build("--target", "glsl")
        self.assertEqual(sorted(os.listdir(self.out)), ["glsl", "index.json", "reflection"])

    def test_neither_history_nor_jobs_nor_the_checkout_show(self):
        chance = random.Random(3)
        choices = [["--pack"], ["--per-permutation"], ["--header", "fx.h", "--embed"], ["--debug"], ["--target", "msl"],
                   ["--only", "A != 0"], ["--no-strip"], ["--shader", "T"]]
        for turn in range(16):
            self.write("s.usf", "\n" * turn + '#include "lib/k.ush"\n' + PLAIN.replace("0.5", "K"))
            self.write("lib/k.ush", f"#define K {chance.randrange(2)}\nfloat unused() {{ return {turn}; }}\n")
            self.shaders(*({"name": name, "axes": {"A": chance.sample(range(5), 3)}} for name in "ST"))
            flags = [word for choice in chance.sample(choices, 3) for word in choice]
            checkout = shutil.copytree(self.folder, self.folder.parent / f"check out {turn}")
            self.shaderperm("build", checkout / "m.json", "-o", "../out", f"-j{turn % 4 + 1}", *flags)
            self.assertEqual(snapshot(self.folder.parent / "out"), self.clean_build(*flags), flags)

    def test_files_of_others_stay_even_among_ours(self):
        self.family(PLAIN, {"A": [0, 1]})
        self.cached_build(*EXPORTS)
        folders = {os.path.dirname(name) for name in snapshot(self.out)}
        theirs = {os.path.join(folder, "notes.txt"): b"mine" for folder in folders} | {f"spirv/{'0' * 32}.spv": b"mine"}
        theirs[next(name for name in snapshot(self.out) if name.startswith("named/"))] = b"edited, then left behind"
        for name, content in theirs.items():
            self.write(f"out/{name}", content)
        self.family(PLAIN, {"A": [2]})
        self.cached_build("--target", "glsl")
        self.assertEqual(snapshot(self.out), self.clean_build("--target", "glsl") | theirs)

    def test_a_file_in_the_way_stops_the_build_and_changes_nothing(self):
        self.family(PLAIN, {"A": [0]})
        self.cached_build()
        self.family(PLAIN, {"A": [1]})
        name = max(name for name in self.clean_build(*EXPORTS) if name.startswith("named/"))
        self.write(f"out/{name}", "mine")
        before = snapshot(self.out)
        error, = self.cached_build(*EXPORTS, status=2)["errors"]
        self.assertEqual(error["file"], f"out/{name}")
        self.assertEqual(snapshot(self.out), before)

    def test_any_damaged_or_deleted_file_is_repaired(self):
        self.family(PLAIN, {"A": [0]})
        self.cached_build(*EXPORTS)
        expected = snapshot(self.out)
        for name, content in expected.items():
            for damage in (None, content[:-1] + (b"?" if content.endswith(b"!") else b"!")):
                (self.out / name).unlink()
                if damage:
                    self.write(f"out/{name}", damage)
                self.cached_build(*EXPORTS)
                self.assertEqual(snapshot(self.out), expected, name)
        self.lookup("out", "S").write_text("damaged, then stale")
        self.family(PLAIN, {"A": [1]})
        self.cached_build()
        self.assertEqual(snapshot(self.out), self.clean_build())

    def test_a_file_list_cannot_reach_out_of_the_folder(self):
        self.family(PLAIN, {"A": [0]})
        self.cached_build()
        module = self.lookup("out", "S")
        outside = self.write("outside", module.read_bytes())
        self.write("out/.shaderperm-files", f"shaderperm-files 1\n{module.stem} ../outside\n{module.stem} {outside}\n")
        self.cached_build()
        self.assertTrue(outside.exists())

    def test_a_file_list_of_another_version_removes_nothing(self):
        self.family(PLAIN, {"A": [0]})
        self.cached_build("--pack")
        list = self.out / ".shaderperm-files"
        list.write_text(list.read_text().replace("files 1", "files 2"))
        self.cached_build()
        self.assertTrue((self.out / "spirv.pack").exists())


class Failures(BuildCase):
    def good_build(self):
        self.family(PLAIN, {"A": list(range(4))})
        self.cached_build(*EXPORTS)
        return snapshot(self.out)

    def test_a_failed_build_changes_nothing(self):
        good = self.good_build()
        self.write("s.usf", "#if A == 2\n#error no\n#endif\n" + PLAIN.replace("0.5", "0.25"))
        self.cached_build(*EXPORTS, status=1)
        self.assertEqual(snapshot(self.out), good)

    def test_a_write_that_fails_at_any_stage_changes_nothing(self):
        good = self.good_build()
        self.family(PLAIN, {"A": list(range(10, 30))})
        self.shaderperm("build", "m.json", "--no-output")
        sizes = sorted({len(content) for content in self.clean_build(*EXPORTS).values() if content})
        for size in sizes:
            def limit(most=size - 1):
                resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
            self.assertIn("cannot write", self.cached_build(*EXPORTS, status=2, preexec_fn=limit)["errors"][0]["message"])
            self.assertEqual(snapshot(self.out), good)

    def test_a_full_disk(self):
        (self.folder / "disk").mkdir()
        mount = ["unshare", "-rm", "sh", "-ec"]
        if self.tool(*mount, "mount -t tmpfs none disk", status=None).returncode:
            self.skipTest("cannot mount a small file system here")
        self.family(PLAIN, {"A": list(range(40))})
        done = self.tool(*mount, """mount -t tmpfs -o size=128k none disk
            "$0" build m.json -o disk/out --cache disk/cache -DA=0
            cp -r disk/out before
            "$0" build m.json -o disk/out --cache disk/cache || echo status $?
            cp -r disk/out out""", PROGRAM)
        self.assertEqual(done.stdout, "status 2\n")
        self.assertIn("No space left", done.stderr)
        self.assertEqual(snapshot(self.out), snapshot(self.folder / "before"))
        self.assertEqual(self.state(), "built")

    def test_ctrl_c_leaves_the_last_build_and_no_worker(self):
        good = self.good_build()
        self.write("s.usf", RUNAWAY)
        build = self.start("build", "m.json", "-o", "out", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        workers = self.wait_for(lambda: list_workers(build.pid, busy=True))
        build.send_signal(signal.SIGINT)
        self.assertEqual(build.wait(), -signal.SIGINT)
        self.wait_for(lambda: not any(map(is_running, workers)))
        self.assertLessEqual(good.items(), snapshot(self.out).items())

    def test_kills_at_random_moments_lose_nothing(self):
        chance = random.Random(5)
        versions = []
        for version in range(2):
            self.family(PLAIN, {"A": [0, *range(100 * version + 1, 100 * version + 30)]})
            (self.folder / "m.json").rename(self.folder / f"m{version}.json")
            self.shaderperm("build", f"m{version}.json", "-o", f"v{version}", *EXPORTS)
            versions.append(snapshot(self.folder / f"v{version}"))
        self.shaderperm("build", "m0.json", "-o", "out", *EXPORTS)
        durations = {}
        for version, cache in [(1, ()), (0, ("--cache", "cold"))]:
            started = time.monotonic()
            self.shaderperm("build", f"m{version}.json", "-o", "out", *EXPORTS, *cache)
            durations[cache] = time.monotonic() - started
        for turn in range(40):
            cache = chance.choice(list(durations))
            shutil.rmtree(self.folder / "cold", ignore_errors=True)
            # Workers inherit this pipe, so it ends when the last of them does.
            lifeline, held = os.pipe()
            build = self.start("build", f"m{turn % 2}.json", "-o", "out", *EXPORTS, *cache, pass_fds=[held])
            os.close(held)
            time.sleep(chance.uniform(0, durations[cache]))
            build.kill()
            # Wine strands a process whose parent dies inside CreateProcess, before any of our code runs.
            self.assertTrue(select.select([lifeline], [], [], 1 if UNDER_WINE else 60)[0] or UNDER_WINE)
            os.close(lifeline)
            build.wait()
            self.assertEqual(self.state("-DA=0"), "built")
            found = snapshot(self.out)
            current, = [version for version in versions if version["index.json"] == found["index.json"]]
            stored = {name for name in current if name.startswith(("spirv/", "glsl/", "msl/", "reflection/"))}
            self.assertEqual({name: found.get(name) for name in stored}, {name: current[name] for name in stored})
            for name, content in found.items():
                if not name.startswith(".shaderperm"):
                    self.assertIn(content, [version.get(name) for version in versions], name)
            if turn % 3 == 0:
                self.shaderperm("build", f"m{turn % 2}.json", "-o", "out", *EXPORTS, *cache)
                self.assertEqual(snapshot(self.out), versions[turn % 2])


class Company(BuildCase):
    def test_a_second_build_waits_even_if_the_folder_goes(self):
        self.family(PLAIN, {"A": [0]})
        self.out.mkdir()
        lock = os.open(self.out, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        build = self.start("build", "m.json", "-o", "out", stderr=subprocess.PIPE)
        self.assertIn(b"waiting for another build", build.stderr.readline())
        self.out.rmdir()
        os.close(lock)
        self.assertEqual(build.wait(), 0)
        self.assertEqual(self.state(), "built")

    def test_racing_builds_leave_one_of_them_and_lookup_always_answers(self):
        expected = []
        for version in range(4):
            self.family(PLAIN.replace("0.5", "B"), {"A": list(range(10)), "B": [version]})
            expected.append(self.clean_build())
            shutil.copy(self.folder / "m.json", self.folder / f"m{version}.json")
        self.build()
        builds = [self.start("build", f"m{turn % 4}.json", "-o", "out") for turn in range(12)]
        while any(build.poll() is None for build in builds):
            self.assertEqual(self.state(), "built")
        self.assertEqual({build.returncode for build in builds}, {0})
        self.assertIn(snapshot(self.out), expected)
