"""Stages that are used together, on lavapipe under the validation layer and on Mesa's OpenGL."""

import itertools
import json
import random

from builds import snapshot
from harness import ROOT
from pipelines import CORNER, GLSL_VERSIONS, PipelineCase, describe_draw, numbers_of, stage_of

FRONT_ENDS = ["native", "glslang"]
STAGES = {"VS": "vertex", "HS": "hull", "DS": "domain", "GS": "geometry", "PS": "pixel"}


def first_of(name):
    return numbers_of(name, 4)


def texel_of(name, x=0):
    return numbers_of(name, 64)[4 * x:4 * x + 4]


def total(*colours):
    return [sum(lanes) for lanes in zip(*colours)]


class Pipelines(PipelineCase):
    def build(self, source, names=("VS", "PS"), keys=None, status=0, **top):
        """Shaders named after their entry points, whose names start with their stages."""
        self.write("s.usf", CORNER + source)
        shaders = [{"name": name, "source": "s.usf", "entry": name, "stage": STAGES[name[:2]], **(keys or {}).get(name, {})}
                   for name in names]
        top = {"front_end": "native", "targets": ["spirv", "glsl"], **top}
        self.write("m.json", {"version": 1, **top, "shaders": shaders})
        return self.shaderperm("build", "m.json", "-o", "out", status=status).stderr

    def draw(self, names=("VS", "PS"), defines=None, layout=None):
        return describe_draw([self.stage(name, (defines or {}).get(name)) for name in names], layout)

    def numbers(self, name, target, defines=None):
        return {each["name"]: each[target] for each in self.stage(name, defines)["reflection"]["resources"]}

    def assertDraws(self, colour, names=("VS", "PS"), **options):
        draw = self.draw(names, **options)
        self.assertColour(self.vulkan([draw])[0], colour, "Vulkan")
        self.assertColour(self.opengl([draw])[0], colour, "OpenGL")


UNNUMBERED = """
StructuredBuffer<float4> Offsets; StructuredBuffer<float4> Lamps; Texture2D Albedo; SamplerState Smooth;
cbuffer Camera { float4 eye; }; cbuffer Surface { float4 tint; };
struct V { float4 p : SV_Position; float4 c : COLOR0; };
V VS(uint id : SV_VertexID) { V v; v.p = Corner(id); v.c = Offsets[0] + eye; return v; }
float4 PS(V v) : SV_Target { return v.c + Lamps[0] + Albedo.Sample(Smooth, 0.1) + tint; }
"""
UNNUMBERED_COLOUR = total(first_of("Offsets"), first_of("eye"), first_of("Lamps"), texel_of("Albedo"), first_of("tint"))


