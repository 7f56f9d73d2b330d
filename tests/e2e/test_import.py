"""The importers, against expansions written from the two tools' descriptions."""

import itertools
import json
import random
import re
import shlex

import harness
from test_init import LANGUAGES, NEWER_STAGES

PIXEL = "float4 main() : SV_Target { return 1; }\nfloat4 other() : SV_Target { return 2; }\n"


class Importing(harness.Case):
    def listed(self, *flags):
        """Each valid permutation of m.json, as (shader, its macros sorted)."""
        lines = self.shaderperm("list", "m.json", *flags).stdout.splitlines()
        return sorted((words[0], tuple(sorted(words[1:]))) for words in map(shlex.split, lines))

    def shaders(self):
        return {shader["name"]: shader for shader in json.loads((self.folder / "m.json").read_text())["shaders"]}


class ShaderMake(Importing):
    def load(self, config, *flags, status=0):
        self.write("src/shaders.cfg", config)
        return self.shaderperm("import", "--from", "shadermake", "src/shaders.cfg", "-o", "m.json", "-f", *flags, status=status)

    def test_random_configs_list_exactly_their_permutations(self):
        # The defaults would blur "absent" and 0 for a condition that read the macros' final values.
        self.write("src/a.hlsl", "#ifndef A\n#define A 0\n#endif\n#undef B\n" + PIXEL)
        pools = {"A": ["0", "1", "2"], "A2": ["0", "1"], "B": ["1", "7"], "KIND": ["float", "half4", "-1"]}
        for seed in range(40):
            rng, lines, expected = random.Random(seed), [], set()
            for _ in range(rng.randint(1, 5)):
                chosen = {name: rng.sample(pool, rng.randint(1, len(pool))) for name, pool in pools.items() if rng.random() < 0.7}
                entries = rng.sample(["main", "other"], rng.randint(1, 2))
                flags = [rng.choice(["-D ", "-D", "--define=", "--define\t"]) + f"{name}={{{','.join(values)}}}" for name, values in chosen.items()]
                lines.append(f"  a.hlsl -T ps {' '.join(flags)} -E {{{','.join(entries)}}}")
                for entry, values in itertools.product(entries, itertools.product(*chosen.values())):
                    expected.add(("a" if entry == "main" else "a_other", tuple(sorted(map("=".join, zip(chosen, values))))))
            with self.subTest(seed=seed):
                self.load("\ufeff" + "\r\n".join(lines))
                self.assertEqual(self.listed(), sorted(expected))

    def test_directives(self):
        self.write("src/a.hlsl", PIXEL)
        config = ("// note\n#ifdef ON\na.hlsl -T ps -s 1\n#else\na.hlsl -T ps -s 2\n#endif\n"
                  "#ifdef V\na.hlsl -T ps -s 3\n#endif\n#ifdef V=1\na.hlsl -T ps -s 4\n#endif\n"
                  "#if 0\n#if 1\nnonsense\n#else\nnonsense\n#endif\n#else\na.hlsl -T ps -s 5\n#endif\n")
        self.load(config, "-DON", "-DV=1")
        self.assertEqual(list(self.shaders()), ["a1", "a4", "a5"])

    def test_names_of_blobs(self):
        config = ('dir/a.vs.hlsl -T vs\n../up/b.hlsl -T cs -E go -s _x\ndir/c.hlsl -T ps -o sub\n'
                  '"my dir\\d.hlsl" --profile gs\ne.hlsl -T fx\n')
        done = self.load(config)
        self.assertEqual([(s["blob"], s["source"], s["stage"]) for s in self.shaders().values()],
                         [("dir/a.vs.spirv", "src/dir/a.vs.hlsl", "vertex"), ("up/b_go_x.spirv", "up/b.hlsl", "compute"),
                          ("sub/c.spirv", "src/dir/c.hlsl", "pixel"), ("my dir/d.spirv", "src/my dir/d.hlsl", "geometry")])
        self.assertIn("shaders.cfg:5:1: warning: e.hlsl is left out", done.stderr)
        self.load("dir/a.hlsl -T vs\n", "--flatten", "--outputExt", ".bin", "--sourceDir", "hlsl")
        self.assertEqual((self.shaders()["a"]["blob"], self.shaders()["a"]["source"]), ("a.bin", "src/hlsl/dir/a.hlsl"))

    def test_register_shifts_reach_the_module(self):
        self.write("src/a.hlsl", "Texture2D T : register(t1); SamplerState S : register(s2);\n"
                   "float4 main(float2 uv : TEXCOORD0) : SV_Target { return T.Sample(S, uv); }\n")
        for flags, bindings in [((), (201, 102)), (("--tRegShift", "0", "--sRegShift=128"), (1, 130))]:
            self.load("a.hlsl -T ps\n", *flags)
            self.shaderperm("build", "m.json", "-o", "out")
            text = self.tool("spirv-dis", self.lookup("out", "a")).stdout
            self.assertIn(f"%T Binding {bindings[0]}\n", text)
            self.assertIn(f"%S Binding {bindings[1]}\n", text)

    def test_a_geometry_shader_is_not_built_for_metal(self):
        self.write("src/a.hlsl", "struct V { float4 p : SV_Position; };\n"
                   "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> stream) { stream.Append(v[0]); }\n")
        self.load("a.hlsl -T gs\n")
        self.shaderperm("build", "m.json", "-o", "out")
        self.assertIn("EmitVertex", self.lookup("out", "a", target="glsl").read_text())

    def test_shifts_hold_in_every_space(self):
        self.write("src/a.hlsl", "cbuffer C : register(b1, space2) { float X; } RWBuffer<float> U : register(u3, space7);\n"
                   "[numthreads(1, 1, 1)] void main() { U[0] = X; }\n")
        self.load("a.hlsl -T cs\n")
        self.shaderperm("build", "m.json", "-o", "out", "--target", "spirv")
        text = self.tool("spirv-dis", self.lookup("out", "a")).stdout
        sets, bindings = (dict(re.findall(rf"OpDecorate (\S+) {kind} (\d+)", text)) for kind in ("DescriptorSet", "Binding"))
        self.assertEqual(sorted((sets[name], bindings[name]) for name in sets), [("2", "301"), ("7", "403")])

    def test_sources_see_the_macros_of_dxc(self):
        self.write("src/a.hlsl", "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL\npixel\n#elif __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE\ncompute\n#endif\n"
                   "__spirv__ __HLSL_VERSION __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR\n")
        self.load("a.hlsl -T ps -s p\na.hlsl -T cs -s c -m 6_2\na.hlsl -T vs -s v\n", "--shaderModel", "6_6")
        seen = [self.shaderperm("preprocess", "m.json", "-P", "--shader", name).stdout.split() for name in ("ap", "ac", "av")]
        self.assertEqual(seen, [["pixel", "1", "2021", "6", "6"], ["compute", "1", "2021", "6", "2"], ["1", "2021", "6", "6"]])
        self.load("a.hlsl -T vs -m 5_1\n", "--shaderModel", "6_6")
        self.assertEqual(self.shaderperm("preprocess", "m.json", "-P").stdout.split()[2:], ["5", "1"])
        self.assertIn("such as 6_5", self.load("a.hlsl -T ps\n", "--shaderModel", "6.5", status=2).stderr)

    def languages(self, config, *flags):
        """The version and the 16-bit setting that each shader of the config ends up with."""
        for name, (source, _, _) in LANGUAGES.items():
            self.write(f"src/{name}.hlsl", source)
        self.load("".join(f"{line} -T ps\n" for line in config), *flags)
        top = json.loads((self.folder / "m.json").read_text())
        self.assertEqual(top["front_end"], "native")
        merged = [{**top, **shader} for shader in top["shaders"]]
        return [(keys["hlsl_version"], keys.get("native_16_bit_types", False)) for keys in merged]

    def test_one_source_decides_the_version_of_those_that_are_indifferent(self):
        for config, expected in [
            (["any.hlsl", "narrow.hlsl"], [(2021, True)] * 2),
            (["any.hlsl", "template.hlsl", "old.hlsl -D A={0,1}", "any.hlsl -s 2"], [(2018, True), (2021, True), (2018, True), (2018, True)]),
            (["next.hlsl", "any.hlsl"], [("202x", True)] * 2),
            (["old.hlsl -D A=0"], [(2021, True)]),
        ]:
            with self.subTest(config):
                self.assertEqual(self.languages(config), expected)
                self.shaderperm("build", "m.json", "--no-output", "--target", "spirv")

    def test_flags_outweigh_the_sources(self):
        self.assertEqual(self.languages(["old.hlsl -D A=1"], "--hlsl2021"), [(2021, True)])
        self.assertEqual(self.languages(["any.hlsl", "narrow.hlsl -m 6_1"], "--shaderModel", "6_2"), [(2021, True), (2021, False)])
        self.assertEqual(self.languages(["narrow.hlsl", "any.hlsl -m 6_6"], "--shaderModel", "6_0"), [(2021, False), (2021, True)])

    def test_memory_layout(self):
        self.write("src/a.hlsl", "StructuredBuffer<float3> B; float4 main() : SV_Target { return B[1].x; }")
        self.load("a.hlsl -T ps\n", "--vulkanMemoryLayout", "dx")
        self.shaderperm("build", "m.json", "-o", "out", "--target", "spirv")
        self.assertIn("ArrayStride 12\n", self.tool("spirv-dis", self.lookup("out", "a")).stdout)
        self.assertIn("scalar", self.load("a.hlsl -T ps\n", "--vulkanMemoryLayout", "tight", status=2).stderr)

    def test_mesh_amplification_and_library_lines(self):
        self.write("src/a.hlsl", NEWER_STAGES)
        config = "a.hlsl -T ms -E MS\na.hlsl -T as -E AS\na.hlsl -T lib\na.hlsl -T cs -E CS\n"
        self.load(config)
        self.shaderperm("build", "m.json", "-o", "out", "--target", "spirv", "--blobs")
        for blob, model in [("a_MS", "MeshEXT"), ("a_AS", "TaskEXT"), ("a", "Miss")]:
            self.assertIn(f"OpEntryPoint {model}", self.tool("spirv-dis", f"out/{blob}.spirv").stdout)
        self.assertIn("Vulkan before 1.2 lacks the profile 'lib'", self.load(config, "--vulkanVersion", "1.1").stderr)
        self.assertEqual(list(self.shaders()), ["a_CS"])

    def test_folders_from_the_working_folder(self):
        for flags, source in [((), "src/a.hlsl"), (("--sourceDir", "hlsl"), "hlsl/a.hlsl")]:
            self.load("a.hlsl -T ps\n", "--ignoreConfigDir", "-I", "inc", "--WX", *flags)
            manifest = json.loads((self.folder / "m.json").read_text())
            self.assertEqual((manifest["include_dirs"], manifest["shaders"][0]["source"], manifest["warnings_as_errors"]), (["inc"], source, True))

    def test_bad_lines(self):
        for line, message in [("a.hlsl", "no profile"), ("a.hlsl -T ps -D A={0,1", "has no '}'"), ("a.hlsl -T ps // x", "no comments"),
                              ("a.hlsl -T ps --prof x", "unknown option '--prof'"), ("a.hlsl -T", "a value must follow"),
                              ("a.hlsl -T ps -m 6", "such as 6_5"), ("#ifndef A", "knows only #ifdef"), ("a.hlsl -T ps -D G=2", "also given by -D"),
                              ("a.hlsl -T ps -s " + "{a,b}" * 40, "past the limit")]:
            with self.subTest(line):
                done = self.load("\n" + line, "-DG=1", status=2)
                self.assertRegex(done.stderr, r"^src/shaders\.cfg:2:1: error: ")
                self.assertIn(message, done.stderr)
                self.assertFalse((self.folder / "m.json").exists())

    def test_an_edited_manifest_is_not_replaced(self):
        self.write("c.cfg", "a.hlsl -T ps\n")
        self.write("m.json", "mine")
        self.shaderperm("import", "--from", "shadermake", "c.cfg", "-o", "m.json", status=2)
        self.assertEqual((self.folder / "m.json").read_text(), "mine")


