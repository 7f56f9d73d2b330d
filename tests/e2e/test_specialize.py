"""Axes as specialisation constants. A lifted module with its constants must draw what the direct one does."""

import json
import random
import re
import types

import hlsl_families
import random_lists
from builds import snapshot
from drawing import VALIDATE
from families import seeds
from harness import ROOT
from pipelines import describe_draw
from programs import native_source
from specialized import AXES, Built, RandomFamily, SpecializedCase, defines_of

ON = [0, 1]
MAIN = "float4 main(float4 c : TEXCOORD0) : SV_Target"
TEXTURES = "Texture2D First, Second; SamplerState Smooth;\n"


def either(when, first, second=""):
    return f"\n#if {when}\n{first}\n#else\n{second}\n#endif\n"


# Each has a source, its axes, and how many modules it needs.
CASES = {
    "numbers": (MAIN + """{ float4 sum = c * N + R; const int twice = 2 * N; float w[twice];
        for (int i = 0; i < twice; i++) w[i] = c.x * i;
        [unroll] for (int j = 0; j < N; j++) sum.y += w[j] / (N - 3);
        switch (int(c.y * 4)) { case N: sum.z = -1; break; default: sum.z += (1 << N + 31) >> 30; }
        if (N == 2) return sum; else if (N != 2) return -sum; }""", {"N": [1, 2, 4], "R": ["0.5", "2.0f", "-3", "c.w"]}, 1),
    "types": (either("A", "#define REAL float3", "#define REAL int") + "struct S { REAL r;" + either("B", "float2 more;") + """};
        S Make(REAL r) { S s = (S)2; s.r = r; return s; }""" + MAIN + "{ S s = Make((REAL)(c.xyz * 9)); S t = { s.r" +
              either("B", ", c.xy") + "}; return float4(t.r * float3(1, 2, 3)," + either("B", "t.more.y + s.more.x", "1") + "); }",
              {"A": ON, "B": ON}, 1),
    "entries": (either("A", MAIN + "{ return c * 2; }", "float4 main(float4 other : TEXCOORD0) : SV_Target { clip(other.x - B * 0.7); return other; }"),
                {"A": ON, "B": ON}, 1),
    "chosen_texture": (TEXTURES + "Texture2D Pick() {" + either("A", "return First;", "return Second;") + "}" + MAIN +
                       "{ Texture2D t = First;" + either("B", "t = Pick();") + "return t.Sample(Smooth, c.xy) * (1 + C); }",
                       {"A": ON, "B": ON, "C": ON}, 1),
    "needed_constants": (TEXTURES + "static const int2 Step = int2(N, 0); static float Bias = N; float4 Tap(float2 uv, int2 o) { return First.Sample(Smooth, uv, o); }" +
                         MAIN + "{ float4 sum = Tap(c.xy, Step); Bias += 1;" + either("A", "for (int i = 0; i < N; i++) sum += Tap(c.xy, int2(0, i));") +
                         "return sum + Bias; }", {"A": ON, "N": [1, 2, 3]}, 1),
    "declared_twice": (either("A", "Texture2D T : register(t1);", "Texture2D T : register(t1);") + "struct In {" +
                       either("B", "float4 c : TEXCOORD0;", "float4 c : TEXCOORD0;") + "};" +
                       "float4 main(In i) : SV_Target { return T[uint2(A, B)] + i.c; }", {"A": ON, "B": ON}, 1),
    "static_locals": (MAIN + """{ const int k = N * 2; static int count = k; static const float table[] = {N, A, k};
        static const float sum = table[0] + table[1]; return c * ++count + table[c.x > 0.6 ? 2 : 1] + sum; }""", {"A": ON, "N": [1, 3]}, 1),
    "own_constants": ("[[vk::constant_id(100)]] const int Own = 3; [[vk::constant_id(101)]] const int Idle = 1;" + MAIN + "{ return c * Own + A; }", {"A": ON}, 1),
    "inputs": ("float4 main(float4 c : TEXCOORD0" + either("A && B", ", float4 d : TEXCOORD1") + ") : SV_Target { c += A - B;" +
               either("A && B", "c *= d;") + "return c; }", {"A": ON, "B": ON}, 2),
    "layouts": ("cbuffer C {" + either("A", "float4 early;") + "float4 tint; }; struct E { float4 v;" + either("B", "float4 w;") +
                "}; StructuredBuffer<E> List;" + MAIN + "{ return tint * List[1].v + D; }", {"A": ON, "B": ON, "D": ON}, 4),
    "bytes": ("struct E {" + either("A", "float4 w;") + "float4 v; }; ByteAddressBuffer Raw; RWStructuredBuffer<float4> Idle;" + MAIN +
              "{ E e = (E)1;" + either("B", "e = Raw.Load<E>(0);") + "return e.v; }", {"A": ON, "B": ON}, 2),
    "resource_types": (either("A", "Texture2D T;", "Texture2D<float> T;") +
                       either("B", "Texture2D U : register(t5);", "Texture2D V : register(t5);\n#define U V") + MAIN +
                       "{ return T[uint2(1, 0)] + U[uint2(D, 0)]; }", {"A": ON, "B": ON, "D": ON}, 4),
}
# The stand-in engine of the tests has no byte buffers.
DRAWN = [name for name in CASES if name != "bytes"]


