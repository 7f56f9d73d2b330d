"""HLSL's types, as the generators of random programs see them."""

import dataclasses

REALS = ("half", "float", "double")
SIGNED = ("int16_t", "int", "int64_t")


@dataclasses.dataclass(frozen=True)
class Number:
    """A scalar, a vector or a matrix. With `bits`, a bit field."""
    kind: str
    shape: tuple = ()
    bits: int = 0

    @property
    def name(self):
        return self.kind + "x".join(map(str, self.shape))

    @property
    def family(self):
        return "real" if self.kind in REALS else "truth" if self.kind == "bool" else "whole"

    def parts(self):
        return [(f"[{i}]", Number(self.kind, self.shape[1:])) for i in range(self.shape[0])] if self.shape else []


@dataclasses.dataclass(frozen=True)
class Array:
    name: str
    element: object
    length: int

    def parts(self):
        return [(f"[{i}]", self.element) for i in range(self.length)]

    def definition(self):
        return f"typedef {self.element.name} {self.name}[{self.length}];"


@dataclasses.dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple

    def parts(self):
        return [(f".m{i}", field) for i, field in enumerate(self.fields)]

    def definition(self, methods=""):
        members = "".join(f"{field.name} m{i}{f' : {field.bits}' if is_bit_field(field) else ''}; " for i, field in enumerate(self.fields))
        return f"struct {self.name} {{ {members}{methods}}};"


def is_bit_field(type_):
    return isinstance(type_, Number) and type_.bits > 0


def holds_whole_matrix(type_):
    if isinstance(type_, Number):
        return len(type_.shape) == 2 and type_.family != "real"
    return any(holds_whole_matrix(part) for _, part in type_.parts())


def scalars(text, type_):
    """The spelling and the type of each scalar in a value."""
    return [found for step, part in type_.parts() for found in scalars(text + step, part)] or [(text, type_)]
