"""Each compile option, by key and by flag, judged by the Khronos command-line tools."""

import json
import re
import struct

from test_backend import GLSLANG_STAGES, STAGES, Backend

BUFFERS = """struct Item { float4 v; }; RWStructuredBuffer<Item> Items; StructuredBuffer<Item> Source;
cbuffer C { Item base; float a; float3 b; }; AppendStructuredBuffer<uint> Log; RWByteAddressBuffer Bytes;
[numthreads(4, 2, 1)] void main(uint i : SV_GroupIndex) {
    uint count, stride, old;
    Items.GetDimensions(count, stride);
    Items[i] = Source[count];
    Items[0].v += base.v + b.y + a;
    Bytes.InterlockedAdd(4, 1u, old);
    Log.Append(old); }"""
TEXTURED = """cbuffer C : register(b1) { float4x3 M; float a; float3 b; }; Texture2D T; SamplerState S;
float4 main(float2 uv : TEXCOORD2, nointerpolation uint id : ID) : SV_Target {
    float4 texel = T.Sample(S, uv);
    float twice = uv.x * 2 + uv.x * 2;
    return float4(mul(texel, M) + b, a + id + twice);
}"""
CHOICES = {"optimize": "speed", "debug": True, "matrix_packing": "row_major", "vulkan_version": "1.3",
           "glsl_version": "310es", "msl_version": "2.0", "msl_platform": "ios", "warnings_as_errors": True}
KINDS = ["spirv", "glsl", "msl", "reflection"]


def flag_for(key, value):
    return ["--" + key.replace("_", "-")] + ([] if value is True else [value])


class Options(Backend):
    def files(self, *flags, source=TEXTURED, **keys):
        report = self.json("build", self.family(source, **keys), "-o", "out", *flags)
        return report, [self.lookup("out", "S", target=kind).read_bytes() for kind in KINDS]

    def listing(self):
        return self.tool("spirv-dis", "--raw-id", self.lookup("out", "S")).stdout


class Every(Options):
    def test_key_and_flag_agree_and_each_misses_the_cache(self):
        self.files()
        for key, value in CHOICES.items():
            with self.subTest(key):
                report, by_key = self.files(**{key: value})
                self.assertEqual((report["compiled"], report["cached"]), (1, 0))
                self.assertEqual(self.files("--no-cache", *flag_for(key, value))[1], by_key)
                self.assertEqual(self.files("--no-cache", top={key: value})[1], by_key)

    def test_tables_miss_the_cache(self):
        plain = self.files()[1]
        for key, value in {"bindings": {"t": 7}, "locations": {"ID": 3}}.items():
            report, files = self.files(**{key: value})
            self.assertEqual(report["compiled"], 1)
            self.assertNotEqual(files[0], plain[0])

    def test_a_flag_wins_over_the_shader_and_that_over_the_top(self):
        keys = {"top": {"glsl_version": 460, "debug": True}, "glsl_version": 430}
        self.assertIn(b"#version 430", self.files(**keys)[1][1])
        self.assertIn(b"#version 420", self.files("--glsl-version", "420", "--no-debug", **keys)[1][1])
        self.assertNotIn("OpLine", self.listing())

    def test_an_unknown_value_lists_the_known(self):
        for arguments, keys in [(["--vulkan-version", "1.7"], {}), ([], {"vulkan_version": "1.7"})]:
            done = self.shaderperm("build", self.family(TEXTURED, **keys), "-o", "out", *arguments, status=2)
            self.assertRegex(done.stderr, r"1\.7.*1\.[0-3]")

    def test_modules_count_as_one_only_if_all_their_files_are_equal(self):
        self.write("s.usf", TEXTURED)
        variants = [{}, {"comment": "the same"}, *({key: value} for key, value in CHOICES.items())]
        shaders = [{"name": f"S{i}", "source": "s.usf", "stage": "pixel", **keys} for i, keys in enumerate(variants)]
        report = self.json("build", self.write("m.json", {"version": 1, "shaders": shaders}), "-o", "out")
        files = {tuple(self.lookup("out", shader["name"], target=kind) for kind in KINDS) for shader in shaders}
        self.assertLessEqual(len(files), report["distinct_modules"])
        self.assertLess(report["distinct_modules"], len(shaders))

    def test_a_semantic_alone_makes_another_module(self):
        source = "float4 main(float4 v : NAME) : SV_Position { return v; }"
        report = self.json("build", self.family(source, {"NAME": ["POSITION", "COLOR", "color0"]}, stage="vertex"),
                           "-o", "out")
        self.assertEqual(report["distinct_modules"], 2)

    def test_no_file_depends_on_which_targets_are_built(self):
        for keys in ({}, {"glsl_version": "330"}):
            expected = dict(zip(KINDS, self.files(**keys)[1]))
            for target in KINDS[:3]:
                self.shaderperm("build", "m.json", "-o", "one", "--no-cache", "--target", target)
                for kind in (target, "reflection"):
                    self.assertEqual(self.lookup("one", "S", target=kind).read_bytes(), expected[kind])


