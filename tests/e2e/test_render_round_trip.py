"""Encode, then decode: a reader gets the material back from the shipped G-buffers.

Each pixel has a random material of its own, from textures of noise. What it should be is worked out here."""

import json
import math
import random

from drawing import DrawingCase, png, shipped
from harness import ROOT, define_flags

SIZE = 8
BYTE = 1 / 255
# Of an 8-bit sRGB channel, at its coarsest.
SRGB_STEP = 2.3 / 255


def unit(vector):
    return [part / math.hypot(*vector) for part in vector]


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def times(a, b):
    return [x * y for x, y in zip(a, b)]


class RoundTrip(DrawingCase):
    def prepare(self, name, writer, reader, textures, axes):
        """Adds a shader, Decode, that has these of the writer's axes; and draws the writer on the quad."""
        manifest = shipped(name)
        own = next(shader for shader in manifest["shaders"] if shader["name"] == writer)["axes"]
        manifest["shaders"].append({"name": "Decode", "source": "decode.usf", "entry": "main", "stage": "pixel",
                                    "axes": {axis: own[axis] for axis in axes}})
        self.write("m.json", manifest)
        self.write("decode.usf", reader)
        self.values = json.loads((ROOT / f"permutations/{name}.values").read_text())
        self.values["shaders"]["Decode"] = {"writer": writer, "textures": textures}
        self.writer = self.values["shaders"][writer] = {**self.values["shaders"][writer], "mesh": "quad", "set": {}, "textures": {}}
        self.chance = random.Random(writer)

    def uniform(self, name, count=1):
        values = self.writer["set"][name] = [self.chance.uniform(0.3, 1) for _ in range(count)]
        return values if count > 1 else values[0]

    def noise(self, name):
        pixels = [[self.chance.randrange(256) for _ in range(4)] for _ in range(SIZE * SIZE)]
        self.write(f"{name}.png", png([pixels[at:at + SIZE] for at in range(0, len(pixels), SIZE)]))
        self.writer["textures"][name] = f"{name}.png"
        return [[byte / 255 for byte in pixel] for pixel in pixels]

    def normals(self, texture, strength, facing):
        """Spreads the normals round a direction whose z has the sign of `facing`."""
        normal = unit([self.chance.uniform(-1, 1), self.chance.uniform(-1, 1), facing])
        tangent = unit(cross(normal, [0, 1, 0]))
        self.writer["set"].update({"TEXCOORD1": normal, "TEXCOORD2": tangent + [1], strength: 0.7})
        slopes = [[(2 * part - 1) * 0.7 for part in pixel[:2]] for pixel in self.noise(texture)]
        return [[x * t + y * b + math.sqrt(1 - x * x - y * y) * n for t, b, n in zip(tangent, cross(normal, tangent), normal)]
                for x, y in slopes]

    def decoded(self, defines):
        self.write("m.values", self.values)
        found = self.draw("m.json", "--shader", "Decode", *define_flags(defines), size=SIZE)
        return list(zip(*(target["pixels"] for target in found["targets"])))


