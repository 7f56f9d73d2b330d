"""The reflection, against spirv-cross --reflect and against the declarations in the GLSL and the MSL."""

import json
import random
import re

from test_backend import STAGES, Backend

RESOURCES = """struct Light { float3 at; float range; float4 colour; };
cbuffer Frame : register(b1) { float4x4 view; Light lights[2]; };
cbuffer Other : register(b1, space2) { float other; };
struct Push { float2 offset; uint layer; }; [[vk::push_constant]] ConstantBuffer<Push> push;
Texture2D Albedo : register(t3); Texture2DArray<uint4> Ids : register(t70); TextureCube Sky[2]; Texture2D Shadow;
Buffer<float4> Table; StructuredBuffer<Light> More : register(t1); RWStructuredBuffer<uint> Counts : register(u1);
RWTexture2D<float> Out : register(u2); Texture2D Dead;
SamplerState Near : register(s2); SamplerState Soft; SamplerComparisonState Less;
[[vk::constant_id(4)]] const int Steps = -3;
float loose;
[numthreads(8, 4, 2)] void main(uint3 id : SV_DispatchThreadID) {
    float4 sum = Albedo.SampleLevel(Near, push.offset, 0) + Albedo.SampleLevel(Soft, 0, 0) + Ids.Load(push.layer);
    sum += Sky[1].SampleLevel(Soft, lights[1].at, 0) + Table[0] + More[0].colour + view[0] + other + loose;
    Out[id.xy] = sum.x + Shadow.SampleCmpLevelZero(Less, sum.xy, 0);
    Counts[0] = Steps; }"""
CROSS_KINDS = {"ubos": "uniform_buffer", "ssbos": "storage_buffer", "separate_images": "sampled_image",
               "images": "storage_image", "separate_samplers": "sampler", "push_constants": "push_constant"}


class Reflected(Backend):
    def reflect(self, source, stage="pixel", targets="spirv,glsl,msl", **keys):
        self.build(source, stage, targets, **keys)
        return json.loads(self.text("reflection"))

    def oracle(self):
        return json.loads(self.tool("spirv-cross", self.lookup("out", "S"), "--reflect").stdout)

    def resources(self, *arguments, **keys):
        return {resource["name"]: resource for resource in self.reflect(*arguments, **keys)["resources"]}


class Resources(Reflected):
    def test_vulkan_bindings_and_kinds(self):
        for version in ("1.1", "1.3"):
            found = self.resources(RESOURCES, "compute", vulkan_version=version)
            oracle = self.oracle()
            expected = {item["name"]: (kind, {key: item[key] for key in ("set", "binding") if key in item},
                                       item.get("array", [1])[0])
                        for group, kind in CROSS_KINDS.items() for item in oracle[group]}
            expected["Table"] = ("uniform_texel_buffer", *expected["Table"][1:])
            self.assertEqual({name: (it["kind"], it["spirv"], it["count"]) for name, it in found.items()}, expected)
        self.assertEqual(len(found), 15)
        self.assertEqual({name for name in found if found[name].get("writable")}, {"Counts", "Out"})
        self.assertEqual([found["Ids"][key] for key in ("dimension", "arrayed", "type")], ["2d", True, "uint"])
        self.assertEqual(found["Out"]["format"], "r32f")
        self.assertEqual([(member["name"], member["offset"]) for member in found["push"]["members"]],
                         [("offset", 0), ("layer", 8)])

    def test_glsl_bindings_are_those_of_the_text(self):
        found = self.resources(RESOURCES, "compute")
        text = self.text("glsl")
        declared = {name: int(at) for at, name in re.findall(r"binding = (\d+).* (\w+)(?:\[\d\])?;?$", text, re.M)}
        listed = {name.replace("$", "_") + ("_" + slot["sampler"] if "sampler" in slot else ""): slot["binding"]
                  for name, resource in found.items() for slot in resource["glsl"] if "binding" in slot}
        self.assertEqual(listed, declared)
        self.assertEqual(found["push"]["glsl"], [{"uniform": re.search(r"^uniform \w+ (\w+);", text, re.M)[1]}])

    def test_old_glsl_goes_by_names_that_the_text_has(self):
        found = self.resources("""cbuffer C { float2 uv; }; Texture2D T; SamplerState S; float4 loose;
            float4 main() : SV_Target { return T.Sample(S, uv) + loose; }""", glsl_version="330")
        self.assertNotIn("binding", self.text("glsl"))
        self.assertEqual({slot["name"] for resource in found.values() for slot in resource["glsl"]},
                         set(re.findall(r"uniform (?:sampler2D )?(\w+)", self.text("glsl"))))

    def test_metal_bindings_are_those_of_the_text(self):
        found = self.resources(RESOURCES, "compute")
        declared = re.findall(r"(?:cb_+)?(\w+?)(?:_1)? \[\[(buffer|texture|sampler)\((\d+)\)", self.text("msl"))
        self.assertEqual({name.lstrip("$"): resource["msl"] for name, resource in found.items()},
                         {name: {row: int(at)} for name, row, at in declared})
        self.assertEqual(len({(row, at) for _, row, at in declared}), len(declared))

    def test_a_texture_that_is_compared_and_read_is_one_resource(self):
        for register, binding in {"": 100, ": register(t3)": 103}.items():
            found = self.reflect(f"""Texture2D T {register}; SamplerState S; SamplerComparisonState C;
                float4 main(float3 v : V) : SV_Target {{ return T.SampleCmp(C, v.xy, v.z) + T.Sample(S, v.xy); }}""")
            texture, = (it for it in found["resources"] if it["name"] == "T")
            self.assertEqual({it["binding"] for it in self.oracle()["separate_images"]}, {binding})
            self.assertEqual((texture["spirv"]["binding"], texture["depth"]), (binding, True))
            for slot, type_ in zip(sorted(texture["glsl"], key=lambda it: it["sampler"]), ("2DShadow T_C", "2D T_S")):
                self.assertIn(f"binding = {slot['binding']}) uniform sampler{type_}", self.text("glsl"))
            self.assertEqual(re.findall(r"(\w+)2d<float> T \[\[texture\((\d+)", self.text("msl")), [("depth", str(texture["msl"]["texture"]))])

    def test_depth_marks_the_compared_textures_alone(self):
        found = self.reflect("""Texture2D Both, Shadow[2], Plain; SamplerState S; SamplerComparisonState C;
            float4 main(float3 v : V) : SV_Target {
                return Both.SampleCmp(C, v.xy, v.z) + Both.Sample(S, v.xy) + Shadow[1].SampleCmp(C, v.xy, v.z) + Plain.Sample(S, v.xy); }""")
        self.assertEqual([it["name"] for it in found["resources"] if it.get("depth")], ["Both", "Shadow"])

    def test_more_than_metal_can_bind_is_refused(self):
        def source(kind, count, use):
            return ("Texture2D T;" + "".join(f"{kind} R{i};" for i in range(count)) +
                    "float4 main() : SV_Target { return %s; }" % "+".join(use % i for i in range(count)))

        for kind, limit, use in [("SamplerState", 16, "T.Sample(R%d, 0)"), ("StructuredBuffer<float>", 31, "R%d[0]")]:
            self.build(source(kind, limit, use))
            self.assertRegex(self.refuse(source(kind, limit + 1, use)), f"'msl'.*'R{limit}'.* {limit} ")


