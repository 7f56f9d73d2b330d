"""What the tests of building share: sources, and ways to look at folders and processes."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import time

from harness import PROGRAM, Case

PLAIN = "float4 main() : SV_Target { return float4(A, 0.5, 0, 1); }\n"
# One permutation, A == 1, brings the libraries down, given the key "rewrites": "off".
CRASHING = """Texture2D Day, Night; SamplerState Linear;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
#if A == 1
    return (uv.x > 0 ? Day : Night).Sample(Linear, uv);
#else
    return Day.Sample(Linear, uv) * A;
#endif
}
"""
# Inlining doubles the code at each of 40 levels, which never ends.
RUNAWAY = ("float f0(float x) { return sin(x); }\n"
           + "".join(f"float f{i + 1}(float x) {{ return f{i}(f{i}(x)); }}\n" for i in range(40))
           + "float4 main(float x : X) : SV_Target {\n#if A == 1\nx = f40(x);\n#endif\nreturn x * A; }\n")
# The cast is expanded element by element.
GREEDY = """struct Huge { float4 rows[3000000]; };
float4 main(int row : ROW) : SV_Target {
#if A == 1
    Huge huge = (Huge)0;
    return huge.rows[row];
#endif
    return A;
}
"""
# A front end that runs the script save.sh, once, after the build has read its sources.
SAVING_COMPILER = """#!/bin/sh
cd "$(dirname "$0")" && if [ -e save.sh ]; then sh save.sh; rm save.sh; fi
exec glslc -x hlsl -fshader-stage=frag -fhlsl-functionality1 "$1" -o "$2"
"""
# As an editor saves, and as one puts back a copy that keeps its old time.
SAVES = ["echo '#define TINT {}' > tint.ush", "echo '#define TINT {}' > old; touch -d '1 hour ago' old; mv old tint.ush"]
TINTED = '#include "tint.ush"\nfloat4 main() : SV_Target { return TINT; }\n'


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def list_times(folder):
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] not in "ZX"
    except OSError:
        return False


def list_workers(parent, busy=False):
    """The live children of a process; with `busy`, those that are well inside a job."""
    found = []
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = stat.read_text().rsplit(") ", 1)[1].split()
        except (OSError, IndexError):
            continue
        if int(fields[1]) == parent and fields[0] not in "ZX" and int(fields[11]) + int(fields[12]) >= 5 * busy:
            found.append(int(stat.parent.name))
    return found


class BuildCase(Case):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"

    def start(self, *arguments, program=PROGRAM, **options):
        """Starts a process that ends with the test at the latest."""
        options = {"cwd": self.folder, "env": self.env, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options}
        process = self.enterContext(subprocess.Popen([program, *arguments], **options))
        self.addCleanup(process.kill)
        return process

    def wait_for(self, probe):
        deadline = time.monotonic() + int(os.environ.get("SHADERPERM_TEST_SECONDS", "120"))
        while not (found := probe()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
        return found

    def clean_build(self, *flags):
        """What a first build without a cache writes."""
        folder = self.folder.parent / "clean"
        shutil.rmtree(folder, ignore_errors=True)
        self.shaderperm("build", "m.json", "-o", folder, "--no-cache", *flags)
        return snapshot(folder)

    def cached_build(self, *flags, **options):
        return self.json("build", "m.json", "-o", "out", *flags, **options)

    def build(self, *flags, **options):
        return self.json("build", "m.json", "-o", "out", "--no-cache", *flags, **options)

    def state(self, *flags, shader="S"):
        done = self.shaderperm("lookup", "out", "--shader", shader, "--json", *flags, status=None)
        state = json.loads(done.stdout)["state"]
        self.assertEqual(done.returncode, int(state != "built"))
        return state

    def shaders(self, *shaders):
        common = {"source": "s.usf", "entry": "main", "stage": "pixel"}
        self.write("m.json", {"version": 1, "shaders": [{**common, **shader} for shader in shaders]})

    def program_with_other_libraries(self):
        """A copy of the program in which SPIRV-Tools gives another version."""
        version = re.search(r"SPIRV-Tools (v[\d.]+)", self.shaderperm("--version").stdout)[1].encode()
        other = self.write("other", pathlib.Path(PROGRAM).read_bytes().replace(version, b"v1" + version[2:]))
        other.chmod(0o755)
        return other

    def check_saves_during_builds(self, run, folder):
        """`run` is a build system's step for m.json into the folder, and tells whether it did anything."""
        for tens, save in enumerate(SAVES, 1):
            time.sleep(0.05)  # past the file system's tick
            self.write("tint.ush", f"#define TINT {tens}0\n")
            for value in f"{tens}1", f"{tens}2":
                self.write("save.sh", save.format(value))
                self.assertTrue(run())
            self.assertEqual([run(), run()], [True, False])
            self.assertIn(f"{tens}2.0", self.lookup(folder, "S", target="glsl").read_text())

    def family_that_is_saved_meanwhile(self):
        self.write("compiler", SAVING_COMPILER).chmod(0o755)
        self.family(TINTED, front_end=["./compiler", "{input}", "{output}"])

    def assertCounts(self, report, **expected):
        self.assertEqual({key: report[key] for key in expected}, expected)
