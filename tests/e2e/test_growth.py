"""Families that are large in one way: a long axis, axes listed far apart, many names, many shaders."""

import itertools
import random
import re
import unittest

import gnu_cpp
from harness import SANITIZERS
from test_limits import MAIN, Limited, cap, switches


def main(body):
    return f"float4 main(float x : X) : SV_Target {{\n{body}return x; }}\n"


def ladder(test, values):
    return "".join(f"#{'elif' if i else 'if'} {test.format(n)}\nx += {n};\n" for i, n in enumerate(values)) + "#endif\n"


class LongAxis(Limited):
    def test_a_ladder_of_4096_values(self):
        values = list(range(4096))
        shuffled = random.Random(1).sample(values, len(values))
        cases = [("V == {}", values), ("V == {}", shuffled), ("ALIAS <= {}", values), ("EQUAL(V, {})", values)]
        for test, order in cases:
            with self.subTest(test):
                macros = "#define ALIAS V\n#define EQUAL(a, b) ((a) == (b))\n"
                manifest = self.family(macros + main(ladder(test, order)), {"V": values})
                self.assertIn("4,096 jobs", self.shaderperm(
                    "jobs", manifest, "-o", "jobs", "--target", "spirv", preexec_fn=cap).stderr)
                self.assertEqual(self.json("lint", manifest, preexec_fn=cap)["findings"], [])
        self.assertEqual(self.json("explain", manifest, f"s.usf:{5 + 2 * 4000}")["lines"][0]["live"]["count"], 1)

    def test_a_ladder_of_4096_names(self):
        manifest = self.family(main(ladder("defined(V{})", range(4096))), {"v": {"one_of": [f"V{n}" for n in range(4096)]}})
        self.assertIn("4,096 distinct sources", self.accepts("explain", manifest, "--axes"))

    def test_its_values_read_as_in_gnu_cpp(self):
        numbers = [*range(-20, 50), "77u", "(-33)", "0x8000000000000000"]
        macros = ("#define EQUAL(a, b) ((a) == (b))\n#define CAT(a, b) a##b\n#define JOIN(a, b) CAT(a, b)\n"
                  "#define CALL(f, a) f(a)\n#define TENFOLD(a) CAT(a, 0)\n")
        tests = ["V == 7", "V < -2", "-V * 3 > 10", "1 - V > 5", "V % 7 == B + 1", "V ? B : 1", "EQUAL(V, 7)",
                 "EQUAL(V * 2, 14)", "defined(V) && V >> 2 & 1"]
        whole = ["JOIN(V, 0) == 70", "CALL(TENFOLD, V) > 100"]
        cases = [(numbers, tests), ([*numbers, None, "1 + 2", "B"], tests), (list(range(1, 80)), whole),
                 (list(range(-80, 0)), ["3 V < -9"])]
        for values, conditions in cases:
            source = macros + "".join(f"#if {test}\n#warning w{i}\n#endif\n" for i, test in enumerate(conditions))
            source += "#if B\n#undef V\n#define V 8\n#endif\n#if V == 8\n#warning redefined\n#endif\n"
            points = [{"B": b, **({} if v is None else {"V": v})} for v in values for b in (0, 1)]
            log = gnu_cpp.run("".join(f"{gnu_cpp.define_lines(point)}{source}#undef V\n#undef B\n" for point in points)).stderr
            self.assertNotIn("error", log)
            said = re.findall(r"warning: (#warning \w+)", log)
            report = self.json("build", self.family(source + MAIN, {"V": values, "B": [0, 1]}), "--no-output", "--target", "spirv")
            self.assertEqual({warning["message"]: warning["count"] for warning in report["warnings"]},
                             {message: said.count(message) for message in said})


class AxisOrder(Limited):
    def features(self, count, **keys):
        """Each feature tests two axes that are listed far apart, and they share a function."""
        uses = "".join(f"#if A{i} && !A{i + count}\nx += Shared({i});\n#endif\n" for i in range(count))
        return self.family("float Shared(float x) { return x * x; }\n" + main(uses), switches(2 * count), **keys)

    def test_features_that_share_a_function(self):
        manifest = self.features(26)
        self.assertIn("an estimated 67,000,000 distinct sources", self.accepts("explain", manifest, "--axes"))
        self.refuses("more than 65,536 distinct sources", "build", manifest, "--no-output", status=2)

    def test_one_long_condition(self):
        pairs = " || ".join(f"(A{i} && A{i + 26})" for i in range(26))
        for source, keys in ((f"#if !({pairs})\n#define NONE\n#endif\n", {"require": "!defined(NONE)"}), ("", {"require": pairs})):
            manifest = self.family(source + MAIN, switches(52), **keys)
            self.assertEqual(int(self.accepts("list", manifest, "--count")), 4**26 - 3**26)

    def test_the_order_shows_nowhere(self):
        manifest = self.features(11, require="A0 || !A21")
        few = "A0 + A1 + A2 + A3 + A4 + A5 + A6 + A7 == 0 && A11 + A12 + A13 + A14 + A15 + A16 == 6"

        def outputs(name, env):
            lists = [self.shaderperm("list", manifest, *flags, env=env).stdout for flags in (["--only", few], ["--sample", "50"])]
            for folder, flags in ((name + "-part", ["--only", few]), (name + "-sample", ["--sample", "12"])):
                self.shaderperm("build", manifest, "-o", folder, "--target", "spirv", *flags, env=env)
                lists.append((self.folder / folder / "index.json").read_text())
            return lists + [self.shaderperm("explain", manifest, "s.usf:4", env=env).stdout]

        self.assertEqual(outputs("chosen", self.env), outputs("listed", dict(self.env, SHADERPERM_KEEP_AXIS_ORDER="1")))

    @unittest.skipIf(SANITIZERS, "not under sanitizers: these take a minute there, and no other path")
    def test_the_limit_names_axes_and_a_way_out(self):
        self.env["SHADERPERM_KEEP_AXIS_ORDER"] = "1"
        self.refuses(r'(?s)limit of the decision diagram.*widest at the axes A\d+, A\d+.*--only.*"defines"',
                     "explain", self.features(26), "--axes", status=2)


