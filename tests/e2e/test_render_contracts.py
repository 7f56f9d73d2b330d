"""Each `equals` contract that the shipped families prove holds in the pixels, under random uniforms and textures.

The value of a name or an expression comes from a probe: the preprocessed shader with its last `return` changed to return the names."""

import math
import random
import re

from drawing import DrawingCase, channel_bits, is_stored_as, png, shipped

SIZE = 12
PADDING = """
float4 Pad(float x) { return x; }
float4 Pad(float2 x) { return x.xyyy; }
float4 Pad(float3 x) { return x.xyzz; }
float4 Pad(float4 x) { return x; }
struct Probe { float4 t[%d] : SV_Target0; };
"""


def can_probe(contract):
    """The probe has no macros, and sees only the entry point's locals."""
    return "equals" in contract and "given" not in contract and not re.search(r"\w:\w|MATERIAL_|\bPI\b", str(contract["equals"]))


def make_probe(text, entry, names):
    head = re.search(rf"\w+\s+{entry}\s*(\([^)]*\))[^{{]*", text)
    body, returned = text[head.end():].rsplit("return", 1)
    assert "return" not in body and re.fullmatch(r"[^;]*;\s*}\s*", returned), "the entry must come last and return once"
    stores = "".join(f"probe.t[{slot}] = Pad({name});" for slot, name in enumerate(names))
    stores = re.sub(r"\b(View|Primitive|GBuffers)\.", r"\1_", stores)
    return f"{text[:head.start()]}{PADDING % len(names)}Probe main{head[1]}{body}Probe probe; {stores} return probe; }}"


class ShippedContracts(DrawingCase):
    def cover(self, shader, contracts):
        """A few permutations, as flags, such that each contract is about one of them."""
        def lines(condition):
            return set(self.shaderperm("list", "m.json", "--shader", shader, "--only", condition).stdout.splitlines())

        about = {condition: lines(condition) for condition in {contract.get("when", "1") for contract in contracts}}
        while about:
            candidates = sorted(set().union(*about.values()))
            self.chance.shuffle(candidates)
            best = max(candidates, key=lambda line: sum(line in members for members in about.values()))
            about = {condition: members for condition, members in about.items() if best not in members}
            yield ["--shader", shader] + [f"-D{word}" for word in best.split()[1:]]

    def write_random_values(self, text):
        values = {"version": 1, "set": {}, "textures": {}}
        for block in re.findall(r"cbuffer[^{]*{([^}]*)}", text):
            for kind, rows, columns, name in re.findall(r"(float|u?int)(\d?)x?(\d?)\s+(\w+)\s*;", block):
                values["set"][name] = [self.chance.uniform(0.05, 1) if kind == "float" else self.chance.getrandbits(24) | 1
                                       for _ in range(int(rows or 1) * int(columns or 1))]
        for name in re.findall(r"Texture2D\s+(\w+)", text):
            self.write(f"{name}.png", png([[self.chance.randbytes(4) for _ in range(8)] for _ in range(8)]))
            values["textures"][name] = f"{name}.png"
        # Or else a masked material may discard everything.
        values["set"]["OpacityMaskClipValue"] = 0.02
        # Or else a decal's box misses the scene.
        values["set"]["WorldToDecal"] = [self.chance.uniform(0.01, 0.04) for _ in range(16)]
        self.write("random.values", values)

    def probe(self, text, entry, names):
        values = {}
        for group in (names[at:at + 8] for at in range(0, len(names), 8)):
            self.write("probe.usf", make_probe(text, entry, group))
            self.write("probe.json", {"version": 1, "shaders": [{"name": "P", "source": "probe.usf", "entry": "main", "stage": "pixel"}]})
            found = self.draw("probe.json", "--values=random.values", "--mesh=sphere", size=SIZE)
            values.update(zip(group, (target["pixels"] for target in found["targets"]), strict=True))
        return values

    def compare(self, contract, target, wanted):
        swizzle = contract["target"].partition(".")[2]
        channels = ["rgba".index(letter) for letter in swizzle] or sorted(channel_bits(target["format"]))
        for values, pixel in zip(wanted, target["pixels"], strict=True):
            if values[0] is None:
                self.assertEqual(pixel, [None] * 4)
                continue
            for value, channel in zip(values, channels):
                # The driver compiles the probe apart, and may round otherwise, which a 32-bit channel shows.
                self.assertTrue(is_stored_as(target["format"], channel, value, pixel[channel])
                                or math.isclose(value, pixel[channel], rel_tol=1e-5), (contract["name"], values, pixel))

    def check_permutation(self, shader, contracts, flags):
        """Returns the names of the contracts that were seen to hold."""
        results = {result["contract"]: result for result in self.json("check", "m.json", *flags)["results"]}
        proved = [contract for contract in contracts if results[contract["name"]]["checked"]]
        text = self.shaderperm("preprocess", "m.json", "-P", *flags).stdout
        self.write_random_values(text)
        found = self.draw("m.json", *flags, "--values=random.values", "--mesh=sphere", size=SIZE)
        self.assertGreaterEqual(found["drawn"], 20)
        names = sorted({contract["equals"] for contract in proved if isinstance(contract["equals"], str)})
        probed = self.probe(text, shader["entry"], names)
        is_drawn = [pixel[0] is not None for pixel in found["targets"][0]["pixels"]]
        for contract in proved:
            value = contract["equals"]
            if isinstance(value, str):
                wanted = probed[value]
                self.assertTrue(any(map(any, wanted)), f"{value} is 0 everywhere, which shows nothing")
            else:
                wanted = [(value if isinstance(value, list) else [value] * 4) if drawn else [None] for drawn in is_drawn]
            self.compare(contract, found["by_name"][contract["target"].partition(".")[0]], wanted)
        return {contract["name"] for contract in proved}

    def check_manifest(self, name):
        self.chance = random.Random(name)
        manifest = shipped(name)
        self.write("m.json", manifest)
        count = 0
        for shader in manifest["shaders"]:
            contracts = [contract for contract in shader.get("contracts", []) if can_probe(contract) and "reads" not in shader]
            seen = set()
            for flags in self.cover(shader["name"], contracts):
                seen |= self.check_permutation(shader, contracts, flags)
            self.assertEqual(seen, {contract["name"] for contract in contracts})
            count += len(seen)
        self.assertGreater(count, 15)

    def test_unreal(self):
        self.check_manifest("unreal")

    def test_urp(self):
        self.check_manifest("urp")
