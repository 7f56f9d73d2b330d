"""Each write of the shipped libraries is taken out or bent, and `check` must blame exactly the
permutations whose pixels change.

Those are found by brute force: GNU cpp expands each permutation, and hlsl_machine runs it before
and after the edit. To be quick, an edit varies only the axes that bear on it; with
SHADERPERM_ALL_AXES=1 it varies them all.
"""

import dataclasses
import functools
import json
import math
import os
import re
import shutil
import subprocess

import gnu_cpp
from families import meets, permutations
from harness import ROOT, Case
from hlsl_machine import Machine
from mutant_oracle import Material

LONGEST_CONDITION = 260
MODEL, RED, POINTLIGHT = "MATERIAL_SHADINGMODEL_", "USE_RED_CUSTOM_DATA", "USE_RED_CUSTOM_DATA_POINTLIGHT"
VELOCITY, STATIC, SELECTIVE = "GBUFFER_HAS_VELOCITY", "GBUFFER_HAS_PRECSHADOWFACTOR", "SELECTIVE_BASEPASS_OUTPUTS"


@dataclasses.dataclass
class Edit:
    file: str
    old: str
    new: str
    vary: tuple = ()  # the other axes keep their first value
    models: tuple = ("DEFAULT_LIT", "UNLIT")
    shader: str = "BasePass"
    occurrence: int = 0


def red(file, old, new, **keys):
    return Edit(file, old, new, **{"vary": (RED, POINTLIGHT), **keys})


def lit(file, old, new, *vary):
    return Edit(file, old, new, vary, shader="Lit")


PIXEL, SHADING, MODELS = "BasePassPixelShader.usf", "DeferredShadingCommon.ush", "ShadingModelsMaterial.ush"
OUTPUT = "GBufferOutput.hlsl"
RED_COPY = "GBuffer.CustomData = float4(SubsurfaceColor, SubsurfaceProfile);"

RED_EDITS = {
    "RED ignores point-light mode": red("Definitions.usf", f"#define {RED} {POINTLIGHT}", f"#define {RED} 0"),
    "RED is no custom data": red("BasePassCommon.ush", f"_CUSTOMDATA || {RED}))", "_CUSTOMDATA))",
                                 vary=(RED, POINTLIGHT, SELECTIVE)),
    "no shadow colour": red(PIXEL, "SubsurfaceColor = Emissive;", ""),
    "shadow colour swizzled": red(PIXEL, "SubsurfaceColor = Emissive;", "SubsurfaceColor = Emissive.rbg;"),
    "profile not cleared": red(PIXEL, "SubsurfaceProfile = 0.0;", ""),
    "colour not cleared": red(PIXEL, "SubsurfaceColor = 0.0;", ""),
    "no OutlineID": red(PIXEL, "SubsurfaceProfile = OutlineID;", ""),
    "OutlineID from green": red(PIXEL, "(PixelMaterialInputs).b;", "(PixelMaterialInputs).g;"),
    "no copy on the unlit path": red(MODELS, RED_COPY, ""),
    "no copy on the lit path": red(MODELS, RED_COPY, "", occurrence=1),
    "unlit stays cleared": red(SHADING, "OutGBufferD = GBuffer.CustomData;", "", occurrence=1,
                               vary=(RED, POINTLIGHT, VELOCITY)),
    "OutlineID lands in blue": red(SHADING, "OutGBufferD = GBuffer.CustomData;",
                                   "OutGBufferD = GBuffer.CustomData.rgab;", occurrence=1),
    "GBufferD always at MRT4": red(PIXEL, "Out.MRT[GBUFFER_SLOT_D]", "Out.MRT[4]", vary=(RED, VELOCITY)),
}