def features(count):
    return {f"F{i}": ON for i in range(count)}


class Language(SpecializedCase):
    def test_each_permutation_draws_as_its_own_module_does_in_vulkan_and_opengl(self):
        lifted, direct = self.both({name: case[:2] for name, case in CASES.items()}, targets=["spirv", "glsl", "msl"])
        self.assertEqual({name: len(lifted.shaders[name]["modules"]) for name in CASES}, {name: case[2] for name, case in CASES.items()})
        cases = [(name, point) for name in DRAWN for point in direct.points(name)]
        expected = self.assertDrawAlike(lifted, direct, cases)
        for case, words, wanted in zip(cases, self.opengl(self.draws(lifted, cases)), expected, strict=True):
            self.assertSamePixels(words, wanted, case)
        for name in "types", "chosen_texture", "own_constants":
            text = (lifted.folder / lifted.shaders[name]["modules"][0]["msl"]).read_text()
            self.write("copy.metal", re.sub(r"\[\[function_constant\(\d+\)\]\]", "= 0", text))
            self.tool("clang++", "-std=c++14", "-fsyntax-only", "-w", "-x", "c++", "-I", ROOT / "tests/metal", "copy.metal")
        self.assertEqual(lifted.shaders["own_constants"]["axes"][0]["constant"]["id"], 102)

    def test_thirty_features_are_one_module_however_they_are_written(self):
        axes, each = features(30), range(30)
        sources = {
            "statements": MAIN + "{" + "".join(either(f"F{i}", f"c = c.yzwx * 0.9 + {i} * 0.01;") for i in each) + "return c; }",
            "numbers": MAIN + "{ return c * (" + " + ".join(f"F{i} * {i + 1}" for i in each) + "); }",
            "terms": MAIN + "{ return c" + "".join(either(f"F{i}", f"+ c.{'xyzw'[i % 4]} * {i}") for i in each) + "; }",
            "literals": MAIN + "{ return c * (0" + "".join(either(f"F{i}", f"{'+-'[i % 2]} {i * i}") for i in each) + ")"
                        " * (1.0" + "".join(either(f"F{i}", f"* {1 + i / 64}") for i in each) + "); }",
            "macros": "".join(either(f"F{i}", f"#define T{i} (c * {i})", f"#define T{i} 0") for i in each) + MAIN +
                      "{ return c + " + " + ".join(f"T{i}" for i in each) + "; }",
            "nested": MAIN + "{" + "".join(f"if (F{i} || c.x < 9) {{ c.y += F{i} * {i};" for i in each) + "}" * 30 + "return c; }",
            "parameters": "void Shade(inout float4 c" + "".join(either(f"F{i}", f", {('in', 'inout')[i % 2]} float p{i}") for i in each) + ") {" +
                          "".join(either(f"F{i}", f"c = c.yzwx * 0.9 + p{i}++;") for i in each) + "}" + MAIN + "{ float4 d = c; Shade(c" +
                          "".join(either(f"F{i}", f", d.{'xyzw'[i % 4]}") for i in each) + "); return c + d; }",
            "arguments": "float Sum(" + ", ".join(f"float p{i}" for i in each) + ") { return " + " + ".join(f"p{i}" for i in each) + "; }" +
                         MAIN + "{ return Sum(" + ",".join(either(f"F{i}", f"c.x * {i}", "1") for i in each) + "); }",
            "functions": "".join(either(f"F{i}", f"float4 f{i}(float4 a) {{ return a * 0.9 + {i}; }}", f"float4 f{i}(float4 b) {{ return b.yzwx; }}")
                                 for i in each) + MAIN + "{ return " + "".join(f"f{i}(" for i in each) + "c" + ")" * 30 + "; }",
            "members": "struct S { float4 c;" + "".join(either(f"F{i}", f"float m{i};") for i in each) + "};" + MAIN + "{ const S s = { c" +
                       "".join(either(f"F{i}", f", c.y * {i}") for i in each) + "}, both[] = {s, (S)1};" +
                       "".join(either(f"F{i}", f"c += both[0].m{i};") for i in each) + "return c; }",
            "else_after": MAIN + "{" + "".join(either(f"F{i}", f"if (c.x < {i} * 0.04) c.y = {i}; else") for i in each) + "c.y = -1; return c; }",
            "else_before": MAIN + "{ if (c.x < 0) return 0;" + "".join(either(f"F{i}", f"else if (c.x < {i} * 0.04) return {i};") for i in each) + "else return c; }",
            "trailing": MAIN + "{ return c -" + "".join(either(f"F{i}", f"c.{'xyzw'[i % 4]} * {i} -") for i in each) + "1; }",
            "overloads": "".join(f"{kind} Shade({kind} c" + "".join(either(f"F{i}", f", float p{i}") for i in each) + ") {" +
                                 "".join(either(f"F{i}", f"c = c * {scale} + p{i};") for i in each) + "return c; }" for kind, scale in (("float2", 2), ("float4", 0.9))) +
                         MAIN + "{ return Shade(c" + "".join(either(f"F{i}", f", c.x * {i}") for i in each) + "); }",
            "offsets": TEXTURES + MAIN + "{ float2 uv = c.xy;" + "".join(f"c += First.Sample(Smooth, uv, int2(F{i}, 0));" for i in each) + "return c; }",
        }
        rng = random.Random(1)
        points = [tuple(rng.randrange(2) for _ in each) for _ in range(3)]
        self.write("used.txt", "".join(f"{name} {' '.join(f'F{i}={v}' for i, v in enumerate(point))}\n" for name in sources for point in points) + "Feeder\n")
        self.built = lambda manifest, folder, built=self.built: built(manifest, folder, *(["--used", "used.txt"] if folder == "direct" else []))
        lifted, direct = self.both({name: (source, axes) for name, source in sources.items()})
        for name in sources:
            self.assertEqual(len(lifted.shaders[name]["modules"]), 1, name)
            self.assertLess((lifted.folder / lifted.shaders[name]["modules"][0]["spirv"]).stat().st_size, 16000, name)
        self.assertDrawAlike(lifted, direct, [(name, point) for name in sources for point in points])

    def test_every_stage(self):
        self.write("s.usf", """
            struct V { float4 p : SV_Position; }; struct P { float4 c;""" + either("B", "float d;") + """};
            struct F { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
            RWStructuredBuffer<float4> Out; groupshared float small[4 + A]; groupshared float large[4096 + B];
            F patch() { return (F)(1 + A); }
            [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("patch")]
            V hull(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[(i + B) % 3]; }
            [maxvertexcount(1 + B)] void geometry(triangle V v[3], inout PointStream<V> s) { s.Append(v[A]); }
            [numthreads(1 + B, 1, 1)] void threads() { small[Out[0].x] = 1; Out[1] = small[1]; }
            [numthreads(1, 1, 1)] void memory() { large[Out[0].x] = A; Out[1] = large[1]; }
            [shader("miss")] void Miss(inout P p) { p.c = A; }
            [shader("raygeneration")] void Rays() { Out[0] = A; }""")
        stages = {"hull": "hull", "geometry": "geometry", "threads": "compute", "memory": "compute", "library": "library"}
        built = self.built({"version": 1, "front_end": "native", "specialize": "all", "targets": ["spirv"], "shaders": [
            {"name": name, "entry": name, "source": "s.usf", "stage": stage, "axes": {"A": ON, "B": ON}} for name, stage in stages.items()]}, "out")
        self.assertEqual([len(shader["modules"]) for shader in built.shaders.values()], [1, 2, 2, 2, 2])
        for name in stages:
            self.assertIn("A", [constant["axis"] for constant in built.stage(name, (1, 1))["reflection"]["constants"]], name)


