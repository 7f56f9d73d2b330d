"""Includes and mounts whose letter case differs from the files', as in sources from Windows."""

import harness

SOURCE = '#include "{}"\nfloat4 main() : SV_Target {{ return K; }}\n'


class LetterCase(harness.Case):
    def build(self, name, value, **top):
        """Checks which value of K was compiled, and returns the warnings."""
        report = self.json("build", self.family(SOURCE.format(name), top=top), "-o", "out", "--target", "glsl")
        self.assertIn(f"{value}.0", self.lookup("out", "S", target="glsl").read_text())
        return [(warning["file"], warning["line"], warning["message"]) for warning in report["warnings"]]

    def test_a_file_that_windows_would_take_instead_is_named(self):
        self.write("lib/common.h", "#define K 11\n")
        self.assertEqual(self.build("common.h", 11, include_dirs=["lib"]), [])
        self.write("Common.h", "#define K 12\n")
        self.assertEqual(self.build("common.h", 11, include_dirs=["lib"]), [
            ("s.usf", 1, "'common.h' is lib/common.h here, but Common.h where letter case is ignored, as on Windows")])

    def test_so_is_one_in_a_folder_of_another_case(self):
        self.write("a/Sub/k.h", "#define K 12\n")
        self.write("b/sub/k.h", "#define K 11\n")
        (warning,) = self.build("sub/k.h", 11, include_dirs=["a", "b"])
        self.assertRegex(warning[2], "b/sub/k.h here, but a/Sub/k.h")
        self.assertEqual(self.build("sub/k.h", 11, include_dirs=["b", "a"]), [])

    def test_the_same_file_by_two_names_is_no_rival(self):
        (self.folder / "Common.h").symlink_to(self.write("lib/common.h", "#define K 11\n"))
        self.assertEqual(self.build("common.h", 11, include_dirs=["lib"]), [])

    def test_the_source_itself_can_have_a_rival(self):
        self.family("", top={"include_dirs": ["lib"]})
        (self.folder / "s.usf").rename(self.folder / "S.usf")
        self.write("lib/s.usf", "float4 main() : SV_Target { return 1; }\n")
        self.assertRegex(self.shaderperm("build", "m.json", "--no-output").stderr, r"m\.json:.*lib/s\.usf here, but S\.usf")

    def test_a_mount_matches_in_any_case(self):
        self.write("engine/Private/K.h", "#define K 11\n")
        self.assertEqual(self.build("/ENGINE/private/k.h", 11, mounts={"/Engine": "engine"}), [])
        self.assertEqual([finding["rule"] for finding in self.json("lint", "m.json", status=1)["findings"]], ["include-case"])

    def test_the_exact_mount_wins_with_a_warning(self):
        self.write("engine/private/k.h", "#define K 11\n")
        self.write("other/k.h", "#define K 12\n")
        (warning,) = self.build("/Engine/private/k.h", 11, mounts={"/Engine": "engine", "/Engine/Private": "other"})
        self.assertRegex(warning[2], "engine/private/k.h here, but other/k.h")
