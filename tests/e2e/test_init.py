"""`init`: a first manifest from a source."""

import json

from harness import Case

PIXEL = "float4 main() : SV_Target { return 1; }\n"

# A source, and the hlsl_version and native_16_bit_types that it needs.
LANGUAGES = {
    "any": (PIXEL, 2021, False),
    "template": ("template <typename T> T twice(T x) { return x + x; }\nfloat4 main() : SV_Target { return twice(1.0f); }", 2021, False),
    "old": ("float4 main(float4 c : COLOR) : SV_Target {\n#if A\n c = c > 0 ? c : 1;\n#endif\n return c; }", 2018, False),
    "next": ("#if __HLSL_VERSION <= 2021\n#error too old\n#endif\n" + PIXEL, "202x", False),
    "narrow": ("float4 main(float4 c : COLOR) : SV_Target { return float16_t(c.x) * 2; }", 2021, True),
    "old_narrow": ("float4 main(float4 c : COLOR) : SV_Target { uint16_t4 n = uint16_t4(c); return n > 1 && c > 0; }", 2018, True),
    "optional": ("#ifndef __HLSL_ENABLE_16_BIT\n#define float16_t float\n#endif\nfloat4 main() : SV_Target { return float16_t(1); }", 2021, False),
}

NEWER_STAGES = """struct V { float4 p : SV_Position; }; struct Load { uint n; }; struct Hit { float t; };
groupshared Load load; RWBuffer<uint> counts;
void launch(); void prepare() { load.n = 1; launch(); }
[numthreads(1, 1, 1)] void AS() { prepare(); }
void launch() { DispatchMesh(1, 1, 1, load); }
[outputtopology("triangle")] [numthreads(1, 1, 1)] void MS(out vertices V v[3], out indices uint3 t[1]) {
    SetMeshOutputCounts(3, 1); v[0].p = 1; t[0] = 0; }
[shader("miss")] void Miss(inout Hit hit) { hit.t = 0; }
[shader("raygeneration")] void Rays() { counts[0] = 1; }
[numthreads(1, 1, 1)] void CS() { counts[0] = 2; }
"""


def switches(count):
    body = "".join(f"#if S{i}\n c = c * 3 + {i};\n#endif\n" for i in range(count))
    return f"float4 main(float4 c : COLOR) : SV_Target {{\n{body} return c; }}\n"