class RandomFamilies(SpecializedCase):
    def test_against_gxx(self):
        families = {f"R{seed}": RandomFamily(seed) for seed in seeds(6)}
        self.built = lambda manifest, folder, built=self.built: folder == "lifted" and built(manifest, folder)
        lifted, _ = self.both({name: (family.hlsl(), AXES) for name, family in families.items()})
        self.assertEqual({len(lifted.shaders[name]["modules"]) for name in families}, {1})
        cases = [(name, point) for name in families for point in random.Random(name).sample(lifted.points(name), 4)]
        texts = ["".join(f"#define {macro} {value}\n" for macro, value in defines_of(point).items()) + families[name].text +
                 "".join(f"#undef {macro}\n" for macro in [*defines_of(point), "SCALE", "MORE"]) for name, point in cases]
        self.write("oracle.cpp", native_source([types.SimpleNamespace(text=text) for text in texts], 4))
        self.tool("g++", "-w", "oracle.cpp", "-o", "oracle")
        lines = iter(self.tool("./oracle").stdout.splitlines())
        for case, words in zip(cases, self.vulkan(self.draws(lifted, cases)), strict=True):
            self.assertEqual(words, [int(word) for _ in range(16) for word in next(lines).split() or "0000"], case)

    def test_declarations_against_direct_modules(self):
        lifted, direct = self.both({f"R{seed}": (hlsl_families.random_source(seed), hlsl_families.AXES) for seed in seeds(12)})
        self.assertDrawAlike(lifted, direct, [(name, point) for name in direct.shaders if name != "Feeder"
                                              for point in random.Random(name).sample(direct.points(name), 4)])

    def test_lists_and_ladders_against_direct_modules(self):
        lifted, direct = self.both({f"R{seed}": (random_lists.random_source(seed), random_lists.AXES) for seed in seeds(8)})
        self.assertEqual({len(shader["modules"]) for shader in lifted.shaders.values()}, {1})
        pixels = self.assertDrawAlike(lifted, direct, [(name, point) for name in direct.shaders if name != "Feeder"
                                                       for point in random.Random(name).sample(direct.points(name), 4)])
        self.assertGreater(len(set(map(tuple, pixels))), len(pixels) / 2)


