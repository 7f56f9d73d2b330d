"""What is particular to Windows, under Wine. The Linux program is the oracle for every byte."""

import json
import os
import pathlib
import shutil
import signal
import subprocess
import zipfile

from builds import RUNAWAY, BuildCase, snapshot
from harness import ROOT
from specialized import AXES, RandomFamily

BUILD = pathlib.Path(os.environ["SHADERPERM_BUILD"])
LINUX, EXE, WINE = BUILD / "shaderperm", os.environ["SHADERPERM_EXE"], os.environ["SHADERPERM_WINE"]
PIXEL = '#include "lib/tint.ush"\nfloat4 main() : SV_Target { return TINT + A; }\n'


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(BuildCase):
    def pixel(self, **keys):
        self.write("lib/tint.ush", "#define TINT 0.25\r\n")
        return self.family(PIXEL, {"A": [0, 1]}, **keys)

    def stand_in(self, name):
        (self.folder / name).parent.mkdir(exist_ok=True)
        self.tool("x86_64-w64-mingw32-gcc-posix", "-municode", ROOT / "tests/windows/stand_in.c", "-o", name)

    def processes(self, word):
        """Those that run in this test's folder."""
        found = []
        for entry in pathlib.Path("/proc").glob("[0-9]*"):
            try:
                if word in (entry / "cmdline").read_bytes() and (entry / "cwd").resolve() == self.folder:
                    found.append(int(entry.name))
            except OSError:
                pass
        return found


