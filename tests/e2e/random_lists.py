"""Seeded random pixel shaders with #if inside lists of parameters, arguments and values, and in ladders of `else if`."""

import random

AXES = {"A": [0, 1], "B": [0, 1, 2], "C": [None, 1], "D": [0, 1]}
CONDITIONS = ["A", "!A", "B", "B == 1", "B != 1", "defined(C)", "!defined(C)", "A && B", "D", "D || defined(C)", "!D && B < 2"]
PRELUDE = """Texture2D First, Second; SamplerState Smooth; static float count = 1;
float Next() { count = count * 0.5 + 1; return count; }
struct Pair { float a; float2 b; };
"""
LOCALS = "float y = x * 0.5; int n = int(x * 4) % 5; float2 v = float2(x, 2); Pair p = {x, 3, y}; float w[2] = {y, 4};\n"
TOTAL = "(x + y * 3 + n * 5 + v.x * 7 + v.y + p.a * 9 + p.b.x + p.b.y * 2 + w[0] * 11 + w[1] + count) * 0.01"
PLACES = {"float": ["x", "y", "p.a", "v.y", "w[1]", "w[n & 1]", "count"], "int": ["n"], "float2": ["v", "p.b", "v.yx"], "Pair": ["p"]}
# What a function makes of a parameter, and what it stores in one.
READS = {"float": "@", "int": "@ / 2", "float2": "@.y", "Pair": "@.b.x", "Texture2D": "@.Load(int3(1, 0, 0)).y"}
WRITES = {"float": "@ = y + 1;", "int": "@ = n + 1;", "float2": "@ = v * 2;", "Pair": "@ = p;"}


def under(when, first, second=""):
    return f"\n#if {when}\n{first}\n#else\n{second}\n#endif\n"


