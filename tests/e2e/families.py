"""Seeded random families that strain a preprocessor. Their text is token soup, not HLSL.

Each seed switches on its own few features, so that no feature's errors hide all the others.
"""

import collections
import dataclasses
import itertools
import os
import random
import re

FEATURES = ("paste", "stringify", "variadic", "span", "tricks", "wide", "division", "include", "once",
            "missing", "counter", "line", "error", "require", "text_axis", "pragma")

HELPERS = """\
#define EMPTY
#define COMMA ,
#define OPEN (
#define CLOSE )
#define ID(x) x
#define DROP(x)
#define ALL(...) __VA_ARGS__
#define FIRST(x, ...) x
#define APPLY(f, ...) f(__VA_ARGS__)
#define LATER(f) f EMPTY
#define CAT(a, b) a ## b
#define XCAT(a, b) CAT(a, b)
#define STR(...) #__VA_ARGS__
#define XSTR(...) STR(__VA_ARGS__)
#define FOURTH(a, b, c, d, ...) d
#define COUNT(...) FOURTH(__VA_ARGS__, 3, 2, 1, 0)
#define HERE __LINE__
#define PICK(a, b) ((a) > (b) ? (a) : (b))
#define MIX(a, b) a - b
"""

WIDE_NUMBERS = ("0x7fffffffffffffff", "0xffffffffffffffff", "9223372036854775807", "18446744073709551615u",
                "(-9223372036854775807 - 1)", "0x80000000", "4294967296", "0xFFFFFFFFu", "1u", "0U", "2ull",
                "3L", "-1", "-7", "017", "0b101", "'a'", "'\\n'")