class Spirv(Options):
    def test_each_vulkan_version_validates(self):
        for version, minor in {"1.0": 0, "1.1": 3, "1.2": 5, "1.3": 6}.items():
            for stage, source in [("compute", BUFFERS), ("pixel", TEXTURED), *STAGES.items()]:
                with self.subTest(version=version, stage=stage):
                    self.shaderperm("build", self.family(source, stage=stage, vulkan_version=version), "-o", "out",
                                    "--target", "spirv")
                    module = self.lookup("out", "S")
                    self.assertEqual(struct.unpack_from("<I", module.read_bytes(), 4)[0], 0x10000 | minor << 8)
                    self.tool("spirv-val", "--relax-block-layout", "--target-env", "vulkan" + version, module)

    def test_vulkan_1_0_has_no_waves(self):
        source = "float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }"
        self.assertRegex(self.refuse(source, vulkan_version="1.0"), 'wave.*"vulkan_version"')

    def test_optimising_shrinks_the_code_and_keeps_the_interface(self):
        plain = self.files()[1]
        for goal in ("speed", "size"):
            self.build(TEXTURED, optimize=goal)
            self.assertLess(self.lookup("out", "S").stat().st_size, len(plain[0]))
            self.assertEqual(self.text("reflection").encode(), plain[3])

    def test_debug_lines_point_into_the_users_files(self):
        self.write("lib/tint.ush", "// Halves it.\nfloat4 Dim(float4 colour) {\n    return sin(colour);\n}\n")
        source = '#include "lib/tint.ush"\n' + TEXTURED.replace("T.Sample(S, uv)", "Dim(T.Sample(S, uv))")
        for keys in ({}, {"optimize": "speed"}, {"front_end": "native"}, {"front_end": "native", "vulkan_version": "1.3"}):
            plain = self.files(source=source, **keys)[1]
            files = self.files(source=source, debug=True, **keys)[1]
            self.assertNotIn(str(self.folder).encode(), b"".join(files))
            self.assertEqual(files[3], plain[3])
            listing = self.listing()
            self.assertIn("// Halves it.", listing)
            for instruction, name, text in ("OpImageSampleImplicitLod", "s.usf", "T.Sample"), (" Sin ", "lib/tint.ush", "sin(colour)"):
                file, line = re.findall(r"OpLine (%\w+) (\d+)", listing[:listing.index(instruction)])[-1]
                self.assertIn(f'{file} = OpString "{name}"', listing)
                self.assertIn(text, (self.folder / name).read_text().splitlines()[int(line) - 1])
            for name in "Dim", "colour", "texel":
                string = re.search(rf'(%\w+) = OpString "{name}"', listing)[1]
                self.assertRegex(listing, rf"Debug(Function|LocalVariable) {string} ")

    def test_debug_keeps_no_dead_resource_and_gives_each_line_its_call(self):
        source = """Texture2D Unread, Tested, Paint; SamplerState S;
            float Fade(float x, int rounds) {
                for (int i = 0; i < rounds; i++)
                    x = sin(x);
                return x; }
            float4 main(float4 c : TEXCOORD0) : SV_Target {
                float4 unread = Unread.Sample(S, c.xy), colour = Paint.Sample(S, c.xy);
                if (Tested.Load(0).x > 0) { float idle = 1; }
                colour.x = Fade(c.z, c.w);
                colour.y = Fade(c.x, c.y);
                return cos(colour); }"""
        for keys in {}, {"optimize": "speed"}, {"front_end": "native"}, {"front_end": "native", "optimize": "speed"}:
            plain = self.files(source=source, **keys)[1]
            self.assertEqual(self.files(source=source, debug=True, **keys)[1][3], plain[3])
            listing, stacks = self.listing(), []
            for found in re.finditer(" (Sin|Cos) ", listing):
                block = listing[:found.start()].rsplit("OpLabel", 1)[1]
                function, call = re.findall(r"Debug(?:No)?Scope ?(%\w+)? ?(%\w+)?", block)[-1]
                name = re.search(rf"{function} = .* DebugFunction (%\w+)", listing)[1]
                stacks.append([re.search(rf'{name} = OpString "(\w+)"', listing)[1]])
                if found[1] == "Sin":
                    line = re.search(rf"{call} = .* DebugInlinedAt (%\w+)", listing)[1]
                    stacks[-1].append(re.search(rf"{line} = OpConstant \S+ (\d+)", listing)[1])
            self.assertEqual(stacks, [["Fade", "9"], ["Fade", "10"], ["main"]], keys)

    def test_matrix_packing_is_the_default_for_unmarked_matrices(self):
        source = """cbuffer C { float2x3 plain; row_major float2x3 rows; column_major float2x3 columns; };
            StructuredBuffer<float4x4> B;
            float4 main() : SV_Target { return (plain[0] + rows[1] + columns[0]).xyzz + B[0][1]; }"""
        for packing, by_rows in {"column_major": False, "row_major": True}.items():
            self.build(source, matrix_packing=packing)
            types = json.loads(self.tool("spirv-cross", self.lookup("out", "S"), "--reflect").stdout)["types"]
            # SPIR-V's columns are HLSL's rows.
            self.assertEqual({member["name"]: not member.get("row_major") for type_ in types.values()
                              for member in type_["members"]},
                             {"plain": by_rows, "rows": True, "columns": False, "@data": by_rows})


