"""Runs a preprocessed pixel shader on made-up inputs: an oracle that shares nothing with the program.

It knows the part of HLSL that shaderlib's G-buffer passes use, laid out as they are: a function or a
struct ends with a brace in the first column. A number or a vector is a list, a matrix or an array a
list of those, and a struct a dict. What was never assigned is NaN.
"""

import copy
import functools
import math
import operator
import random
import re

from gnu_cpp import tokens

NUMERIC = re.compile(r"(float|uint|int|bool)(\d?)(?:x(\d))?$")
BLOCK = re.compile(r"^(\w+) (\w+)([^;{]*)\n\{\n(.*?)^\}", re.M | re.S)
# What a macro defines for each size of vector, on one line. One overload stands for all.
GENERIC = re.compile(r"float4 (\w+)(\([\w, ]*\)) \{ ([^{}\n]*) \}")
LEVELS = [["||"], ["&&"], ["|"], ["&"], ["==", "!="], ["<", ">", "<=", ">="], ["<<", ">>"], ["+", "-"], ["*", "/"]]
PRECEDENCE = {sign: level for level, signs in enumerate(LEVELS) for sign in signs}
LANEWISE = {
    "||": operator.or_, "&&": operator.and_, "|": operator.or_, "&": operator.and_, "==": operator.eq,
    "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "<<": operator.lshift, ">>": operator.rshift, "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": operator.truediv, "?": lambda test, yes, no: yes if test else no,
    "abs": abs, "max": max, "min": min, "pow": math.pow, "sin": math.sin, "sqrt": math.sqrt,
    "round": lambda x: float(round(x)), "rsqrt": lambda x: x ** -0.5, "saturate": lambda x: min(max(x, 0.0), 1.0),
    "step": lambda edge, x: float(x >= edge), "lerp": lambda a, b, t: a + (b - a) * t,
    "smoothstep": lambda a, b, x: (lambda t: t * t * (3 - 2 * t))(min(max((x - a) / (b - a), 0.0), 1.0)),
    "fwidth": lambda x: abs(x) / 8, "clip": lambda x: x,
}


def lanewise(name, *vectors):
    size = min((len(vector) for vector in vectors if len(vector) > 1), default=1)
    return [LANEWISE[name](*(vector[i if len(vector) > 1 else 0] for vector in vectors)) for i in range(size)]


def dot(a, b):
    return [sum(lanewise("*", a, b))]


GEOMETRIC = {
    "dot": dot,
    "length": lambda a: [math.hypot(*a)],
    "normalize": lambda a: [x / math.hypot(*a) for x in a],
    "cross": lambda a, b: [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)],
    "mul": lambda row, matrix: [dot(row, column)[0] for column in zip(*matrix, strict=True)],
}


class Parser:
    """Gives nested tuples, whose first item names the method of Machine that runs them."""

    def __init__(self, text):
        self.words = tokens(text)[::-1]

    def peek(self, ahead=0):
        return self.words[-1 - ahead] if ahead < len(self.words) else ""

    def take(self, *wanted):
        return self.words.pop() if not wanted or self.peek() in wanted else None

    def arguments(self):
        found = []
        while not self.take(")"):
            found.append(self.expression())
            self.take(",")
        return found

    def operand(self):
        word = self.take()
        if word == "-":
            return ("call", "*", [("constant", [-1]), self.operand()])
        if word == "(" and self.peek(1) == ")" and re.match(r"[\w(]", self.peek(2)):
            kind, _ = self.take(), self.take()
            return ("cast", kind, self.operand())
        if word == "(":
            node = self.arguments()[0]
        elif word in ("true", "false"):
            node = ("constant", [int(word == "true")])
        elif word[0].isdigit():
            word = word.rstrip("u")
            node = ("constant", [float(word) if re.fullmatch(r"\d*\.\d*|[\d.]+e-?\d+", word) else int(word, 0)])
        else:
            node = ("call", word, self.arguments()) if self.take("(") else ("variable", word)
        while sign := self.take(".", "["):
            if sign == "[":
                node = ("index", node, self.expression(), self.take("]"))
            else:
                member = self.take()
                node = ("sample", node, self.arguments()) if self.take("(") else ("member", node, member)
        return node

    def expression(self, level=0):
        node = self.operand()
        while PRECEDENCE.get(self.peek(), -1) >= level:
            sign = self.take()
            node = ("call", sign, [node, self.expression(PRECEDENCE[sign] + 1)])
        if not level and self.take("?"):
            yes, _ = self.expression(), self.take(":")
            node = ("call", "?", [node, yes, self.expression()])
        return node

    def statement(self):
        if self.take("{"):
            body = []
            while not self.take("}"):
                body.append(self.statement())
            return ("block", body)
        if self.take("if"):
            test, yes = self.operand(), self.statement()
            return ("branch", test, yes, self.statement() if self.take("else") else ("block", []))
        if self.take("return"):
            node = ("give", self.expression())
        elif re.match(r"\w+ \w", f"{self.peek()} {self.peek(1)}"):
            kind, node = self.take(), ("block", [])
            while self.peek() != ";":
                node[1].append(("declare", kind, self.take(), self.expression() if self.take("=") else None))
                self.take(",")
        else:
            node = self.expression()
            if sign := self.take("=", "+=", "*=", "|="):
                value = self.expression()
                node = ("assign", node, value if sign == "=" else ("call", sign[0], [node, value]))
        assert self.take(";"), self.words[:-20:-1]
        return node