class Init(Case):
    def init(self, source, *flags):
        self.write("s.usf", source)
        (self.folder / "shaders.json").unlink(missing_ok=True)
        self.done = self.shaderperm("init", "s.usf", *flags)
        return json.loads((self.folder / "shaders.json").read_text())["shaders"]

    def axes(self, directives, *flags):
        axes = self.init(directives + "\n" + PIXEL, *flags)[0]["axes"]
        self.shaderperm("build", "shaders.json", "-o", "out", "--target", "spirv")
        return axes

    def test_values_come_from_the_tests(self):
        for directives, values in [
            ("#if A\n#endif", [0, 1]),
            ("#ifdef A\n#endif", [None, 1]),
            ("#if defined(A) && A\n#endif", [None, 0, 1]),
            ("#if A == 1\n#elif A == 3\n#endif", [0, 1, 3]),
            ("#if A == 0\n#elif A == 1\n#else\n#endif", [0, 1, 2]),
            ("#if A > 4\n#endif", [0, 4, 5]),
            ("#if 4 > A\n#endif", [0, 3, 4]),
            ("#if A == -1\n#endif", [0, -1]),
            ("#if A\n#endif\n#if A == 2\n#endif", [0, 1, 2]),
            ("#define HIGH (7)\n#if A == HIGH\n#endif", [0, 7]),
            ("#define GOOD (A >= 2)\n#if GOOD\n#endif", [0, 1, 2]),
            ("#ifndef A\n#define A 1\n#endif\n#if A\n#endif", [1, 0]),
            ("#if !defined(A)\n#define A 8\n#endif\n#if A <= 4\n#endif", [8, 4, 5]),
            ("#if A == 0\n#elif A == 1\n#else\n#error no\n#endif", [0, 1]),
        ]:
            with self.subTest(directives):
                self.assertEqual(self.axes(directives), {"A": values})

    def test_guards_constants_and_derived_macros_are_no_axes(self):
        self.write("inc/a.ush", "#ifndef A_USH\n#define A_USH\n#if INNER\n#endif\n#endif\n")
        self.write("b.ush", "#if !defined(B_USH)\n#define B_USH 1\n#endif\n")
        source = ('#include "a.ush"\n#include "b.ush"\n#ifdef B_USH\n#endif\n'
                  "#ifndef SIZE\n#define SIZE 4\n#endif\n#ifdef __cplusplus\n#endif\n#if FIXED\n#endif\n"
                  "#if OUTER\n#if NESTED\n#define DERIVED 1\n#endif\n#undef INNER\n#define INNER 0\n#endif\n"
                  "#if DERIVED\n#endif")
        self.assertEqual(list(self.axes(source, "-I", "inc", "-DFIXED")), ["INNER", "OUTER", "NESTED"])

    def test_an_error_directive_becomes_a_requirement(self):
        self.axes("#if A && B\n#error not both\n#endif")
        self.assertEqual(self.shaderperm("list", "shaders.json").stdout, "s A=0 B=0\ns A=0 B=1\ns A=1 B=0\n")

    def test_entry_points_and_stages(self):
        shaders = self.init("""
            struct Varying { float4 p : SV_Position; float2 uv : TEXCOORD0; };
            struct Extra { float2 uv : TEXCOORD1; };
            cbuffer C : register(b0) { float4 tint; }
            RWBuffer<float> sums : register(u0);
            Varying helper(float4 p) { Varying v; v.p = p; v.uv = p.xy; return v; }
            Extra unused(Varying v) { Extra e; e.uv = v.uv; return e; }
            void spare(inout float4 c, Varying v) { c = v.p; }
            Varying VS(float4 p : POSITION) { return helper(p); }
            void PS(Varying v, out float4 c : SV_TARGET0) { c = tint; }
            #if COMPUTE
            [numthreads(8, 1, 1)] void CS(uint i : SV_GroupIndex) { sums[i] = 1; }
            #endif
            """)
        self.assertEqual([(s["name"], s["entry"], s["stage"], s.get("require")) for s in shaders],
                         [("s_VS", "VS", "vertex", None), ("s_PS", "PS", "pixel", None),
                          ("s_CS", "CS", "compute", "COMPUTE")])
        self.shaderperm("build", "shaders.json", "-o", "out")

    def test_mesh_amplification_and_library(self):
        self.assertEqual([(s["name"], s.get("entry"), s["stage"]) for s in self.init(NEWER_STAGES)],
                         [("s_AS", "AS", "amplification"), ("s_MS", "MS", "mesh"), ("s_library", None, "library"), ("s_CS", "CS", "compute")])
        self.assertEqual(self.json("build", "shaders.json", "-o", "out")["permutations"], 4)
        self.assertEqual([s["stage"] for s in self.init(NEWER_STAGES, "--stage", "library")], ["library"])
        self.write("plain.usf", PIXEL)
        self.assertIn("no library", self.shaderperm("init", "plain.usf", "--stage", "library", "-o", "new.json", status=2).stderr)

    def test_tessellation_and_geometry(self):
        shaders = self.init("""
            struct V { float4 p : SV_Position; }; typedef V Point;
            struct Factors { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; V v; };
            Factors constants() { return (Factors)1; }
            [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
            V HS(InputPatch<V, 3> patch) { return patch[0]; }
            [domain("tri")] V DS(OutputPatch<V, 3> patch) { return patch[0]; }
            [maxvertexcount(1)] void GS(point V v[1], inout PointStream<V> stream) { stream.Append(v[0]); }
            Point VS() { return (Point)0; }""")
        self.assertEqual([(s["entry"], s["stage"]) for s in shaders], [("HS", "hull"), ("DS", "domain"), ("GS", "geometry"), ("VS", "vertex")])

    def test_an_entry_point_of_one_permutation_in_thousands(self):
        rare = " && ".join(f"S{i}" for i in range(11))
        shaders = self.init(f"{PIXEL}#if {rare}\nfloat4 rare() : SV_Position {{ return 0; }}\n#endif\n")
        self.assertEqual([s["entry"] for s in shaders], ["main", "rare"])

    def test_a_helper_whose_call_has_an_error_is_no_entry_point(self):
        shaders = self.init("struct V { float4 p : SV_Position; };\nV helper(float4 p) { V v = {p}; return v; }\n"
                            "V main() { return helper(View.Origin); }")
        self.assertEqual([s["entry"] for s in shaders], ["main"])

    def test_the_language_is_the_one_that_the_source_needs(self):
        for name, (source, version, has_16_bit_types) in LANGUAGES.items():
            with self.subTest(name):
                self.init(source)
                top = json.loads((self.folder / "shaders.json").read_text())
                self.assertEqual((top["front_end"], top["hlsl_version"], top.get("native_16_bit_types", False)),
                                 ("native", version, has_16_bit_types))
                self.shaderperm("build", "shaders.json", "--no-output", "--target", "spirv")

    def test_axes_are_those_of_the_branches_that_the_front_end_takes(self):
        self.assertEqual(list(self.axes("#ifdef __hlsl_dx_compiler\n#if NEW\n#endif\n#elif OLD\n#endif")), ["NEW"])

    def test_paths_are_relative_to_the_manifest(self):
        self.write("my lib/x.ush", "#if A\n#endif\n")
        self.write("src/my shader.usf", '#include "/Lib/x.ush"\n' + PIXEL)
        (self.folder / "deep/er").mkdir(parents=True)
        self.shaderperm("init", self.folder / "src/my shader.usf", "--mount", "/Lib=my lib", "-o", "deep/er/m.json")
        manifest = json.loads((self.folder / "deep/er/m.json").read_text())
        self.assertEqual(manifest["mounts"], {"/Lib": "../../my lib"})
        self.assertEqual(manifest["shaders"][0]["source"], "../../src/my shader.usf")
        self.assertEqual(self.json("build", "deep/er/m.json", "-o", "out")["permutations"], 2)

    def test_too_many_shaders_are_cut_down_with_a_warning(self):
        axes = self.init(switches(60))[0]["axes"]
        self.assertEqual([len(values) for values in axes.values()], [2] * 12 + [1] * 48)
        self.assertIn("S59", self.done.stderr)

    def test_what_does_not_compile_is_a_warning(self):
        self.init("float4 main() : SV_Target { return View.Tint; }")
        self.assertRegex(self.done.stderr, r"s\.usf:1:\d+: warning: .*View")

    def test_nothing_is_replaced_or_half_written(self):
        self.write("s.usf", PIXEL)
        kept = self.write("shaders.json", "mine")
        self.assertIn("exists already", self.shaderperm("init", "s.usf", status=2).stderr)
        self.assertEqual(kept.read_text(), "mine")
        self.write("lost.usf", '#include "nowhere.ush"\n' + PIXEL)
        self.write("plain.usf", "float f() { return 1; }")
        for words, status, text in [(["lost.usf"], 1, "nowhere.ush"), (["plain.usf"], 2, "--stage"),
                                    (["absent.usf"], 2, "absent.usf"),
                                    (["s.usf", "--entry", "other", "--stage", "pixel"], 2, "other")]:
            self.assertIn(text, self.shaderperm("init", *words, "-o", "new.json", status=status).stderr)
            self.assertFalse((self.folder / "new.json").exists())