UNREAL_EDITS = {
    "no metallic": Edit(PIXEL, "GBuffer.Metallic = PixelMaterialInputs.Metallic;", ""),
    "roughness from specular": Edit(PIXEL, "= PixelMaterialInputs.Roughness;", "= PixelMaterialInputs.Specular;"),
    "no base colour": Edit(PIXEL, "GBuffer.BaseColor = PixelMaterialInputs.BaseColor;", ""),
    "no cell data": Edit(PIXEL, "GBuffer.CellA = PixelMaterialInputs.Cell;", "", (VELOCITY, STATIC)),
    "no per-object data": Edit(PIXEL, "GBuffer.PerObjectGBufferData = Primitive.PerObjectGBufferData & 3u;", ""),
    "no emissive": Edit(PIXEL, "float3 Color = Emissive;", "float3 Color = 0.0;"),
    "no fog": Edit(PIXEL, "Color = Color * In.VertexFog.a + In.VertexFog.rgb;", "",
                   ("blend", "USES_SCREEN_ALIGNED_MESH")),
    "opaque translucency": Edit(PIXEL, "float4(Color, PixelMaterialInputs.Opacity)", "float4(Color, 1.0)", ("blend",)),
    "still velocity": Edit(PIXEL, "EncodeVelocity(Velocity)", "EncodeVelocity(0.0)", (VELOCITY,)),
    "GBufferE not stored": Edit(PIXEL, "Out.MRT[GBUFFER_SLOT_E] = OutGBufferE;", "", (STATIC, SELECTIVE)),
    "GBufferCellA not stored": Edit(PIXEL, "Out.MRT[GBUFFER_SLOT_CELLA] = OutGBufferCellA;", "", (SELECTIVE,)),
    "MRT7 not declared": Edit(PIXEL, "MRT7 OUTPUTS_SLOT(7)", "MRT7 0", (VELOCITY, STATIC, SELECTIVE)),
    "MRT6 takes slot 5": Edit("PixelShaderOutputCommon.ush", "Out.MRT[6]", "Out.MRT[5]", (VELOCITY, STATIC)),
    "GBufferCellA one slot early": Edit("GBufferLayout.ush", "CELLA 7", "CELLA 6", (VELOCITY, STATIC)),
    "unlit normal not cleared": Edit(SHADING, "OutGBufferA = 0.0;", ""),
    "unlit is in shadow": Edit(SHADING, "OutGBufferE = 1.0;", "OutGBufferE = 0.0;", (STATIC, SELECTIVE)),
    "metallic and specular swapped": Edit(SHADING, "GBuffer.Metallic, GBuffer.Specular,",
                                          "GBuffer.Specular, GBuffer.Metallic,"),
    "no occlusion": Edit(SHADING, "float4(GBuffer.BaseColor, GBuffer.GBufferAO)", "float4(GBuffer.BaseColor, 1.0)",
                         (STATIC,)),
    "custom data not encoded": Edit(SHADING, "OutGBufferD = GBuffer.CustomData;", "", (RED, SELECTIVE),
                                    ("DEFAULT_LIT", "UNLIT", "CLOTH")),
    "foliage has no opacity": Edit(MODELS, "GBuffer.CustomData.a = PixelMaterialInputs.Opacity;", "", (),
                                   ("SUBSURFACE", "TWOSIDED_FOLIAGE")),
    "hair has no direction": Edit(MODELS, "GBuffer.CustomData.rg = UnitVectorToOctahedron(Mesh.WorldTangent.xyz);",
                                  "", (), ("HAIR", "CLEAR_COAT")),
    "eye has no profile": Edit(MODELS, "GBuffer.CustomData.r = SubsurfaceProfile;", "", (),
                               ("EYE", "SUBSURFACE_PROFILE")),
    "decal forgets GBufferCellA": Edit("DecalCommon.ush", "Out.MRT[GBUFFER_SLOT_CELLA] = float4(OutGBufferCellA.rgb, "
                                       "Decal.Opacity);", "", (VELOCITY,), shader="MeshDecals"),
    "decal lacks MRT7": Edit("DecalCommon.ush", "(GBUFFER_SLOT_CELLA == 7)", "0", (VELOCITY, STATIC),
                             shader="MeshDecals"),
}