class Bindings(Pipelines):
    def test_a_clash_is_a_warning_that_names_the_key_and_moves_nothing(self):
        said = self.build(UNNUMBERED, warnings_as_errors=True)
        self.assertIn("warning: 'Camera' of 'VS' and 'Surface' of 'PS' are both on binding 0 of set 0", said)
        self.assertIn('"stable_bindings": true', said)
        self.assertEqual(self.numbers("PS", "spirv")["Lamps"], {"set": 0, "binding": 100})

    def test_stable_bindings_make_one_pipeline(self):
        for front_end in FRONT_ENDS:
            with self.subTest(front_end):
                self.assertNotIn("warning", self.build(UNNUMBERED, front_end=front_end, stable_bindings=True))
                self.assertDraws(UNNUMBERED_COLOUR, layout=self.layout("PS"))

    def test_init_writes_a_manifest_whose_stages_agree(self):
        self.write("s.usf", CORNER + UNNUMBERED)
        self.shaderperm("init", "s.usf", "-o", "m.json")
        self.assertNotIn("warning", self.shaderperm("build", "m.json", "-o", "out").stderr)
        names = [shader["name"] for shader in json.loads((self.folder / "m.json").read_text())["shaders"]]
        self.assertDraws(UNNUMBERED_COLOUR, names, layout=self.layout(names[0]))
        self.assertEqual(self.stage(names[1])["reflection"]["inputs"][0]["location"], 0)

    def test_permutations_that_never_meet_do_not_clash(self):
        source = """#if DETAIL\nTexture2D Detail;\n#endif\nTexture2D Base;
            float4 Both() { return Base.Load(0)\n#if DETAIL\n+ Detail.Load(0)\n#endif\n; }
            float4 VS() : SV_Position { return Both(); } float4 PS() : SV_Target { return Both(); }"""
        axes = {"axes": {"DETAIL": [0, 1]}}
        self.assertNotIn("warning", self.build(source, keys={"VS": axes, "PS": axes}))
        self.assertIn("warning", self.build(source, keys={"PS": axes}))

    def test_registers_stay_and_a_clash_of_two_is_told(self):
        said = self.build("""cbuffer A : register(b0) { float4 a; }; cbuffer B : register(b0) { float4 b; };
            float4 VS() : SV_Position { return a; } float4 PS() : SV_Target { return b; }""", stable_bindings=True)
        self.assertIn("another register or space", said)
        self.assertEqual(self.numbers("PS", "spirv"), {"B": {"set": 0, "binding": 0}})
        self.assertNotEqual(self.numbers("PS", "glsl")["B"], self.numbers("VS", "glsl")["A"])

    def test_two_files_may_each_have_a_buffer_of_one_name(self):
        self.write("p.usf", "cbuffer Constants { float4 pad, tint; }; float4 PS(float4 c : COLOR0) : SV_Target { return c + tint; }")
        self.build("cbuffer Constants { float4 eye; }; float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position"
                   "{ c = eye; return Corner(id); }", keys={"PS": {"source": "p.usf", "vertex": "VS"}}, stable_bindings=True)
        self.assertDraws(total(first_of("eye"), first_of("tint")), layout=self.layout("PS"))

    def test_a_shared_vertex_shader_does_not_add_its_partners_up(self):
        names = ["VS"] + [f"PS{i}" for i in range(40)]
        for name in names[1:]:
            self.write(f"{name}.usf", f"cbuffer C{name} {{ float4 c; }}; Texture2D T{name}; SamplerState S{name};"
                                      f"float4 {name}() : SV_Target {{ return c + T{name}.Sample(S{name}, 0); }}")
        self.build("cbuffer View { float4 v; }; float4 VS() : SV_Position { return v; }", names, targets=["spirv", "glsl", "msl"],
                   keys={name: {"source": f"{name}.usf", "vertex": "VS"} for name in names[1:]}, stable_bindings=True)
        self.assertEqual(self.numbers("PS39", "msl"), {"CPS39": {"buffer": 1}, "TPS39": {"texture": 0}, "SPS39": {"sampler": 0}})

    def test_the_numbers_do_not_depend_on_the_selection_or_on_shards(self):
        source = UNNUMBERED.replace("+ Lamps[0]", "\n#if LIT\n+ Lamps[0]\n#endif\n")
        self.build(source, keys={"PS": {"axes": {"LIT": [0, 1]}}}, stable_bindings=True, dense_locations=True)
        self.shaderperm("build", "m.json", "-o", "part", "--shader", "PS", "-DLIT=0", "--no-cache")
        self.assertEqual(self.lookup("part", "PS").read_bytes(), self.lookup("out", "PS").read_bytes())
        self.assertFalse(self.layout("PS", "part")["complete"])
        for shard in 1, 2:
            self.shaderperm("build", "m.json", "-o", f"shard{shard}", "--shard", f"{shard}/2")
        self.shaderperm("merge", "shard1", "shard2", "-o", "merged")
        self.assertEqual(snapshot(self.folder / "merged"), snapshot(self.folder / "out"))

    def test_an_edit_of_the_other_stage_is_not_lost_in_the_cache(self):
        self.build(UNNUMBERED.replace(" + eye", ""), stable_bindings=True)
        self.build(UNNUMBERED, stable_bindings=True)
        self.assertDraws(UNNUMBERED_COLOUR, layout=self.layout("VS"))

    def test_counters_and_heaps_keep_their_numbers(self):
        self.write("s.usf", """RWTexture2D<uint> Hits; AppendStructuredBuffer<uint> Few, Many; RWStructuredBuffer<uint> Sums;
            [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            #if A
                Few.Append(i); InterlockedAdd(Hits[uint2(0, 0)], 1);
            #endif
            #if HEAP
                Texture2D<uint> t = ResourceDescriptorHeap[i]; i = t.Load(0);
            #endif
                Many.Append(i); Sums[Sums.IncrementCounter()] = 1; }""")
        self.write("m.json", {"version": 1, "front_end": "native", "stable_bindings": True, "targets": ["spirv"], "shaders": [
            {"name": "S", "source": "s.usf", "stage": "compute", "axes": {"A": [0, 1], "HEAP": [0, 1]}}]})
        self.shaderperm("build", "m.json", "-o", "out")
        for target in "spirv", "msl":
            whole = self.numbers("S", target, {"A": 1, "HEAP": 1})
            for a, heap in (0, 0), (0, 1), (1, 0):
                part = self.numbers("S", target, {"A": a, "HEAP": heap})
                part.pop("ResourceDescriptorHeap" * (target == "msl"), None)
                self.assertLessEqual(part.items(), whole.items())


