"""build and lookup: the workers, the folder and its index."""

import itertools
import json
import os
import re
import shutil
import signal
import unittest

from builds import CRASHING, GREEDY, PLAIN, RUNAWAY, BuildCase, is_running, list_workers, snapshot
from harness import PROGRAM, SANITIZERS


class Folder(BuildCase):
    def test_each_permutation_finds_its_own_code(self):
        source = ("float unused() { return DEAD; }\n"
                  "float4 main() : SV_Target { float spare = SPARE; return A * 1000 + 111; }\n")
        self.family(source, {"A": [1, 2, 3], "DEAD": [0, 1], "SPARE": [0, 1]})
        report = self.build()
        self.assertCounts(report, permutations=12, distinct_sources=6, compiled=6, distinct_modules=3,
                          files=10, cached=0, failed=0, errors=[], index="written")
        self.assertGreater(report["dead_tokens"], 0)
        self.assertEqual(len(snapshot(self.folder / "out")), 11)
        for name in ("s.usf", "m.json"):
            (self.folder / name).unlink()
        (self.folder / "out").rename(self.folder / "moved")
        for a, dead, target in itertools.product([1, 2, 3], [0, 1], ["glsl", "msl"]):
            self.assertIn(f"{a}111.0", self.lookup("moved", "S", {"A": a, "DEAD": dead}, target).read_text())
        self.assertIn("outputs", json.loads(self.lookup("moved", "S", target="reflection").read_text()))
        self.assertEqual(self.lookup("moved", "S").read_bytes()[:4], b"\x03\x02\x23\x07")

    def test_the_index_reads_as_the_manual_says(self):
        self.family(PLAIN, {"B": [0, 1], "A": [4, 5, 6]}, require=["!(B && A == 5)"])
        self.build()
        shader, = json.loads((self.folder / "out/index.json").read_text())["shaders"]
        words = shader["table"]["words"]
        for choice in itertools.product(range(2), range(3)):
            at = shader["table"]["root"]
            while at % 2 == 0:
                at = words[at // 2 + 1 + choice[words[at // 2]]]
            if choice == (1, 1):
                self.assertEqual(at // 2, 0)
            else:
                text = (self.folder / "out" / shader["modules"][at // 2 - 3]["glsl"]).read_text()
                self.assertIn(f"vec4({4 + choice[1]}.0", text)

    def test_the_closing_line(self):
        self.family(PLAIN, {"A": [0, 1], **{f"U{i}": [0, 1] for i in range(10)}})
        done = self.shaderperm("build", "m.json", "-o", "out", "--no-cache")
        self.assertRegex(done.stderr, r"^2,048 permutations, 2 compiled, \d+\.\d+ s\n$")
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.shaderperm("build", "m.json", "-o", "out", "-q").stderr, "")

    def test_output_and_diagnostics_do_not_depend_on_jobs_or_paths(self):
        self.write("s.usf", "float4 main() : SV_Target {\n#if A % 7 == 3\nfirst;\n#elif A % 7 == 5\nsecond;\n"
                            "#endif\nreturn A; }\n")
        self.shaders(*({"name": f"S{i}", "axes": {"A": list(range(30 * i, 30 * i + 50))}} for i in range(3)))
        serial = self.build("-j1", status=1)
        self.assertEqual(sorted((error["shader"], error["line"]) for error in serial["errors"]),
                         [("S0", 3), ("S0", 5), ("S1", 3), ("S1", 5), ("S2", 3), ("S2", 5)])
        expected = snapshot(self.folder / "out")
        shutil.rmtree(self.folder / "out")
        self.assertEqual(self.build("-j5", status=1), serial)
        self.assertEqual(snapshot(self.folder / "out"), expected)
        self.shaderperm("build", self.folder / "m.json", "-o", self.folder / "other", cwd="/", status=1)
        self.assertEqual(snapshot(self.folder / "other"), expected)

    def test_equal_jobs_of_different_shaders_compile_once(self):
        self.write("s.usf", PLAIN)
        # With one worker, the first shader's early jobs have ended by the third's turn; the late ones have not.
        self.shaders({"name": "First", "axes": {"A": list(range(40))}},
                     {"name": "Shifted", "axes": {"A": [0]}, "bindings": {"t": 7}},
                     {"name": "Again", "axes": {"A": list(range(41))}})
        self.assertCounts(self.build("-j1"), classes=82, distinct_sources=42, compiled=42, shared=40)
        for a in (0, 39):
            self.assertIn(f"vec4({a}.0", self.lookup("out", "Again", {"A": a}, "glsl").read_text())

    def test_lookup_tells_why_there_is_no_file(self):
        self.write("s.usf", "#if A == 2\n#error no\n#elif A == 3\nnonsense;\n#endif\n" + PLAIN)
        self.shaders({"name": "S", "axes": {"A": [0, 1, 2, 3, 4]}, "require": ["A != 1"]}, {"name": "T"})
        report = self.build("--shader", "S", "--only", "A < 4", "--target", "spirv,glsl", status=1)
        self.assertCounts(report, permutations=3, failed=2, index="incomplete")
        self.assertEqual([self.state(f"-DA={a}") for a in range(5)],
                         ["built", "invalid", "failed", "failed", "not-built"])
        self.assertEqual((self.state("--target", "msl"), self.state(shader="T")), ("not-built", "not-built"))
        self.assertFalse((self.folder / "out/msl").exists())
        self.shaderperm("lookup", "out", "--shader", "S", "-DA=5", status=1)
        for flags in (["--shader", "U"], ["--shader", "S", "-DB=1"], []):
            self.shaderperm("lookup", "out", *flags, status=2)

    def test_a_failed_build_keeps_the_last_good_one(self):
        self.family(PLAIN, {"A": [0, 1]})
        self.build()
        good = self.lookup("out", "S", {"A": 1})
        self.write("s.usf", "#if A\n#error no\n#endif\n" + PLAIN.replace("0.5", "0.25"))
        self.assertIn("last good build", self.shaderperm("build", "m.json", "-o", "out", status=1).stderr)
        self.assertEqual(self.lookup("out", "S", {"A": 1}), good)

    def test_damage_is_refused_and_a_build_mends_it(self):
        self.family(PLAIN, {"A": [0, 1]})
        self.build()
        text = (self.folder / "out/index.json").read_text()
        swapped, looping, escaping = (json.loads(text) for _ in range(3))
        swapped["shaders"][0]["modules"].reverse()
        looping["shaders"][0]["table"]["words"][1] = 0
        escaping["shaders"][0]["modules"][0]["spirv"] = "../s.usf"
        for content, message in [("", "damaged"), (text[:200], "damaged"), ("[]", "damaged"),
                                 (swapped, "checksum"), (looping, "table"), (escaping, "modules"),
                                 ({**json.loads(text), "version": 3}, "newer")]:
            self.write("out/index.json", content)
            self.assertIn(message, self.shaderperm("lookup", "out", status=2).stderr)
        self.build()
        self.lookup("out", "S").write_bytes(b"edited")
        self.assertIn("damaged", self.shaderperm("lookup", "out", status=2).stderr)
        self.build()
        self.assertEqual(self.state(), "built")

    def test_what_is_not_ours_is_left_alone(self):
        self.family(PLAIN, {"A": [0, 1]})
        for name in ("out", "site/index.json"):
            path = self.write(name, '{"pages": []}')
            error, = self.json("build", "m.json", "-o", name.split("/")[0], status=2)["errors"]
            self.assertIn(name, f"{error['file']} {error['message']}")
            self.assertEqual(path.read_text(), '{"pages": []}')


class Parts(BuildCase):
    def test_sample_used_and_pick(self):
        self.family(PLAIN, {"A": list(range(100)), "B": [0, 1]})
        self.assertCounts(self.build("--sample", "3", "--max-variants", "3"), permutations=3)
        for line in self.shaderperm("list", "m.json", "--sample", "3").stdout.splitlines():
            self.assertEqual(self.state(*(f"-D{word}" for word in line.split()[1:])), "built")
        self.write("used.txt", "S A=7 B=0\nS A=7 B=1\nS A=9 B=1\n")
        self.assertCounts(self.build("--used", "used.txt"), permutations=3, compiled=2)
        self.assertEqual((self.state("-DA=9", "-DB"), self.state("-DA=9")), ("built", "not-built"))
        self.assertCounts(self.build("-DA=50"), permutations=1, compiled=1)

    def test_only_may_leave_some_shaders_empty(self):
        self.write("s.usf", PLAIN)
        self.shaders({"name": "S", "axes": {"A": [0, 1]}}, {"name": "T", "axes": {"A": [2, 3]}})
        self.assertCounts(self.build("--only", "A == 3"), permutations=1)
        self.build("--only", "A == 4", status=2)

    def test_too_many_variants_in_all_are_refused_before_compiling(self):
        self.write("s.usf", PLAIN)
        self.shaders(*({"name": f"S{i}", "axes": {"IDLE": [0, 1], "A": [2 * i, 2 * i + 1]}} for i in range(3)))
        report = self.build("--max-variants", "5", status=2)
        self.assertEqual(report["compiled"], 0)
        self.assertRegex(report["errors"][0]["message"], r"axes A$")
        self.assertFalse((self.folder / "out").exists())
        self.assertCounts(self.build("--max-variants", "6"), compiled=6)


class Faults(BuildCase):
    def test_one_fault_in_many_classes_is_reported_once(self):
        self.family("float4 main() : SV_Target {\n#if B\n    return Missing;\n#endif\n    return A; }\n",
                    {"A": [0, 1, 2], "B": [0, 1]})
        done = self.shaderperm("build", "m.json", "-o", "out", status=1)
        self.assertRegex(done.stderr, r"(?m)^s\.usf:3:\d+: error: .*Missing.*\n.*Missing;\n.*\^\n  when .*B.*  \(3 of 6 permutations\)$")
        self.assertEqual(done.stderr.count("error:"), 1)
        self.assertEqual(self.state("-DA=2"), "built")

    def test_a_preprocessor_warning_can_be_an_error(self):
        self.family("#if A\n#warning odd\n#endif\n" + PLAIN, {"A": [0, 1]})
        self.assertCounts(self.build(), failed=0)
        self.assertCounts(self.build("--warnings-as-errors", status=1), failed=1, warnings=[])

    def test_the_printed_command_reproduces_the_fault(self):
        self.write("s.usf", "#if !defined(Q) && !defined(LIT) && !defined(HAIR)\nfloat dead() { return Missing; }\n"
                            "#endif\nfloat4 main() : SV_Target { return 1; }\n")
        for axes in [{"Q": [1, None], "m": {"one_of": ["LIT", "HAIR", None]}, "V": ["a $b 'c' d"]},
                     {"Q": [None, 1]}]:
            self.shaders({"name": "Other"}, {"name": "S", "axes": axes})
            (self.folder / "m.json").rename(self.folder / "it's mine.json")
            done = self.shaderperm("build", "it's mine.json", "--shader=S", "-o", "out", "--no-strip", status=1)
            command, = re.findall(r"(?m)^  reproduce: shaderperm (.*)$", done.stderr)
            before = snapshot(self.folder)
            again = json.loads(self.tool("sh", "-c", f'"$0" {command} --json', PROGRAM, status=1).stdout)
            self.assertCounts(again, permutations=1, failed=1)
            self.assertIn("Missing", again["errors"][0]["message"])
            self.assertEqual(snapshot(self.folder), before)

    def lose_one_job(self, source, *flags):
        self.family(source, {"A": [0, 1, 2, 3]}, rewrites="off")
        done = self.shaderperm("build", "m.json", "-o", "out", "-j1", "--json", *flags, status=1)
        report = json.loads(done.stdout)
        self.assertCounts(report, failed=1, distinct_modules=3)
        error, = report["errors"]
        entry_line = source[:source.index("main")].count("\n") + 1
        self.assertEqual((error["file"], error["line"], error["example"]), ("s.usf", entry_line, {"A": 1}))
        self.assertIn("'S'", error["message"])
        self.assertEqual(len(done.stderr.splitlines()), 8, done.stderr)
        return error["message"]

    def test_a_crash_costs_one_job(self):
        self.assertIn("crashed", self.lose_one_job(CRASHING))

    def test_a_hang_costs_one_job(self):
        self.assertIn("time limit of 1 s", self.lose_one_job(RUNAWAY, "--time-limit", "1"))

    @unittest.skipIf("address" in SANITIZERS, "not under sanitizers: AddressSanitizer needs unlimited address space")
    def test_runaway_memory_costs_one_job(self):
        self.assertIn("memory limit of 64 MiB", self.lose_one_job(GREEDY, "--memory-limit", "64"))


class Workers(BuildCase):
    def start_endless_build(self):
        """Returns the build's process, and its one worker once that is inside the job."""
        self.family(RUNAWAY, {"A": [1]})
        build = self.start("build", "m.json", "-o", "out", "--json", "--time-limit", "600")
        return build, self.wait_for(lambda: list_workers(build.pid, busy=True))[0]

    def test_they_die_with_the_parent(self):
        build, worker = self.start_endless_build()
        build.kill()
        self.wait_for(lambda: not is_running(worker))
        self.assertFalse((self.folder / "out/index.json").exists())

    def test_one_that_is_killed_is_reported(self):
        build, worker = self.start_endless_build()
        os.kill(worker, signal.SIGKILL)
        self.assertIn("was killed", json.load(build.stdout)["errors"][0]["message"])
        self.assertEqual(build.wait(), 1)