URP_EDITS = {
    "a reserved flag": lit("GBufferCommon.hlsl", "SPECULAR_SETUP 8u", "SPECULAR_SETUP 16u", "_SPECULAR_SETUP"),
    "a flag that is always on": lit(OUTPUT, "#ifdef _SPECULARHIGHLIGHTS_OFF", "#if 1", "_SPECULARHIGHLIGHTS_OFF"),
    "no smoothness": lit(OUTPUT, "surface.smoothness)", "0.5)", "_GBUFFER_NORMALS_OCT"),
    "depth from w": lit(OUTPUT, "positionCS.z", "positionCS.w", "_RENDER_PASS_ENABLED", "_WRITE_RENDERING_LAYERS"),
    "no shadow mask": lit(OUTPUT, "output.shadowMask = SampleShadowMask(input.uv);", "", "mixed_lighting"),
    "layers one slot late": lit(OUTPUT, "SLOT_LAYERS 5", "SLOT_LAYERS 7", "_RENDER_PASS_ENABLED",
                                "_WRITE_RENDERING_LAYERS"),
    "an alpha that one format loses": lit(OUTPUT, "bakedLight, 1.0)", "bakedLight, 0.5)", "_HDR",
                                          "_PLATFORM_LACKS_B10G11R11", "_PRESERVE_FRAMEBUFFER_ALPHA"),
    "metallic in green": lit("LitGBufferPass.hlsl", "0.0, 0.0)", "surface.metallic, 0.0)", "_SPECULAR_SETUP"),
}

HARMLESS_EDITS = {
    "through a temporary": red(PIXEL, "SubsurfaceColor = Emissive;", "float3 Glow = Emissive; SubsurfaceColor = Glow;"),
    "swizzled there and back": red(PIXEL, "SubsurfaceColor = Emissive;", "SubsurfaceColor.bgr = Emissive.bgr;"),
    "channel by channel": red(MODELS, RED_COPY, "GBuffer.CustomData.a = SubsurfaceProfile; "
                              "GBuffer.CustomData.rgb = SubsurfaceColor;"),
    "overwritten at once": Edit(PIXEL, "Out.MRT[GBUFFER_SLOT_C] = OutGBufferC;",
                                "Out.MRT[GBUFFER_SLOT_C] = 0.5; Out.MRT[GBUFFER_SLOT_C] = OutGBufferC;"),
    "the same on both branches": Edit(SHADING, "OutGBufferCellA = GBuffer.CellA;",
                                      "if (GBuffer.Metallic > 0.5) { OutGBufferCellA = GBuffer.CellA; } else "
                                      "{ OutGBufferCellA = float4(GBuffer.CellA.rg, GBuffer.CellA.ba); }"),
    "flags in another order": lit(OUTPUT, "materialFlags |= MATERIAL_FLAG_SPECULAR_SETUP;",
                                  "materialFlags = MATERIAL_FLAG_SPECULAR_SETUP | materialFlags;", "_SPECULAR_SETUP"),
}


def narrow(shader, edit):
    if os.environ.get("SHADERPERM_ALL_AXES"):
        return shader["axes"]
    axes = {}
    for name, axis in shader["axes"].items():
        if name == "model":
            axes[name] = {"one_of": [MODEL + model for model in edit.models]}
        elif name == RED and name not in edit.vary:
            axes[name] = [0, 1]
        elif name in edit.vary:
            axes[name] = axis
        else:
            axes[name] = {"one_of": axis["one_of"][:1]} if isinstance(axis, dict) else axis[:1]
    return axes


def join_includes(path, seen):
    """One text for a file and its headers, so that one run of cpp can expand it many times."""
    def include(match):
        name = match[1]
        return join_includes(path.parents[1] / name[len("/Engine/"):] if name[0] == "/" else path.parent / name, seen)

    if path.resolve() in seen:
        return ""
    seen.add(path.resolve())
    return re.sub(r'#include "(.*)"', include, path.read_text().replace("#pragma once", ""))


@functools.cache
def expand(source, epilogue, points):
    forget = "".join(f"#undef {name}\n" for name in set(re.findall(r"#define (\w+)", source)))
    text = "".join(f"@next\n{gnu_cpp.define_lines(dict(point))}{source}\n{epilogue}\n{forget}"
                   + "".join(f"#undef {name}\n" for name, _ in point) for point in points)
    done = subprocess.run([*gnu_cpp.CPP, "-"], input=text, capture_output=True, text=True, check=True)
    return done.stdout.split("@next")[1:]


