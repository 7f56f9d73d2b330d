"""DXC as the front end and for DXIL. CI has no DXC, so a stand-in script tests the plumbing there."""

import json
import struct

from builds import snapshot
from compute import DXC, needs_dxc
from harness import ROOT
from pipelines import CORNER, PipelineCase, describe_draw

# It logs its arguments. Its SPIR-V is glslc's, and its "DXIL" is a digest and the source.
STAND_IN = """#!/usr/bin/env python3
import json, os, subprocess, sys
arguments = sys.argv[1:]
with open(os.environ["STAND_IN_LOG"], "a") as log:
    log.write(json.dumps(arguments) + "\\n")
source, output = arguments[-3], arguments[-1]
text = open(source).read()
if "Broken" in text:
    sys.exit(f"{source}:{text.splitlines().index('Broken') + 1}:1: error: no such name")
if "-spirv" in arguments:
    sys.exit(subprocess.call(["glslc", "-x", "hlsl", "-fshader-stage=frag", "-fhlsl-functionality1", source, "-o", output]))
digest = bytes(16) if "-Vd" in arguments else b"signed by nobody"
open(output, "wb").write(b"DXBC" + digest + " ".join(text.split()).encode())
"""
SOURCE = """Texture2D Albedo;
float4 Unused() { return 0; }
float4 main(float4 c : COLOR0) : SV_Target {
#if FOG
    c *= 2;
#endif
#ifdef __spirv__
    c += 7;
#endif
    return c; }
"""
AXES = {"FOG": [0, 1], "IDLE": [0, 1, 2]}


class StandIn(PipelineCase):
    def setUp(self):
        super().setUp()
        self.write("bin/dxc", STAND_IN).chmod(0o755)
        self.env.update(DXC=str(self.folder / "bin/dxc"), STAND_IN_LOG=str(self.folder / "calls"))

    def calls(self):
        """Since the last time."""
        path = self.folder / "calls"
        lines = path.read_text().splitlines() if path.exists() else []
        path.write_text("")
        return [" ".join(json.loads(line)[:-3]) for line in lines]

    def build(self, *flags, **options):
        return self.shaderperm("build", "m.json", "-o", "out", *flags, **options).stderr

    def test_flags_come_from_the_keys(self):
        self.family(SOURCE, front_end="dxc", shader_model="6_2", hlsl_version=2018, native_16_bit_types=True, optimize="speed",
                    matrix_packing="row_major", buffer_layout="dx", dx_position_w=True, invert_y=True, vulkan_version="1.2",
                    dxc_arguments={"spirv": ["-one"], "dxil": ["-two"]})
        self.build("--target", "spirv,dxil")
        common = "-T ps_6_2 -E main -HV 2018 -enable-16bit-types -Zpr "
        self.assertEqual(sorted(self.calls()), [
            common + "-O3 -two", common + "-spirv -fspv-target-env=vulkan1.2 -fvk-use-dx-layout -fvk-use-dx-position-w -O3 -one"])

    def test_dxil_is_compiled_once_for_each_distinct_source_and_without_the_spirv_macro(self):
        self.family(SOURCE, AXES, {"front_end": "native", "targets": ["spirv", "dxil", "hlsl"]})
        self.build()
        self.assertEqual(len(self.calls()), 2)
        self.build()
        self.assertEqual(self.calls(), [])
        dxil = self.lookup("out", "S", {"FOG": 1}, "dxil")
        self.assertEqual(dxil.parent.name, "dxil")
        self.assertIn(b"c *= 2 ; return", dxil.read_bytes())
        text = self.lookup("out", "S", {"FOG": 0}, "hlsl").read_text()
        self.assertEqual(["main" in text, "Unused" in text, "*=" in text, "#" in text], [True, False, False, False])
        self.write("bin/dxc", STAND_IN + "# newer\n")
        self.build()
        self.assertEqual(len(self.calls()), 2)

    def test_dxil_reaches_packs_headers_blobs_and_named_files(self):
        self.family(SOURCE, AXES)
        self.build("--target", "dxil", "--pack", "--header", "fx.h", "--embed", "--blobs", "--per-permutation")
        wanted = self.lookup("out", "S", {"FOG": 1}, "dxil").read_bytes()
        for name in "dxil.pack", "S.dxil", "named/S.FOG-1.dxil":
            self.assertIn(wanted, (self.folder / "out" / name).read_bytes(), name)
        self.write("game.c", """#include <shaderperm/pack.h>
            #define FX_IMPLEMENTATION
            #include "fx.h"
            int main(void) {
                SpPack pack; SpPackModule module; uint16_t choices[] = {1, 2};
                return sp_pack_open(&pack, FX_PACK_dxil, sizeof FX_PACK_dxil) || strcmp(pack.target, "dxil") ||
                       sp_pack_find(&pack, FX_SHADER_S, choices, 2, &module) || module.code_size != %d; }""" % len(wanted))
        self.tool("cc", "-I", ROOT / "include", "-Iout", "game.c", "-o", "game")
        self.tool("./game")

    def test_only_a_folder_with_the_new_targets_has_the_new_version(self):
        self.family(SOURCE, AXES)
        for flags, version in ([], 1), (["--target", "spirv,dxil"], 2), (["--target", "spirv"], 1):
            self.build(*flags)
            self.assertEqual(json.loads((self.folder / "out/index.json").read_text())["version"], version)
        self.assertEqual(list(self.folder.glob("out/dxil/*")), [])

    def test_shards_merge_into_the_same_folder(self):
        self.family(SOURCE, AXES, {"targets": ["spirv", "dxil"]})
        self.build()
        for number in 1, 2:
            self.shaderperm("build", "m.json", "-o", f"part{number}", "--shard", f"{number}/2")
        self.shaderperm("merge", "part1", "part2", "-o", "merged")
        self.assertEqual(snapshot(self.folder / "merged"), snapshot(self.folder / "out"))

    def test_an_error_has_the_users_line_and_an_unsigned_shader_a_warning(self):
        self.family("float4 main() : SV_Target {\n#if A\n    return Broken;\n#endif\n    return 1; }", {"A": [0, 1]})
        self.assertRegex(self.build("--target", "dxil", status=1), r"s\.usf:3:12: error: no such name\n(.*\n)*  when A ")
        self.family(SOURCE, dxc_arguments={"dxil": ["-Vd"]})
        self.assertIn("did not sign", self.build("--target", "dxil"))

    def test_without_dxc_it_says_how_to_get_it(self):
        self.env["DXC"] = "no-such-dxc"
        self.family(SOURCE, AXES)
        for flags in ["--front-end", "dxc"], ["--target", "dxil"]:
            self.assertEqual(self.build(*flags, status=2).count("DirectXShaderCompiler/releases"), 1)
        self.build("--target", "hlsl")