@functools.cache
def parse_body(text):
    return Parser("{" + text + "}").statement()


@functools.cache
def parse_members(text):
    """The type, name, array size and semantic of each."""
    return re.findall(r"(\w+) (\w+)(?:\[(\d+)\])?(?: : (\w+))?;", text)


def convert(kind, lanes):
    return [lane if math.isnan(lane) else float(lane) if kind == "float" else int(lane) for lane in lanes]


def swizzle(letters):
    return ["rgbaxyzw".index(letter) % 4 for letter in letters]


class Machine:
    def __init__(self, text, seed):
        self.seed, self.uniforms, self.locals = seed, {}, {}
        self.blocks = {name: ("any", head.replace("float4", "any"), body) for name, head, body in GENERIC.findall(text)}
        for kind, name, head, body in BLOCK.findall(text):
            self.blocks[name] = (kind, head, body)
            if kind == "cbuffer":
                self.uniforms.update({member: type_ for type_, member, *_ in parse_members(body)})

    def make(self, kind, lane, path=""):
        """A value of that type, with lane(element type, path) in each place."""
        numeric = NUMERIC.match(kind)
        if not numeric:
            return {name: [self.make(type_, lane, f"{path}.{name}{i}") for i in range(int(size))] if size
                    else self.make(type_, lane, f"{path}.{name}")
                    for type_, name, size, _ in parse_members(self.blocks[kind][2])}
        return [lane(numeric[1], f"{path}.{i}") for i in range(int(numeric[2] or 1))]

    def random_lane(self, kind, path):
        # Between them, two seeds take both sides of a test for zero.
        return random.Random(f"{self.seed}{path}").uniform(0.1, 0.9) if kind == "float" else self.seed % 2 * 3

    def fit(self, kind, value):
        numeric = NUMERIC.match(kind)
        if not numeric or numeric[3]:
            return copy.deepcopy(value)
        size = int(numeric[2] or 1)
        return convert(numeric[1], (value * size)[:size])

    def run(self, node):
        return getattr(self, node[0])(*node[1:])

    def constant(self, value):
        return value

    def variable(self, name):
        return self.locals[name] if name in self.locals else self.make(self.uniforms[name], self.random_lane, name)

    def member(self, node, name):
        if node[0] == "variable" and f"{node[1]}.{name}" in self.uniforms:
            return self.variable(f"{node[1]}.{name}")
        value = self.run(node)
        return value[name] if isinstance(value, dict) else [value[i] for i in swizzle(name)]

    def index(self, node, position, _):
        return self.run(node)[self.run(position)[0]]

    def sample(self, texture, arguments):
        return self.make("float4", self.random_lane, f"{texture}{self.run(arguments[1])}")

    def cast(self, kind, node):
        value = self.run(node)
        if NUMERIC.match(kind):
            return self.fit(kind, value)
        return self.make(kind, lambda element, _: convert(element, value)[0])

    def call(self, name, arguments):
        values = [self.run(argument) for argument in arguments]
        if name in self.blocks:
            return self.enter(name, values, arguments)
        if numeric := NUMERIC.match(name):
            return values if numeric[3] else self.fit(name, sum(values, []))
        return GEOMETRIC[name](*values) if name in GEOMETRIC else lanewise(name, *values)

    def parameters(self, function):
        return re.findall(r"(?:(out|inout) )?(\w+) (\w+)(?: : \w+)?\s*[,)]", self.blocks[function][1])

    def enter(self, function, values, arguments):
        kind, _, body = self.blocks[function]
        parameters, outer = self.parameters(function), self.locals
        self.locals = inner = {
            name: self.make(type_, lambda *_: math.nan) if mode == "out" else self.fit(type_, value)
            for (mode, type_, name), value in zip(parameters, values, strict=True)}
        self.run(parse_body(body))
        self.locals = outer
        for (mode, _, name), argument in zip(parameters, arguments, strict=False):
            if mode:
                self.assign(argument, ("constant", inner[name]))
        return None if kind == "void" else self.fit(kind, inner["return"])

    def block(self, statements):
        for statement in statements:
            if "return" not in self.locals:
                self.run(statement)

    def branch(self, test, yes, no):
        self.run(yes if self.run(test)[0] else no)

    def give(self, node):
        self.locals["return"] = self.run(node)

    def declare(self, kind, name, node):
        self.locals[name] = self.fit(kind, self.run(node)) if node else self.make(kind, lambda *_: math.nan)

    def assign(self, place, node):
        value = copy.deepcopy(self.run(node))
        if place[0] == "member" and isinstance(vector := self.run(place[1]), list):
            positions = swizzle(place[2])
        else:
            vector = self.run(place)
            if isinstance(vector, dict):
                vector.update(value)
                return
            positions = range(len(vector))
        for position, lane in zip(positions, value * len(positions), strict=False):
            vector[position] = lane


def draw(text, entry, uniforms, seed):
    """From slot to the lanes that the shader leaves there. `uniforms` has the type of each Buffer.Member."""
    machine = Machine(text, seed)
    machine.uniforms.update(uniforms)
    inputs = [machine.make(type_, machine.random_lane, name) for _, type_, name in machine.parameters(entry)]
    outputs = machine.enter(entry, inputs, [])
    return {int(semantic[-1]): outputs[name]
            for _, name, _, semantic in parse_members(machine.blocks[machine.blocks[entry][0]][2])}
