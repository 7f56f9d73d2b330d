"""The installed tool: by make, from the .deb, from a clone, and under CMake."""

import os
import tarfile
import time
import unittest

from builds import BuildCase
from harness import PROGRAM, ROOT, SANITIZERS, Case

IS_CHECKOUT = (ROOT / ".git").exists()


class Installing(Case):
    def make(self, *words, **options):
        """Runs a target on the program under test, without rebuilding it."""
        return self.tool("make", "-C", ROOT, "-o", PROGRAM, f"PROGRAM={PROGRAM}", f"BUILD={self.folder}", *words,
                         **options)

    def build_example(self, prefix):
        program = prefix / "bin/shaderperm"
        self.tool(program, "build", prefix / "share/shaderperm/permutations/urp.json", "-o", "out", "--sample", "2")
        modules = list(self.folder.glob("out/spirv/*.spv"))
        self.assertTrue(modules)
        self.tool("spirv-val", modules[0])


class Make(Installing):
    def test_install_and_uninstall(self):
        where = [f"DESTDIR={self.folder}/it's staged", "PREFIX=/opt/my tools"]
        prefix = self.folder / "it's staged/opt/my tools"
        self.make("install", *where, umask=0o077)
        for name in ["include/shaderperm/pack.h", "share/man/man1/shaderperm.1", "share/man/man5/shaderperm-manifest.5",
                     "share/bash-completion/completions/shaderperm", "share/zsh/site-functions/_shaderperm",
                     "share/shaderperm/manifest.schema.json", "share/doc/shaderperm/engine.md"]:
            self.assertEqual((prefix / name).stat().st_mode & 0o777, 0o644)
        self.build_example(prefix)
        mine = self.write(prefix / "share/shaderperm/mine.json", "")
        self.make("uninstall", *where)
        self.assertEqual([path for path in prefix.rglob("*") if path.is_file()], [mine])

    @unittest.skipIf(SANITIZERS, "not under sanitizers: the package holds the ordinary build")
    def test_the_deb(self):
        self.make("run-deb", env={**self.env, "DEBEMAIL": "Test <test@example.org>"})
        package, = self.folder.glob("shaderperm_*.deb")
        fields = self.tool("dpkg-deb", "-f", package).stdout
        self.assertIn("Maintainer: Test <test@example.org>\n", fields)
        self.assertRegex(fields, r"Depends: .*libcjson1")
        self.tool("dpkg", "-x", package, "root")
        self.build_example(self.folder / "root/usr")

    @unittest.skipUnless(IS_CHECKOUT, "needs the history")
    def test_dist_holds_the_tree(self):
        self.make("dist")
        archive, = self.folder.glob("shaderperm-*.tar.gz")
        with tarfile.open(archive) as tar:
            names = {member.name.split("/", 1)[1] for member in tar if not member.isdir()}
        self.assertEqual(names, set(self.tool("git", "-C", ROOT, "ls-tree", "-rz", "--name-only", "HEAD")
                                    .stdout.split("\0")[:-1]))


class Clone(Installing):
    @unittest.skipIf(SANITIZERS, "not under sanitizers: it builds its own program")
    @unittest.skipUnless(IS_CHECKOUT, "needs the history")
    def test_a_clone_installs(self):
        self.tool("git", "clone", "-q", "--depth=1", ROOT.as_uri(), "clone")
        self.tool("make", "-C", "clone", f"-j{len(os.sched_getaffinity(0))}", "install", "CFLAGS=-O0", "CXXFLAGS=-O0",
                  f"PREFIX={self.folder}/prefix")
        (self.folder / "clone").rename(self.folder / "gone")
        self.build_example(self.folder / "prefix")