class Unreal(RoundTrip):
    READER = """
        #include "/Engine/Private/GBufferReaders.ush"
        struct O { float4 t[7] : SV_Target0; };
        O main(float2 UV : TEXCOORD0, float4 P : SV_Position)
        {
            FGBufferData G = READ;
            O o = { { float4(G.WorldNormal, G.PerObjectGBufferData), float4(G.Metallic, G.Specular, G.Roughness, G.ShadingModelID),
                    float4(G.BaseColor, G.GBufferAO), G.CustomData, G.PrecomputedShadowFactors, G.CellA,
                    float4(G.IndirectIrradiance, G.DeviceZ, 0, 0) } };
            return o;
        }"""
    WAYS = ["GetGBufferData(UV)", "GetGBufferDataUint(uint2(P.xy))", "GetGBufferDataMS(int2(P.xy), 2)"]
    # The model's number, its other switches, and its custom data from the subsurface tint, opacity and emissive colour.
    CASES = [
        ("DEFAULT_LIT", 1, {"SELECTIVE_BASEPASS_OUTPUTS": 1}, lambda tint, opacity, glow: [0] * 4),
        ("DEFAULT_LIT", 1, {"USE_RED_CUSTOM_DATA": 1, "GBUFFER_HAS_VELOCITY": 1}, lambda tint, opacity, glow: [0, 0, 0, tint[2]]),
        ("DEFAULT_LIT", 1, {"USE_RED_CUSTOM_DATA_POINTLIGHT": 1, "GBUFFER_HAS_PRECSHADOWFACTOR": 1}, lambda tint, opacity, glow: glow + [0]),
        ("UNLIT", 0, {"USE_RED_CUSTOM_DATA": 1, "SELECTIVE_BASEPASS_OUTPUTS": 1, "GBUFFER_HAS_PRECSHADOWFACTOR": 1},
         lambda tint, opacity, glow: [0, 0, 0, tint[2]]),
        ("UNLIT", 0, {"USE_RED_CUSTOM_DATA_POINTLIGHT": 1}, lambda tint, opacity, glow: glow + [0]),
        ("SUBSURFACE", 2, {"GBUFFER_HAS_VELOCITY": 1, "GBUFFER_HAS_PRECSHADOWFACTOR": 1},
         lambda tint, opacity, glow: [math.sqrt(part) for part in tint[:3]] + [opacity]),
        ("SUBSURFACE_PROFILE", 4, {}, lambda tint, opacity, glow: [tint[3], 0, 0, opacity]),
    ]

    def test_each_reader_gets_the_material_back(self):
        self.prepare("unreal", "BasePass", "", {}, ["model", "USE_RED_CUSTOM_DATA", "USE_RED_CUSTOM_DATA_POINTLIGHT", "GBUFFER_HAS_VELOCITY",
                                                    "GBUFFER_HAS_PRECSHADOWFACTOR", "SELECTIVE_BASEPASS_OUTPUTS"])
        for index, (model, number, defines, custom) in enumerate(self.CASES):
            with self.subTest(model=model, **defines):
                self.write("decode.usf", self.READER.replace("READ;", self.WAYS[index % 3] + ";"))
                self.compare(model, number, defines, custom, facing=(-1) ** index)

    def compare(self, model, number, defines, custom, facing):
        colour, tint, cell = (self.uniform(name, 4) for name in ("BaseColorTint", "SubsurfaceTint", "CellParameters"))
        metallic, specular, roughness = (self.uniform(f"{name}Scale") for name in ("Metallic", "Specular", "Roughness"))
        glow = self.uniform("EmissiveTint", 3)
        flags = self.writer["set"]["Primitive.PerObjectGBufferData"] = self.chance.randrange(4)
        self.writer["set"]["MaterialSampler"] = self.writer["set"]["Primitive.LightmapSampler"] = "nearest"
        maps = [self.noise(f"{name}Texture") for name in
                ("BaseColor", "OcclusionRoughnessMetallic", "Emissive", "Cell", "Primitive.Lightmap", "Primitive.StaticShadow")]
        normals = self.normals("NormalTexture", "NormalStrength", facing)
        is_static = defines.get("GBUFFER_HAS_PRECSHADOWFACTOR") and number
        is_selective = defines.get("SELECTIVE_BASEPASS_OUTPUTS")
        pixels = self.decoded({f"MATERIAL_SHADINGMODEL_{model}": 1, **defines})
        for found, normal, base, masks, emissive, cells, light, shadow in zip(pixels, normals, *maps, strict=True):
            self.assertEqual((found[1][3], found[6][1]), (number, 0.5))
            self.assertNear(found[3], custom(tint, base[3] * colour[3], times(emissive, glow)), BYTE, "custom data")
            self.assertNear(found[4], shadow if is_static else [1] * 4, 1e-6, "shadow factors")
            if number or not is_selective:
                self.assertNear(found[5], times(cells, cell), BYTE, "CellA")
            if not number:
                continue
            self.assertNear(found[0], normal + [flags], 2 / 1023, "normal")
            self.assertNear(found[1][:3], [masks[2] * metallic, specular, masks[1] * roughness], BYTE, "surface")
            self.assertNear(found[2][:3], times(base, colour)[:3], SRGB_STEP, "base colour")
            irradiance = sum(times(light, [0.2126, 0.7152, 0.0722])) * masks[0]
            self.assertNear([found[2][3], found[6][0]], [1, irradiance] if is_static else [masks[0], 1], 3 * BYTE, "indirect light")