class Warnings(Options):
    def test_each_kind_of_warning_becomes_an_error(self):
        main = "float4 main() : SV_Target { return %s; }"
        for source in ["#warning careful\n" + main % 0,
                       "Buffer<float> A[2] : register(t0);\nBuffer<float> B : register(t1);" + main % "A[0][0] + B[0]",
                       "StructuredBuffer<float3> P;" + main % "P[1].x"]:
            with self.subTest(source):
                self.assertRegex(self.build(source), r"s\.usf:\d+:\d+: warning")
                self.assertRegex(self.refuse(source, warnings_as_errors=True), r"s\.usf:\d+:\d+: error")
                self.shaderperm("build", "m.json", "-o", "out", "--no-warnings-as-errors")


class Texts(Options):
    def test_each_glsl_version_recompiles(self):
        for version in "330 400 410 420 430 440 450 460 300es 310es 320es".split():
            with self.subTest(version):
                self.build(TEXTURED, targets="spirv,glsl", glsl_version=version)
                self.assertEqual(self.text("glsl").split("\n")[0], "#version " + version.replace("es", " es"))

    def test_each_stage_recompiles_as_glsl_es(self):
        for version in ("310es", "320es"):
            for stage, source in STAGES.items():
                with self.subTest(version=version, stage=stage):
                    self.build(source, stage, "spirv,glsl", glsl_version=version)

    def test_old_glsl_links_across_stages(self):
        for version in ("330", "300es"):
            for stage in ("vertex", "pixel"):
                self.build(STAGES[stage], stage, "spirv,glsl", glsl_version=version)
                self.write("s." + GLSLANG_STAGES[stage], self.text("glsl"))
            self.tool("glslangValidator", "-l", "s.vert", "s.frag")
        self.assertEqual(re.findall(r"out vec2 (\w+)", (self.folder / "s.vert").read_text()),
                         re.findall(r"in (?:highp )?vec2 (\w+)", self.text("glsl")))

    def test_a_version_that_is_too_old_names_the_key(self):
        for stage, source in [("compute", STAGES["compute"]),
                              ("pixel", "StructuredBuffer<float4> B; float4 main() : SV_Target { return B[0]; }"),
                              ("pixel", "float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }")]:
            self.assertIn('"glsl_version" of 430 or 310es', self.refuse(source, stage, glsl_version="300es"))

    def test_glsl_that_its_version_cannot_compile_is_never_written(self):
        for version, source, word in [
            ("300es", "Texture2DMS<float4> T; float4 main() : SV_Target { return T.Load(0, 0); }", "sampler2DMS"),
            ("330", "float4 main(uint layer : SV_RenderTargetArrayIndex) : SV_Target { return layer; }", "gl_Layer"),
            ("320es", "RWTexture2D<float4> T; float4 main() : SV_Target { return T[int2(0, 0)] += 1; }", "readonly"),
        ]:
            self.assertRegex(self.refuse(source, glsl_version=version), f'"glsl_version" of {version}.*{word}')
            self.build(source, targets="spirv", glsl_version=version)

    def test_the_msl_version_and_platform_decide_the_features(self):
        source = "Buffer<float4> B; float4 main() : SV_Target { return B[0]; }"
        self.assertIn(b"texture_buffer<", self.files(source=source)[1][2])
        self.assertNotIn(b"texture_buffer<", self.files(source=source, msl_version="2.0")[1][2])
        source = "float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }"
        self.assertIn(b"simd_sum", self.files(source=source, msl_version="2.1")[1][2])
        self.assertIn("iOS", self.refuse(source, msl_version="2.1", msl_platform="ios"))