class Layouts(Reflected):
    def compare_members(self, members, type_name, types):
        self.assertEqual(len(members), len(types[type_name]["members"]))
        for ours, theirs in zip(members, types[type_name]["members"]):
            for key in ("name", "offset", "array", "array_stride", "matrix_stride"):
                self.assertEqual(ours.get(key), theirs.get(key))
            self.assertEqual(ours.get("major") == "column", theirs.get("row_major", False))
            if theirs["type"] in types:
                self.compare_members(ours["members"], theirs["type"], types)

    def test_random_cbuffers(self):
        choice = random.Random(5)
        types = "float float2 float3 float4 int uint3 float4x4 float3x3 float2x4".split() + ["row_major float3x2"]

        def members(prefix, types):
            return "".join(f"{choice.choice(types)} {prefix}{i}{choice.choice(['', '', '', '[3]'])};"
                           for i in range(choice.randint(1, 6)))

        for _ in range(12):
            source = (f"struct Inner {{ {members('i', types)} }};"
                      f"cbuffer C {{ float first; {members('m', types + ['Inner'] * 3)} }};"
                      "float4 main() : SV_Target { return first; }")
            with self.subTest(source):
                buffer, oracle = self.resources(source)["C"], self.oracle()
                self.compare_members(buffer["members"], oracle["ubos"][0]["type"], oracle["types"])
                self.assertEqual(buffer["size"], oracle["ubos"][0]["block_size"])
                self.assertEqual(list(buffer["glsl"][0]), ["binding"])

    def test_offsets_are_the_real_ones_where_direct3d_differs(self):
        buffer = self.resources("cbuffer C { float d[2]; float e; }; float4 main() : SV_Target { return d[1] + e; }")["C"]
        self.assertEqual([(it["offset"], it["size"]) for it in buffer["members"]], [(0, 32), (32, 4)])

    def test_a_structured_buffer_has_the_stride_of_direct3d(self):
        buffer = self.resources("""struct Item { float w; float3 v; }; StructuredBuffer<Item> B;
            float4 main() : SV_Target { return B[1].v.xyzz * B[2].w; }""")["B"]
        elements, = buffer["members"]
        self.assertEqual((elements["array_stride"], [it["offset"] for it in elements["members"]]), (16, [0, 4]))
        self.assertRegex(self.tool("glslangValidator", "-S", "frag", "-l", "-q", "copy.glsl").stdout, r"v_x: offset 4.*topLevelArrayStride 16")