class CMake(Installing):
    def drive(self, generator):
        self.make("install", f"PREFIX={self.folder}/first")
        prefix = (self.folder / "first").rename(self.folder / "moved prefix")
        self.write("my game/CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(game C)
            find_package(shaderperm 0.1 REQUIRED)
            shaderperm_add_shaders(fx MANIFEST fx.json TARGETS glsl HEADER fx.h EMBED PACK OPTIONS -j 1)
            add_executable(game game.c)
            target_link_libraries(game PRIVATE fx)
            """)
        self.write("my game/game.c", """#define FX_IMPLEMENTATION
            #include "fx.h"
            #include <shaderperm/pack.h>
            #include <stdio.h>
            int main(void) {
                SpPack pack;
                SpPackModule module;
                uint16_t choices[] = {FX_VALUE_S_FOG_1};
                return sp_pack_open(&pack, FX_PACK_glsl, sizeof FX_PACK_glsl) ||
                       sp_pack_find(&pack, FX_SHADER_S, choices, 1, &module) || puts(module.code) < 0;
            }
            """)
        self.write("my game/fx.json", {"version": 1, "shaders": [
            {"name": "S", "source": "s.usf", "stage": "pixel", "axes": {"FOG": [0, 1]}}]})
        self.write("my game/s.usf", '#if FOG\n#include "the fog.ush"\n#else\n#define TINT 1\n#endif\n'
                                    "float4 main() : SV_Target { return TINT; }\n")
        self.write("my game/the fog.ush", "#define TINT 0.25\n")
        self.tool("cmake", "-G", generator, "-S", "my game", "-B", "my build", f"-DCMAKE_PREFIX_PATH={prefix}")

        def build(fog=None, status=0):
            if fog:
                time.sleep(0.05)  # past the file system's tick
                self.write("my game/the fog.ush", fog)
            shown = self.tool("cmake", "--build", "my build", status=None)
            self.assertEqual(bool(shown.returncode), bool(status), shown.stdout + shown.stderr)
            return "Building shaders" in shown.stdout, "game.c" in shown.stdout

        self.assertEqual(build(), (True, True))
        self.assertIn("0.25", self.tool("my build/game").stdout)
        self.assertEqual(build(), (False, False))
        self.assertEqual(build("#define TINT 0.25 // the same\n"), (True, False))
        self.assertEqual(build(), (False, False))
        build("#error broken\n", status=1)
        build(status=1)
        self.assertEqual(build("#define TINT 0.75\n"), (True, True))
        self.assertIn("0.75", self.tool("my build/game").stdout)
        self.assertTrue((self.folder / "my build/fx.shaders/glsl.pack").is_file())

    def test_makefiles(self):
        self.drive("Unix Makefiles")

    def test_ninja(self):
        self.drive("Ninja")


class CMakeDependencies(Installing, BuildCase):
    def configure(self, generator):
        """Returns a function that builds, and tells whether the shaders' step ran."""
        self.make("install", f"PREFIX={self.folder}/prefix")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\n"
                                     "find_package(shaderperm REQUIRED)\nshaderperm_add_shaders(fx MANIFEST m.json)\n")
        self.tool("cmake", "-G", generator, "-S", ".", "-B", "my = build", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        return lambda: "Building shaders" in self.tool("cmake", "--build", "my = build").stdout

    def drive(self, generator):
        self.family_that_is_saved_meanwhile()
        run = self.configure(generator)
        self.check_saves_during_builds(run, "my = build/fx.shaders")
        names = [f"d{mark}e/a{mark}b.ush" for mark in [*":=#$%;|*[]&'() \u00e9", ": ", "$(x)"]]
        time.sleep(0.05)
        for name in names:
            self.write(name, "")
        self.family("".join(f'#include "{name}"\n' for name in names) + "float4 main() : SV_Target { return 1; }")
        self.assertEqual([run(), run()], [True, False])
        for name in names:
            with self.subTest(name):
                time.sleep(0.05)
                self.write(name, "// edited")
                self.assertEqual([run(), run()], [True, False])
        (self.folder / names[0]).unlink()
        self.assertNotEqual(self.tool("cmake", "--build", "my = build", status=None).returncode, 0)

    def test_makefiles(self):
        self.drive("Unix Makefiles")

    def test_ninja(self):
        self.drive("Ninja")