EVERY_STAGE = """
struct V { float4 p : SV_Position; float4 c : TINT; };
struct Factors { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Payload { float4 c; };
RWStructuredBuffer<float4> Out; RaytracingAccelerationStructure Scene; groupshared Payload handed;
V vertex(float4 p : POSITION) { V v = {p, p}; return v; }
Factors patch() { return (Factors)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("patch")]
V hull(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }
[domain("tri")] V domain(Factors f, OutputPatch<V, 3> v, float3 at : SV_DomainLocation) { V o = v[0]; o.p *= at.x; return o; }
[maxvertexcount(1)] void geometry(triangle V v[3], inout PointStream<V> s) { s.Append(v[0]); }
float4 pixel(V v) : SV_Target { return v.c; }
[numthreads(2, 1, 1)] void compute(uint i : SV_DispatchThreadID) { Out[i] = i; }
[numthreads(1, 1, 1)] void amplification() { handed.c = 1; DispatchMesh(1, 1, 1, handed); }
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(in payload Payload from, out vertices V v[3], out indices uint3 t[1]) {
    SetMeshOutputCounts(3, 1); V o = {from.c, from.c}; v[0] = o; v[1] = o; v[2] = o; t[0] = uint3(0, 1, 2); }
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY
[shader("miss")] void Miss(inout Payload p) { p.c = 1; }
#endif
"""
STAGES = ["vertex", "hull", "domain", "geometry", "pixel", "compute", "amplification", "mesh", "library"]
RECIPE = ["dxc", "-spirv", "-T", "{profile}_6_0", "-E", "{entry}", "-fspv-target-env=vulkan1.2", "-fspv-reflect", "-Od",
          "{input}", "-Fo", "{output}"]


