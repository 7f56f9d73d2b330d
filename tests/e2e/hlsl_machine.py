"""Runs a preprocessed pixel shader on made-up inputs: an oracle that shares nothing with the program.

It knows the part of HLSL that shaderlib's passes use, laid out as they are: a function or a struct ends with a
brace in the first column. No value is changed in place. A number or a vector is a tuple, a matrix or an array a
tuple of those, and a struct a dict with its type under "@". What was never assigned is NaN.

`Site(7, x)` is x, or zero on a machine whose `mutant` is 7. So one parse serves every such mutant.
"""

import functools
import itertools
import math
import operator
import re

from gnu_cpp import tokens

NUMERIC = re.compile(r"(float|uint|int|bool)(\d?)(?:x(\d))?$")
BLOCK = re.compile(r"^(\w+) (\w+)([^;{]*)\n\{\n(.*?)^\}", re.M | re.S)
# What a macro defines for each size of vector, on one line. One overload stands for all.
GENERIC = re.compile(r"float4 (\w+)(\([\w, ]*\)) \{ ([^{}\n]*) \}")
LEVELS = [["||"], ["&&"], ["|"], ["&"], ["==", "!="], ["<", ">", "<=", ">="], ["<<", ">>"], ["+", "-"], ["*", "/"]]
PRECEDENCE = {sign: level for level, signs in enumerate(LEVELS) for sign in signs}


def saturate(x):
    return min(max(x, 0.0), 1.0)


def divide(a, b):
    return a / b if b else a * math.inf


LANEWISE = {
    "||": lambda a, b: bool(a or b), "&&": lambda a, b: bool(a and b), "|": operator.or_, "&": operator.and_,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "<<": operator.lshift, ">>": operator.rshift, "+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide,
    "?": lambda test, yes, no: yes if test else no, "unary-": operator.neg, "unary!": operator.not_,
    "unary~": lambda x: x ^ 0xFFFFFFFF, "abs": abs, "max": max, "min": min, "pow": math.pow, "sin": math.sin,
    "cos": math.cos, "sqrt": math.sqrt, "round": lambda x: float(round(x)), "rsqrt": lambda x: divide(1, math.sqrt(x)),
    "saturate": saturate, "step": lambda edge, x: float(x >= edge), "lerp": lambda a, b, t: a + (b - a) * t,
    "smoothstep": lambda a, b, x: (lambda t: t * t * (3 - 2 * t))(saturate(divide(x - a, b - a))),
    "fwidth": lambda x: abs(x) / 8,
}


def lanewise(function, *vectors):
    size = max(map(len, vectors))
    try:
        return tuple(map(function, *[vector * size if len(vector) == 1 else vector for vector in vectors]))
    except (ValueError, OverflowError, TypeError):  # outside the function's domain, or the bits of a NaN
        return (math.nan,) * size


def dot(a, b):
    return (sum(lanewise(operator.mul, a, b)),)


def multiply(a, b):
    rows, vector = (a, b) if isinstance(a[0], tuple) else (zip(*b), a)
    return tuple(dot(row, vector)[0] for row in rows)


GEOMETRIC = {
    "dot": dot, "mul": multiply,
    "length": lambda a: (math.hypot(*a),),
    "normalize": lambda a: lanewise(divide, a, (math.hypot(*a),)),
    "cross": lambda a, b: tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)),
}
CONVERT = {"float": float, "bool": bool, **dict.fromkeys(("int", "uint"), lambda x: int(x) if math.isfinite(x) else x)}


@functools.cache
def fitter(kind):
    """What converts a value to that type."""
    numeric = NUMERIC.match(kind)
    if not numeric or numeric[3]:
        return lambda value: value
    convert, size = CONVERT[numeric[1]], int(numeric[2] or 1)
    return lambda value: tuple(map(convert, (value * size)[:size]))


def zeroed(value):
    if isinstance(value, dict):
        return {name: member if name == "@" else zeroed(member) for name, member in value.items()}
    return tuple(zeroed(part) if isinstance(part, tuple) else type(part)() for part in value)


@functools.cache
def swizzle(letters):
    return ["rgbaxyzw".index(letter) % 4 for letter in letters]


def replaced(whole, key, part):
    """`whole` with another value for a member, a swizzle or an element. A scalar fills a vector."""
    if isinstance(whole, dict):
        return {**whole, key: part if isinstance(part, dict) or len(part) > 1 else part * len(whole[key])}
    parts = list(whole)
    for position, lane in [(key, part)] if isinstance(key, int) else zip(swizzle(key), itertools.cycle(part)):
        parts[position] = lane
    return tuple(parts)