class Generator:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.functions, self.serial = [], 0

    def pick(self, *options):
        return self.dice.choice(options)

    def when(self):
        return self.pick(*CONDITIONS)

    def listed(self, items, first):
        """Each item is a condition and a text. The first has none, so the commas fit in every permutation."""
        texts = [under(when, f", {text}") if when else f", {text}" for when, text in items]
        return first + "".join(texts)

    def value(self, kind, depth=1):
        """In any of the types that convert to it."""
        if self.dice.random() < 0.2:
            return under(self.when(), self.value(kind, depth), self.value(kind, 0))
        if kind == "Texture2D":
            return self.pick("First", "Second")
        if kind == "Pair":
            return self.pick("p", "(Pair)y", "(Pair)B")
        if kind == "float2" and self.dice.random() < 0.7:
            return self.pick("v", "p.b", f"float2({self.value('float', 0)}, {self.value('float', 0)})", f"float2({under(self.when(), 'v.yx', 'y, 1')})")
        if depth and self.functions and self.calls_left and self.dice.random() < 0.4:
            return self.call(depth - 1)
        if depth and self.dice.random() < 0.2:
            return f"{self.pick('min', 'max')}({self.value('float', depth - 1)}, {self.value('float', 0)})"
        if depth and self.dice.random() < 0.15:
            signs = self.pick("+", "-", "*", "+-*")
            return "(" + "".join(under(self.pick(self.when(), self.when(), 1), f"({self.value('float', 0)}) {self.pick(*signs)} ") for _ in range(3)) + "y)"
        return self.pick("x", "y", "n", "3", "2.5", "B", "x > 1 ? 1 : 2", "Next()", "y++", "x" + under(self.when(), "+ y"))

    def argument(self, way, kind, depth):
        if way == "in":
            return self.value(kind, depth)
        places = PLACES[kind] + ["n"] * (kind == "float")
        return under(self.when(), self.pick(*places), self.pick(*places)) if self.dice.random() < 0.2 else self.pick(*places)

    def call(self, depth):
        self.calls_left -= 1
        name, parameters, has_default = self.pick(*self.functions)
        items = [(when, self.argument(way, kind, depth)) for when, way, kind in parameters]
        items += [(self.when(), self.value("float", 0))] * (has_default and self.pick(0, 1))
        return f"{name}({self.listed(items, self.value('float', depth))})"

    def rung(self, depth):
        return f"{self.pick('', '', '[branch] ')}if ({self.pick('x', 'y', 'Next()')} {self.pick('<', '>')} {self.pick(0.5, 0.7, 1.8)}) {self.body(depth)}"

    def body(self, depth):
        return self.pick(f"{{ {self.statement(depth - 1)} }}", self.assignment(), f"return {TOTAL};", self.assignment())

    def ladder(self, depth):
        rungs = [self.rung(depth) for _ in range(self.dice.randint(1, 4))]
        if self.pick(0, 1):
            return "".join(under(self.when(), f"{rung} else", self.pick("", "", f"{self.rung(0)} else")) for rung in rungs) + self.body(depth)
        last = f"else {self.body(depth)}"
        return (self.rung(depth) + "".join(self.pick(under(self.when(), f"else {rung}"), f" else {rung}") for rung in rungs) +
                self.pick("", " " + last, under(self.when(), last), under(self.when(), last, self.assignment())))

    def table(self):
        self.serial += 1
        name, fields = f"t{self.serial}", [(self.pick(None, self.when()), self.pick("float", "int", "float2", "Pair")) for _ in range(4)]
        if self.pick(0, 1):
            values = self.listed([(when, self.value("float")) for when, _ in fields], self.value("float"))
            return f"{{ {self.pick('', 'const ', 'static ')}float {name}[] = {{{values}{self.pick('', ',')}}}; y += {name}[uint(n) % {name}.Length]; }}"
        exact = {"float": "float", "int": "float", "Pair": "Pair"}
        values = self.listed([(when, self.value(exact[kind]) if kind in exact else self.pick("v", "{x, 1}")) for when, kind in fields], "x")
        members = "".join(under(when or 1, f"{kind} m{i};") for i, (when, kind) in enumerate(fields))
        uses = "".join(under(when or 1, f"y += {READS[kind].replace('@', f'both[n & 1].m{i}')};") for i, (when, kind) in enumerate(fields))
        return f"{{ struct S{name} {{ float a;{members} }}; S{name} {name} = {{{values}}}, both[2] = {{{name}, (S{name})1}}; {uses} }}"

    def assignment(self):
        return f"{self.pick('y', 'p.a', 'w[0]')} += {self.value('float', 2)};"

    def statement(self, depth):
        pick = self.dice.random()
        return self.ladder(depth) if depth > 0 and pick < 0.4 else self.table() if pick < 0.6 else self.assignment()

    def code(self, extra=""):
        self.calls_left = 3
        return f"{{ {LOCALS}{extra}" + "\n".join(self.statement(2) for _ in range(2)) + f"\nreturn {TOTAL}; }}"

    def function(self, name):
        parameters = []
        for _ in range(self.dice.randrange(4)):
            kind = self.pick(*READS)
            parameters.append((self.pick(None, self.when(), self.when()), "in" if kind == "Texture2D" else self.pick("in", "in", "inout", "out"), kind))
        uses = "".join(under(when or 1, (f"y += {READS[kind]};" * (way != "out") + WRITES.get(kind, "") * (way != "in")).replace("@", f"a{i}"))
                       for i, (when, way, kind) in enumerate(parameters))
        head = f"float {name}(" + self.listed([(when, f"{way} {kind} a{i}") for i, (when, way, kind) in enumerate(parameters)], "float x")
        form = self.pick("plain", "default", "prototype", "twice", "twice", "overload", "method")
        text = {"plain": lambda: f"{head}){self.code(uses)}",
                "default": lambda: f"{head}, float last = {self.pick('6', 'B')}){self.code(uses + 'y += last;')}",
                "prototype": lambda: f"{head});\n" + self.pick(f"{head}){self.code(uses)}", under(self.when(), *(f"{head}){self.code(uses)}" for _ in "ab"))),
                "twice": lambda: under(self.when(), *(f"{head}){self.code(uses)}" for _ in "ab")),
                "overload": lambda: f"{head}){self.code(uses)}\nfloat {name}({self.pick('int x', 'float4x4 x')}) {{ return 17; }}",
                "method": lambda: f"struct Of{name} {{ float own; " + under(self.when(), *(f"{head}){self.code(uses + 'y += own++;')}" for _ in "ab")) +
                                  f"}}; static Of{name} of{name};"}[form]()
        self.functions.append((f"of{name}.{name}" if form == "method" else name, parameters, form == "default"))
        return text


def random_source(seed):
    generator = Generator(seed)
    functions = "\n".join(generator.function(f"F{i}") for i in range(3))
    return (f"{PRELUDE}{functions}\nfloat Run(float x){generator.code()}\n"
            "float4 main(float4 c : TEXCOORD0) : SV_Target { return float4(Run(c.x), Run(c.y * 2), count, 1); }\n")
