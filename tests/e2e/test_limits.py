"""Each limit in the manual: input at it works, input past it is refused, both under caps."""

import random
import resource
import unittest

from harness import SANITIZERS, Case

MAIN = "float4 main() : SV_Target { return 1; }\n"


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (300, 300) if SANITIZERS else (60, 60))
    if not SANITIZERS:  # AddressSanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def switches(count):
    return {f"A{i}": [0, 1] for i in range(count)}


class Limited(Case):
    def accepts(self, *arguments):
        return self.shaderperm(*arguments, preexec_fn=cap).stdout

    def refuses(self, words, *arguments, status=1):
        self.assertRegex(self.shaderperm(*arguments, status=status, preexec_fn=cap).stderr, words)

    def preprocess(self, text):
        self.write("s.usf", text)
        return "preprocess", "-P", "s.usf"

    def build(self, text, axes=None, **keys):
        return "build", self.family(text + MAIN, axes, **keys), "-o", "out", "--target", "spirv"


class Preprocessor(Limited):
    def test_size_of_a_file(self):
        comment = lambda size: "/*" + " " * (size - 7) + "*/ x\n"
        self.assertEqual(self.accepts(*self.preprocess(comment(64 << 20))).split(), ["x"])
        self.refuses("64 MiB", *self.preprocess(comment((64 << 20) + 1)), status=2)

    def test_nested_includes(self):
        for depth in range(201):
            self.write(f"{depth}.h", f'#include "{depth - 1}.h"\n' if depth else "x\n")
        self.assertEqual(self.accepts(*self.preprocess('#include "198.h"\n')).split(), ["x"])
        self.refuses("200", *self.preprocess('#include "200.h"\n'))

    def test_nested_expansions(self):
        chain = lambda depth: "".join(f"#define M{i + 1} M{i}\n" for i in range(depth)) + f"M{depth}\n"
        calls = lambda depth: "#define F(x) x\n" + "F(" * depth + "M0" + ")" * depth + "\n"
        for text in (chain, calls):
            self.assertEqual(self.accepts(*self.preprocess(text(1000))).split(), ["M0"])
            self.refuses(r"s\.usf:\d+.*(1,?024|limit)", *self.preprocess(text(100_000)))

    def test_tokens_of_one_call(self):
        doubling = lambda depth: "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(depth)) + f"M{depth}\n"
        self.assertEqual(len(self.accepts(*self.preprocess(doubling(19))).split()), 1 << 19)
        self.refuses(r"s\.usf:61.*limit", *self.preprocess(doubling(60)))

    def test_parameters(self):
        def call(count):
            names = ",".join(f"p{i}" for i in range(count))
            return f"#define F({names}) p{count - 1}\nF({names.replace('p', 'a')})\n"
        self.assertEqual(self.accepts(*self.preprocess(call(4096))).split(), ["a4095"])
        self.refuses(r"s\.usf:1.*4,?096", *self.preprocess(call(4097)))

    def test_nested_operators(self):
        nested = lambda depth: "#if " + "(" * depth + "1" + ")" * depth + "\nx\n#endif\n"
        self.assertEqual(self.accepts(*self.preprocess(nested(16_000))).split(), ["x"])
        self.refuses(r"s\.usf:1.*(16,?384|limit)", *self.preprocess(nested(1_000_000)))

    def test_results_of_one_stringising(self):
        text = lambda count: f"#define S(x) #x\n#define T(x) S(x)\n#line 9 T({' '.join(switches(count))})\n"
        self.accepts(*self.build(text(12), switches(12)))
        self.refuses(r"s\.usf:3.*(4,?096|limit)", *self.build(text(40), switches(40)))


@unittest.skipIf(SANITIZERS, "not under sanitizers: these take a minute there, and no other path")
class Family(Limited):
    def test_tokens_kept(self):
        text = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(18)) + "M18\n" * 10_000
        self.refuses("32 million", *self.preprocess(text), status=2)

    def test_diagram_nodes(self):
        rng = random.Random(1)  # no order of the axes keeps these together
        terms = " ^ ".join("(A%d && A%d)" % tuple(rng.sample(range(52), 2)) for _ in range(400))
        self.refuses("limit.*\n.*widest at the axes A", *self.build(f"#if {terms}\n#endif\n", switches(52)), status=2)

    def test_arithmetic_that_no_diagram_holds(self):
        mask = lambda first: " + ".join(f"(A{first + i} << {i})" for i in range(22))
        self.refuses("tangled|limit", *self.build(f"#if ({mask(0)}) * ({mask(22)}) == 1234567\n#endif\n", switches(44)), status=2)


class Manifest(Limited):
    def count(self, *shaders):
        self.write("s.usf", MAIN)
        self.write("m.json", {"version": 1, "shaders": [
            {"name": f"S{i}", "source": "s.usf", "stage": "pixel", **keys} for i, keys in enumerate(shaders)]})
        return "list", "m.json", "--count"

    def test_permutations(self):
        self.assertEqual(int(self.accepts(*self.count({"axes": switches(53)}))), 2**53)
        self.refuses(r"2\^53", *self.count({"axes": switches(54)}), status=2)

    def test_shaders(self):
        self.assertEqual(int(self.accepts(*self.count(*[{}] * 65_536))), 65_536)
        self.refuses("65,?536", *self.count(*[{}] * 65_537), status=2)

    def test_axes_and_values(self):
        self.assertEqual(int(self.accepts(*self.count({"axes": {f"A{i}": [0] for i in range(1024)}}))), 1)
        self.refuses("1,?024", *self.count({"axes": {f"A{i}": [0] for i in range(1025)}}), status=2)
        self.assertEqual(int(self.accepts(*self.count({"axes": {"A": list(range(4096))}}))), 4096)
        self.refuses("4,?096", *self.count({"axes": {"A": list(range(4097))}}), status=2)

    def test_name(self):
        self.accepts(*self.count({"name": "n" * 128}))
        self.refuses("128", *self.count({"name": "n" * 129}), status=2)

    def test_nesting_and_size(self):
        self.write("m.json", '{"comment": ' + "[" * 1_000_000)
        self.refuses(r"m\.json:1.*(1,?000|nest)", "list", "m.json", status=2)
        self.write("m.json", " " * (17 << 20))
        self.refuses("16 MB", "list", "m.json", status=2)

    def test_errors_shown(self):
        done = self.shaderperm(*self.count(*[{"stage": "none"}] * 1000), status=2, preexec_fn=cap)
        self.assertEqual(done.stderr.count("'none'"), 50)


class Compiler(Limited):
    def test_nested_brackets(self):
        nested = lambda depth: f"int f(int v) {{ return v; }} static float x = {'(' * depth}f(1){')' * depth};\n"
        self.accepts(*self.build(nested(500)))
        self.refuses(r"s\.usf:1.*512", *self.build(nested(100_000)))

    def test_calls_that_double_at_each_level(self):
        text = "float F0(float x) { return sin(x); }\n"
        text += "".join(f"float F{i + 1}(float x) {{ return F{i}(F{i}(x)); }}\n" for i in range(40))
        self.family(text + "float4 main(float x : X) : SV_Target { return F40(x); }\n")
        self.refuses("limit", "build", "m.json", "-o", "out", "--time-limit", "2")