def random_pipeline(rng):
    """Both stages sum some of the resources, through helpers, each under a switch or none."""
    lines, terms = [], []
    for i in range(3):
        lines.append(f"SamplerState {'Clamp' * (i % 2)}S{i}" + rng.choice(["", f" : register(s{i}, space{rng.randint(0, 1)})"]) + ";")
    for i in range(7):
        kind = rng.choice("btB")
        place = rng.choice(["", "", f" : register({kind.replace('B', 't')}{i // 2}, space{i % 2})"])
        if kind == "b":
            lines.append(f"cbuffer R{i}{place} {{ float4 m{i}; }};")
            terms.append((f"m{i}", first_of(f"m{i}")))
        elif kind == "B":
            lines.append(f"StructuredBuffer<float4> R{i}{place};")
            terms.append((f"R{i}[0]", first_of(f"R{i}")))
        else:
            lines.append(f"Texture2D R{i}{place};")
            terms.append((f"R{i}.Load(0)", texel_of(f"R{i}")))
            for s in rng.sample(range(3), 2):
                call = rng.choice(["Tap(R{}, {})", "Bundled(Pair(R{}, {}))"]).format(i, f"{'Clamp' * (s % 2)}S{s}")
                terms.append((call, texel_of(f"R{i}", 3 if s % 2 else 0)))
    rng.shuffle(lines)
    lines.append("""struct Bundle { Texture2D t; SamplerState s; };
        float4 Tap(Texture2D t, SamplerState s) { return t.SampleLevel(s, float2(1.1, 0.1), 0); }
        Bundle Pair(Texture2D t, SamplerState s) { Bundle b; b.t = t; b.s = s; return b; }
        float4 Bundled(Bundle b) { return Tap(b.t, b.s); }""")
    used = [[(*term, rng.choice("1AB")) for term in rng.sample(terms, 4)] for _ in range(2)]
    vertex, pixel = ("".join(f"\n#if {switch}\n+ {code}\n#endif\n" for code, _, switch in own) for own in used)
    lines.append(f"float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position {{ c = 0 {vertex}; return Corner(id); }}")
    lines.append(f"float4 PS(float4 c : COLOR0) : SV_Target {{ return c {pixel}; }}")
    return "\n".join(lines), used[0] + used[1]


class RandomBindings(Pipelines):
    def test_every_permutation_draws_with_the_one_layout_and_the_same_numbers(self):
        axes, draws, colours = {"axes": {"A": [0, 1], "B": [0, 1]}}, [], []
        for seed in range(8):
            source, terms = random_pipeline(random.Random(seed))
            said = self.build(source, keys={"VS": axes, "PS": axes}, stable_bindings=True)
            self.assertNotIn("warning", said, source)
            (self.folder / "out").rename(self.folder / f"out{seed}")
            seen = {}
            for a, b in itertools.product((0, 1), repeat=2):
                stages = [self.stage(name, {"A": a, "B": b}, f"out{seed}") for name in ("VS", "PS")]
                for each in (resource for stage in stages for resource in stage["reflection"]["resources"]):
                    places = {"spirv": each["spirv"], "msl": each["msl"], **{unit.get("sampler"): unit for unit in each["glsl"]}}
                    for key, place in places.items():
                        self.assertEqual(seen.setdefault((each["name"], key), place), place, source)
                draws.append(describe_draw(stages, self.layout("PS", f"out{seed}")))
                colours.append(total([0] * 4, *(value for _, value, switch in terms if {"1": 1, "A": a, "B": b}[switch])))
        for api in self.vulkan, self.opengl:
            for at, (words, colour) in enumerate(zip(api(draws), colours, strict=True)):
                self.assertColour(words, colour, (api.__name__, at))


