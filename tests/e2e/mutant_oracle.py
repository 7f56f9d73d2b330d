"""What a mutant of the shader library changes, found by running its pixel shaders before and after.

GNU cpp expands every valid permutation, and hlsl_machine runs each distinct text. Readers are given what the
unchanged writers stored. A change is one of

    DATA     a stored channel, a discard, or a value that a reader decodes
    LIGHT    only the colour that light gives: the light target while a light is on, or a reader's output
    NOTHING
"""

import collections
import dataclasses
import functools
import json
import math
import posixpath
import random
import re
import subprocess
import zlib

import gnu_cpp
import mutants
from drawing import channel_bits
from families import meets, permutations
from harness import ROOT
from hlsl_machine import Machine

DATA, LIGHT, NOTHING = "data", "light", "nothing"
LIGHT_TARGETS = ("SceneColor", "Lighting")
LIGHTS = re.compile(r"(Sky|Ground|Light)Color|Lightmap(Texture)?\b")
# The locals of each reader's entry point that hold what it decoded.
DECODED = {"Outline": ["GBuffer", "OutlineID"], "CharaGlow": ["Mask"], "PointLight": ["GBuffer", "ShadowColor"],
           "VisualizeGBuffer": ["Value"], "DeferredLighting": ["data"]}
# The debug view's palette for shading models is a colour, and no stored value.
VIEWS, PALETTE = range(30), 22
STENCILS = {"Lit": 0x21, "SimpleLit": 0x41}
SEEDS, SIZE = range(4), 16


@functools.cache
def noise(*key):
    return random.Random(zlib.crc32(repr(key).encode())).uniform(0.1, 0.9)


def stored(format_, lanes):
    """What a target keeps. NaN is None, so that it equals itself."""
    kind, kept = format_.split("_")[1], []
    for lane, (_, bits) in zip(lanes, sorted(channel_bits(format_).items())):
        if kind in ("UNORM", "SRGB", "SNORM") and not math.isnan(lane):
            steps = 2 ** (bits - (kind == "SNORM")) - 1
            lane = round(min(max(lane, -(kind == "SNORM")), 1) * steps) / steps
        kept.append(lane)
    return settled(kept)


def settled(value):
    if isinstance(value, dict):
        return tuple(settled(member) for name, member in value.items() if name != "@")
    if isinstance(value, (tuple, list)):
        return tuple(map(settled, value))
    return None if math.isnan(value) else round(value, 6)


@dataclasses.dataclass(frozen=True)
class Material:
    """Random inputs, uniforms and textures. Between them, the seeds take both sides of each test."""
    seed: int
    is_dark: bool = False

    def lane(self, kind, path):
        if kind != "float":
            return self.seed % 2 * 3 if kind != "bool" else self.seed % 2 == 0
        if re.search(r"(?i)(normal|tangent)(WS)?\.\d", path):
            return noise(self.seed, path) * (-1) ** (self.seed >> path.endswith("2"))
        if path.startswith("OpacityMask") or (path.startswith("WorldToDecal") and self.seed < 3):
            return noise(self.seed, path) / 64 + (self.seed == 3)
        return 0.0 if self.is_dark and LIGHTS.search(path) else noise(self.seed, path)

    def texel(self, texture, _, arguments):
        return tuple(0.0 if self.is_dark and LIGHTS.search(texture) else noise(self.seed, texture, settled(arguments[0]), i)
                     for i in range(4))


@dataclasses.dataclass(frozen=True)
class Screen:
    """One writer's pixels. The first sample holds another than the rest, and so do the first row and column."""
    pixels: tuple
    stencil: int
    view: int

    def lane(self, kind, path):
        if kind != "float":
            return self.view if path.startswith("SceneTextureId") else 2
        if re.match(r"In\.SvPosition|input\.positionCS", path):
            return 8.5
        return 8.5 / SIZE if re.match(r"(?i)\w+\.uv", path) else SIZE if "ViewSize" in path else noise(path)

    def texel(self, texture, method, arguments):
        is_edge = not all(lane >= (1 if method == "Load" else 1 / SIZE) for lane in arguments[0][:2])
        pixel = 2 if is_edge else int(method == "Load" and arguments[1:] == [(0,)])
        name = re.sub(r"^(GBuffers)?_(GBuffer(?=Vel))?|Texture\w*", "", texture)
        if name == "CameraStencil":
            return (0 if is_edge else self.stencil,)
        size = 1 if re.match("_.*(Depth|Layer|ScreenSpace)", texture) else 4
        garbage = tuple(noise(pixel, name, i) for i in range(size))
        return (dict(self.pixels[pixel]).get(name, ()) + garbage)[:size]