class Urp(RoundTrip):
    READER = """
        #include "/URP/ShaderLibrary/GBufferInput.hlsl"
        struct O { float4 t[6] : SV_Target0; };
        O main(float4 p : SV_Position)
        {
            GBufferData d = LoadGBuffer(int2(p.xy));
            O o = { { float4(d.normalWS, 0), float4(d.brdf.diffuse, d.occlusion), float4(d.brdf.specular, d.brdf.smoothness),
                    float4(d.materialType, d.materialFlags, d.renderingLayers >> 16, d.renderingLayers & 65535),
                    float4(d.bakedLighting, d.depth), d.shadowMask } };
            return o;
        }"""
    TEXTURES = {"_GBuffer0": "@GBuffer0", "_GBuffer1": "@GBuffer1", "_GBuffer2": "@GBuffer2", "_LightingTexture": "@Lighting",
                "_DepthAsColorTexture": "@DepthAsColor", "_RenderingLayerMaskTexture": "@RenderingLayerMask",
                "_ShadowMaskTexture": "@ShadowMask", "_CameraDepthTexture": "@depth", "_CameraStencilTexture": "@stencil"}
    AXES = ["_GBUFFER_NORMALS_OCT", "_RENDER_PASS_ENABLED", "_WRITE_RENDERING_LAYERS", "mixed_lighting"]

    def test_lit(self):
        self.prepare("urp", "Lit", self.READER, self.TEXTURES, self.AXES + ["_SPECULAR_SETUP"])
        self.compare(0x20, 1)
        self.compare(0x20, -1, "_SPECULAR_SETUP", "_WRITE_RENDERING_LAYERS", "LIGHTMAP_SHADOW_MIXING")
        self.compare(0x20, 1, "_GBUFFER_NORMALS_OCT", "_SPECULAR_SETUP", "_RENDER_PASS_ENABLED")
        self.compare(0x20, -1, "_GBUFFER_NORMALS_OCT", "_RENDER_PASS_ENABLED", "_WRITE_RENDERING_LAYERS", "SHADOWS_SHADOWMASK")

    def test_simple_lit(self):
        self.prepare("urp", "SimpleLit", self.READER, self.TEXTURES, self.AXES)
        self.compare(0x40, 1, "_RENDER_PASS_ENABLED", "SHADOWS_SHADOWMASK")
        self.compare(0x40, -1, "_GBUFFER_NORMALS_OCT")

    def compare(self, material, facing, *keywords):
        colour, shine, glow = self.uniform("_BaseColor", 4), self.uniform("_SpecColor", 3), self.uniform("_EmissionColor", 3)
        metallic, smoothness = self.uniform("_Metallic"), self.uniform("_Smoothness")
        layers, no_shadows = self.chance.getrandbits(32), self.chance.randrange(2)
        self.writer["set"].update(RenderingLayers=layers, _ReceiveShadowsOff=no_shadows, SkyColor=0, GroundColor=0,
                                  sampler_Material="nearest", sampler_Lightmap="nearest")
        self.writer["textures"]["_Lightmap"] = "black"
        maps = [self.noise(f"_{name}Map") for name in ("Base", "Gloss", "Occlusion", "Emission", "BakedShadow")]
        normals = self.normals("_NormalMap", "_NormalScale", facing)
        is_mixed = "LIGHTMAP_SHADOW_MIXING" in keywords or "SHADOWS_SHADOWMASK" in keywords
        flags = no_shadows + 4 * ("LIGHTMAP_SHADOW_MIXING" in keywords) + 8 * ("_SPECULAR_SETUP" in keywords)
        layers = layers if "_WRITE_RENDERING_LAYERS" in keywords else 2 ** 32 - 1
        pixels = self.decoded(dict.fromkeys(keywords, 1))
        for found, normal, base, gloss, occlusion, emission, shadow in zip(pixels, normals, *maps, strict=True):
            albedo, specular = times(base, colour)[:3], times(gloss, shine)
            kept = 1 if material == 0x40 else 1 - max(specular)
            if material == 0x20 and "_SPECULAR_SETUP" not in keywords:
                metal = gloss[0] * metallic
                kept, specular = 0.96 * (1 - metal), [0.04 + (part - 0.04) * metal for part in albedo]
            # Twelve bits for each of two coordinates must do far better than eight for each of three.
            self.assertNear(found[0][:3], normal, 0.0012 if "_GBUFFER_NORMALS_OCT" in keywords else 0.007, f"normal, {keywords}")
            self.assertNear(found[1], [part * kept for part in albedo] + [occlusion[1]], SRGB_STEP, f"diffuse, {keywords}")
            self.assertNear(found[2], specular + [gloss[3] * smoothness], SRGB_STEP, f"specular, {keywords}")
            self.assertEqual(found[3], [material, flags, layers >> 16, layers & 65535], keywords)
            self.assertNear(found[4], times(emission, glow) + [0.5], 1 / 64, f"lighting, {keywords}")
            self.assertNear(found[5], shadow if is_mixed else [1] * 4, 1e-6, f"shadow mask, {keywords}")