class Stages(Reflected):
    def test_the_head_and_the_constants(self):
        found = self.reflect(RESOURCES, "compute")
        self.assertEqual((found["version"], found["stage"], found["thread_group_size"]), (1, "compute", [8, 4, 2]))
        self.assertEqual(found["entry"], {"spirv": "main", "glsl": "main", "msl": "main0"})
        self.assertIn("kernel void main0(", self.text("msl"))
        self.assertEqual(found["constants"], [{"name": "Steps", "id": 4, "type": "int", "default": -3}])

    def test_locations_in_every_stage(self):
        for stage, source in STAGES.items():
            with self.subTest(stage):
                found, oracle = self.reflect(source, stage, "spirv"), self.oracle()
                for side in ("inputs", "outputs"):
                    self.assertEqual([it["location"] for it in found[side] if not it.get("builtin")],
                                     sorted(it["location"] for it in oracle.get(side, [])))

    def test_system_values_of_the_native_front_end(self):
        def semantics(source, stage, side):
            found = self.reflect(source, stage, "spirv", front_end="native", vulkan_version="1.2")[side]
            return {it["name"]: (it["semantic"], it.get("interpolation")) for it in found if it.get("builtin")}

        pixel = semantics("""float4 main(float3 b : SV_Barycentrics, noperspective float3 n : SV_Barycentrics1, uint r : SV_ShadingRate,
                             uint c : SV_InnerCoverage) : SV_Target { return float4(b + n, r + c); }""", "pixel", "inputs")
        self.assertEqual(pixel, {"b": ("SV_BARYCENTRICS0", None), "n": ("SV_BARYCENTRICS0", "noperspective"),
                                 "r": ("SV_SHADINGRATE0", "flat"), "c": ("SV_INNERCOVERAGE0", None)})
        vertex = """float4 main(int v : SV_StartVertexLocation, uint i : SV_StartInstanceLocation, [[vk::builtin("DrawIndex")]] uint d : D,
                    out uint r : SV_ShadingRate) : SV_Position { r = i + d; return v; }"""
        self.assertEqual(semantics(vertex, "vertex", "inputs"),
                         {"v": ("SV_STARTVERTEXLOCATION0", None), "i": ("SV_STARTINSTANCELOCATION0", None), "d": ("", None)})
        self.assertEqual(semantics(vertex, "vertex", "outputs")["r"][0], "SV_SHADINGRATE0")
        mesh = """struct V { float4 p : SV_Position; }; struct P { bool gone : SV_CullPrimitive; };
                  [outputtopology("line")] [numthreads(1, 1, 1)] void main(out vertices V v[1], out indices uint2 i[1], out primitives P p[1]) {
                      SetMeshOutputCounts(1, 1); v[0].p = 1; p[0].gone = true; }"""
        self.assertIn(("SV_CULLPRIMITIVE0", None), semantics(mesh, "mesh", "outputs").values())

    def test_semantics_and_types(self):
        found = self.reflect("""float4 main(float4 p : SV_Position, nointerpolation uint2 id : texcoord3,
            noperspective float shade : Color, out float depth : SV_Depth) : SV_Target1
            { depth = p.z; return id.x * shade; }""")
        self.assertEqual(found["inputs"], [
            {"name": "id", "semantic": "TEXCOORD3", "location": 3, "type": "uint2", "interpolation": "flat"},
            {"name": "shade", "semantic": "COLOR0", "location": 12, "type": "float", "interpolation": "noperspective"},
            {"name": "p", "semantic": "SV_POSITION0", "builtin": True, "type": "float4"}])
        self.assertEqual([(it["semantic"], it.get("location")) for it in found["outputs"]],
                         [("SV_TARGET1", 1), ("SV_DEPTH0", None)])

    def test_dual_source_blending(self):
        found = self.reflect("""void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
            [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = 1; b = 2; }""")
        self.assertEqual([(it["semantic"], it["location"], it.get("index", 0)) for it in found["outputs"]],
                         [("SV_TARGET0", 0, 0), ("SV_TARGET1", 0, 1)])

    def test_each_permutation_has_its_own_in_lookup_packs_and_named_files(self):
        self.family("Texture2D A, B; float4 main() : SV_Target { return PICK.Load(0); }", {"PICK": ["A", "B"]})
        self.shaderperm("build", "m.json", "-o", "out", "--pack", "--per-permutation")
        for name, file in {"A": "S.json", "B": "S.PICK-B.json"}.items():
            content = self.lookup("out", "S", {"PICK": name}, "reflection").read_bytes()
            self.assertEqual([it["name"] for it in json.loads(content)["resources"]], [name])
            self.assertEqual((self.folder / "out/named" / file).read_bytes(), content)
            self.assertIn(content + b"\0", (self.folder / "out/msl.pack").read_bytes())
