"""Draws a build's pipelines as an engine would: from `lookup` and the reflection alone.

Each resource and attribute holds numbers that follow from its name, so two builds that bind by name
get the same pixels, and one that binds the wrong thing does not.
"""

import functools
import json
import math
import pathlib
import random
import re
import struct
import sys

from dialect import LAVAPIPE
from harness import PROGRAM, Case, define_flags

DRAW_PIPELINE = pathlib.Path(PROGRAM).parent / "tests/tools/draw_pipeline"
OPENGL = pathlib.Path(__file__).with_name("opengl.py")
GLSL_VERSIONS = ["330", "450", "300es", "310es"]
# One triangle over the whole target, which faces the front.
CORNER = "float4 Corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }\n"
# At the far plane, which is the one depth that OpenGL and Vulkan map alike.
CORNERS = [-1, -1, 1, 1, 3, -1, 1, 1, -1, 3, 1, 1]


def word_of(number):
    return struct.unpack("I", struct.pack("f", number))[0]


def float_of(word):
    return struct.unpack("f", struct.pack("I", word))[0]


@functools.cache
def numbers_of(name, count, scalar="float"):
    """Eighths, which every sum and most products keep exact."""
    rng = random.Random(name)
    return [rng.randint(1, 8) / 8 if scalar == "float" else rng.randint(0, 2) for _ in range(count)]


def words_of(name, count, scalar="float"):
    return [word_of(number) if scalar == "float" else number for number in numbers_of(name, count, scalar)]


def shape_of(type_name):
    scalar, rows, columns = re.fullmatch(r"([a-z]+)(?:(\d)x)?(\d?)", type_name).groups()
    return scalar.replace("bool", "uint"), int(rows or 1), int(columns or 1)


