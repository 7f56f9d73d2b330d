"""What a large tree needs from its manifest and its commands: shared axes, lists, baselines, globs."""

import json

from harness import ROOT, Case

PIXEL = "float4 main(float4 c : COLOR0) : SV_Target { return c * A + B; }"


class ShortManifests(Case):
    def listed(self, *flags):
        return self.shaderperm("list", "m.json", *flags).stdout.splitlines()

    def refusal(self):
        return self.shaderperm("list", "m.json", status=2).stderr

    def test_groups_give_the_same_family_as_their_axes(self):
        self.family(PIXEL, {"A": [0, 1], "B": [1, 2, 3]})
        plain = self.listed()
        self.family(PIXEL, ["first", {"B": [1, 2, 3]}], {"axis_groups": {"first": {"A": [0, 1]}}})
        self.assertEqual(self.listed(), plain)
        self.family(PIXEL, ["frist"], {"axis_groups": {"first": {"A": [0, 1]}}})
        self.assertRegex(self.refusal(), r"m\.json:\d+:\d+: error: .*no group named 'frist'.*'first'")
        self.family(PIXEL, ["first", {"A": [2]}], {"axis_groups": {"first": {"A": [0, 1]}}})
        self.assertIn("'A'", self.refusal())

    def test_entries_are_shaders_of_one_source(self):
        self.write("s.usf", "float4 V() : SV_Position { return A; } float4 P() : SV_Target { return A; } float4 Q() : SV_Target { return 5; }")
        shader = {"name": "S", "source": "s.usf", "axes": {"A": [0, 1]}, "entries": {"vertex": "V", "pixel": ["P", "Q"]}}
        self.write("m.json", {"version": 1, "shaders": [shader]})
        self.assertEqual(self.json("build", "m.json", "-o", "out")["compiled"], 5)
        self.assertEqual([json.loads(self.lookup("out", name, target="reflection").read_text())["stage"] for name in ("S_V", "S_Q")],
                         ["vertex", "pixel"])
        self.write("m.json", {"version": 1, "shaders": [{**shader, "stage": "pixel"}]})
        self.assertIn('cannot go with "entries"', self.refusal())

    def test_a_list_gives_exactly_its_permutations(self):
        self.family(PIXEL, {"C": [0, 1]}, permutations=["A=1 B=2", {"A": 1, "B": 3}, "A=4 B=2 FOG"])
        self.assertEqual(sorted(sorted(line.split()[1:]) for line in self.listed("--only", "C")),
                         [["A=1", "B=2", "C=1"], ["A=1", "B=3", "C=1"], ["A=4", "B=2", "C=1", "FOG=1"]])
        self.assertEqual(len(self.listed()), 6)
        self.family(PIXEL, {"A": [0, 1]}, permutations=["A=2"])
        self.assertRegex(self.refusal(), r"m\.json:\d+:\d+: error: .*'A'")

    def test_options_and_their_macros_follow_an_axis(self):
        self.family("""cbuffer C { half a; half b; };
            #if HALF != defined(__HLSL_ENABLE_16_BIT)
            #error
            #endif
            float4 main() : SV_Target { return a + b; }""", {"HALF": [0, 1]}, {"front_end": "native", "targets": ["spirv"]},
                    options_when={"HALF": {"native_16_bit_types": True}})
        self.shaderperm("build", "m.json", "-o", "out")
        offsets = [json.loads(self.lookup("out", "S", {"HALF": half}, "reflection").read_text())["resources"][0]["members"][1]["offset"]
                   for half in (0, 1)]
        self.assertEqual(offsets, [4, 2])
        self.family(PIXEL, {"A": [0, 1]}, {"options_when": {"HALF": {"debug": True}}})
        self.assertIn("'HALF'", self.refusal())