class Parser:
    """Gives nested tuples, whose first item is the method of Machine that runs them."""

    def __init__(self, text):
        self.words = tokens(re.sub(r"(\d\.\d+)\.", r"\1 .", text.replace("[loop]", "")))[::-1]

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

    def call(self, name, arguments):
        if name == "Site":
            return (Machine.site, arguments[0][1][0], arguments[1])
        if name in LANEWISE:
            return (Machine.apply, functools.partial(lanewise, LANEWISE[name]), arguments)
        if numeric := NUMERIC.match(name):
            return (Machine.apply, lambda *parts: parts if numeric[3] else fitter(name)(sum(parts, ())), arguments)
        return (Machine.apply, GEOMETRIC[name], arguments) if name in GEOMETRIC else (Machine.call, name, arguments)

    def operand(self):
        word = self.take()
        if word in ("-", "!", "~"):
            return self.call(f"unary{word}", [self.operand()])
        if word == "(" and self.peek(1) == ")" and re.match(r"[\w(]", self.peek(2)):
            kind, _ = self.take(), self.take()
            return (Machine.cast, kind, self.operand())
        if word == "(":
            node = self.arguments()[0]
        elif word in ("true", "false"):
            node = (Machine.constant, (word == "true",))
        elif word[0].isdigit():
            word = word.rstrip("u")
            node = (Machine.constant, (float(word) if re.fullmatch(r"\d*\.\d*|[\d.]+e-?\d+", word) else int(word, 0),))
        else:
            node = self.call(word, self.arguments()) if self.take("(") else (Machine.variable, word)
        while sign := self.take(".", "["):
            if sign == "[":
                node = (Machine.index, node, self.expression())
                self.take("]")
            elif self.peek(1) == "(":
                method, _ = self.take(), self.take()
                node = (Machine.sample, node[1], method, self.arguments()[method != "Load":])
            else:
                node = (Machine.member, node, self.take())
        return node

    def expression(self, level=0):
        node = self.operand()
        while PRECEDENCE.get(self.peek(), -1) >= level:
            sign = self.take()
            node = self.call(sign, [node, self.expression(PRECEDENCE[sign] + 1)])
        if not level and self.take("?"):
            yes, _ = self.expression(), self.take(":")
            node = self.call("?", [node, yes, self.expression()])
        return node

    def until(self, *ends):
        body = []
        while self.peek() not in ends:
            body.append(self.statement())
        return (Machine.block, body)

    def switch(self):
        """Every case returns."""
        value, _, cases = self.operand(), self.take("{"), []
        while not self.take("}"):
            label, _ = self.expression()[1] if self.take() == "case" else None, self.take(":")
            cases.append((label, self.until("case", "default", "}")))
        assert len(dict(cases)) == len(cases), "two cases have one number"
        return (Machine.switch, value, dict(cases))

    def statement(self):
        if self.take("{"):
            return (self.until("}"), self.take())[0]
        if self.take("if"):
            test, yes = self.operand(), self.statement()
            return (Machine.branch, test, yes, self.statement() if self.take("else") else (Machine.block, []))
        if self.take("switch"):
            return self.switch()
        if self.take("for"):
            _, start, test, _, counter, _ = self.take(), self.statement(), self.statement(), self.take("++"), self.take(), self.take()
            return (Machine.loop, start, test, counter, self.statement())
        if self.take("return"):
            node = (Machine.give, self.expression())
        elif re.match(r"\w+ \w", f"{self.peek()} {self.peek(1)}"):
            kind, node = self.take(), (Machine.block, [])
            while self.peek() != ";":
                node[1].append((Machine.declare, kind, self.take(), self.expression() if self.take("=") else None))
                self.take(",")
        else:
            node = self.expression()
            if sign := self.take("=", "+=", "*=", "|="):
                value = self.expression()
                node = (Machine.assign, node, value if sign == "=" else self.call(sign[0], [node, value]))
        assert self.take(";"), self.words[:-20:-1]
        return node


@functools.cache
def parse_body(text):
    return Parser("{" + text + "}").statement()


@functools.cache
def parse_members(text):
    """The type, name, array size and semantic of each."""
    return re.findall(r"(\w+) (\w+)(?:\[(\d+)\])?(?: : (\w+))?;", text)


@functools.cache
def parse_parameters(head):
    return re.findall(r"(?:(out|inout) )?(\w+) (\w+)(?: : \w+)?\s*[,)]", head)


@functools.lru_cache(1024)
def parse_blocks(text):
    """By name, the first word, the head and the body of each function, struct and cbuffer."""
    return {**{name: ("any", head.replace("float4", "any"), body) for name, head, body in GENERIC.findall(text)},
            **{name: (kind, head, body) for kind, name, head, body in BLOCK.findall(text)}}