class OpenGl(Pipelines):
    """Without any key."""

    def check(self, source, colour, versions=GLSL_VERSIONS, front_ends=FRONT_ENDS, **options):
        for front_end, version in itertools.product(front_ends, versions):
            with self.subTest(front_end=front_end, version=version):
                self.assertNotIn("warning", self.build(source, front_end=front_end, glsl_version=version, **options))
                self.assertColour(self.opengl([self.draw()])[0], colour)

    def test_spaces_get_binding_points_of_their_own(self):
        self.check("""cbuffer View : register(b0) { float4 v; }; cbuffer Draw : register(b0, space1) { float4 d; };
            cbuffer Paint : register(b0, space2) { float4 p; };
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = v + d; return Corner(id); }
            float4 PS(float4 c : COLOR0) : SV_Target { return c + v + p; }""", total(*map(first_of, "vdvp")))

    def test_numbers_that_link_stay(self):
        self.build("""cbuffer View : register(b0) { float4 v; }; cbuffer Spare : register(b0, space1) { float4 s; };
            cbuffer Paint : register(b0, space2) { float4 p; };
            float4 VS() : SV_Position { return v; } float4 PS() : SV_Target { return v + p; }""")
        self.assertEqual(self.numbers("PS", "glsl"), {"View": [{"binding": 0}], "Paint": [{"binding": 1}]})

    def test_a_pair_has_one_unit_in_both_stages(self):
        self.check("""Texture2D Bumps : register(t0); Texture2D Paint : register(t1);
            SamplerState Wrap : register(s0); SamplerState Clamp : register(s1); static const float2 uv = float2(1.1, 0.1);
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = Bumps.SampleLevel(Clamp, uv, 0); return Corner(id); }
            float4 PS(float4 c : COLOR0) : SV_Target { return c + Bumps.Sample(Wrap, uv) + Bumps.Sample(Clamp, uv) + Paint.Sample(Wrap, uv); }""",
                   total(texel_of("Bumps", 3), texel_of("Bumps"), texel_of("Bumps", 3), texel_of("Paint")))

    def test_blocks_are_named_after_their_own_buffers(self):
        self.check("""StructuredBuffer<float4> Bones : register(t0); StructuredBuffer<float4> Lamps : register(t1);
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = Bones[0]; return Corner(id); }
            float4 PS(float4 c : COLOR0) : SV_Target { return c + Lamps[0] + Bones[0]; }""",
                   total(*map(first_of, ["Bones", "Lamps", "Bones"])), ["450", "310es"])

    def test_two_constant_buffers_of_one_struct_link(self):
        self.check("""struct T { float4 x; }; ConstantBuffer<T> A : register(b0); ConstantBuffer<T> B : register(b1);
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = A.x; return Corner(id); }
            float4 PS(float4 c : COLOR0) : SV_Target { return c + B.x; }""", total(first_of("x"), first_of("x")))

    def test_each_stage_has_its_own_loose_uniforms(self):
        source = """#ifdef FIRST
            float4 shift; float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = shift; return Corner(id); }
            #else
            float4 pad, tint; float4 PS(float4 c : COLOR0) : SV_Target { return c + tint; }
            #endif"""
        keys = {"VS": {"defines": {"FIRST": 1}}}
        self.check(source, total(first_of("shift"), first_of("tint")), keys=keys, stable_bindings=True)
        self.assertIn("stable_bindings", self.build(source, keys=keys))
        self.opengl([{**self.draw(), "only_links": True}])

    def test_qualifiers_agree_between_stages(self):
        self.check("""float4 VS(uint id : SV_VertexID, out uint n : COUNT, out float f : TEXCOORD1) : SV_Position { n = 7; f = 2; return Corner(id); }
            float4 PS(uint n : COUNT, nointerpolation float f : TEXCOORD1) : SV_Target { return n * f; }""",
                   [14] * 4, GLSL_VERSIONS + ["410"], locations={"COUNT": 2})

    def test_only_the_pixel_shader_decides_what_is_taken_for_each_sample(self):
        self.check("""float4 VS(uint id : SV_VertexID, out float a : TEXCOORD0, out sample float b : TEXCOORD1) : SV_Position { a = 3; b = 2; return Corner(id); }
            float4 PS(sample float a : TEXCOORD0, float b : TEXCOORD1) : SV_Target { return a * b; }""", [6] * 4, ["450", "310es"])

    def test_a_pair_that_agrees_on_sample_is_not_broken_for_another(self):
        self.build("""float4 VS(uint id : SV_VertexID, out float a : TEXCOORD0) : SV_Position { a = 3; return Corner(id); }
            float4 PS(float a : TEXCOORD0) : SV_Target { return a; } float4 PS2(sample float a : TEXCOORD0) : SV_Target { return a; }""", ["VS", "PS2", "PS"])
        self.assertDraws([3] * 4)

    def test_clip_distances_reach_every_version(self):
        self.check("""float4 VS(uint id : SV_VertexID, out float2 d : SV_ClipDistance0) : SV_Position { d = float2(4, 1); return Corner(id); }
            float4 PS(float2 d : SV_ClipDistance0) : SV_Target { return d.x + d.y; }""", [5] * 4)

    def test_each_matrix_of_a_struct_keeps_its_order(self):
        source = """struct T { row_major float3x4 r; float4x4 c; float2x4 many[2]; };
            cbuffer B : register(b0) { T t; row_major float4x4 direct; };
            float4 Pick(T whole) { return whole.c[2]; }
            float4 VS(uint id : SV_VertexID) : SV_Position { return Corner(id); }
            float4 PS() : SV_Target { return t.r[1] + t.c[1] + Pick(t) + t.many[1][1] + direct[3] + t.c._m32; }"""
        c = numbers_of("c", 16)
        self.check(source, total(numbers_of("r", 12)[4:8], c[4:8], c[8:12], numbers_of("many1", 8)[4:], numbers_of("direct", 16)[12:], [c[14]] * 4))

    def test_mesa_takes_the_calls_that_spirv_cross_miswrites(self):
        for front_end in FRONT_ENDS:
            self.build("""TextureCubeArray Shadows; SamplerComparisonState Less;
                float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = 1; return Corner(id); }
                float4 PS(float4 c : COLOR0) : SV_Target { return Shadows.SampleCmpLevelZero(Less, c, 0.5) + EvaluateAttributeAtSample(c, 1); }""",
                       front_end=front_end)
            self.opengl([{"stages": [self.stage("VS"), self.stage("PS")], "only_links": True}])
            self.assertIn("depth, 0.0)", self.lookup("out", "PS", target="glsl").read_text())

    def test_glsl_es_asks_for_the_extensions_that_it_needs(self):
        self.build("""Texture2DMSArray<float4> Layers; RWTexture2D<uint> Hits;
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = 1; return Corner(id); }
            float4 PS(sample float4 c : COLOR0, uint n : SV_PrimitiveID, [[vk::location(0), vk::index(1)]] out float4 second : SV_Target1) : SV_Target
            { InterlockedAdd(Hits[uint2(0, 0)], n); second = c; return Layers.Load(0, 1); }""", glsl_version="310es")
        self.opengl([{"stages": [self.stage("VS"), self.stage("PS")], "only_links": True}])

    def test_derivatives_in_a_compute_shader_name_their_group(self):
        for threads, group in ("8, 8", "quads"), ("64, 1", "linear"):
            self.family(f"RWBuffer<float> B; [numthreads({threads}, 1)] void main(uint i : SV_GroupIndex) {{ B[i] = ddx(B[i]); }}",
                        top={"front_end": "native", "shader_model": "6_6"}, stage="compute")
            self.shaderperm("build", "m.json", "-o", "out", "--target", "glsl")
            self.assertIn(f"derivative_group_{group}NV", self.lookup("out", "S", target="glsl").read_text())
            self.tool("glslangValidator", "-S", "comp", self.lookup("out", "S", target="glsl"))

    def test_an_image_without_a_format_is_refused_for_es(self):
        said = self.build("RWTexture2D<float3> T; float4 PS() : SV_Target { T[uint2(0, 0)] = 1; return 0; }", ["PS"], glsl_version="310es", status=1)
        self.assertIn("[[vk::image_format]]", said)

    def test_push_constants_reach_both_stages(self):
        self.build("""struct P { float4 a; float4 b; }; [[vk::push_constant]] P pushed;
            float4 VS(uint id : SV_VertexID, out float4 c : COLOR0) : SV_Position { c = pushed.a; return Corner(id); }
            float4 PS(float4 c : COLOR0) : SV_Target { return c + pushed.b; }""", stable_bindings=True)
        self.assertEqual([(each["size"], each["stages"]) for each in self.layout("PS")["push_constants"]], [(32, ["vertex", "pixel"])])
        self.assertDraws(total(first_of("a"), first_of("b")), layout=self.layout("PS"))