OPERATORS = ("+", "-", "*", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=", "==", "&&", "||", "&&", "||")
WORDS = ("p", "q", "r", "0", "1", "2", "+", "-", "<", "=", ".", "1.5f", "0.0.xxx", "1e+3", '"s, (t"', "[", "]")


def seeds(count):
    """The seeds of a test. SHADERPERM_SOAK=N runs N times as many; SHADERPERM_SEED=N just that one."""
    if "SHADERPERM_SEED" in os.environ:
        return [int(os.environ["SHADERPERM_SEED"])]
    return list(range(count * int(os.environ.get("SHADERPERM_SOAK", "1"))))


def axis_choices(name, axis):
    """What each value of a manifest's axis defines."""
    if isinstance(axis, dict):
        return [{} if macro is None else {macro: 1} for macro in axis["one_of"]]
    return [{} if value is None else {name: value} for value in axis]


def meets(condition, point):
    """Evaluates a manifest's condition on axes alone."""
    def compare(match):
        return str((str(point.get(match[1], "null")) == match[3].strip('"')) == (match[2] == "=="))

    condition = re.sub(r'(\w+) (==|!=) ("\w*"|null)', compare, condition)
    condition = re.sub(r"defined\((\w+)\)", lambda match: str(match[1] in point), condition)
    condition = re.sub(r"!(?!=)", " not ", condition).replace("&&", " and ").replace("||", " or ").strip()
    return bool(eval(condition, {}, collections.defaultdict(int, point)))  # noqa: S307


def permutations(axes):
    """Maps each point, a tuple of value indices, to its macros; the first axis changes slowest."""
    choices = [list(enumerate(axis_choices(name, axis))) for name, axis in axes.items()]
    return {tuple(index for index, _ in picked): {k: v for _, defines in picked for k, v in defines.items()}
            for picked in itertools.product(*choices)}


@dataclasses.dataclass
class Family:
    axes: dict
    files: dict  # path to text; the source is s.usf, and lib/ is an include folder
    require: list

    def manifest(self):
        shader = {"name": "S", "source": "s.usf", "entry": "main", "stage": "pixel",
                  "axes": self.axes, "require": self.require}
        return {"version": 1, "include_dirs": ["lib"], "shaders": [shader]}

    def __str__(self):
        files = "".join(f"--- {path}\n{text}" for path, text in self.files.items() if text)
        return f"axes: {self.axes}\nrequire: {self.require}\n{files}"


class Generator:
    """N0.. always expand to a sound #if operand. M0.. and V0.. (variadic) expand to anything."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.features = set(self.random.sample(FEATURES, self.random.randint(2, 6)))
        self.axes, self.number_axes, self.text_axes = {}, [], []
        self.numbers = [f"N{i}" for i in range(4)]
        self.arity = {f"M{i}": self.pick(None, None, 0, 1, 1, 2, 2) for i in range(5)}
        self.variadics = {"V0": 0, "V1": 1} if "variadic" in self.features else {}
        self.headers = []
        self.error_ids = itertools.count()

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability, feature=None):
        return (feature is None or feature in self.features) and self.random.random() < probability

    def add_axes(self):
        # These features cost a run of cpp for each permutation.
        limit = 8 if self.features & {"counter", "once", "missing"} else 36
        for index in range(self.random.randint(2, 5)):
            name, macros = f"A{index}", self.number_axes
            if self.chance(0.4, "text_axis"):
                axis = self.random.sample(["p", "q r", "", "M1", "p, q", "ID(M0)", "ID", None], self.pick(2, 3))
                macros = self.text_axes
            elif self.chance(0.3, "text_axis"):
                axis = self.random.sample(["1 + 1", "2u", "(3)", "0x10", "unknown", 0], 2)
            elif self.chance(0.2):
                axis = {"one_of": [f"{name}_X", f"{name}_Y", *self.pick([], [None], [f"{name}_Z"])]}
            else:
                axis = self.pick([0, 1], [0, 1], [1, 0], [None, 1], [None, 0, 1], [0, 1, 2], [-1, 0, 3], [2])
            if len(permutations({**self.axes, name: axis})) <= limit:
                self.axes[name] = axis
                macros += filter(None, axis["one_of"]) if isinstance(axis, dict) else [name]

    def operand(self):
        if self.chance(0.3, "wide"):
            return self.pick(*WIDE_NUMBERS)
        if self.chance(0.2):
            name = self.pick(*self.number_axes, *self.text_axes, *self.numbers, *self.arity)
            return self.pick(f"defined({name})", f"defined {name}")
        return self.value()

    def value(self):
        return self.pick(*self.number_axes * 3, *self.numbers, "0", "1", "2")

    def expression(self, depth=2):
        if depth == 0 or self.chance(0.2):
            return self.operand()
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        if self.chance(0.3, "division"):
            divisor = self.value()
            quotient = f"({left}) {self.pick('/', '%')} ({divisor})"
            return self.pick(f"(({divisor}) && {quotient})", f"(!({divisor}) || {quotient} > 1)",
                             f"(({divisor}) ? 12 / ({divisor}) : {right})", f"({left}) / (({divisor}) | 1)",
                             *[quotient] * self.chance(0.3))
        if self.chance(0.2, "wide"):
            return f"(({left}) {self.pick('<<', '>>')} (({right}) & 63))"
        if self.chance(0.1, "paste"):
            return f"XCAT(N, {self.pick('0', '1', 'SLOT')})"
        if self.chance(0.1):
            return f"{self.pick('PICK', 'MIX')}({self.pick(*self.number_axes, '1')}, {self.pick(*self.number_axes, '2')})"
        plain = f"{left} {self.pick(*OPERATORS)} {right}"
        return self.pick(plain, plain, plain, f"({plain})", f"!({plain})", f"{self.pick('-', '~', '!', '+')} {left}",
                         f"{left} ? {right} : {self.operand()}")

    def axis_test(self):
        name = self.pick(*self.number_axes or ["1"])
        return self.pick(name, f"!{name}", f"({name}) == 1", f"({name}) > 0")

    def condition(self):
        if self.chance(0.1, "include"):
            # Not absent.ush: cpp 12 silently skips a missing file that __has_include has asked for.
            return f"__has_include({self.pick(*self.header_names(), '<nowhere.ush>')}) && {self.axis_test()}"
        if self.chance(0.1, "counter"):
            return "__COUNTER__ & 1"
        return self.axis_test() if self.chance(0.4) else self.expression()

    def header_names(self):
        return ['"h0.ush"', '"h1.ush"', "<h2.ush>", '"h2.ush"', '"lib/../h0.ush"']

    def call(self, depth, parameters):
        name = self.pick(*self.arity, *self.variadics)
        count = self.variadics[name] + self.pick(0, 1, 2, 3) if name in self.variadics else self.arity[name]
        if count is None:
            return name
        arguments = [self.soup(depth - 1, parameters, self.pick(0, 1, 1, 1, 2)) for _ in range(count)]
        return f"{name}{self.pick('', '', ' ')}({self.pick(',', ', ').join(arguments)})"

    def pastable(self, parameters):
        return self.pick("p", "1", "", "EMPTY", "SLOT", *self.number_axes[:2], *parameters)

    def item(self, depth, parameters):
        if parameters and self.chance(0.35):
            return self.parameter_use(depth, parameters)
        if depth > 0:
            inner = self.soup(depth - 1, parameters, self.pick(1, 1, 2))
            if self.chance(0.2, "paste"):
                return f"{self.pick('CAT', 'XCAT', 'XCAT')}({self.pick('M', 'N', 'p', '')}, {self.pastable(parameters)})"
            if self.chance(0.2, "stringify"):
                return f"{self.pick('STR', 'XSTR', 'XSTR')}({inner})"
            if self.chance(0.25, "tricks"):
                return self.pick(f"ALL(LATER(ALL)({inner}))", f"LATER(ALL)({inner})", f"APPLY(ALL, {inner})",
                                 f"COUNT({inner} COMMA p)", f"ALL(ALL OPEN {inner} CLOSE)", f"ID(ALL)({inner})",
                                 f"FIRST(ALL, p)({inner})", f"DROP(({inner}))", f"ALL EMPTY ({inner})",
                                 f"COUNT({inner})", f"ALL({inner})(p)")
            if self.chance(0.5):
                return self.pick(self.call(depth, parameters), self.call(depth, parameters), f"({inner})")
        if self.chance(0.1, "counter"):
            return "__COUNTER__"
        return self.pick(*WORDS[:6], self.pick(*WORDS), *self.arity, *self.number_axes, *self.text_axes * 2, "N0", "N1")

    def parameter_use(self, depth, parameters):
        name = self.pick(*parameters)
        if self.chance(0.2, "stringify"):
            return f"#{name}"
        if self.chance(0.25, "paste"):
            return self.pick(f"p ## {name}", f"M ## {name}", f"{name} ## 1", f"{name} ## {self.pick(*parameters)}",
                             f"q ## {name} ## r")
        if "__VA_ARGS__" in parameters and self.chance(0.5):
            inner = self.pick("p", "M0", "", "(__VA_ARGS__)", f"q {name}", self.pick(*self.number_axes, "1"))
            return self.pick("(p , ## __VA_ARGS__)", f"__VA_OPT__({inner})", "(p __VA_OPT__(,) __VA_ARGS__)",
                             "COUNT(__VA_ARGS__)")
        return name

    def soup(self, depth, parameters=(), length=None):
        length = self.random.randint(1, 4) if length is None else length
        return " ".join(self.item(depth, parameters) for _ in range(length))

    def definition(self):
        if self.chance(0.35):
            name = self.pick(*self.numbers, *self.number_axes[:1])
            body = self.pick(self.expression(1), self.expression(1), self.value(), "3")
            # An axis is an argument of macros, which would expand the operand of a `defined`.
            head, body = name, body if name in self.numbers else self.pick("0", "1", "5")
            body = "1" if "defined" in body and self.features & {"paste"} else body
        else:
            name = self.pick(*self.arity, *self.variadics)
            if name in self.variadics:
                named = ["x"][:self.variadics[name]]
                head, parameters = f"{name}({', '.join([*named, '...'])})", [*named, "__VA_ARGS__"]
            else:
                count = self.pick(None, 1) if self.chance(0.15) else self.arity[name]
                parameters = ["x", "y"][:count or 0]
                head = name if count is None else f"{name}({', '.join(parameters)})"
            body = self.soup(1, parameters, self.pick(0, 1, 2, 2, 3))
        define = f"#define {head} {body}"
        return self.pick([f"#undef {name}", define], [f"#undef {name}", define], [define],
                         [f"#ifndef {name}", define, "#endif"])

    def spanning_call(self):
        def either(first, second):
            return [f"#if {self.condition()}", first, "#else", second, "#endif"]

        a, b, c = (self.soup(1, (), 1) for _ in range(3))
        name = self.pick("ALL", "COUNT", "FIRST", "ALL", *self.variadics, *["XSTR"] * ("stringify" in self.features))
        return self.pick([f"{name}({a}", *either(f", {b}", c), ") ;"],
                         [f"{name}({a},", *either(f"{b}) ;", f"({c})) ;")],
                         [*either(f"{name}({a},", f"COUNT({b}"), f"{c}) ;"],
                         [f"{name}(({a}", *either(f"), ({b}", f", {c}"), ")) ;"],
                         [name, *either(f"({a}) ;", f"{b} ;")],
                         [*either(name, "p"), f"({a}) ;"],
                         [name, "", f"({a},", f"{b}) ;"],
                         [f"{name}({a} N0", f"#if {self.condition()}", "#undef N0", "#define N0 4", "#endif", "N0) ;"])

    def include(self):
        names = [name for name in self.header_names() if any(header in name for header in self.headers)]
        if self.chance(0.15, "missing"):
            return [f"#if {self.axis_test()}", '#include "absent.ush"', "#endif"]
        if len(self.headers) == 3 and self.chance(0.2):
            return ["#include XSTR(XCAT(h, SLOT).ush)"]
        if self.chance(0.3):
            return ["#undef HEADER", f"#if {self.condition()}", f"#define HEADER {self.pick(*names)}", "#else",
                    f"#define HEADER {self.pick(*names)}", "#endif", "#include HEADER"]
        return [f"#include {self.pick(*names)}"]

    def branches(self, depth):
        name = self.pick(*self.number_axes, *self.text_axes, *self.numbers, *self.arity)
        lines = [self.pick(*[f"#if {self.condition()}"] * 4, f"#ifdef {name}", f"#ifndef {name}")]
        lines += self.block(depth - 1, self.pick(1, 2, 3))
        while self.chance(0.25):
            lines += [f"#elif {self.condition()}", *self.block(depth - 1, self.pick(1, 2))]
        if self.chance(0.5):
            lines += ["#else", *self.block(depth - 1, self.pick(1, 2))]
        return [*lines, "#endif"]

    def statement(self, depth):
        if depth > 0 and self.chance(0.35):
            return self.branches(depth)
        if self.headers and self.chance(0.2):
            return self.include()
        if self.chance(0.15, "span"):
            return self.spanning_call()
        if self.chance(0.07, "error"):
            return [f"#if ({self.axis_test()}) && ({self.condition()})", f"#error stop_{next(self.error_ids)}_", "#endif"]
        if self.chance(0.2, "line"):
            return self.pick(["__LINE__ HERE ID(__LINE__) ;"], ["__LINE__ ;"], [f"#line {self.pick(1, 70, 900)}"],
                             ['#line 40 "other.usf"', "__FILE__ ;"], ["#line XCAT(1, SLOT)"],
                             ["#if __LINE__ & 1", "odd ;", "#endif"], ["p /* two", "lines */ \\", "__LINE__ ;"])
        if self.chance(0.1, "pragma"):
            return [self.pick("#pragma pack_matrix(row_major)", "#pragma note M0 N0", "#", "#warning careful")]
        if self.chance(0.06):
            return [f"#undef {self.pick(*self.numbers, *self.arity, *self.number_axes[:1])}"]
        return self.definition() if self.chance(0.5) else [f"{self.soup(2)} ;"]

    def block(self, depth, length):
        return [line for _ in range(length) for line in self.statement(depth)]

    def header(self, name):
        lines = [f"in_{name} ;", *self.block(1, 3)]
        if self.chance(0.7, "once"):
            return self.pick(["#pragma once", *lines], [f"#if {self.axis_test()}", "#pragma once", "#endif", *lines])
        guard = [f"#ifndef GUARD_{name}", f"#define GUARD_{name}"]
        return self.pick(lines, [*guard, *lines, "#endif"], [*guard, *lines, "#else", "again ;", "#endif"],
                         [*guard, *lines, "#endif", f"#if {self.axis_test()}", f"#undef GUARD_{name}", "#endif"])

    def constraints(self):
        """Lines that derive macros, and conditions on them. No earlier error can change either."""
        if "require" not in self.features or "missing" in self.features:
            return [], []
        self.number_axes = self.number_axes[1:]  # the source may have redefined the first
        lines = [f"#if {self.axis_test()}", f"#define DERIVED {self.axis_test()}", "#endif",
                 f"#define SUM {self.axis_test()} + DERIVED"]
        options = ["!DERIVED", f"defined(DERIVED) || {self.axis_test()}", "SUM * 2 != 2",
                   f"PICK(SUM, 0) || {self.axis_test()}", f"!(({self.axis_test()}) && ({self.axis_test()}))"]
        return lines, self.random.sample(options, self.pick(1, 1, 2))

    def family(self):
        self.add_axes()
        files = {}
        if self.features & {"include", "once", "missing"}:
            for name, folder in (("h2", "lib/"), ("h1", ""), ("h0", "")):
                files[f"{folder}{name}.ush"] = self.header(name)
                self.headers.append(name)
        lines = [*HELPERS.splitlines(), f"#if {self.axis_test()}", "#define SLOT 1", "#else", "#define SLOT 0", "#endif"]
        for _ in range(5):
            lines += self.definition()
        lines += self.block(3, self.random.randint(6, 14))
        lines += [f"{self.call(2, ())} {self.soup(2)} ;" for _ in range(3)]
        derived, require = self.constraints()
        files["s.usf"] = lines + derived
        return Family(self.axes, {path: "\n".join(lines) + "\n" for path, lines in files.items()}, require)


def random_family(seed):
    return Generator(seed).family()


def shrink(family, still_fails):
    """Drops runs of lines, then words, for as long as the family still fails."""
    def shrink_parts(family, path, separator):
        parts = family.files[path].split(separator)
        for size in (16, 8, 5, 4, 3, 2, 1):
            for start in range(len(parts) - size, -1, -1 if size < 8 else -size):
                kept = parts[:start] + parts[start + size:]
                smaller = dataclasses.replace(family, files={**family.files, path: separator.join(kept)})
                if len(kept) < len(parts) and still_fails(smaller):
                    family, parts = smaller, kept
        return family

    for name in list(family.axes):
        smaller = dataclasses.replace(family, axes={k: v for k, v in family.axes.items() if k != name})
        family = smaller if still_fails(smaller) else family
    for separator in "\n\n ":
        for path in reversed(family.files):
            family = shrink_parts(family, path, separator)
    return family