class Shipped(SpecializedCase):
    def check(self, family):
        manifest = {**json.loads((ROOT / f"permutations/{family}.json").read_text()), "front_end": "native", "targets": ["spirv"]}
        manifest["mounts"] = {prefix: str(ROOT / "permutations" / path) for prefix, path in manifest["mounts"].items()}
        lifted, direct = self.built({**manifest, "specialize": "all"}, "lifted"), self.built(manifest, "direct")
        pairs = []
        for name, shader in direct.shaders.items():
            if shader["stage"] != "pixel":
                continue
            shader.setdefault("vertex", name + "VS")
            feeders = {direct.module(shader["vertex"], point): point for point in direct.points(shader["vertex"])}
            for point in {direct.module(name, point): point for point in direct.points(name)}.values():
                wanted = direct.stage(name, point)["reflection"]
                found = lifted.stage(name, point)["reflection"]
                if any(resource.get("multisampled") for resource in found["resources"]):
                    continue
                self.assertEqual(found["outputs"], wanted["outputs"])
                read = {each["semantic"] for each in found["inputs"] if "location" in each}
                fed = next(at for at in feeders.values()
                           if read <= {each["semantic"] for each in direct.stage(shader["vertex"], at)["reflection"]["outputs"]})
                stages = [[build.stage(shader["vertex"], fed), build.stage(name, point)] for build in (lifted, direct)]
                matrices = {member["name"]: [float(i % 5 == 0) for i in range(16)] for resource in stages[0][0]["reflection"]["resources"]
                            for member in resource.get("members", []) if member["type"] == "float4x4"}
                pairs.append([describe_draw(each, given=matrices) for each in stages])
        found, wanted = (self.vulkan(list(draws)) for draws in zip(*pairs))
        self.assertGreater(sum(map(any, wanted)), len(pairs) * 0.8)
        for words, expected, pair in zip(found, wanted, pairs, strict=True):
            self.assertSamePixels(words, expected, pair[0]["stages"])
        return lifted

    def test_unreal(self):
        lifted = self.check("unreal")
        interfaces = set()
        for module in lifted.shaders["BasePass"]["modules"]:
            reflection = json.loads((lifted.folder / module["reflection"]).read_text())
            interfaces.add(json.dumps([reflection["inputs"], reflection["outputs"], [each.get("members") for each in reflection["resources"]]]))
        self.assertEqual(len(interfaces), len(lifted.shaders["BasePass"]["modules"]))

    def test_urp(self):
        self.check("urp")