def passing(members, read):
    """Each value is its own number."""
    fields = "".join(f"\n#if {when}\n{kind} {name.lower()} : {name};\n#endif\n" for kind, name, when in members)
    stores = "".join(f"\n#if {when}\nv.{name.lower()} = {i + 1};\n#endif\n" for i, (_, name, when) in enumerate(members))
    loads = "".join(f"\n#if {when}\n+ {i + 1} * {name.lower()}.x\n#endif\n" for i, (_, name, when) in enumerate(members) if name in read)
    inputs = "".join(f"\n#if {when}\n, {kind} {name.lower()} : {name}\n#endif\n" for kind, name, when in reversed(members) if name in read)
    return (f"struct V {{ float4 p : SV_Position; {fields} }};\n"
            f"V VS(uint id : SV_VertexID) {{ V v; v.p = Corner(id); {stores} return v; }}\n"
            "[maxvertexcount(3)] void GS(triangle V v[3], inout TriangleStream<V> s) { for (int i = 0; i < 3; i++) s.Append(v[i]); }\n"
            f"float4 PS(float4 p : SV_Position {inputs}) : SV_Target {{ return 0 {loads}; }}\n")


class Locations(Pipelines):
    def highest(self, name, defines=None):
        return max(each.get("location", 0) for each in self.stage(name, defines)["reflection"]["outputs"])

    def test_custom_semantics_pass_through_a_geometry_shader(self):
        members = [("float3", "WORLDPOS", 1), ("float3", "VIEW", 1), ("float", "FOG", 1), ("float", "DEPTH", 1), ("uint", "ID", 1)]
        for front_end in FRONT_ENDS:
            with self.subTest(front_end):
                said = self.build(passing(members, ["VIEW", "DEPTH", "ID"]), ["VS", "GS", "PS"], front_end=front_end, dense_locations=True)
                self.assertNotIn("warning", said)
                self.assertEqual(self.highest("GS"), 4)
                self.assertDraws([4 + 16 + 25] * 4, ["VS", "GS", "PS"])

    def test_values_that_exclude_each_other_share_locations(self):
        members = [("float4", f"{'AB'[i % 2]}{'X' * i}", f"MODE == {i % 2}") for i in range(24)] + [("float4", "BOTH", 1)]
        axes = {"axes": {"MODE": [0, 1]}}
        self.build(passing(members, [name for _, name, _ in members]), keys={"VS": axes, "PS": axes}, dense_locations=True)
        for mode in 0, 1:
            self.assertEqual(self.highest("VS", {"MODE": mode}), 12)
            self.assertDraws([sum(n * n for n in range(1 + mode, 25, 2)) + 625] * 4, defines=dict.fromkeys(["VS", "PS"], {"MODE": mode}))

    def test_small_values_are_packed_when_nothing_else_fits(self):
        members = [(["float", "float2", "uint", "nointerpolation float"][i % 4], f"V{'X' * i}", 1) for i in range(24)]
        source = passing(members, [name for _, name, _ in members[::2]] + ["VX"])
        self.build(source, dense_locations=True, targets=["spirv", "glsl", "msl"])
        self.assertLess(self.highest("VS"), 16)
        self.assertDraws([sum(n * n for n in range(1, 25, 2)) + 4] * 4)
        self.build(source, dense_locations=True, glsl_version="330")
        self.assertEqual(self.highest("VS"), 23)

    def test_stages_in_files_of_their_own_agree_with_no_key_between_them(self):
        self.write("p.usf", "float4 PS(float4 b : SECOND, float2 m[2] : MANY3) : SV_Target { return b + m[1].x; }")
        self.build("""void VS(uint id : SV_VertexID, out float4 p : SV_Position, out float4 a : FIRST, out float4 b : SECOND,
            out float2 m[3] : MANY2, out float4 k : KEPT) { p = Corner(id); a = 1; b = 2; m[0] = 8; m[1] = 16; m[2] = 32; k = 0; }""",
                   keys={"PS": {"source": "p.usf"}}, dense_locations=True, locations={"KEPT": 1})
        self.assertDraws([34] * 4)
        self.assertIn({"KEPT0": 1}, [{each["semantic"]: each.get("location")} for each in self.stage("VS")["reflection"]["outputs"]])

    def test_the_stages_of_a_pipeline_must_agree_on_the_key(self):
        said = self.build(UNNUMBERED, keys={"PS": {"dense_locations": True}}, status=2)
        self.assertIn("'VS' and 'PS' are used together, so they must agree on \"dense_locations\"", said)