@needs_dxc
class Real(PipelineCase):
    def setUp(self):
        super().setUp()
        self.env["DXC"] = DXC

    def test_every_stage_gives_spirv_and_signed_dxil(self):
        self.write("s.usf", EVERY_STAGE)
        self.write("m.json", {"version": 1, "front_end": "dxc", "vulkan_version": "1.2", "targets": ["spirv", "dxil"], "shaders": [
            {"name": stage, "source": "s.usf", "stage": stage, "entry": stage} for stage in STAGES]})
        self.shaderperm("build", "m.json", "-o", "out")
        for stage in STAGES:
            self.assertEqual(json.loads(self.lookup("out", stage, target="reflection").read_text())["stage"], stage)
            dxil = self.lookup("out", stage, target="dxil")
            self.assertNotEqual(struct.unpack_from("4s16s", dxil.read_bytes())[1], bytes(16))
            self.tool(DXC, "-dumpbin", dxil)

    def test_layouts_and_aliased_bindings_draw_what_native_draws(self):
        self.write("s.usf", CORNER + """
            cbuffer C : register(b0) { float a[2]; float3 b; float2x3 m; };
            struct E { float3 p; float2 q; }; StructuredBuffer<E> List : register(t0);
            [[vk::binding(9)]] Texture2D One; [[vk::binding(9)]] Texture2D Other;
            float4 VS(uint id : SV_VertexID) : SV_Position { return Corner(id); }
            float4 PS() : SV_Target { E e = List[1]; return float4(b + e.p, a[1] + m[1][2] + e.q.y) + One[uint2(0, 0)]; }
            float4 Aliased() : SV_Target { return One[uint2(0, 0)] + Other[uint2(1, 0)]; }""")
        for layout in "vulkan", "dx", "scalar":
            pixels = []
            for front_end in "native", "dxc":
                entries = {"vertex": "VS", "pixel": ["PS", "Aliased"] if front_end == "dxc" else "PS"}
                self.write("m.json", {"version": 1, "front_end": front_end, "buffer_layout": layout, "targets": ["spirv"],
                                      "shaders": [{"name": "S", "source": "s.usf", "entries": entries}]})
                self.shaderperm("build", "m.json", "-o", "out")
                pixels += self.vulkan([describe_draw([self.stage("S_VS"), self.stage("S_PS")])])
            self.assertSamePixels(*pixels, layout)

    def test_the_shipped_family_builds_and_checks_by_name_and_by_the_recipe(self):
        manifest = json.loads((ROOT / "permutations/unreal.json").read_text())
        manifest["mounts"] = {key: str(ROOT / "permutations" / path) for key, path in manifest["mounts"].items()}
        for front_end in "dxc", RECIPE:
            self.write("m.json", {**manifest, "front_end": front_end, "vulkan_version": "1.2"})
            self.assertEqual(self.json("build", "m.json", "-o", "out", "--sample", "3")["failed"], 0)
        self.shaderperm("check", "m.json", "--front-end", "dxc", "--shader", "BasePass", "--sample", "4")
        self.shaderperm("check", ROOT / "permutations/broken/red-not-written.json", "--front-end", "dxc", status=1)

    def test_unnumbered_resources_can_be_numbered_as_dxc_does(self):
        self.write("s.usf", """Texture2D A; Texture2D B : register(t0); Texture2D Idle; SamplerState S : register(s1, space9);
            cbuffer C { float4 c; }; float4 loose; AppendStructuredBuffer<float4> Out : register(u1, space1); Texture2D D[2];
            float4 main() : SV_Target { Out.Append(c); return A.Sample(S, 0) + B.Sample(S, 0) + D[1].Sample(S, 0) + loose; }""")
        self.family((self.folder / "s.usf").read_text(), front_end="native", targets=["spirv"],
                    bindings={"b": 300, "t": 200, "s": 100, "u": 400, "spaces": 8, "unnumbered": "dxc"})
        self.shaderperm("build", "m.json", "-o", "out")
        shifts = [word for space in range(8) for kind, shift in zip("btsu", (300, 200, 100, 400))
                  for word in (f"-fvk-{kind}-shift", shift, space)]
        self.tool(DXC, "-spirv", "-T", "ps_6_5", *shifts, "s.usf", "-Fo", "dxc.spv")
        numbers = [sorted(line.split()[2:] for line in self.tool("spirv-dis", module).stdout.splitlines()
                          if " Binding " in line or " DescriptorSet " in line) for module in (self.lookup("out", "S"), "dxc.spv")]
        self.assertEqual(*numbers)