STAGES = """#pragma vertex Vert
#pragma fragment Frag
float4 Vert(float4 p : POSITION) : SV_Position { return p; }
float4 Frag() : SV_Target { %s }
"""


def shader_file(*passes, shared=""):
    blocks = "".join(f'Pass {{\n Name "{name}"\n HLSLPROGRAM\n{body}\n ENDHLSL\n}}\n' for name, body in passes)
    return f'Shader "T/It\'s {{" {{ // HLSLPROGRAM\nProperties {{ _A ("A", 2D) = "white" {{}} }}\nSubShader {{\n{blocks}{shared}}}\n}}\n'


class Unity(Importing):
    def load(self, text, *flags, status=0):
        self.write("project/Assets/T.shader", text)
        return self.shaderperm("import", "--from", "unity", "project/Assets/T.shader", "-o", "m.json", "-f", *flags, status=status)

    def variants(self, pragmas, stage="pixel"):
        self.load(shader_file(("P", pragmas + "\n" + STAGES % "return 1;")))
        return sorted(" ".join(word[:-2] for word in macros) for _, macros in self.listed("--shader", f"T.P.{stage}"))

    def test_sets_of_keywords(self):
        for pragmas, expected in [
            ("#pragma multi_compile A B C", ["A", "B", "C"]),
            ("#pragma multi_compile __ A // B", ["", "A"]),
            ("#pragma multi_compile A", ["A"]),
            ("#pragma shader_feature A", ["", "A"]),
            ("#pragma shader_feature_local A B", ["A", "B"]),
            ("#pragma shader_feature _ A\n#pragma multi_compile_local_fragment X Y", ["A X", "A Y", "X", "Y"]),
            ("#pragma multi_compile _ A\n#pragma multi_compile _ A", ["", "A"]),
            ("#pragma multi_compile_vertex _ A\n// #pragma multi_compile _ B\n/* #pragma multi_compile _ C */", [""]),
            ("#pragma multi_compile_fog\n#pragma skip_variants FOG_EXP FOG_EXP2", ["", "FOG_LINEAR"]),
            ("#pragma multi_compile_instancing\n#pragma instancing_options procedural:Setup", ["", "INSTANCING_ON", "PROCEDURAL_INSTANCING_ON"]),
            ("#pragma multi_compile _ A\n#pragma dynamic_branch _ A", [""]),
            ("#if SHADER_API_DESKTOP\n#pragma multi_compile D\n#else\n#pragma multi_compile M\n#endif", ["D"]),
        ]:
            with self.subTest(pragmas):
                self.assertEqual(self.variants(pragmas), expected)
        self.assertEqual(self.variants("#pragma multi_compile_vertex _ A\n#pragma multi_compile_fragment _ B", "vertex"), ["", "A"])

    def test_sets_that_share_keywords_give_every_union_of_picks(self):
        for seed in range(25):
            rng = random.Random(seed)
            sets = {frozenset(rng.sample(["_", "A", "B", "C", "D", "E"], rng.randint(1, 3))) for _ in range(rng.randint(2, 4))}
            sets = sorted(map(sorted, sets))
            expected = {" ".join(sorted(set(picks) - {"_"})) for picks in itertools.product(*sets)}
            pragmas = "".join(f"#pragma multi_compile {' '.join(keywords)}\n" for keywords in sets)
            with self.subTest(pragmas):
                # What the source makes of a keyword must not change which variants there are.
                self.assertEqual(self.variants(pragmas + "#undef A\n#define B 1"), sorted(expected))

    def test_a_stage_past_the_limit_is_left_out_until_it_is_narrowed(self):
        pragmas = "".join(f"#pragma shader_feature_fragment K{i}\n" for i in range(53)) + "#pragma multi_compile_fragment _ A B\n"
        text = shader_file(("P", pragmas + STAGES % "return 1;"))
        self.assertRegex(self.load(text).stderr, r"T\.shader:6:1: warning: the pixel stage of T.P is left out: .*2\^53")
        self.assertEqual(list(self.shaders()), ["T.P.vertex"])
        self.load(text, "-DB", "--skip", "K7")
        count = ["list", "m.json", "--count", "--shader", "T.P.pixel"]
        self.assertEqual(int(self.shaderperm(*count, "--only", "B").stdout), 2**52)
        self.assertEqual(int(self.shaderperm(*count).stdout), 2**52)

    def seen(self, pragmas, macros, *flags, define=()):
        """What the macros expand to in the pixel stage of a pass with these pragmas."""
        done = self.load(shader_file(("P", f"{pragmas}\n{STAGES % 'return 1;'}SEEN {macros}")), *flags)
        self.assertNotIn("warning", done.stderr)
        return self.shaderperm("preprocess", "m.json", "-P", "--shader", "T.P.pixel", *define).stdout.split("SEEN")[1].split()

    def test_shader_target(self):
        pragmas = "#pragma multi_compile _ K\n#pragma target 4.5 K\n#pragma target 3.5\n#pragma target 3.0\n#if SHADER_TARGET < 35\n#error low\n#endif"
        self.assertEqual(self.seen("", "SHADER_TARGET"), ["25"])
        self.assertEqual(self.seen(pragmas, "SHADER_TARGET"), ["35"])
        self.assertEqual(self.seen(pragmas, "SHADER_TARGET", define=["-DK"]), ["45"])
        self.assertEqual(self.seen(pragmas, "SHADER_TARGET", "-DSHADER_TARGET=40", define=["-DK"]), ["40"])
        self.assertEqual(self.variants("#pragma target 4.5\n#if SHADER_TARGET >= 45\n#pragma multi_compile HIGH\n#endif"), ["HIGH"])

    def test_instancing_options(self):
        pragmas = "#pragma multi_compile_instancing\n#pragma instancing_options procedural:Setup forcemaxcount:50 nolightprobe"
        self.assertEqual(self.seen(pragmas, "UNITY_INSTANCING_PROCEDURAL_FUNC UNITY_FORCE_MAX_INSTANCE_COUNT UNITY_INSTANCED_LOD_FADE"), ["Setup", "50", "1"])
        unset = ["UNITY_INSTANCED_SH", "UNITY_MAX_INSTANCE_COUNT", "UNITY_ASSUME_UNIFORM_SCALING"]
        self.assertEqual(self.seen(pragmas, " ".join(unset)), unset)

    def test_passes_for_other_renderers_are_left_out(self):
        pragmas = {"Only": "only_renderers d3d11 metal", "Not": "exclude_renderers metal", "Both": "only_renderers vulkan metal"}
        text = shader_file(*((name, f"#pragma {pragma}\n" + STAGES % "return 1;") for name, pragma in pragmas.items()))
        for flags, absent in [((), "Only"), (("-DSHADER_API_METAL",), "Not")]:
            self.assertIn(f"T.{absent} is left out", self.load(text, *flags).stderr)
            self.assertEqual({shader["pass"] for shader in self.shaders().values()}, set(pragmas) - {absent})
        self.assertEqual(self.seen("", "SHADER_API_VULKAN SHADER_API_DESKTOP", "-DSHADER_API_METAL", "-DSHADER_API_MOBILE"), ["SHADER_API_VULKAN", "SHADER_API_DESKTOP"])

    def test_texture_types_with_a_precision(self):
        self.load(shader_file(("P", "Texture2D_half A; Texture3D_float<float4> B;\n" + STAGES % "return A.Load(int3(0, 0, 0)) + B.Load(int4(0, 0, 0, 0));")))
        self.assertEqual(self.json("build", "m.json", "--no-output", "--target", "spirv")["distinct_modules"], 2)

    def test_kernels(self):
        self.write("K.compute", "#pragma kernel Small NAME=Small SIZE=8\r\n#pragma kernel Large  NAME=Large SIZE=64 WIDE // X\r\n"
                   "#pragma multi_compile _ A\r\nRWBuffer<float> U;\r\n"
                   "#ifdef WIDE\r\n[numthreads(SIZE, 2, 1)]\r\n#else\r\n[numthreads(SIZE, 1, 1)]\r\n#endif\r\nvoid NAME() { U[0] = SHADER_TARGET; }\r\n")
        command = ["import", "--from", "unity", "K.compute", "-o", "m.json", "-f"]
        self.shaderperm(*command)
        self.assertEqual(self.json("build", "m.json", "-o", "out", "--target", "spirv")["permutations"], 4)
        for kernel, size in [("Small", "8 1 1"), ("Large", "64 2 1")]:
            text = self.tool("spirv-dis", self.lookup("out", f"K.{kernel}")).stdout
            self.assertIn(f"LocalSize {size}\n", text)
            self.assertIn("OpConstant %float 50\n", text)
        self.shaderperm(*command, "--pass", "Large")
        self.assertEqual(list(self.shaders()), ["K.Large"])
        self.assertIn("no kernel 'Other'", self.shaderperm(*command, "--pass", "Other", status=2).stderr)

    def test_included_pragmas_and_packages(self):
        self.write("project/Library/PackageCache/com.x.y@1.2/package.json", {"name": "com.x.y"})
        self.write("project/Library/PackageCache/com.x.y@1.2/K.hlsl", '#pragma multi_compile _ K\n#include "Plain.hlsl"\n')
        self.write("project/Library/PackageCache/com.x.y@1.2/Plain.hlsl", "#pragma multi_compile _ IGNORED\n")
        self.assertEqual(self.variants('#include_with_pragmas "Packages/com.x.y/K.hlsl"'), ["", "K"])
        self.assertEqual(self.variants('#include "Packages/com.x.y/K.hlsl"'), [""])

    def test_unpublished_shortcut_is_reported(self):
        done = self.load(shader_file(("P", "#pragma multi_compile_fwdbase nolightmap\n" + STAGES % "return 1;")))
        self.assertRegex(done.stderr, r"T\.shader:7:2: warning: .*multi_compile_fwdbase are not published")
        self.assertNotIn("axes", self.shaders()["T.P.pixel"])

    def test_keywords_in_code_and_shared_blocks(self):
        body = "#pragma multi_compile _ A\n#pragma dynamic_branch D\n" + STAGES % "if (D) return 7; if (A) return Shared(); return 3;"
        self.load(shader_file(("P", body), shared="HLSLINCLUDE\nfloat Shared() { return 5; }\nENDHLSL\n").replace("\n", "\r\n"))
        self.shaderperm("build", "m.json", "-o", "out")
        off, on = (self.lookup("out", "T.P.pixel", defines, "glsl").read_text() for defines in ({}, {"A": 1}))
        self.assertEqual([("3.0" in text, "5.0" in text, "7.0" in text) for text in (off, on)], [(True, False, True), (False, True, True)])

    def test_errors_name_the_shader_file_as_it_is_now(self):
        text = shader_file(("One", STAGES % "return 1;"), ("Two", STAGES % "return 2;"))
        self.load(text)
        edited = "\n\n" + text.replace("return 2;", "return oops;")
        self.write("project/Assets/T.shader", edited)
        errors = self.json("build", "m.json", "--no-output", status=1)["errors"]
        self.assertEqual([(e["shader"], e["file"], e["line"]) for e in errors],
                         [("T.Two.pixel", "project/Assets/T.shader", edited[: edited.index("oops")].count("\n") + 1)])

    def test_the_version_of_hlsl_is_that_of_the_code(self):
        for body, version in [("return 1;", 2021), ("float4 c = 1; return c > 0 ? c : 2;", 2018)]:
            self.load(shader_file(("P", STAGES % body)))
            top = json.loads((self.folder / "m.json").read_text())
            self.assertEqual((top["front_end"], top["hlsl_version"]), ("native", version))
            self.shaderperm("build", "m.json", "--no-output")

    def test_choice_of_passes(self):
        text = shader_file(("Same", STAGES % "return 1;"), ("Same", STAGES % "return 2;"))
        self.load(text)
        self.assertEqual([shader["pass"] for shader in self.shaders().values()], ["Same", "Same", 2, 2])
        self.load(text, "--pass", "2")
        self.assertEqual(len(self.shaders()), 2)
        self.assertIn("no pass 'Other'", self.load(text, "--pass", "Other", status=2).stderr)

    def test_open_block(self):
        done = self.load('Shader "T" {\nSubShader { Pass {\nHLSLPROGRAM\nfloat x;\n} } }', status=1)
        self.assertIn("T.shader:3:1: error: this block has no ENDHLSL", done.stderr)
