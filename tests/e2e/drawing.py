"""What the tests that draw share: `render` under the validation layer, pictures, and formats' precision."""

import array
import ast
import json
import math
import re
import struct
import zlib

from harness import ROOT, UNDER_WINE, Case

# Wine shows a program no Vulkan layers.
VALIDATE = () if UNDER_WINE else ("--validate",)


def png(rows, depth=8):
    """A PNG file from rows of RGBA pixels."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixel = struct.Struct(">4H" if depth == 16 else "4B")
    data = b"".join(b"\0" + b"".join(pixel.pack(*values) for values in row) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), depth, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def read_npy(path):
    """The pixels in reading order, each a list of four with None where there is no value."""
    data = path.read_bytes()
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    assert data[:8] == b"\x93NUMPY\1\0" and header["descr"] == "<f8" and start % 64 == 0
    values = [None if math.isnan(value) else value for value in array.array("d", data[start:])]
    assert len(values) == math.prod(header["shape"])
    return [values[at:at + 4] for at in range(0, len(values), 4)]


def shipped(name):
    """A manifest of permutations/, which can be written anywhere."""
    manifest = json.loads((ROOT / "permutations" / f"{name}.json").read_text())
    manifest["mounts"] = {key: str(ROOT / "permutations" / path) for key, path in manifest["mounts"].items()}
    return manifest


def listed(numbers):
    return ",".join(map(repr, numbers))


def to_srgb(value):
    return value * 12.92 if value <= 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055


def channel_bits(format_):
    return {"RGBA".index(letter): int(bits) for letter, bits in re.findall(r"([RGBA])(\d+)", format_.split("_")[0])}


def is_stored_as(format_, channel, written, read):
    """Whether Vulkan lets `written` come back as `read`: it may round to either neighbour."""
    bits, kind = channel_bits(format_)[channel], format_.split("_")[1]
    if read is None or kind in ("UINT", "SINT"):
        return read == written
    if kind == "SNORM":
        return abs(min(max(written, -1), 1) - read) < 1 / (2 ** (bits - 1) - 1)
    if kind in ("UNORM", "SRGB"):
        curve = to_srgb if kind == "SRGB" and channel < 3 else float
        return abs(curve(min(max(written, 0), 1)) - curve(read)) < 1 / (2 ** bits - 1)
    # Two compiles of one expression may differ in the last bits of a 32-bit float.
    places = {32: 20, 16: 10, 11: 6, 10: 5}[bits]
    written = max(written, 0) if kind == "UFLOAT" else written
    return abs(written - read) <= 2 ** -places * max(abs(written), 2 ** -14)


class DrawingCase(Case):
    def draw(self, manifest, *flags, size=3):
        """The JSON document. Each target gains "pixels", and "by_name" finds it."""
        found = self.json("render", manifest, "-o", "seen", *VALIDATE, "--npy", "--device", "llvmpipe",
                          "--size", size, *flags)
        for target in found["targets"]:
            target["pixels"] = read_npy(self.folder / target["npy"])
        found["by_name"] = {target["name"]: target for target in found["targets"]}
        return found

    def centres(self, source, *flags, **keys):
        return [target["centre"] for target in self.draw(self.family(source, **keys), *flags)["targets"]]

    def assertNear(self, found, wanted, within=1e-5, about=""):
        self.assertEqual(len(found), len(wanted), about)
        if not all(a == b or (None not in (a, b) and abs(a - b) <= within) for a, b in zip(found, wanted)):
            self.fail(f"{about}: {found} is not within {within} of {wanted}")