class SameBytes(Windows):
    def compare(self, command, *arguments):
        for program, folder in (LINUX, "linux"), (os.environ["SHADERPERM"], "windows"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
            self.tool(program, command, *arguments, "--dir" if command == "golden" else "-o", folder, "--no-cache")
        self.assertEqual(snapshot(self.folder / "windows"), snapshot(self.folder / "linux"), arguments)

    def test_the_shipped_families(self):
        for family in "unreal", "urp":
            manifest = ROOT / f"permutations/{family}.json"
            self.compare("build", manifest, "--pack", "--header", "fx.h")
            self.compare("build", manifest, "--front-end", "native", "--compress", "--debug", "-O", "speed", "--sample", "8")
            self.compare("golden", manifest, "--update")
            self.shaderperm("golden", manifest, "--dir", ROOT / "golden" / family)

    def test_lifted_modules_and_folded_constants(self):
        self.write("random.usf", RandomFamily(1).hlsl())
        self.write("folded.usf", "float4 main() : SV_Target { return float4(pow(1.1, A), log2(A * 0.3), exp2(A / 7.0), 1e-7 * sqrt(A)); }")
        self.write("m.json", {"version": 1, "front_end": "native", "stable_bindings": True, "shaders": [
            {"name": "Random", "source": "random.usf", "stage": "pixel", "axes": AXES, "specialize": "all"},
            {"name": "Folded", "source": "folded.usf", "stage": "pixel", "axes": {"A": list(range(1, 40))}}]})
        self.compare("build", "m.json", "--pack")


class Paths(Windows):
    def test_every_spelling_gives_the_same_build(self):
        deep = self.folder.joinpath("тени 影", *["long" * 20] * 4)
        self.pixel(debug=True)
        self.tool(LINUX, "build", "m.json", "-o", "wanted")
        shutil.copytree(self.folder, self.folder.parent / "copy")
        deep.parent.mkdir(parents=True)
        shutil.move(self.folder.parent / "copy", deep)
        share = pathlib.Path(os.environ["WINEPREFIX"], "dosdevices/unc/tests", self.folder.parent.name)
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(self.folder)
        self.addCleanup(share.unlink)
        for spelt, real in [(on_drive(self.folder), self.folder), (f"z:{self.folder}", self.folder), (".\\lib\\..", self.folder),
                            (on_drive(deep), deep), (str(deep.relative_to(self.folder)), deep), ("\\\\?\\" + on_drive(deep), deep),
                            (f"\\\\tests\\{share.name}", self.folder)]:
            with self.subTest(spelt):
                shutil.rmtree(real / "new", ignore_errors=True)
                self.shaderperm("build", spelt + "\\m.json", "-o", spelt + "\\new\\out", "--no-cache")
                self.assertEqual(snapshot(real / "new/out"), snapshot(self.folder / "wanted"))

    def test_a_dependency_file_has_drives_and_slashes(self):
        self.pixel()
        for form in "make", "cmake":
            self.shaderperm("build", on_drive(self.folder / "m.json"), "-o", "out", "--stamp", on_drive(self.folder / "stamp"),
                            "--depfile", "out.d", "--depfile-format", form)
            words = (self.folder / "out.d").read_text().split()
            self.assertEqual(words[0], f"Z:{self.folder}/stamp:")
            self.assertIn(f"Z:{self.folder}/lib/tint.ush", words)

    def test_the_wrong_case_is_noticed(self):
        self.pixel()
        self.write("s.usf", PIXEL.replace("lib/", "Lib\\"))
        self.assertIn("[include-case]", self.shaderperm("lint", "m.json", status=1).stderr)

    def test_the_cache_is_under_localappdata(self):
        del self.env["XDG_CACHE_HOME"]
        self.shaderperm("build", self.pixel(defines={"TINT": f"{os.getpid()}.0"}), "--no-output")
        self.assertTrue(list(pathlib.Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/shaderperm/v1/*/*")))


class Children(Windows):
    def calls(self):
        return (self.folder / "calls.txt").read_bytes().decode("utf-16-le").split("\0")[:-1]

    def test_arguments_reach_a_front_end_as_they_are(self):
        self.stand_in("my tools/compiler.exe")
        self.tool(LINUX, "build", self.pixel(), "-o", "wanted")
        shutil.copy(next(self.folder.glob("wanted/spirv/*")), self.folder / "module.bin")
        words = ["two words", 'a"b', "ends\\", "ends in space\\", '\\\\"', "%PATH% & ^|", "тени", "*"]
        self.shaderperm("build", self.pixel(front_end=["my tools/compiler", *words, "{input}", "-Fo", "{output}"]), "-o", "out", "-DA=0", status=None)
        self.assertEqual(self.calls()[:-3], words)
        self.write("run.bat", "echo %1")
        self.assertIn("cannot run", self.shaderperm("build", self.pixel(front_end=["./run.bat", "{input}", "{output}"]), "-o", "out", status=2).stderr)

    def test_dxc_exe_is_found_on_the_path(self):
        self.stand_in("sdk/dxc.exe")
        self.write("module.bin", b"DXBC" + b"\r\n\x1a\n" * 9)
        self.env["WINEPATH"] = on_drive(self.folder / "sdk")
        self.shaderperm("build", self.pixel(), "-o", "out", "--target", "dxil", "-j", "1")
        self.assertEqual(self.calls()[:4], ["-T", "ps_6_5", "-E", "main"])
        self.assertEqual(self.lookup("out", "S", target="dxil").read_bytes(), (self.folder / "module.bin").read_bytes())

    def test_limits_end_one_compile(self):
        self.stand_in("compiler.exe")
        for manifest in lambda: self.family(RUNAWAY, {"A": [1]}), lambda: self.pixel(front_end=["./compiler", "--hang", "{input}", "{output}"]):
            self.assertIn("passed the time limit", self.shaderperm("build", manifest(), "-o", "out", "--time-limit", "0.5", status=1).stderr)
        self.assertEqual(self.processes(b"--hang"), [])

    def test_children_end_with_a_kill_or_ctrl_c_and_the_last_build_stays(self):
        self.stand_in("compiler.exe")
        self.shaderperm("build", self.pixel(), "-o", "out")
        good = snapshot(self.out)
        for ending in signal.SIGKILL, signal.SIGINT:
            for word, manifest in [(b"--as-child", lambda: self.family(RUNAWAY.replace("A == 1", "A"), {"A": [1, 2]})),
                                   (b"--hang", lambda: self.pixel(front_end=["./compiler", "--hang", "{input}", "{output}"]))]:
                build = self.start("build", manifest(), "-o", "out")
                self.wait_for(lambda: len(self.processes(word)) > 1)
                build.send_signal(ending)
                self.assertNotEqual(build.wait(), 0)
                self.wait_for(lambda: not self.processes(b".exe"))
                self.assertEqual(snapshot(self.out), good)
        self.shaderperm("build", self.pixel(), "-o", "out")

    def test_a_killed_worker_fails_its_shader(self):
        build = self.start("build", self.family(RUNAWAY, {"A": [1]}), "-o", "out", stderr=subprocess.PIPE)
        worker = self.wait_for(lambda: self.processes(b"--as-child"))[0]
        self.wait_for(lambda: int(pathlib.Path(f"/proc/{worker}/stat").read_text().rsplit(")")[-1].split()[11]) > 70)
        os.kill(worker, signal.SIGKILL)
        self.assertIn(b"was killed", build.communicate()[1])


class Sharing(Windows):
    def test_builds_into_one_folder_take_turns(self):
        manifests = [self.write(f"m{i}.json", {"version": 1, "shaders": [
            {"name": "S", "source": "s.usf", "stage": "pixel", "axes": {"A": list(range(10 * i, 10 * i + 20))}}]}).name for i in range(3)]
        self.pixel()
        builds = [self.start("build", manifest, "-o", "out", "--pack") for manifest in manifests]
        self.assertEqual([build.wait() for build in builds], [0] * 3)
        for manifest in manifests:
            self.tool(LINUX, "build", manifest, "-o", manifest + ".out", "--pack")
        self.assertIn(snapshot(self.out), [snapshot(self.folder / (manifest + ".out")) for manifest in manifests])

    def test_a_file_that_is_held_for_a_moment_is_replaced(self):
        self.stand_in("scanner.exe")
        self.shaderperm("build", self.pixel(), "-o", "out")
        for milliseconds, tint, status in (1500, 1, 0), (60000, 2, 2):
            before = (self.out / "index.json").read_bytes()
            self.write("lib/tint.ush", f"#define TINT {tint}")
            scanner = self.start("scanner.exe", "--hold", "out/index.json", str(milliseconds), program=WINE)
            scanner.stdout.readline()
            self.shaderperm("build", "m.json", "-o", "out", status=status)
            self.assertEqual((self.out / "index.json").read_bytes() == before, bool(status))
            self.lookup("out", "S")

    def test_watching(self):
        self.start("build", self.pixel(), "-o", "out", "--watch")
        self.wait_for((self.out / "index.json").exists)
        first = set(self.out.glob("glsl/*"))
        self.write("lib/tint.ush", "#define TINT 77")
        self.wait_for(lambda: len(list(self.out.glob("glsl/*"))) == 2 and first != set(self.out.glob("glsl/*")))
        self.assertIn("77.0", self.lookup("out", "S", target="glsl").read_text())


class Archive(Windows):
    def test_it_is_whole_and_cmake_finds_the_program(self):
        with zipfile.ZipFile(next(BUILD.glob("shaderperm-*-windows.zip"))) as archive:
            archive.extractall(self.folder)
        prefix = next(self.folder.glob("shaderperm-*"))
        for name in ["include/shaderperm/pack.h", "share/shaderperm/manifest.schema.json", "share/doc/shaderperm/windows.md",
                     "share/doc/shaderperm/licences/glslang.txt", "share/shaderperm/completion.ps1"]:
            self.assertTrue((prefix / name).is_file(), name)
        imports = self.tool("x86_64-w64-mingw32-objdump", "-p", prefix / "bin/shaderperm.exe").stdout.lower().split("dll name: ")[1:]
        self.assertEqual({text.split()[0] for text in imports}, {"kernel32.dll", "advapi32.dll", "msvcrt.dll"})
        done = self.tool(WINE, prefix / "bin/shaderperm.exe", "check", prefix / "share/shaderperm/permutations/urp.json", "--no-cache", "--json")
        self.assertEqual({result["verdict"] for result in json.loads(done.stdout)["results"]}, {"proved"})
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\nfind_package(shaderperm REQUIRED)
            shaderperm_add_shaders(fx MANIFEST m.json)""")
        self.tool("cmake", "-G", "Ninja", "-B", "made", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("bin/shaderperm.exe build", (self.folder / "made/build.ninja").read_text())