TESSELLATION = """
struct C { float4 p : POSITION; float4 c : COLOR0; };
struct K { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float4 extra : EXTRA; };
struct D { float4 p : SV_Position; float4 c : COLOR0; };
C VS(uint id : SV_VertexID) { C v; v.p = Corner(id); v.c = 2; return v; }
K Factors(InputPatch<C, 3> v) { K k; k.edges[0] = k.edges[1] = k.edges[2] = k.inside = 2.5; k.extra = 4; return k; }
[domain("tri")] [partitioning("fractional_even")] [outputtopology("WINDING")] [outputcontrolpoints(3)] [patchconstantfunc("Factors")]
C HS(InputPatch<C, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }
[domain("tri")] D DS(K k, float3 at : SV_DomainLocation, const OutputPatch<C, 3> v)
{ D d; d.p = v[0].p * at.x + v[1].p * at.y + v[2].p * at.z; d.c = v[0].c + k.extra; return d; }
float4 PS(D d, bool front : SV_IsFrontFace) : SV_Target { return front ? d.c : -d.c; }
"""
TESSELLATED = ["VS", "HS", "DS", "PS"]


class Tessellation(Pipelines):
    def test_the_triangles_face_the_same_way_in_both_apis(self):
        """The patch's corners face the front, and Direct3D's triangle_cw keeps their order."""
        for front_end, (winding, sign) in itertools.product(FRONT_ENDS, [("triangle_cw", 1), ("triangle_ccw", -1)]):
            with self.subTest(front_end=front_end, winding=winding):
                self.build(TESSELLATION.replace("WINDING", winding), TESSELLATED, front_end=front_end, dense_locations=True)
                self.assertDraws([6 * sign] * 4, TESSELLATED)
                self.assertIn("fractional_even_spacing", self.lookup("out", "DS", target="glsl").read_text())

    def test_glsl_es_tessellates_too(self):
        source = TESSELLATION.replace("WINDING", "triangle_cw").replace("return v[i];", "return v[(i + 3) % 3];")
        for front_end, version in itertools.product(FRONT_ENDS, ["310es", "320es"]):
            with self.subTest(front_end=front_end, version=version):
                self.build(source, TESSELLATED, front_end=front_end, dense_locations=True, glsl_version=version)
                self.assertColour(self.opengl([self.draw(TESSELLATED)])[0], [6] * 4)

    def test_the_reflection_and_metal_have_the_modes(self):
        for front_end in FRONT_ENDS:
            with self.subTest(front_end):
                self.build(TESSELLATION.replace("WINDING", "triangle_cw"), TESSELLATED, front_end=front_end, targets=["spirv", "msl"])
                modes = {"domain": "tri", "partitioning": "fractional_even", "topology": "triangle_cw", "input_control_points": 3}
                self.assertEqual(self.stage("HS")["reflection"]["tessellation"], {**modes, "output_control_points": 3})
                domain = self.stage("DS")["reflection"]
                self.assertEqual(domain["tessellation"], modes)
                self.assertEqual([(each["location"], each["msl_attribute"]) for each in domain["inputs"] if "patch" in each and "location" in each], [(31, 30)])
                text = self.lookup("out", "DS", target="msl").read_text()
                self.assertIn("patch(triangle, 3)", text)
                self.assertIn("attribute(30)", text)
                self.assertNotIn("attribute(31)", text)
                self.assertRegex(self.lookup("out", "VS", target="msl").read_text(), r"vertex void VS\(.*device VS_out\* spvOut")
                self.assertTrue(self.stage("VS")["reflection"]["feeds_hull"])

    def test_a_vertex_shader_that_can_be_drawn_feeds_the_hull_only_if_told(self):
        source = TESSELLATION.replace("WINDING", "triangle_cw").replace(": POSITION", ": SV_Position")
        self.build(source, TESSELLATED)
        self.assertNotIn("feeds_hull", self.stage("VS")["reflection"])
        self.build(source, TESSELLATED, pipelines={"Ground": TESSELLATED})
        self.assertIn("feeds_hull", self.stage("VS")["reflection"])

    def test_modes_that_vary_in_the_hull_shader_are_a_warning_for_opengl(self):
        source = TESSELLATION.replace('"WINDING"', "ORDER")
        axes = {"axes": {"ORDER": ['"triangle_cw"', '"triangle_ccw"']}}
        self.assertIn("OpenGL tessellates as the domain shader says", self.build(source, TESSELLATED, keys={"HS": axes}))
        repeated = source.replace('[domain("tri")] D', '[domain("tri")] [outputtopology(ORDER)] D')
        self.assertNotIn("warning", self.build(repeated, TESSELLATED, keys={"HS": axes, "DS": axes}))