def fill_members(words, members, start, given):
    for member in members:
        count = math.prod(length or 4 for length in member.get("array", [1]))
        stride = member.get("array_stride", 0) * (member.get("array", [1])[0] or 4) // count
        for element in range(min(count, 64)):
            at = start + member["offset"] + element * stride
            if "members" in member:
                fill_members(words, member["members"], at, given)
                continue
            scalar, rows, columns = shape_of(member["type"])
            values = words_of(f"{member['name']}{element or ''}", rows * columns, scalar)
            values = [word_of(number) for number in given[member["name"]]] if member["name"] in given else values
            steps = (4, member["matrix_stride"]) if member.get("major") == "column" else (member.get("matrix_stride", 0), 4)
            for lane, value in enumerate(values):
                words[(at + lane // columns * steps[0] + lane % columns * steps[1]) // 4] = value


def describe_resource(resource, given):
    """A structured buffer has four elements. A sampler with Clamp in its name clamps."""
    source = {**resource, **resource["spirv"], "clamps": int("Clamp" in resource["name"])}
    source.update({key: int(resource.get(key, 0)) for key in ("depth", "arrayed", "multisampled")})
    if "members" not in resource:
        return {**source, "words": words_of(resource["name"], 64, resource.get("type", "float"))}
    members = [{**member, "name": member["name"].replace("@data", resource["name"])} for member in resource["members"]]
    size = resource["size"] + 4 * members[-1].get("array_stride", 0)
    words = [0] * ((size + 15) // 16 * 4)
    fill_members(words, members, 0, given)
    return {**source, "words": words}


def describe_attributes(inputs):
    for each in inputs:
        scalar, rows, _ = shape_of(each["type"])
        for row in range(rows * ("location" in each)):
            # Off the eighths, so that no coordinate falls between two texels.
            numbers = CORNERS if each["semantic"] == "POSITION0" else [number + 0.0137 for number in numbers_of(each["semantic"], 12)]
            words = [word_of(number) for number in numbers] if scalar == "float" else words_of(each["semantic"], 12, scalar)
            yield {"location": each["location"] + row, "type": scalar, "words": words}


def describe_targets(outputs):
    written = {each["location"]: shape_of(each["type"]) for each in outputs if "location" in each}
    return [{"type": written[slot][0], "mask": 2 ** written[slot][2] - 1} if slot in written else {"type": "float", "mask": 0}
            for slot in range(max(written, default=0) + 1)]


def merge_layouts(stages):
    """For a build that has no layout of its own."""
    bindings, pushed = {}, []
    for stage in stages:
        for resource in stage["reflection"]["resources"]:
            entry = {"kind": resource["kind"], "count": resource["count"], **resource["spirv"], "stages": []}
            if resource["spirv"]:
                bindings.setdefault((entry["set"], entry["binding"]), entry)["stages"].append(stage["stage"])
            else:
                pushed = pushed or [{"offset": 0, "size": resource["size"], "stages": []}]
                pushed[0]["stages"].append(stage["stage"])
    return {"bindings": list(bindings.values()), "push_constants": pushed, "set_count": max((key[0] + 1 for key in bindings), default=0)}


def describe_draw(stages, layout=None, given=None):
    """`given` has the numbers of some members of buffers, by name."""
    reflections = [stage["reflection"] for stage in stages]
    # This lavapipe reads every descriptor of a set, so those that the permutation does not use get something too.
    idle = [{**binding, "name": "", "type": "float", "words": [0] * 4, "glsl": []} for binding in (layout or {}).get("bindings", [])]
    hull = next((each["tessellation"] for each in reflections if each["stage"] == "hull"), {})
    return {"stages": [{key: value for key, value in stage.items() if key != "reflection"} for stage in stages],
            "layout": layout or merge_layouts(stages),
            "resources": idle + [describe_resource(resource, given or {}) for each in reflections for resource in each["resources"]],
            "attributes": list(describe_attributes(reflections[0]["inputs"])),
            "targets": describe_targets(reflections[-1]["outputs"]),
            "patch_size": hull.get("input_control_points", 0)}


def stage_of(folder, module, constants=()):
    """From a module of the index."""
    reflection = json.loads((folder / module["reflection"]).read_text())
    return {"stage": reflection["stage"], "entry": reflection["entry"]["spirv"], "reflection": reflection, "constants": list(constants),
            **{target: str(folder / module[target]) for target in ("spirv", "glsl") if target in module}}


class PipelineCase(Case):
    def stage(self, name, defines=None, folder="out"):
        found = self.json("lookup", folder, "--shader", name, "--target", "reflection", *define_flags(defines or {}))
        index = json.loads((self.folder / folder / "index.json").read_text())
        modules = next(shader["modules"] for shader in index["shaders"] if shader["name"] == name)
        alike = [module for module in modules if found["path"].endswith(module["reflection"])]
        if len(alike) > 1:
            target = next(key for key in alike[0] if key != "reflection")
            path = str(self.lookup(folder, name, defines, target))
            alike = [module for module in alike if path.endswith(module[target])]
        return stage_of(self.folder / folder, alike[0], found.get("constants", ()))

    def layout(self, name, folder="out"):
        return json.loads((self.folder / self.json("lookup", folder, "--pipeline", name)["path"]).read_text())

    def run_draws(self, program, draws, *flags, status=0):
        """For each draw, the words of its targets."""
        env = {**self.env, "VK_ICD_FILENAMES": LAVAPIPE, "GALLIVM_PERF": "nopt", "MESA_SHADER_CACHE_DISABLE": "true",
               "LIBGL_ALWAYS_SOFTWARE": "1", "EGL_PLATFORM": "surfaceless"}
        done = self.tool(*program, self.write("draws.json", json.dumps(draws)), *flags, env=env, status=status)
        return [[int(word, 16) for word in line.split()[2:]] for line in done.stdout.splitlines()] if not status else done.stderr

    def vulkan(self, draws, *flags, **options):
        return self.run_draws([DRAW_PIPELINE], draws, *flags, **options)

    def opengl(self, draws, **options):
        return self.run_draws([sys.executable, OPENGL], draws, **options)

    def assertSamePixels(self, words, expected, what=None):
        """But for rounding, since two compilers may order arithmetic differently."""
        self.assertEqual(len(words), len(expected), what)
        for at, (word, other) in enumerate(zip(words, expected)):
            a, b = float_of(word), float_of(other)
            if word != other and not (math.isnan(a) and math.isnan(b)) and not (min(word, other) > 1 << 16 and math.isclose(a, b, rel_tol=2e-4, abs_tol=2e-5) or a == b):
                self.assertAlmostEqual(a, b, delta=2e-5 * (max(word, other) > 1 << 16), msg=f"word {at} of {what}")

    def assertColour(self, words, colour, what=None):
        """Every pixel of the one target."""
        self.assertSamePixels(words, [word_of(number) for number in colour] * 16, what)
