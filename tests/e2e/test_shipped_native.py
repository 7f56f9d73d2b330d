"""The shipped families mean the same through the native front end as through glslang: in pixels, and in verdicts."""

import random

import families
from drawing import DrawingCase, channel_bits, shipped, to_srgb
from harness import ROOT

FRONT_ENDS = ("glslang", "native")


def distance(format_, channel, one, other):
    """In steps of the format. Two compiles may round either way, and a 32-bit float may differ in its last bits."""
    bits, kind = channel_bits(format_)[channel], format_.split("_")[1]
    if kind in ("UINT", "SINT"):
        return 0 if one == other else float("inf")
    if kind.endswith("FLOAT"):
        return abs(one - other) / max(abs(one), abs(other), 2 ** -10) * 2 ** {32: 12, 16: 10, 11: 6, 10: 5}[bits]
    curve = to_srgb if kind == "SRGB" and channel < 3 else float
    return abs(curve(one) - curve(other)) * (2 ** (bits - (kind == "SNORM")) - 1)


class Pixels(DrawingCase):
    def compare(self, manifest, flags):
        ours, theirs = (self.draw(manifest, *flags, "--front-end", front_end, size=16) for front_end in FRONT_ENDS)
        self.assertEqual(ours["drawn"], theirs["drawn"])
        for one, other in zip(ours["targets"], theirs["targets"], strict=True):
            for pixel, twin in zip(one["pixels"], other["pixels"], strict=True):
                self.assertEqual([value is None for value in pixel], [value is None for value in twin], one["name"])
                steps = [distance(one["format"], channel, pixel[channel], twin[channel])
                         for channel in channel_bits(one["format"]) if pixel[channel] is not None]
                self.assertLess(max(steps, default=0), 1.5, (one["name"], pixel, twin))

    def test_a_permutation_of_each_pixel_shader_draws_the_same(self):
        for name in "unreal", "urp":
            manifest = ROOT / f"permutations/{name}.json"
            for shader in (shader["name"] for shader in shipped(name)["shaders"] if shader["stage"] == "pixel"):
                lines = self.shaderperm("list", manifest, "--shader", shader).stdout.splitlines()
                for seed in families.seeds(3 if len(lines) > 1000 else 1):
                    line = random.Random(f"{shader}{seed}").choice(lines)
                    with self.subTest(line, seed=seed):
                        self.compare(manifest, ["--shader", shader, *(f"-D{word}" for word in line.split()[1:])])


class Verdicts(DrawingCase):
    def compare(self, manifest, *flags, status):
        ours, theirs = ([{key: result.get(key) for key in ("shader", "contract", "verdict", "checked", "failing", "condition")}
                         for result in self.json("check", manifest, *flags, "--front-end", front_end, status=status)["results"]]
                        for front_end in FRONT_ENDS)
        self.assertTrue(ours)
        self.assertEqual(ours, theirs)

    def test_a_sample_of_each_family_is_proved_alike(self):
        for name in "unreal", "urp":
            with self.subTest(name):
                self.compare(ROOT / f"permutations/{name}.json", "--sample", 12 * len(families.seeds(1)), status=0)

    def test_the_broken_examples_fail_alike(self):
        for manifest in sorted((ROOT / "permutations/broken").glob("*.json")):
            with self.subTest(manifest.name):
                self.compare(manifest, status=1)