class Widths(Pipelines):
    """Direct3D lets a stage read fewer components than the one before it writes."""

    SOURCE = """float4 VS(uint id : SV_VertexID, out float4 c : TEXCOORD0, out uint3 n : TEXCOORD1) : SV_Position
            { c = float4(1, 2, 3, 4); n = uint3(5, 6, 7); return Corner(id); }
        float4 PS(float3 c : TEXCOORD0, uint n : TEXCOORD1) : SV_Target { return float4(c.zy, c[n - 5], n); }"""

    def types(self, name):
        return [each["type"] for each in self.stage(name)["reflection"]["inputs"] if "location" in each]

    def test_a_pixel_shader_declares_all_that_it_is_given(self):
        for front_end, version in itertools.product(FRONT_ENDS, GLSL_VERSIONS):
            with self.subTest(front_end=front_end, version=version):
                self.build(self.SOURCE, front_end=front_end, glsl_version=version)
                self.assertEqual(self.types("PS"), ["float4", "uint3"])
                self.assertDraws([3, 2, 1, 5])

    def test_so_does_one_that_interpolates_by_hand_or_is_debugged(self):
        self.build(self.SOURCE.replace("c.zy", "EvaluateAttributeCentroid(c).zy"), debug=True, targets=["spirv", "glsl", "msl"])
        self.assertDraws([3, 2, 1, 5])

    def test_so_do_the_stages_between(self):
        source = TESSELLATION.replace("WINDING", "triangle_cw").replace("v.c = 2;", "v.c = float4(1, 2, 3, 4);")
        source = source[:source.index('[domain("tri")] D DS')] + """
            struct C2 { float4 p : POSITION; float3 c : COLOR0; }; struct D2 { float4 p : SV_Position; float2 c : COLOR0; };
            struct K2 { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float extra : EXTRA; };
            [domain("tri")] D DS(K2 k, float3 at : SV_DomainLocation, const OutputPatch<C2, 3> v)
            { D d; d.p = v[0].p * at.x + v[1].p * at.y + v[2].p * at.z; d.c = v[at.x > 2].c.zyxx + k.extra; return d; }
            [maxvertexcount(3)] void GS(triangle D2 v[3], inout TriangleStream<D2> s) { for (int i = 0; i < 3; i++) s.Append(v[i]); }
            float4 PS(float2 c : COLOR0) : SV_Target { return c.xyxy; }"""
        names = ["VS", "HS", "DS", "GS", "PS"]
        for front_end in FRONT_ENDS:
            with self.subTest(front_end):
                self.build(source, names, front_end=front_end, dense_locations=True, pipelines={"All": names})
                self.assertDraws([7, 6, 7, 6], names)

    def test_one_that_fits_a_writer_stays(self):
        other = "float4 VS2(out float3 c : TEXCOORD0, out uint n : TEXCOORD1) : SV_Position { c = n = 1; return 0; }"
        self.build(self.SOURCE + other, ["VS", "VS2", "PS"])
        self.assertEqual(self.types("PS"), ["float3", "uint"])
        self.build(self.SOURCE + other, ["VS", "VS2", "PS"], keys={"PS": {"vertex": "VS"}})
        self.assertEqual(self.types("PS"), ["float4", "uint3"])

    def test_contracts_speak_of_the_input_as_it_was_written(self):
        layouts = {"L": {"targets": [{"name": "Colour", "format": "R32G32B32A32_SFLOAT"}]}}
        for front_end, (claim, status) in itertools.product(FRONT_ENDS, [("c", 0), ("c.zyx", 1)]):
            keys = {"PS": {"layout": "L", "contracts": [{"name": "passes", "target": "Colour.rgb", "equals": claim}]}}
            self.build(self.SOURCE.replace("c.zy, c[n - 5]", "c"), keys=keys, front_end=front_end, layouts=layouts)
            self.shaderperm("check", "m.json", status=status)
            self.shaderperm("render", "m.json", "--shader", "PS", "-o", "seen", "--size", "4")


class Layouts(Pipelines):
    def test_it_says_which_permutations_use_each_binding(self):
        source = UNNUMBERED.replace("+ Lamps[0]", "+ eye\n#if LIT && QUALITY > 0\n+ Lamps[0]\n#endif\n")
        self.build(source, keys={"PS": {"axes": {"LIT": [0, 1], "QUALITY": [0, 1, 2]}}}, stable_bindings=True, pipelines={"Lit": ["PS", "VS"]})
        layout = self.layout("Lit")
        self.assertEqual(layout, self.layout("VS"))
        by_name = {each["used_by"][0]["name"]: each for each in layout["bindings"]}
        self.assertEqual(by_name["Camera"]["stages"], ["vertex", "pixel"])
        self.assertEqual([name for name, each in by_name.items() if each["optional"]], ["Lamps"])
        user = by_name["Lamps"]["used_by"][0]
        self.assertEqual(user["permutations"], 2)
        self.assertEqual(self.shaderperm("list", "m.json", "--shader", "PS", "--only", user["condition"]).stdout.split("\n"),
                         ["PS LIT=1 QUALITY=1", "PS LIT=1 QUALITY=2", ""])

    def test_a_wrong_layout_fails_these_tests(self):
        self.build(UNNUMBERED, stable_bindings=True)
        layout = self.layout("PS")
        layout["bindings"][0]["stages"] = ["geometry"]
        self.assertIn("VUID", self.vulkan([self.draw(layout=layout)], status=1))

    def test_a_build_without_the_keys_says_how_to_get_one(self):
        self.build(UNNUMBERED)
        self.assertIn('"stable_bindings"', self.shaderperm("lookup", "out", "--pipeline", "PS", status=2).stderr)
        self.assertIn("no shader is named 'PX'", self.build(UNNUMBERED, pipelines={"P": ["VS", "PX"]}, status=2))