@functools.cache
def stored_pixels(text, entry, uniforms):
    """What the targets keep of two draws. Of the formats, Lighting's alone loses a written channel."""
    text = re.sub(r"\b(View|Primitive|GBuffers)\.", r"\1_", text)
    uniforms = {name.replace(".", "_"): kind for name, kind in uniforms}
    draws = [Machine(text, Material(seed), uniforms).draw(entry)[1] for seed in (1, 3)]
    return [{slot: [None if math.isnan(lane) else round(lane, 9)
                    for lane in lanes[:3 if slot == 3 and "@no_alpha" in text else 4]]
             for slot, lanes in outputs.items()} for outputs in draws]


class MutationCase(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "shaderlib", self.folder / "shaderlib")

    def load(self, edit):
        """Writes a manifest of the one shader, narrowed. Returns it, and a function that draws every permutation."""
        library = "urp" if edit.shader == "Lit" else "unreal"
        manifest = json.loads((ROOT / "permutations" / f"{library}.json").read_text())
        shader = next(shader for shader in manifest["shaders"] if shader["name"] == edit.shader)
        shader.pop("vertex", None)
        shader.pop("golden", None)
        shader["axes"] = narrow(shader, edit)
        self.write("permutations/m.json", {**manifest, "shaders": [shader]})

        points = list(permutations(shader["axes"]).values())
        uniforms = tuple((f"{buffer}.{member}", kind) for buffer, keys in manifest.get("uniform_buffers", {}).items()
                         for member, kind in keys["members"].items())
        points = [point for point in points if all(meets(condition, point) for condition in shader.get("require", ()))]
        epilogue = "#if defined(LIGHTING_IS_RGBA16F) && !LIGHTING_IS_RGBA16F && !LIGHTING_IS_DEFAULT_HDR\n@no_alpha\n#endif"
        source = self.folder / "shaderlib" / library / shader["source"].split("/", 2)[2]

        def draw_all():
            texts = expand(join_includes(source, set()), epilogue, tuple(tuple(point.items()) for point in points))
            return [stored_pixels(text, shader["entry"], uniforms) for text in texts]
        return points, draw_all

    def try_edit(self, edit):
        """The permutations that brute force finds changed, and those that `check` blames."""
        points, draw_all = self.load(edit)
        before = draw_all()
        path = next((self.folder / "shaderlib").rglob(edit.file))
        original = path.read_text()
        parts = original.split(edit.old)
        self.assertGreater(len(parts), edit.occurrence + 1, "the library no longer has this text")
        path.write_text(edit.old.join(parts[:edit.occurrence + 1]) + edit.new
                        + edit.old.join(parts[edit.occurrence + 1:]))
        try:
            after = draw_all()
            report = self.json("check", "permutations/m.json", status=None)
        finally:
            path.write_text(original)
        self.assertEqual([error for error in report["errors"] if "rule" not in error], [])

        valid = range(len(points))
        # Narrowing leaves some contracts without a permutation, and those blame none.
        failures = [result for result in report["results"] if result["failing"]]
        blamed = set()
        for result, holds in zip(failures, gnu_cpp.evaluate([r["condition"] for r in failures], points), strict=True):
            members = {i for i in valid if holds[i]}
            self.assertEqual(len(members), result["failing"], result)
            self.assertIn(result["example"], [points[i] for i in members])
            if not os.environ.get("SHADERPERM_ALL_AXES"):
                self.assertLessEqual(len(result["condition"]), LONGEST_CONDITION, result)
            blamed |= members
        return ([points[i] for i in valid if before[i] != after[i]], [points[i] for i in valid if i in blamed],
                {result["verdict"] for result in failures})

    def assert_each_is_caught(self, edits):
        for name, edit in edits.items():
            with self.subTest(name):
                changed, blamed, verdicts = self.try_edit(edit)
                self.assertTrue(changed, "this edit changes no pixel")
                self.assertEqual(blamed, changed)
                self.assertIn("violated", verdicts)


class Red(MutationCase):
    def test_each_edit_is_caught_where_it_changes_pixels(self):
        self.assert_each_is_caught(RED_EDITS)


class OtherWrites(MutationCase):
    def test_unreal(self):
        self.assert_each_is_caught(UNREAL_EDITS)

    def test_urp(self):
        self.assert_each_is_caught(URP_EDITS)

    def test_harmless_rewrites_stay_proved(self):
        for name, edit in HARMLESS_EDITS.items():
            with self.subTest(name):
                self.assertEqual(self.try_edit(edit), ([], [], set()))