class Commands(Case):
    def test_unreal_headers_know_the_stage(self):
        self.write("s.usf", '#include "/Engine/Public/Platform.ush"\nVERTEXSHADER PIXELSHADER COMPUTESHADER HULLSHADER\n')
        for front_end in "glslang", "native":
            self.write("m.json", {"version": 1, "front_end": front_end, "mounts": {"/Engine": str(ROOT / "shaderlib/unreal")},
                                  "shaders": [{"name": stage, "source": "s.usf", "stage": stage} for stage in ("vertex", "pixel", "compute")]})
            self.assertEqual([self.shaderperm("preprocess", "m.json", "--shader", stage).stdout.split()[-4:] for stage in ("vertex", "pixel", "compute")],
                             [list("1000"), list("0100"), list("0010")])

    def three_shaders(self):
        self.write("s.usf", PIXEL)
        self.write("m.json", {"version": 1, "defines": {"B": 1}, "shaders": [
            {"name": name, "source": "s.usf", "stage": "pixel", "axes": {"A": [0, 1]}} for name in ("SkyDay", "SkyNight", "Water")]})

    def test_shader_takes_globs(self):
        self.three_shaders()
        self.assertEqual({line.split()[0] for line in self.shaderperm("list", "m.json", "--shader", "Sky*").stdout.splitlines()},
                         {"SkyDay", "SkyNight"})
        self.assertIn("Sea*", self.shaderperm("list", "m.json", "--shader", "Sea*", status=2).stderr)
        self.shaderperm("build", "m.json", "-o", "out")
        self.write("other/s.usf", PIXEL.replace("+", "-"))
        self.write("other/m.json", (self.folder / "m.json").read_text())
        self.shaderperm("build", "other/m.json", "-o", "after")
        for sides in ["out", "after"], ["m.json", "other/m.json"]:
            shown = self.shaderperm("diff", *sides, "--shader", "Sky?a*", status=1).stdout
            self.assertEqual(["SkyDay" in shown, "SkyNight" in shown, "Water" in shown], [True, False, False])

    def test_stale_lines_can_be_skipped(self):
        self.three_shaders()
        self.write("used.txt", "Water A=1\nGone A=1\nSkyDay A=7\n")
        self.shaderperm("build", "m.json", "-o", "out", "--used", "used.txt", status=2)
        done = self.shaderperm("build", "m.json", "-o", "out", "--used", "used.txt", "--skip-stale")
        self.assertRegex(done.stderr, r"used\.txt:2.*warning.*'Gone'\n.*2 lines in all")
        self.lookup("out", "Water", {"A": 1})

    def test_a_baseline_excuses_old_findings_only(self):
        old = "#if TYPO\n#endif\n"
        self.family(old + PIXEL, {"A": [0, 1], "B": [0, 1]})
        self.shaderperm("lint", "m.json", status=1)
        self.shaderperm("lint", "m.json", "--baseline", "known.json", status=2)
        self.shaderperm("lint", "m.json", "--baseline", "known.json", "--update-baseline")
        self.write("s.usf", "\n\n" + old + PIXEL)
        self.shaderperm("lint", "m.json", "--baseline", "known.json")
        self.write("s.usf", old + "#if OTHER\n#endif\n" + PIXEL)
        said = self.shaderperm("lint", "m.json", "--baseline", "known.json", status=1)
        self.assertEqual(["OTHER" in said.stdout + said.stderr, "'TYPO'" in said.stdout + said.stderr], [True, False])
        self.shaderperm("lint", "m.json", "--baseline", "m.json", "--update-baseline", status=2)
        self.assertIn("shaders", json.loads((self.folder / "m.json").read_text()))

    def test_a_compressed_pack_unpacks_to_the_plain_one_which_has_the_layouts(self):
        self.family("Texture2D T; float4 main() : SV_Target { return T[uint2(A, 0)]; }", {"A": list(range(20))}, {"stable_bindings": True})
        self.shaderperm("build", "m.json", "-o", "plain", "--pack", "--target", "spirv")
        self.shaderperm("build", "m.json", "-o", "out", "--pack", "--compress", "--target", "spirv")
        self.tool("zstd", "-d", "out/spirv.pack.zst", "-o", "unpacked")
        self.assertEqual((self.folder / "unpacked").read_bytes(), (self.folder / "plain/spirv.pack").read_bytes())
        self.write("game.c", """#include <shaderperm/pack.h>
            #include <stdio.h>
            #include <zstd.h>
            static uint32_t packed[1 << 16], bytes[1 << 18];
            int main(void) {
                SpPack pack;
                size_t size = fread(packed, 1, sizeof packed, fopen("out/spirv.pack.zst", "rb"));
                size_t whole = (size_t)sp_pack_unpacked_size(packed, size);
                if (sp_pack_open(&pack, packed, size) != SP_PACK_COMPRESSED || ZSTD_decompress(bytes, whole, packed, size) != whole ||
                    sp_pack_open(&pack, bytes, whole) || sp_pack_layout(&pack, "T"))
                    return 1;
                return fputs(sp_pack_layout(&pack, "S"), stdout) < 0; }""")
        self.tool("cc", "-I", ROOT / "include", "game.c", "-lzstd", "-o", "game")
        self.assertEqual(self.tool("./game").stdout, (self.folder / self.json("lookup", "out", "--pipeline", "S")["path"]).read_text())
