"""Seeded shaders that load and store one random struct through each kind of buffer, under each layout."""

import random

from random_types import Array, Number, Struct, scalars

LAYOUTS = ["vulkan", "dx", "scalar", "gl"]
KINDS = ["float"] * 4 + ["int", "uint", "half", "uint16_t", "double", "int64_t"]
MOST_SCALARS = 24


def random_struct(dice, definitions, depth):
    def member():
        draw = dice.random()
        if depth and draw < 0.2:
            return random_struct(dice, definitions, depth - 1)
        if draw < 0.4:
            return Number(dice.choice(["float", "float", "float", "half", "double"]), (dice.randint(2, 4), dice.randint(2, 3)))
        return Number(dice.choice(KINDS), dice.choice([(), (), (2,), (3,), (3,), (4,)]))

    fields, text = [], ""
    for i in range(dice.randint(1, 4)):
        field, length = member(), dice.choice([0, 0, 0, 1, 2, 3])
        order = dice.choice(["", "row_major ", "column_major "]) if len(getattr(field, "shape", ())) == 2 else ""
        text += f"{order}{field.name} m{i}{f'[{length}]' * bool(length)}; "
        fields.append(Array("", field, length) if length else field)
    definitions.append(f"struct S{len(definitions)} {{ {text}}};\n")
    return Struct(f"S{len(definitions) - 1}", tuple(fields))


def shader(seed):
    """The source and its keys. It writes what it loaded to u0, and stores structs in u1."""
    dice = random.Random(seed)
    while True:
        definitions = []
        struct = random_struct(dice, definitions, 2)
        if len(scalars("", struct)) <= MOST_SCALARS:
            break
    name, layout, packing = struct.name, LAYOUTS[seed % 4], dice.choice(["column_major", "column_major", "row_major"])
    # Elsewhere DXC's SPIR-V lays out a struct in a byte buffer otherwise than its DXIL does, which we follow.
    has_bytes = layout in ("dx", "scalar") and "row_major" not in packing + "".join(definitions)
    raw = f"Bytes.Load<{name}>(one * 8)" if has_bytes else "Items[2]"
    constants, constant = dice.choice([(f"cbuffer C : register(b0) {{ float before; {name} inside; float after; }};", "inside"),
                                       (f"ConstantBuffer<{name}> C : register(b0);", "C")])
    loaded = dice.choice([constant, "Items[one]", raw])
    target, store = dice.choice([(f"RWStructuredBuffer<{name}>", "Target[one] = copy; Target[0] = Items[0];"),
                                 (f"RWStructuredBuffer<{name}>", "".join(f"Target[one]{cell} = copy{cell}; " for cell, _ in scalars("", struct))),
                                 ("RWByteAddressBuffer", f"Target.Store<{name}>(one * 8, copy);")][:2 + has_bytes])
    cells = [found for value in (constant, "Items[one]", "raw", "copy") for found in scalars(value, struct)]
    cells += [("after", Number("float"))] * (constant == "inside")
    bits = {"float": "asuint({})", "half": "asuint((float){})", "double": "asuint((float){})"}
    puts = "".join(f"Out[{i}] = {bits.get(type_.kind, '(uint){}').format(cell)};\n" for i, (cell, type_) in enumerate(cells))
    source = (f"{''.join(definitions)}{constants}\nStructuredBuffer<{name}> Items : register(t0);\nByteAddressBuffer Bytes : register(t1);\n"
              f"RWStructuredBuffer<uint> Out : register(u0);\n{target} Target : register(u1);\n"
              "[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {\nuint one = zero + 1;\n"
              f"{name} raw = {raw}, copy = {loaded};\n{store}\n{puts}}}\n")
    return source, {"buffer_layout": layout, "matrix_packing": packing, "native_16_bit_types": True}