class Machine:
    """`world` gives lane(element type, path) for inputs and uniforms, and texel(texture, method, arguments).
    `uniforms` has the types of those that the text does not declare."""

    def __init__(self, text, world, uniforms, mutant=None):
        self.blocks, self.world, self.mutant = parse_blocks(text), world, mutant
        self.uniforms = {name: (kind, "") for name, kind in uniforms.items()}
        self.uniforms.update({name: (type_, size) for kind, _, body in self.blocks.values() if kind == "cbuffer"
                              for type_, name, size, _ in parse_members(body)})
        self.locals, self.is_discarded = {}, False
        self.sites = {}  # a value of each site at which zero would have made a difference

    def make(self, kind, lane, path="", size=""):
        """A value of that type, with lane(element type, path) in each place."""
        numeric = NUMERIC.match(kind)
        if size:
            return tuple(self.make(kind, lane, f"{path}.{i}") for i in range(int(size)))
        if not numeric:
            return {"@": kind, **{name: self.make(type_, lane, f"{path}.{name}", size)
                                  for type_, name, size, _ in parse_members(self.blocks[kind][2])}}
        if numeric[3]:
            return self.make(numeric[1] + numeric[3], lane, path, numeric[2])
        return tuple(lane(numeric[1], f"{path}.{i}") for i in range(int(numeric[2] or 1)))

    def run(self, node):
        return node[0](self, *node[1:])

    def constant(self, value):
        return value

    def site(self, number, node):
        value = self.run(node)
        if self.mutant is None and number not in self.sites and value != zeroed(value):
            self.sites[number] = value
        return zeroed(value) if number == self.mutant else value

    def variable(self, name):
        if name in self.locals:
            return self.locals[name]
        return self.make(self.uniforms[name][0], self.world.lane, name, self.uniforms[name][1])

    def member(self, node, name):
        value = self.run(node)
        return value[name] if isinstance(value, dict) else tuple(value[i] for i in swizzle(name))

    def index(self, node, position):
        return self.run(node)[self.run(position)[0]]

    def sample(self, texture, method, arguments):
        return self.world.texel(texture, method, [self.run(argument) for argument in arguments])

    def cast(self, kind, node):
        value = self.run(node)
        return fitter(kind)(value) if NUMERIC.match(kind) else self.make(kind, lambda element, _: CONVERT[element](value[0]))

    def apply(self, function, arguments):
        return function(*[node[0](self, *node[1:]) for node in arguments])

    def call(self, name, arguments):
        values = [self.run(argument) for argument in arguments]
        if name == "clip":
            self.is_discarded |= values[0][0] < 0
            return None
        inner = self.enter(name, values)
        for (mode, _, parameter), argument in zip(parse_parameters(self.blocks[name][1]), arguments):
            if mode:
                self.store(argument, inner[parameter])
        return inner.get("return")

    def enter(self, function, values):
        """The function's locals as it leaves them, with its result under "return"."""
        kind, head, body = self.blocks[function]
        outer = self.locals
        self.locals = inner = {name: self.make(type_, lambda *_: math.nan) if mode == "out" else fitter(type_)(value)
                               for (mode, type_, name), value in zip(parse_parameters(head), values, strict=True)}
        self.run(parse_body(body))
        self.locals = outer
        if kind != "void":
            inner["return"] = fitter(kind)(inner["return"])
        return inner

    def block(self, statements):
        for statement in statements:
            if "return" not in self.locals:
                self.run(statement)

    def branch(self, test, yes, no):
        self.run(yes if self.run(test)[0] else no)

    def switch(self, value, cases):
        self.run(cases.get(self.run(value), cases[None]))

    def loop(self, start, test, counter, body):
        self.run(start)
        while self.run(test)[0]:
            self.run(body)
            self.locals[counter] = (self.locals[counter][0] + 1,)

    def give(self, node):
        self.locals["return"] = self.run(node)

    def declare(self, kind, name, node):
        self.locals[name] = fitter(kind)(self.run(node)) if node else self.make(kind, lambda *_: math.nan)

    def assign(self, place, node):
        self.store(place, self.run(node))

    def store(self, place, value):
        if place[0] is Machine.variable:
            self.locals[place[1]] = replaced(self.locals, place[1], value)[place[1]]
        else:
            key = place[2] if place[0] is Machine.member else self.run(place[2])[0]
            self.store(place[1], replaced(self.run(place[1]), key, value))

    def draw(self, entry):
        """The entry point's locals, and from each slot to the lanes that it leaves there."""
        kind, head, _ = self.blocks[entry]
        inner = self.enter(entry, [self.make(type_, self.world.lane, name) for _, type_, name in parse_parameters(head)])
        if NUMERIC.match(kind):
            return inner, {0: inner["return"]}
        return inner, {int(semantic[-1]): inner["return"][name] for _, name, _, semantic in parse_members(self.blocks[kind][2])}