SOURCE = TEXTURES + "struct Out { float4 colour : SV_Target0;\n#if GLOW\nfloat4 glow : SV_Target1;\n#endif\n};" + """
Out main(float4 c : TEXCOORD0) { Out o = (Out)0.25;
    float4 second = Second.Sample(Smooth, c.xy);
    if (TAPS > 2) o.colour += First.Sample(Smooth, c.xy);
#ifdef WET
    o.colour += second;
#endif
    o.colour.a = TAPS * 0.125;
    return o; }"""
FAMILY_AXES = {"TAPS": [2, 4, -8], "look": {"one_of": [None, "DRY", "WET"]}, "GLOW": ON}


class Engine(SpecializedCase):
    def lifted(self, specialize="all", source=SOURCE, **keys):
        return self.family(source, FAMILY_AXES, {"front_end": "native", "specialize": specialize, **keys.pop("top", {})}, **keys)

    def test_lookup_and_reflection(self):
        summary = self.json("build", self.lifted(), "-o", "out")
        self.assertEqual([summary[key] for key in ("permutations", "distinct_modules")], [18, 2])
        self.assertEqual(self.json("lookup", "out", "-DTAPS=-8", "-DWET", "-DGLOW=1")["constants"],
                         [{"axis": "TAPS", "id": 100, "value": -8}, {"axis": "look", "id": 101, "value": 2}])
        reflection = json.loads(self.lookup("out", "S", target="reflection").read_text())
        self.assertEqual([(each["axis"], each["values"]) for each in reflection["constants"]], [("TAPS", [2, 4, -8]), ("look", [0, 1, 2])])
        self.assertEqual({each["name"]: each["condition"] for each in reflection["resources"]},
                         {"First": "TAPS == 4", "Second": "WET", "Smooth": "TAPS >= 4 || WET"})
        self.assertIn("[[function_constant(101)]]", self.lookup("out", "S", target="msl").read_text())
        self.assertIn("#ifndef SPIRV_CROSS_CONSTANT_ID_101", self.lookup("out", "S", target="glsl").read_text())

    def test_the_pack_fills_vulkans_own_struct(self):
        self.shaderperm("build", self.lifted(), "-o", "out", "--header", "fx.h", "--embed", "--pack")
        self.write("game.c", """#include <shaderperm/pack.h>
            #include <stdio.h>
            #include <vulkan/vulkan_core.h>
            #define FX_IMPLEMENTATION
            #include "fx.h"
            int main(void) {
                SpPack pack; SpPackConstant map[FX_AXES_S]; int32_t values[FX_AXES_S]; VkSpecializationMapEntry entry;
                uint16_t choices[] = {FX_VALUE_S_TAPS_minus_8, FX_VALUE_S_look_WET, 1}; uint32_t count;
                if (sp_pack_open(&pack, FX_PACK_spirv, sizeof FX_PACK_spirv) || sizeof entry != sizeof *map ||
                    sp_pack_constants(&pack, FX_SHADER_S, choices, FX_AXES_S, map, values, &count) || map[1].id != FX_CONSTANT_S_look)
                    return 1;
                for (uint32_t i = 0; i < count; i++) {
                    memcpy(&entry, &map[i], sizeof entry);
                    printf("%u=%d/%d ", entry.constantID, values[entry.offset / 4], (int)entry.size);
                }
                choices[0] = 3;
                return sp_pack_constants(&pack, FX_SHADER_S, choices, FX_AXES_S, map, values, &count) != SP_PACK_BAD_ARGUMENT; }""")
        for program, source in ("game", "game.c"), ("use_pack", ROOT / "tests/engine/use_pack.c"):
            self.tool("cc", "-std=c99", "-Wall", "-Wextra", "-Wconversion" if program == "game" else "-O1", "-Werror", "-fsanitize=address,undefined",
                      "-I", ROOT / "include", "-Iout", source, "-o", program)
        self.assertEqual(self.tool("./game").stdout, "100=-8/4 101=2/4 102=1/4 ")
        self.tool("./use_pack", "out/glsl.pack", "damage")

    def test_only_what_needs_constants_is_too_new_for_old_readers(self):
        for specialize, version in ("all", 2), ([], 1):
            self.shaderperm("build", self.lifted(specialize), "-o", "out", "--pack")
            self.assertEqual([json.loads((self.folder / "out/index.json").read_text())["version"], (self.folder / "out/spirv.pack").read_bytes()[8]],
                             [version] * 2)
        for flags in ["--blobs"], ["--per-permutation"], ["--target", "hlsl"]:
            self.assertIn('has "specialize"', self.shaderperm("build", self.lifted(), "-o", "other", *flags, status=2).stderr)

    def test_a_list_lifts_its_axes_alone(self):
        self.shaderperm("build", self.lifted(["TAPS"]), "-o", "out")
        built = Built(self.folder / "out")
        self.assertEqual(len(built.shaders["S"]["modules"]), 4)
        self.assertEqual(self.json("lookup", "out", "-DWET")["constants"], [{"axis": "TAPS", "id": 100, "value": 2}])
        tangled = MAIN + "{" + either("A ^ (B == 1)", "c *= 2;") + either("A && C", "c += B;") + "return c; }"
        lifted, direct = self.both({"S": (tangled, {"A": ON, "B": [0, 1, 2], "C": ON})}, ["B"])
        self.assertEqual(len(lifted.shaders["S"]["modules"]), 3)
        self.assertDrawAlike(lifted, direct, [("S", point) for point in direct.points("S")])

    def test_refusals_name_the_line_and_the_reason(self):
        self.assertRegex(self.shaderperm("build", self.lifted(["TAPS", "GLOW"]), "-o", "out", status=1).stderr,
                         r"s\.usf:4:8: error: the axis 'GLOW' cannot be specialised: 'glow' is an input or output")
        for manifest, words in [(lambda: self.lifted(["TAP"]), "'TAP'"), (lambda: self.lifted(True), "a list of axes"),
                                (lambda: self.lifted(front_end="glslang"), "needs the native front end")]:
            self.assertRegex(self.shaderperm("list", manifest(), status=2).stderr, r"m\.json:\d+:\d+: error: .*" + words)

    def test_an_error_keeps_its_condition_and_spares_the_others(self):
        for fault, words in ("o.colour = Missing;", "Missing"), ("o.colour = First.Sample(Smooth, c.xy, int2(c.zw));", "constant"):
            manifest = self.lifted(source=SOURCE.replace("    return o;", either("TAPS == 4 && GLOW", fault) + "return o;"))
            self.assertRegex(self.shaderperm("build", manifest, "-o", "out", status=1).stderr,
                             rf"s\.usf:16:\d+: error: .*{words}.*\n(.*\n)*  when TAPS == 4 && GLOW ")
            self.lookup("out", "S", {"TAPS": 4})

    def test_a_selection_shards_and_the_cache_give_the_same_modules(self):
        self.shaderperm("build", self.lifted(top={"debug": True}), "-o", "out")
        self.assertEqual(self.json("build", "m.json", "-o", "one", "-DTAPS=4")["compiled"], 0)
        self.assertEqual(self.lookup("one", "S", {"TAPS": 4}).read_bytes(), self.lookup("out", "S").read_bytes())
        for number in 1, 2:
            self.shaderperm("build", "m.json", "-o", f"part{number}", "--shard", f"{number}/2", "--no-cache")
        self.shaderperm("merge", "part1", "part2", "-o", "merged")
        self.assertEqual(snapshot(self.folder / "merged"), snapshot(self.folder / "out"))

    def test_a_statement_in_too_many_forms_is_refused_but_still_explained(self):
        source = MAIN + "{ return" + "".join(either(f"F{i}", f"c.x < {i} ? c * {i} :") for i in range(28)) + "c; }"
        found = self.json("explain", self.family(source, features(28)), "--axes")
        self.assertNotIn("specialized_modules", found["shaders"][0])
        manifest = self.family(source, features(28), {"front_end": "native", "specialize": "all"})
        self.assertIn("too many #ifs", self.shaderperm("build", manifest, "--no-output", status=1).stderr)

    def test_conditions_that_fill_the_diagram_are_refused(self):
        source = MAIN + "{" + "".join(either(f"F{i}", f"if (c.x < {i})") + "{ c.y++;" for i in range(30)) + "}" * 30 + "return c; }"
        manifest = self.family(source, features(30), {"front_end": "native", "specialize": "all"})
        self.assertIn("too large", self.shaderperm("build", manifest, "--no-output", status=2).stderr)

    def test_explain_advises(self):
        found = self.json("explain", self.family(SOURCE, FAMILY_AXES), "--axes")
        self.assertEqual(found["shaders"][0]["specialized_modules"], 2)
        self.assertEqual({each["axis"]: (each["specialize"]["liftable"], each["specialize"]["saves"], each["specialize"].get("line"))
                          for each in found["axes"]}, {"TAPS": (True, 3, None), "look": (True, 2, None), "GLOW": (False, 1, 4)})

    def test_render_gives_the_driver_the_constants(self):
        for flags in ["-DTAPS=4", "-DWET"], ["-DTAPS=-8"]:
            for folder, specialize in ("lifted", "all"), ("direct", []):
                self.shaderperm("render", self.lifted(specialize), "-o", folder, "--size", "4", *VALIDATE, *flags)
            self.assertEqual(snapshot(self.folder / "lifted"), snapshot(self.folder / "direct"))

    def test_check_golden_diff_and_report_on_a_billion_permutations(self):
        source = MAIN + "{" + "".join(either(f"F{i}", f"c.x = c.x * 0.9 + {i};") for i in range(30)) + "return float4(c.xyz, 1); }"
        top = {"front_end": "native", "specialize": "all", "layouts": {"L": {"targets": [{"name": "Colour", "format": "R8G8B8A8_UNORM"}]}}}
        self.family(source, features(30), top, layout="L", contracts=[{"name": "opaque", "target": "Colour.a", "equals": 1}])
        self.shaderperm("check", "m.json")
        self.shaderperm("report", "m.json", "-o", "report.html")
        self.shaderperm("golden", "m.json", "--dir", "golden", "--update")
        self.shaderperm("golden", "m.json", "--dir", "golden")
        self.shaderperm("build", "m.json", "-o", "before")
        self.write("s.usf", source.replace("+ 17;", "+ 71;").replace("c.xyz, 1)", "c.xyz, 1" + either("F3", "- c.w") + ")"))
        self.shaderperm("build", "m.json", "-o", "after")
        self.assertIn("when F3 ", self.shaderperm("check", "m.json", status=1).stderr)
        for command in ["golden", "m.json", "--dir", "golden"], ["diff", "before", "after"]:
            self.assertRegex(self.shaderperm(*command, status=1).stdout, r"(?s)permutations changed.*\n\+ .*F3 == 1")