def expand(source, points):
    source += "".join(f"#undef {name}\n" for name in set(re.findall(r"#define (\w+)", source)))
    text = "".join(f"@next\n{gnu_cpp.define_lines(point)}{source}" + "".join(f"#undef {name}\n" for name in point) for point in points)
    done = subprocess.run([*gnu_cpp.CPP, "-w", "-ftrack-macro-expansion=0", "-"], input=text, capture_output=True, text=True, check=True)
    return done.stdout.split("@next")[1:]


class Pass:
    """One pixel shader of a family, with all its valid permutations."""

    def __init__(self, family, shader):
        self.family, self.shader, self.name = family, shader, shader["name"]
        self.source = shader["source"].split("/", 2)[2]
        buffers = {**family.manifest.get("uniform_buffers", {}), **shader.get("uniform_buffers", {})}
        self.buffers = re.compile(rf"\b({'|'.join(buffers) or '@'})\.")
        self.uniforms = {f"{buffer}_{member}": kind for buffer, keys in buffers.items() for member, kind in keys["members"].items()}
        self.files = set()
        self.join(self.source, family.texts, self.files)
        points = list(permutations(shader["axes"]).values())
        self.macros = set().union(*points)
        points = [point for point in points if all(meets(condition, point) for condition in shader.get("require", ()))]
        random.Random(0).shuffle(points)
        self.text = self.prepare(family.marked)
        self.valid = list(zip(points, expand(self.text, points)))

    def join(self, file, texts, seen):
        """One text for a file and its headers, so that one run of cpp can expand it many times."""
        def include(match):
            path = match[1].split("/", 2)[2] if match[1][0] == "/" else posixpath.join(posixpath.dirname(file), match[1])
            return self.join(posixpath.normpath(path), texts, seen)

        if file in seen:
            return ""
        seen.add(file)
        return re.sub(r'#include "(.*)"', include, re.sub(r" *//.*|#pragma once", "", texts[file]))

    def prepare(self, texts):
        source = self.buffers.sub(r"\1_", self.join(self.source, texts, set()))
        # Functions and macros that nothing uses would take most of the time.
        for pattern in [r"(?ms)^\w+ (\w+)\([^;{]*\n\{\n.*?^\}\n", r"(?m)^#define (\w+)(?:.*\\\n)*.*\n"] * 4:
            uses = collections.Counter(re.findall(r"\w+", source) + [self.shader["entry"]])
            source = re.sub(pattern, lambda match, uses=uses: match[0] * (uses[match[1]] > 1), source)
        return source

    def layout(self, point):
        def format_of(choices):
            return choices if isinstance(choices, str) else next(c["format"] for c in choices if meets(c.get("when", "1"), point))

        return tuple((target["name"], format_of(target["format"])) for target in self.family.manifest["layouts"][self.shader["layout"]]["targets"]
                     if meets(target.get("when", "1"), point))

    def run(self, text, layout, world, mutant=None):
        """The data, the light, and the sites that mattered."""
        machine = Machine(text, world, self.uniforms, mutant)
        inner, outputs = machine.draw(self.shader["entry"])
        targets = {layout[slot][0]: stored(layout[slot][1], lanes) for slot, lanes in outputs.items() if slot < len(layout)}
        if self.name in DECODED:
            data = settled([inner[name] for name in DECODED[self.name] if name in inner and world.view != PALETTE])
        elif machine.is_discarded:
            data = targets = None
        else:
            data = tuple((name, lanes[3:] if name in LIGHT_TARGETS and not world.is_dark else lanes) for name, lanes in targets.items())
        return data, targets, machine.sites

    def worlds(self, point):
        """For a reader: one paired writer for each shading model or set of flags, and for the debug view each number."""
        if self.name not in DECODED:
            return [*map(Material, SEEDS), Material(0, is_dark=True)]
        screens = {}
        for writer in (self.family.passes[name] for name in sorted({read["writer"] for read in self.shader["reads"]})):
            shared = self.macros & writer.macros
            for theirs, text in writer.valid:
                if all(theirs.get(name) == point.get(name) for name in shared):
                    pixels = writer.pixels(text, writer.layout(theirs))
                    for tag in (lanes[3] for name, lanes in pixels[0] if name in ("GBufferB", "GBuffer0")):
                        screens.setdefault((writer.name, tag), Screen(pixels, STENCILS.get(writer.name, 0), 0))
        screens = list(screens.values())
        if self.name != "VisualizeGBuffer":
            return screens
        return [dataclasses.replace(screens[(view + shift) % len(screens)], view=view)
                for view in VIEWS for shift in range(len(screens) if view in (4, PALETTE, 23, 25, 27) else 2)]

    @functools.cache
    def pixels(self, text, layout):
        return tuple(tuple((self.before(text, layout, Material(seed))[1] or {}).items()) for seed in (1, 0, 2))

    @functools.cache
    def before(self, text, layout, world):
        return self.run(text, layout, world)

    @functools.cached_property
    def draws(self):
        """For each distinct text and layout, a permutation and its worlds."""
        distinct = {(text, self.layout(point)): point for point, text in self.valid}
        return {key: (point, self.worlds(point)) for key, point in distinct.items()}

    def zeroed_draws(self, number):
        for (text, layout), (point, worlds) in self.draws.items():
            for world in worlds:
                if number in self.before(text, layout, world)[2]:
                    yield point, self.before(text, layout, world), self.run(text, layout, world, number)

    def edited_draws(self, texts):
        """A few permutations first, since most edits show in those."""
        seen, source = set(), self.prepare(texts)
        for batch in filter(None, (self.valid[:16], self.valid[16:160], self.valid[160:]) * (source != self.text)):
            for (point, old), new in zip(batch, expand(source, [point for point, _ in batch])):
                if old != new and (key := (old, new, layout := self.layout(point))) not in seen:
                    seen.add(key)
                    for world in self.draws[old, layout][1]:
                        try:
                            after = self.run(new, layout, world)
                        except (KeyError, AssertionError, TypeError, IndexError, ValueError):
                            after = "does not run", None
                        yield point, self.before(old, layout, world), after


