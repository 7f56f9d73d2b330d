"""Builds a manifest with and without "specialize", and draws permutations from both."""

import itertools
import json
import random

from pipelines import CORNER, PipelineCase, describe_draw, stage_of
from programs import Program

FEEDER = CORNER + """struct Fed { float4 p : SV_Position; float4 a : TEXCOORD0; float4 b : TEXCOORD1; };
Fed main(uint id : SV_VertexID) { Fed f; f.p = Corner(id); f.a = f.p.xyyx * 0.3 + 0.61; f.b = f.a.wzyx * 2; return f; }"""


class Built:
    """A build folder, read as docs/formats.md describes it. A point is a position in each axis."""

    def __init__(self, folder):
        self.folder = folder
        self.shaders = {shader["name"]: shader for shader in json.loads((folder / "index.json").read_text())["shaders"]}

    def module(self, name, point):
        """Its number, or None if the point was not built."""
        words, at = self.shaders[name]["table"]["words"], self.shaders[name]["table"]["root"]
        while at % 2 == 0:
            at = words[at // 2 + 1 + point[words[at // 2]]]
        return at // 2 - 3 if at // 2 >= 3 else None

    def points(self, name):
        sizes = [range(len(axis.get("values") or axis["one_of"])) for axis in self.shaders[name]["axes"]]
        return [point for point in itertools.product(*sizes) if self.module(name, point) is not None]

    def stage(self, name, point=()):
        shader = self.shaders[name]
        constants = [{"id": axis["constant"]["id"], "value": axis["constant"]["values"][choice]}
                     for axis, choice in zip(shader["axes"], point) if "constant" in axis]
        return stage_of(self.folder, shader["modules"][self.module(name, point)], constants)


class SpecializedCase(PipelineCase):
    def built(self, manifest, folder, *flags):
        self.shaderperm("build", self.write(f"{folder}.json", manifest), "-o", folder, *flags)
        return Built(self.folder / folder)

    def both(self, shaders, specialize="all", targets=("spirv",), **top):
        """`shaders` has a source and axes for each pixel shader's name. Gives the lifted build, and the direct one."""
        listed = [{"name": "Feeder", "source": self.write("feeder.usf", FEEDER).name, "stage": "vertex"}]
        listed += [{"name": name, "source": self.write(f"{name}.usf", source).name, "stage": "pixel", "axes": axes}
                   for name, (source, axes) in shaders.items()]
        manifest = {"version": 1, "front_end": "native", "targets": list(targets), **top, "shaders": listed}
        return self.built({**manifest, "specialize": specialize}, "lifted"), self.built(manifest, "direct")

    def draws(self, build, cases):
        return [describe_draw([build.stage("Feeder"), build.stage(name, point)]) for name, point in cases]

    def assertDrawAlike(self, lifted, direct, cases):
        expected = self.vulkan(self.draws(direct, cases))
        for case, words, wanted in zip(cases, self.vulkan(self.draws(lifted, cases)), expected, strict=True):
            self.assertSamePixels(words, wanted, case)
        return expected


AXES = {"A": [0, 1], "B": [1, 2, 5], "C": [None, 1], "kind": {"one_of": [None, "K1", "K2"]}, "T": ["uint", "int"]}
CONDITIONS = ["A", "!A", "B == 2", "B > 1", "defined(C)", "A && B != 5", "A || defined(K1)", "defined(K2)", "!defined(K1) && B < 5"]


def defines_of(point):
    chosen = {}
    for (name, values), choice in zip(AXES.items(), point):
        chosen.update({values["one_of"][choice]: 1} if name == "kind" else {name: values[choice]})
    return {name: value for name, value in chosen.items() if name and value is not None}


class RandomFamily(Program):
    """A random program that is both HLSL and C++, with #if in every place that can have one."""

    def __init__(self, seed):
        self.cuts = random.Random(-seed - 1)
        super().__init__(seed)
        self.member = self.cuts.choice(CONDITIONS)
        self.text = self.text.replace("struct State { uint n;", "struct State { uint n;" + self.either("uint extra;", when=self.member))
        self.text = self.text.replace("{ State s; ", "{ State s; " + self.either("s.extra = k ^ 9u;", when=self.member))
        self.text = self.text.replace("uint Sum(State s) { return ", "uint Sum(State s) { return " + self.either("s.extra +", when=self.member))
        wide = self.cuts.choice(CONDITIONS)
        self.text = (self.either("#define SCALE 3u", "#define SCALE (B * 7)") + self.either("#define MORE(x) , x", "#define MORE(x)", wide)
                     + self.either("uint Twist(uint k MORE(uint m)) { return k * 5u" + self.either("+ m", when=wide) + "; }",
                                   "uint Twist(uint k MORE(uint m)) { T v = T(k); return uint(v >> 3); }") + self.text)

    def either(self, first, second="", when=None):
        return f"\n#if {when or self.cuts.choice(CONDITIONS)}\n{first}\n#else\n{second}\n#endif\n"

    def value(self, depth=2):
        pick, plain = self.cuts.random(), super().value(depth)
        if pick < 0.06:
            return f"({plain} {self.cuts.choice('+*^')} {self.cuts.choice(['B', 'A', 'SCALE', '(B << A)', '(A ? B : 9)', '(B / 2 - A)'])})"
        if pick < 0.09 and depth:
            return f"({plain}" + "".join(self.either(f"{self.cuts.choice('+-*^')} {self.place()}") for _ in range(2)) + ")"
        return f"Twist({plain} MORE({self.place()}))" if pick < 0.11 else plain

    def test(self, odds=3):
        plain = super().test(odds)
        return self.cuts.choice(["A", "B > 1", f"A && {plain}", f"B == 5 || {plain}"]) if self.cuts.random() < 0.15 else plain

    def statement(self, depth, jumps):
        pick, plain = self.cuts.random(), super().statement(depth, jumps)
        if pick < 0.15:
            return self.either(plain, super().statement(0, jumps) if pick < 0.07 else "")
        if pick < 0.19:
            return f"{{ {self.either(f'T w = T({self.value()});', 'uint w = b;')} {plain} a += uint(w >> 1); }}"
        if pick < 0.22:
            return f"for (uint round = 0u; round < B; round++) {self.place()} += round + {self.value(1)};"
        return self.either(f"if ({self.test(2)}) {self.cuts.choice([self.leave(), *jumps, 'discard;'])}") + plain if pick < 0.26 else plain
