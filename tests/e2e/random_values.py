"""Random expressions whose values are exact and defined.

An expression is of a family: whole, real or truth. Its type within the family is left to the compiler's rules for mixed operands.
Every real is a whole number of at most 31 in size, so that no operation rounds, even on halves.
"""

import collections
import random

from random_types import REALS, SIGNED, Number, Struct, is_bit_field

# `is_local` means that no function can reach it but through an argument.
Variable = collections.namedtuple("Variable", "name type is_writable is_local", defaults=(True, True))
EDGES = [0, 1, 2, 3, 7, 31, 32, 33, 255, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]


def either(tested, plain):
    """Two spellings of one meaning: for the compiler under test, and for an oracle that lacks the feature or gets it wrong."""
    return f"«{tested}¦{plain}»"


class Values:
    def __init__(self, seed, features):
        self.dice, self.features = random.Random(seed), features
        self.pick = self.dice.choice
        self.variables, self.buffers = [], []
        self.allows_effects = False
        wide, narrow = "64 bits" in features, "16 bits" in features
        self.kinds = {"whole": ["int", "uint"] * 2 + ["int64_t"] * ("signed 64 bits" in features) + ["uint64_t"] * wide
                               + ["int16_t", "uint16_t"] * narrow,
                      "real": ["float"] * 2 + ["double"] * wide + ["half"] * narrow, "truth": ["bool"]}

    def chance(self, odds, feature=None):
        return (feature is None or feature in self.features) and self.dice.random() < odds

    def any_family(self):
        return self.pick(["whole"] * 5 + ["real"] * 2 + ["truth"])

    def any_number(self):
        if self.chance(0.12, "vectors"):
            return Number(self.pick(["float", "float", "int", "uint"]), (self.pick([2, 2, 3]), self.pick([2, 3])))
        return Number(self.pick(self.kinds[self.any_family()]), (self.pick([2, 3, 4]),) if self.chance(0.35, "vectors") else ())

    def index(self, length, is_steady):
        """A steady index is the same before and after a call."""
        if self.chance(0.65):
            return str(self.dice.randrange(length))
        if is_steady or self.chance(0.6):
            return f"{self.pick([v.name for v in self.variables if not v.is_writable and v.type == Number('uint')])} % {length}u"
        return f"(uint){self.value('whole', (), 0)} % {length}u"

    def swizzle(self, type_, count, is_written):
        if len(type_.shape) == 1:
            names = self.pick(["xyzw", "rgba"])[:type_.shape[0]]
        else:
            prefix, first = self.pick([("_m", 0), ("_", 1)])
            names = [f"{prefix}{r + first}{c + first}" for r in range(type_.shape[0]) for c in range(type_.shape[1])]
        chosen = self.dice.sample(names, count) if is_written else self.dice.choices(names, k=count)
        return "." + "".join(chosen), Number(type_.kind, (count,) if count > 1 else ())

    def step(self, type_, is_steady):
        """Goes to one part of an aggregate, a matrix or a vector."""
        if isinstance(type_, Struct):
            return self.pick(type_.parts())
        if isinstance(type_, Number) and self.chance(0.5):
            return self.swizzle(type_, self.dice.randint(1, min(4, type_.shape[0] * sum(type_.shape[1:] or [1]))), True)
        parts = type_.parts()
        return f"[{self.index(len(parts), is_steady)}]", parts[0][1]

    def place(self, fits, is_written=False, is_steady=False, among=None):
        """A variable or a part of one whose type fits, with that type; or None."""
        roots = [v for v in (self.variables if among is None else among) if v.is_writable or not is_written]
        for _ in range(8 if roots else 0):
            text, type_, *_ = self.pick(roots)
            is_swizzled = False
            while type_.parts() and not (fits(type_) and self.chance(0.7)):
                step, part = self.step(type_, is_steady)
                if is_swizzled and (step[0] == "[" or "._" in text):
                    break
                is_swizzled = isinstance(type_, Number) and step[0] == "."
                text, type_ = text + step, part
            if fits(type_):
                return text, type_
        return None

    def literal(self, kind):
        if kind == "bool":
            return self.pick(["true", "false"])
        if kind in REALS:
            return f"(({kind}){self.dice.randint(-31, 31)}.0f)"
        if "64" in kind:
            return f"(({kind}){self.pick([self.dice.getrandbits(64), self.pick(EDGES) << 32, self.pick(EDGES)])}ull)"
        number = self.pick([self.pick(EDGES), self.dice.randrange(20), self.dice.getrandbits(32)])
        return f"{number}u" if kind == "uint" else f"(({kind}){number}u)"

    def converted(self, text, source, family):
        """Changes the family, within the range in which that is defined."""
        if source.family == family:
            return text
        if source.family == "whole" and family == "real":
            text = f"({text} % 32)"
        kinds = [kind for kind in self.kinds[family] if source.family != "real" or family != "whole" or kind in SIGNED]
        return f"(({Number(self.pick(kinds), source.shape).name}){text})"

    def leaf(self, family, shape):
        if self.buffers and not shape and family == "whole" and self.chance(0.15):
            return f"READ({self.pick(self.buffers)}, {self.index(61, True)})"
        found = not self.chance(0.15) and self.place(
            lambda t: isinstance(t, Number) and (t.shape == shape or len(shape) == 1 <= len(t.shape)))
        if not found:
            return self.built(Number(self.pick(self.kinds[family]), shape), 0) if shape else self.literal(self.pick(self.kinds[family]))
        text, type_ = found
        if type_.shape != shape:
            if "._" in text:
                return self.leaf(family, shape)
            step, type_ = self.swizzle(type_, shape[0], False)
            text += step
        # C++ promotes a narrow unsigned field to int.
        return self.converted(f"(({type_.kind}){text})" if is_bit_field(type_) else text, type_, family)

    def built(self, type_, depth):
        """A constructor, with its components in pieces of any size."""
        left, pieces = type_.shape[0] * sum(type_.shape[1:] or [1]), []
        while left:
            size = self.dice.randint(1, min(left, 3)) if depth or len(type_.shape) > 1 else 1
            pieces.append(self.value(type_.family, (size,) if size > 1 else (), max(depth - 1, 0)))
            left -= size
        return f"{type_.name}({', '.join(pieces)})"

    def exactly(self, type_, depth):
        if len(type_.shape) == 2:
            return self.matrix(type_, depth)
        return f"(({type_.name}){self.value(type_.family, type_.shape, depth)})"

    def assignable(self, type_, depth):
        """What converts to the type without a cast, or None."""
        if not isinstance(type_, Number):
            found = self.place(lambda t: t == type_)
            return found and found[0]
        if len(type_.shape) == 2 and self.chance(0.8):
            return self.matrix(type_, depth)
        family = self.any_family() if type_.family == "truth" else self.pick([type_.family] * 9 + ["truth"])
        return self.value(family, type_.shape if len(type_.shape) == 1 and self.chance(0.85) else (), depth)

    def matrix(self, type_, depth):
        if depth and self.chance(0.2):
            return f"transpose({self.matrix(Number(type_.kind, type_.shape[::-1]), depth - 1)})"
        if depth and self.chance(0.5):
            right = self.matrix(type_, 0) if self.chance(0.6) else self.exactly(Number(type_.kind), 0)
            text = f"({self.matrix(type_, depth - 1)} {self.pick('+-*')} {right})"
            return f"clamp({text}, -31, 31)" if type_.family == "real" else text
        found = self.place(lambda t: t == type_)
        return found[0] if found else self.built(type_, 0)

    def operands(self, family, shape, depth):
        """Two, of which one may be a scalar, of a lower family, or a literal without a type."""
        first = self.value(family, shape, depth - 1)
        if self.chance(0.25):
            second = self.pick(["1", "2", "5", "(-3)", "31"] + ["2.0", "(-7.0)"] * (family == "real"))
        elif self.chance(0.15):
            second = f"({self.value('whole', (), 0)} % 32)" if family == "real" else self.value("truth", (), depth - 1)
        else:
            second = self.value(family, self.pick([shape, shape, ()]), depth - 1)
        return self.pick([(first, second), (second, first)])

    def right_operand(self, sign, shape, depth):
        text = self.value("whole", shape, depth)
        if sign in ("/", "%"):
            return self.pick([f"(({text} & 7) + 1)", f"(-2 - ({text} & 7))"])
        return f"({text} & 15)" if sign in ("<<", ">>") and "any shift" not in self.features else text

    def whole(self, shape, depth):
        type_ = Number(self.pick(self.kinds["whole"]), shape)
        if self.chance(0.5):
            sign = f" {self.pick('+-*+-*&|^')} "
            return f"({sign.join(self.operands('whole', shape, depth))})"
        if self.chance(0.5):
            sign = self.pick(["/", "%", "<<", ">>"])
            return f"({self.value('whole', shape, depth - 1)} {sign} {self.right_operand(sign, self.pick([shape, ()]), depth - 1)})"
        if self.chance(0.3):
            return f"({self.pick('-~')}{self.value('whole', shape, depth - 1)})"
        if self.chance(0.3):
            return f"{self.pick(['min', 'max'])}({self.exactly(type_, depth - 1)}, {self.exactly(type_, 0)})"
        if self.chance(0.4, "vectors"):
            word, vector = Number(self.pick(["int", "uint"]), shape), Number(self.pick(["int", "uint"]), (self.pick([2, 3]),))
            if not shape and self.chance(0.3):
                return f"dot({self.exactly(vector, depth - 1)}, {self.exactly(vector, 0)})"
            name = self.pick(["countbits", "firstbitlow", "firstbithigh", "asint", "asuint"] + ["abs", "sign"] * (word.kind == "int"))
            return f"{name}({self.exactly(word, depth - 1)})"
        if self.chance(0.3):
            return f"(({Number('int', shape).name})({self.value('real', shape, depth - 1)} * 0.75f))"
        return self.exactly(type_, depth - 1)

    def real(self, shape, depth):
        type_ = Number(self.pick(self.kinds["real"]), shape)
        if shape and shape[0] < 4 and self.chance(0.3):
            inner = self.pick([2, 3])
            vector = self.exactly(Number("float", (inner,)), 0)
            pair = ((vector, self.matrix(Number("float", (inner, *shape)), depth - 1)) if self.chance(0.5) else
                    (self.matrix(Number("float", (*shape, inner)), depth - 1), vector))
            return f"clamp(mul({', '.join(pair)}), -31, 31)"
        if self.chance(0.6):
            sign = self.pick([" + ", " - ", " * "])
            return f"clamp({sign.join(self.operands('real', shape, depth))}, -31, 31)"
        if self.chance(0.4):
            return f"{self.pick(['floor', 'ceil', 'trunc'])}({self.exactly(Number('float', shape), depth - 1)} * 0.25f)"
        return f"(-{self.exactly(type_, depth - 1)})"

    def truth(self, shape, depth):
        if self.chance(0.6):
            sign = self.pick([" < ", " <= ", " > ", " >= ", " == ", " != "])
            return f"({sign.join(self.operands(self.pick(['whole', 'whole', 'real']), shape, depth))})"
        if not shape and self.chance(0.25, "vectors"):
            return f"{self.pick(['any', 'all'])}({self.value(self.any_family(), (self.pick([2, 3]),), depth - 1)})"
        if self.chance(0.2):
            return f"(!{self.value(self.any_family(), shape, depth - 1)})"
        left, right = (self.value("truth", shape, depth - 1) for _ in range(2))
        if shape and "2021" in self.features:
            return f"{self.pick(['and', 'or'])}({left}, {right})"
        return f"({left} {self.pick(['&&', '||'])} {right})"

    def choice(self, family, shape, depth):
        type_, by_lane = Number(self.pick(self.kinds[family]), shape), shape and self.chance(0.5)
        test = self.value("truth", shape if by_lane else (), depth - 1)
        yes, no = (self.exactly(type_, depth - 1) if by_lane else self.value(family, shape, depth - 1) for _ in range(2))
        return f"select({test}, {yes}, {no})" if by_lane and "2021" in self.features else f"({test} ? {yes} : {no})"

    def effect(self):
        """A whole scalar whose evaluation writes something, or None."""
        found = self.place(lambda t: isinstance(t, Number) and t.family == "whole" and not t.shape and not t.bits, True, True)
        if not found:
            return None
        text = found[0]
        return self.pick([f"({text} += 3)", f"({text} = k)"] + [f"({text}++)", f"(--{text})"] * ("." not in text))

    def value(self, family, shape=(), depth=2):
        if self.allows_effects and family == "whole" and not shape and self.chance(0.1) and (text := self.effect()):
            return text
        if depth <= 0 or self.chance(0.15):
            return self.leaf(family, shape)
        if self.chance(0.12):
            return self.choice(family, shape, depth)
        if shape and self.chance(0.15):
            return self.built(Number(self.pick(self.kinds[family]), shape), depth)
        return getattr(self, family)(shape, depth)
