"""Seeded random typed programs. Each hashes what it computes into one word for each of LANES inputs.

A statement is a line, and no line leaves a variable unset, so a failing program can be shrunk by deleting lines.
"""

import collections
import contextlib
import re

from random_types import Array, Number, Struct, holds_whole_matrix, is_bit_field, scalars
from random_values import Values, Variable, either

LANES = 8
UINT = Number("uint")
# What a program may use, by who must understand it.
COMMON = frozenset()
CXX = frozenset({"2021", "64 bits", "resources"})
# With a uint, an int64_t becomes unsigned in HLSL but not in C++.
HLSL_2018 = frozenset({"64 bits", "signed 64 bits", "16 bits", "resources", "vectors", "any shift", "aggregates", "effects"})
HLSL_2021 = HLSL_2018 | {"2021"}

Function = collections.namedtuple("Function", "name result parameters owner")


class Program(Values):
    def __init__(self, seed, features):
        super().__init__(seed, features)
        self.seed, self.serial, self.lines = seed, 0, []
        self.aggregates, self.functions, self.twins = [], [], {}
        self.result, self.budget, self.can_mix = None, 0, False
        for _ in range(self.dice.randint(1, 3)):
            self.define_aggregate()
        self.statics = [Variable(self.fresh("g"), self.any_type(), is_local=False) for _ in range(self.dice.randint(0, 2))]
        # DXC cannot put a matrix of integers in shared memory.
        shared = [v for v in self.statics[:1] if self.can_copy(v.type) and not holds_whole_matrix(v.type) and self.chance(0.2)]
        for variable in self.statics:
            self.lines.append(f"SHARED {variable.type.name} {variable.name}[{LANES}];" if variable in shared else
                              f"STATIC {variable.type.name} {variable.name} = {self.constant(variable.type)};")
        self.statics[:len(shared)] = [variable._replace(name=f"{variable.name}[lane]") for variable in shared]
        for _ in range(self.dice.randint(1, 2)):
            self.define_function(None, self.dice.randint(3, 7))
        self.define_entry(self.statics[:len(shared)])

    def fresh(self, prefix):
        self.serial += 1
        return f"{prefix}{self.seed}_{self.serial}"

    @contextlib.contextmanager
    def scope(self, opening, closing="}", variables=(), buffers=()):
        outer = self.variables, self.buffers
        self.variables, self.buffers = [*self.variables, *variables], [*self.buffers, *buffers]
        self.lines.append(opening)
        yield
        self.lines.append(closing)
        self.variables, self.buffers = outer

    def any_type(self):
        return self.pick(self.aggregates) if self.aggregates and self.chance(0.4) else self.any_number()

    def can_copy(self, type_):
        return not isinstance(type_, Array) or "aggregates" in self.features

    def passable_type(self):
        return next(type_ for type_ in iter(self.any_type, None) if self.can_copy(type_))

    def field(self):
        if self.chance(0.2, "2021"):
            return Number(self.pick(["int", "uint"]), (), self.pick([2, 3, 7, 12, 20]))
        return self.any_type()

    def define_aggregate(self):
        type_ = (Array(self.fresh("A"), self.any_type(), self.pick([2, 3])) if self.chance(0.4) else
                 Struct(self.fresh("S"), tuple(self.field() for _ in range(self.dice.randint(1, 3)))))
        cells = [cell for _, cell in scalars("", type_)]
        if len(cells) > 10:
            return
        if isinstance(type_, Struct) and self.chance(0.3):
            with self.scope(type_.definition()[:-2], "};"):
                self.define_function(type_, 2)
        else:
            self.lines.append(type_.definition())
        self.aggregates.append(type_)
        if self.chance(0.5, "aggregates") and not any(map(is_bit_field, cells)):
            self.twins[type_] = Struct(self.fresh("T"), tuple(Number(self.pick(self.kinds[cell.family])) for cell in cells))
            self.lines.append(self.twins[type_].definition())

    def constant(self, type_):
        return self.listed(type_, lambda cell: self.literal(cell.kind))

    def listed(self, type_, spell):
        """An initialiser. glslang needs every inner pair of braces."""
        if not type_.parts():
            return spell(type_)
        parts = scalars("", type_) if self.features and self.chance(0.5) else type_.parts()
        return f"{{ {', '.join(self.listed(part, spell) for _, part in parts)} }}"

    def initial(self, type_):
        if isinstance(type_, Number):
            return self.assignable(type_, 1)
        if self.can_copy(type_) and self.chance(0.4) and (copied := self.assignable(type_, 0)):
            return copied
        if type_ in self.twins and self.chance(0.3):
            return f"({type_.name})({self.value('whole', (), 0)} % 32)"
        return self.listed(type_, lambda cell: self.exactly(Number(cell.kind), 0))

    def declare(self, type_=None):
        variable = Variable(self.fresh("v"), type_ or self.any_type())
        self.lines.append(f"{variable.type.name} {variable.name} = {self.initial(variable.type)};")
        self.variables.append(variable)
        return variable

    def mix(self, text, type_):
        """Methods of a C++ struct cannot see the hash, so they do without."""
        words = []
        for cell, kind in scalars(text, type_):
            words += [f"(uint)(int){cell}" if kind.family == "real" else f"(uint){cell}"] + [f"(uint)({cell} >> 32)"] * ("64" in kind.kind)
        if self.can_mix:
            self.lines.append(f"hash = hash * 31u + {' + '.join(f'{word} * {2 * i + 1}u' for i, word in enumerate(words))};")

    def leave(self):
        if self.result is None:
            return "return;"
        return f"return {self.assignable(self.result, 1)};" if isinstance(self.result, Number) else \
            f"{{ {self.result.name} r = {self.initial(self.result)}; return r; }}"

    def define_function(self, owner, budget):
        parameters = [(self.pick(["IN", "INOUT", "INOUT", "OUT"]), Variable(self.fresh("p"), self.passable_type()))
                      for _ in range(self.dice.randint(1, 3 - bool(owner)))]
        self.result = None if self.chance(0.25) else self.passable_type()
        self.result = UINT if isinstance(self.result, Array) else self.result
        function = Function(self.fresh("F"), self.result, parameters, owner)
        self.budget, self.can_mix = budget, not owner
        buffers = ["source"] if "resources" in self.features and not owner else []
        head = ["uint k"] + ["BUFFER source"] * len(buffers) + [f"{way}({v.type.name}) {v.name}" for way, v in parameters]
        outs = "".join(f" {v.type.name} first_{v.name} = {self.constant(v.type)}; {v.name} = first_{v.name};"
                       for way, v in parameters if way == "OUT")
        outer = [Variable(step[1:], type_, is_local=False) for step, type_ in owner.parts()] if owner else self.statics
        with self.scope(f"{self.result.name if self.result else 'void'} {function.name}({', '.join(head)}) {{{outs}",
                        variables=[Variable("k", UINT, False), *outer, *(v for _, v in parameters)], buffers=buffers):
            local = self.declare()
            while self.budget > 0:
                self.statement(3, ())
            self.mix(local.name, local.type)
            self.lines.append(self.leave())
        self.functions.append(function)

    def define_entry(self, shared):
        function, self.result = self.functions[-1], UINT
        starts = "".join(f" {v.type.name} first = {self.constant(v.type)}; {v.name} = first;" for v in shared)
        with self.scope(f"uint Run{self.seed}(uint k) {{ hash = 0u;{starts}", "return hash; }", [Variable("k", UINT, False), *self.statics],
                        ["FIRST", "SECOND"] * ("resources" in self.features)):
            for way, parameter in function.parameters:
                if way != "IN" or not isinstance(parameter.type, Number):
                    self.declare(parameter.type)
            self.call(function)
            for variable in self.variables[1:]:
                self.mix(variable.name, variable.type)

    def call(self, function):
        """Arguments may alias each other and statics. The oracle is told to copy in and out, since C++ and DXC pass references."""
        def written(type_):
            converts = isinstance(type_, Number) and type_.family == "whole" and len(type_.shape) < 2 and self.chance(0.3)
            fits = (lambda t: isinstance(t, Number) and (t.family, t.shape, t.bits) == ("whole", type_.shape, 0)) if converts else type_.__eq__
            found = self.place(lambda t: fits(t) is True, True, True)
            return found[0] if found else self.declare(type_).name

        name = f"{written(function.owner)}.{function.name}" if function.owner else function.name
        tested = [self.pick(["k", f"k + {self.exactly(UINT, 0)}", self.literal("uint")])]
        tested += [self.pick(self.buffers)] if "resources" in self.features and not function.owner else []
        plain, before, after = list(tested), "", ""
        for way, (_, type_, *_) in function.parameters:
            argument = copy = (self.assignable(type_, 1) if way == "IN" else None) or written(type_)
            # An array in shared memory goes by reference, in DXC too.
            if way != "IN" and not ("[lane]" in argument and isinstance(type_, Array)):
                copy = self.fresh("c")
                before += f"{type_.name} {copy} = {argument}; "
                after += f" {argument} = {copy};"
            tested.append(argument)
            plain.append(copy)
        result = Variable(self.fresh("r"), function.result)
        start = f"{result.type.name} {result.name} = " if result.type else ""
        self.lines.append(either(f"{start}{name}({', '.join(tested)});", f"{before}{start}{name}({', '.join(plain)});{after}"))
        if result.type:
            self.variables.append(result)
            self.mix(result.name, result.type)

    def condition(self):
        if self.chance(0.15, "2021") and (effect := self.effect()):
            return f"{self.value('truth', (), 1)} {self.pick(['&&', '||'])} ({effect} & 1) == 0"
        if self.chance(0.55):
            return f"((k >> {self.dice.randrange(12)}) + {self.exactly(UINT, 0)}) % {self.pick([2, 3])}u == 0u"
        return self.value(self.pick(["truth"] * 4 + ["whole"]), (), 1)

    def assign(self):
        text, type_ = self.place(self.can_copy, True) or self.declare(UINT)[:2]
        if not isinstance(type_, Number):
            source = self.assignable(type_, 0) or text
            twin = self.twins.get(type_)
            self.lines.append(f"{text} = ({type_.name})({twin.name}){source};" if twin else f"{text} = {source};")
        elif type_.family == "whole" and len(type_.shape) < 2 and self.chance(0.5):
            sign = self.pick(["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][:3 if type_.bits else None])
            right = self.right_operand(sign, self.pick([type_.shape, ()]), 1)
            # DXC gives an invalid module for ++ on a swizzle.
            steps = [either(f"{text}++;", f"{text} += 1;"), either(f"--{text};", f"{text} -= 1;")]
            self.lines.append(self.pick([f"{text} {sign}= {right};"] * 6 + steps))
        elif type_.family == "real" and self.chance(0.2):
            self.lines.append(f"{text} *= {self.value('truth', (), 1)} ? -1 : 1;")
        else:
            self.lines.append(f"{text} = {self.assignable(type_, 2)};")

    def assign_with_effects(self):
        """C++ leaves the order of these open. HLSL goes from left to right."""
        self.allows_effects = True
        self.declare(Number(self.pick(self.kinds["whole"])))
        self.lines.append(f"{self.variables[-1].name} = {self.value('whole', (), 3)};")
        self.allows_effects = False
        self.mix(*self.variables[-1][:2])

    def body(self, depth, jumps):
        for _ in range(self.pick([1, 1, 2, 3])):
            self.statement(depth - 1, jumps)
        if self.chance(0.25):
            self.lines.append(self.pick([self.leave(), *jumps, *jumps]))

    def branch(self, depth, jumps):
        with self.scope(f"{self.pick(['', '', '', 'HINT(branch) ', 'HINT(flatten) '])}if ({self.condition()}) {{"):
            self.body(depth, jumps)
        if self.chance(0.4):
            with self.scope("else {"):
                self.body(depth, jumps)

    def loop(self, depth):
        i, buffers = self.fresh("i"), []
        bound = self.pick(["2u", "3u", "k % 4u", f"{self.exactly(UINT, 0)} % 4u"])
        opening, closing = self.pick([
            (f"{self.pick(['', '', 'HINT(loop) '])}for (uint {i} = 0u; {i} < {bound}; {i}++) {{", "}"),
            (f"for (uint {i} = 0u; {i} < 3u && ({self.condition()}); ++{i}) {{", "}"),
            (f"{{ uint {i} = 0u; do {{", f"}} while (++{i} < {bound}); }}"),
            (f"{{ uint {i} = 0u; while ({i}++ < {bound}) {{", "} }"),
            (f"for (uint {i} = 0u;; {i}++) {{ if ({i} >= {bound}) {self.pick(['break;', self.leave()])}", "}")])
        if self.buffers and self.chance(0.3):
            # Only unrolling tells which buffer is meant.
            listed = f"{{ BUFFER list_{i}[2] = {{ {self.pick(self.buffers)}, {self.pick(['FIRST', 'SECOND'])} }};"
            held = f"Holder held_{i} = {{ k, list_{i}[{i}] }}; hash += Fetch(held_{i});"
            opening, closing = f"{listed} {either('[unroll] ', '')}for (uint {i} = 0u; {i} < 2u; {i}++) {{ {held}", "} }"
            buffers = [f"list_{i}[1u - {i}]", f"held_{i}.from"]
        with self.scope(opening, closing, [Variable(i, UINT, False)], buffers):
            self.body(depth, ("break;", "continue;"))

    def switch(self, depth, jumps):
        labels = [f"case {n}:" for n in self.dice.sample(range(4), self.dice.randint(1, 3))] + ["default:"] * self.chance(0.7)
        self.dice.shuffle(labels)
        inner = ("break;", *(jump for jump in jumps if jump == "continue;"))
        with self.scope(f"switch (({self.pick(['int', 'uint'])})(({self.pick(['k >> 3', 'k', '1u'])} ^ {self.exactly(UINT, 0)}) % 4u)) {{"):
            for label in labels:
                is_last = label == labels[-1]
                with self.scope(f"{label} {{", "} break;" if is_last or self.chance(0.6) else "}"):
                    self.body(depth, inner)

    def statement(self, depth, jumps):
        self.budget -= 1
        nests, draw = depth > 0 and self.budget > -2, self.dice.random()
        callable_ = [f for f in self.functions if self.can_mix or f.owner]
        if nests and draw < 0.14:
            self.branch(depth, jumps)
        elif nests and draw < 0.3:
            self.loop(depth)
        elif nests and draw < 0.37:
            self.switch(depth, jumps)
        elif draw < 0.47 and (jumps or self.chance(0.2)):
            self.lines.append(f"if ({self.condition()}) {self.pick([self.leave(), *jumps, *jumps])}")
        elif 0.47 < draw < 0.62 and callable_ and self.budget >= 0:
            self.budget -= 2
            self.call(self.pick(callable_))
        elif draw > 0.9:
            self.mix(*self.place(lambda t: isinstance(t, Number) and not t.shape, is_steady=True) or ("k", UINT))
        elif draw > 0.84 and "effects" in self.features:
            self.assign_with_effects()
        else:
            self.assign()

    def text(self, is_oracle):
        return re.sub("«(.*?)¦(.*?)»", r"\2" if is_oracle else r"\1", "\n".join(self.lines)) + "\n"


HLSL_WORDS = """#define IN(T) T
#define INOUT(T) inout T
#define OUT(T) out T
#define STATIC static
#define SHARED groupshared
#define HINT(name) [name]
StructuredBuffer<uint> First : register(t0), Second : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
"""
CXX_WORDS = """#include <cmath>
#include <cstdint>
#include <cstdio>
#define IN(T) T
#define INOUT(T) T &
#define OUT(T) T &
#define STATIC
#define SHARED
#define HINT(name)
typedef unsigned uint;
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T clamp(T x, int low, int high) { return min<T>(max<T>(x, low), high); }
using std::ceil, std::floor, std::trunc;
"""
BUFFERS = "#define BUFFER StructuredBuffer<uint>\n#define FIRST First\n#define SECOND Second\n#define READ(from, at) from[at]\n"
# An oracle holds a buffer's number, so it needs no unrolling.
NUMBERED_BUFFERS = "#define BUFFER uint\n#define FIRST 0u\n#define SECOND 1u\n#define READ(from, at) (from ? Second[at] : First[at])\n"
HOLDER = "struct Holder { uint at; BUFFER from; };\nuint Fetch(Holder held) { return READ(held.from, held.at % 64u); }\n"


def shader(programs, is_oracle=False):
    """Word `LANES * n + lane` of u0 is the result of program n."""
    runs = "".join(f"Out[{LANES * n} + lane] = Run{program.seed}(First[lane]);\n" for n, program in enumerate(programs))
    return (HLSL_WORDS + (NUMBERED_BUFFERS if is_oracle else BUFFERS) + HOLDER * ("resources" in programs[0].features)
            + "static uint hash, lane;\n" + "".join(program.text(is_oracle) for program in programs)
            + f"[numthreads({LANES}, 1, 1)] void main(uint index : SV_GroupIndex) {{ lane = index;\n{runs}}}\n")


def cxx_source(programs, inputs):
    """Prints a line of results for each program. `inputs` has the first 64 words of t0 and of t1."""
    first, second = (", ".join(map(str, words)) for words in inputs)
    texts = "".join(f"struct P{program.seed} {{\n{program.text(True)}}};\n" for program in programs)
    runs = "".join(f'for (lane = 0; lane < {LANES}; lane++) printf("%x ", P{p.seed}().Run{p.seed}(First[lane]));\nputs("");\n' for p in programs)
    return (f"{CXX_WORDS}const uint First[] = {{{first}}}, Second[] = {{{second}}};\n{NUMBERED_BUFFERS}{HOLDER}uint hash, lane;\n"
            f"{texts}int main() {{\n{runs}}}\n")