class Options(Pipelines):
    def disassemble(self, name):
        return self.tool("spirv-dis", self.lookup("out", name)).stdout

    def test_discard_demotes_where_vulkan_has_it(self):
        source = """float4 VS(uint id : SV_VertexID) : SV_Position { return Corner(id); }
            void Hide() { discard; }
            float4 PS(float4 p : SV_Position) : SV_Target { if (p.x < 1) discard; clip(p.y - 1); if (p.x > 3) Hide(); return ddx(p.x * 3); }"""
        expected = [0x40400000 * (0 < x < 3 and y > 0) for y in range(4) for x in range(4) for _ in range(4)]
        for front_end in FRONT_ENDS:
            with self.subTest(front_end):
                self.build(source, front_end=front_end, vulkan_version="1.3", targets=["spirv", "glsl", "msl"], msl_version="2.1")
                self.assertEqual(self.disassemble("PS").count("OpDemoteToHelperInvocation\n"), 3)
                self.assertNotIn("OpKill", self.disassemble("PS"))
                self.assertEqual(self.vulkan([self.draw()]), [expected])
                self.assertEqual([word != 0 for word in self.opengl([self.draw()])[0]], [word != 0 for word in expected])
                for keys, wanted in ({}, "OpKill"), ({"discard": "demote"}, "SPV_EXT_demote"), ({"vulkan_version": "1.3", "discard": "kill"}, "OpKill"):
                    self.build(source, front_end=front_end, **keys)
                    self.assertIn(wanted, self.disassemble("PS"))

    def test_a_position_is_invariant_by_the_key_or_by_precise(self):
        source = "float s; QUALIFIER float4 VS(uint id : SV_VertexID) : SV_Position { return Corner(id) * s; }"
        for front_end, qualifier, key in ("native", "", True), ("glslang", "", True), ("native", "precise", False), ("native", "", False):
            with self.subTest(front_end=front_end, qualifier=qualifier, key=key):
                self.build(source.replace("QUALIFIER", qualifier), ["VS"], front_end=front_end, invariant_position=key, targets=["spirv", "glsl", "msl"])
                found = [" Invariant" in self.disassemble("VS"), "invariant gl_Position" in self.lookup("out", "VS", target="glsl").read_text(),
                         "position, invariant" in self.lookup("out", "VS", target="msl").read_text()]
                self.assertEqual(found, [bool(key or qualifier)] * 3)

    def test_ios_has_wave_intrinsics(self):
        self.family("float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }", msl_platform="ios")
        self.shaderperm("build", "m.json", "-o", "out")
        self.assertIn("simd_sum", self.lookup("out", "S", target="msl").read_text())


class Shipped(PipelineCase):
    """Each distinct pixel shader, behind a vertex shader that writes all that it reads."""

    def list_draws(self, family, version):
        out = self.folder / f"{family}{version}"
        self.shaderperm("build", ROOT / f"permutations/{family}.json", "-o", out, "--target", "spirv,glsl", "--glsl-version", version,
                        "--only", "!GBUFFER_MULTISAMPLED" if family == "unreal" else "1")
        shaders = {shader["name"]: shader for shader in json.loads((out / "index.json").read_text())["shaders"]}
        for shader in shaders.values():
            feeders = [stage_of(out, module) for module in shaders[shader.get("vertex", shader["name"] + "VS")]["modules"]] if shader["stage"] == "pixel" else []
            for module in shader["modules"] if feeders else []:
                pixel = stage_of(out, module)
                read = {each["semantic"] for each in pixel["reflection"]["inputs"] if "location" in each}
                vertex = next(each for each in feeders if read <= {output["semantic"] for output in each["reflection"]["outputs"]})
                matrices = {member["name"]: [float(i % 5 == 0) for i in range(16)] for resource in vertex["reflection"]["resources"]
                            for member in resource.get("members", []) if member["type"] == "float4x4"}
                yield describe_draw([vertex, pixel], given=matrices)

    def check(self, family):
        draws = list(self.list_draws(family, "450"))
        expected = self.vulkan(draws)
        self.assertGreater(sum(any(words) for words in expected), len(draws) * 0.8)
        for version in GLSL_VERSIONS:
            step = 1 if version == "450" else 4
            for at, words in enumerate(self.opengl(list(self.list_draws(family, version))[::step])):
                self.assertSamePixels(words, expected[at * step], (version, draws[at * step]["stages"]))

    def test_unreal(self):
        self.check("unreal")

    def test_urp(self):
        self.check("urp")