class Family:
    def __init__(self, name):
        self.name, self.manifest = name, json.loads((ROOT / f"permutations/{name}.json").read_text())
        folder = ROOT / "shaderlib" / name
        self.texts = {str(path.relative_to(folder)): path.read_text() for path in sorted(folder.rglob("*.*"))}
        outputs = mutants.outputs_of_functions(self.texts.values())
        values = [mutant for file, text in self.texts.items() for mutant in mutants.value_mutants(file, text, outputs)]
        self.numbers = {mutant: number for number, mutant in enumerate(values)}
        self.marked = {file: self.mark(file) for file in self.texts}
        self.passes = {shader["name"]: Pass(self, shader) for shader in self.manifest["shaders"] if shader["stage"] == "pixel"}

    def mark(self, file):
        return mutants.with_sites(self.texts[file], [(number, mutant) for mutant, number in self.numbers.items() if mutant.file == file])

    def mutants(self):
        """Those in code that some pixel shader runs. A value that is always zero has none."""
        values = {}
        for one in self.passes.values():
            for (text, layout), (_, worlds) in one.draws.items():
                for world in worlds:
                    values.update(one.before(text, layout, world)[2])
        found = [dataclasses.replace(mutant, new=mutants.zero_like(values[number])) for mutant, number in self.numbers.items() if number in values]
        files = sorted(set().union(*(one.files for one in self.passes.values())))
        return found + [mutant for file in files for mutant in mutants.directive_mutants(file, self.texts[file])]

    def judge(self, mutant):
        """The change, and for DATA a shader and a permutation that show it."""
        number, change = self.numbers.get(dataclasses.replace(mutant, new=None)), NOTHING
        if number is None:
            # The sites move no directive, so the mutants of both texts come in one order.
            twins = (mutants.directive_mutants(mutant.file, texts[mutant.file]) for texts in (self.texts, self.marked))
            texts = {**self.marked, mutant.file: dict(zip(*twins, strict=True))[mutant].apply(self.marked[mutant.file])}
        for one in (one for one in self.passes.values() if mutant.file in one.files):
            for point, before, after in one.edited_draws(texts) if number is None else one.zeroed_draws(number):
                if before[0] != after[0]:
                    return DATA, one.name, point
                change = LIGHT if before[1] != after[1] else change
        return change, None, None