class Estimates(Limited):
    def left(self, body, axes):
        report = self.json("explain", self.family(main(body), axes), "--axes")
        self.assertFalse(report["shaders"][0]["exact"])
        return {axis["axis"]: [value["distinct_sources"] for value in axis["values"]] for axis in report["axes"]}

    def assert_near(self, estimates, exact):
        for estimate in estimates:
            self.assertLess(abs(estimate / exact - 1), 0.2, (estimate, exact))

    def test_like_switches(self):
        shapes = ["#if A{0}\nx += {0};\n#endif\n", "#if A{0}\nx += {0};\n#else\nx -= {0};\n#endif\n",
                  "#if A{0}\nx += {0};\n#endif\nx *= 2;\n", "#if A{0}\nx = sin(x);\n#else\nx = cos(x);\n#endif\nx += {0};\n"]
        for shape, count in itertools.product(shapes, (17, 18, 25)):
            with self.subTest(shape, count=count):
                left = self.left("".join(map(shape.format, range(count))), switches(count))
                self.assert_near(sum(left.values(), []), 2 ** (count - 1))

    def test_switches_that_add_the_same_text(self):
        body = "".join(f"#if A{i}\nx += {min(i, 17)};\n#endif\n" for i in range(30))
        left = self.left(body, switches(30))
        self.assert_near(left["A0"], 2**16 * 14)
        self.assert_near(left["A29"], 2**17 * 13)

    def test_a_value_that_few_sources_have(self):
        body = "x += V;\n" + "".join(f"#if A{i} && V\nx += {i};\n#endif\n" for i in range(17))
        left = self.left(body, {"V": list(range(100)), **switches(17)})["V"]
        self.assertEqual(left[0], 1)
        self.assert_near(left[1:], 2**17)


def edits(a, b):
    """Insertions, deletions, replacements and swaps of neighbours."""
    rows = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i, j in itertools.product(range(1, len(a) + 1), range(1, len(b) + 1)):
        rows[i][j] = min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
        if i > 1 and j > 1 and a[i - 2:i] == b[j - 1] + b[j - 2]:
            rows[i][j] = min(rows[i][j], rows[i - 2][j - 2] + 1)
    return rows[-1][-1]


class ManyNames(Limited):
    def suggestions(self, defined, tested):
        source = "".join(f"#define {name} 1\n" for name in defined) + "".join(f"#if {name}\n#endif\n" for name in tested)
        findings = self.json("lint", self.family(source + MAIN), status=1, preexec_fn=cap)["findings"]
        return [(re.findall(r"mean '(\w+)'", finding["message"]) or [None])[0]
                for finding in findings if finding["rule"] == "unknown-macro"]

    def test_the_suggestion_is_the_nearest_name(self):
        rng = random.Random(3)
        names = list(dict.fromkeys("".join(rng.choices("ABab_C", k=rng.randint(1, 10))).lstrip("_") or "Z" for _ in range(200)))
        defined, tested = names[::2], names[1::2]

        def nearest(name):
            distance, best = min((edits(name.lower(), other.lower()), other) for other in defined)
            return best if distance <= (len(name) + 2) // 3 and distance < len(name) else None

        self.assertEqual(self.suggestions(defined, tested), list(map(nearest, tested)))

    def test_20000_unknown_macros(self):
        defined = [f"DEFINED_MACRO_{i}" for i in range(20_000)]
        self.assertEqual(self.suggestions(defined, [name.replace("MACRO", "MARCO") for name in defined]), defined)

    def test_20000_includes_in_the_wrong_case(self):
        for i in range(20_000):
            (self.folder / f"Header{i}.h").write_text(f"{i}\n")
        text = self.accepts(*self.preprocess("".join(f'#include "header{i}.h"\n' for i in range(20_000))))
        self.assertEqual(text.split(), list(map(str, range(20_000))))


@unittest.skipIf(SANITIZERS, "not under sanitizers: these take a minute there, and no other path")
class ManyShaders(Limited):
    def test_the_most_shaders_build_and_lint(self):
        self.write("s.usf", "#warning once for each\n" + MAIN)
        self.write("v.usf", "float4 main() : SV_Position { return 1; }\n")
        shaders = [shader for i in range(32_768) for shader in (
            {"name": f"P{i}", "source": "s.usf", "stage": "pixel", **({"vertex": f"V{i}"} if i % 2 else {})},
            {"name": f"V{i}", "source": "v.usf", "stage": "vertex"})]
        self.write("m.json", {"version": 1, "shaders": shaders})
        self.write("used.txt", "".join(shader["name"] + "\n" for shader in shaders))
        done = self.shaderperm("build", "m.json", "-o", "out", "--target", "spirv", "--used", "used.txt", preexec_fn=cap)
        self.assertIn("65,536 permutations, 2 compiled", done.stderr)
        linted = self.shaderperm("lint", "m.json", preexec_fn=cap)
        self.assertRegex(linted.stdout, "0 findings in 65,?536 shaders")
