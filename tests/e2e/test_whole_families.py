"""What `lint`, `check --method family` and `diff` say of a whole family, against brute force."""

import collections
import json
import random

import harness
from families import meets, permutations, seeds

AXES = {"A": [0, 1], "B": [0, 1], "C": [0, 1], "Q": [0, 1, 2]}
POINTS = list(permutations(AXES).values())
TESTS = ["A", "!A", "B", "C", "A && B", "B || !C", "Q == 1", "Q > 0", "Q == 2 && C", "1", "1"]
LAYOUTS = {"layouts": {"g": {"targets": [{"name": "T", "format": "R32G32_SFLOAT"}]}}}
PLACES = ["x", "y", "s.m", "o.r", "o.g"]
HEAD = """float U, V, W;
struct S { float m; };
void put(inout float to, float from) { to = from; }
float2 main() : SV_Target0 {
float x = U, y = V; S s; s.m = W; float2 o; o.r = 0;
"""


def random_statement(dice):
    """A condition, what is assigned, the things that are added up, and whether a call does it."""
    return (dice.choice(TESTS), dice.choice(PLACES), dice.sample(["U", "V", "W", "x", "y", "s.m", "Q"], dice.choice([1, 1, 2])),
            dice.random() < 0.3)


def source_of(statements):
    return HEAD + "".join(f"#if {test}\n" + (f"put({place}, {' + '.join(terms)});" if calls else f"{place} = {' + '.join(terms)};")
                          + "\n#endif\n" for test, place, terms, calls in statements) + "return o;\n}\n"


def run(statements, point):
    """Each place as a sum: how often it has each uniform, and its constant under 1."""
    values = {name: collections.Counter([name]) for name in "UVW"}
    values.update({"x": values["U"], "y": values["V"], "s.m": values["W"], "o.r": collections.Counter(), "o.g": None,
                   "Q": +collections.Counter({1: point["Q"]})})
    for test, place, terms, _ in statements:
        if meets(test, point):
            values[place] = sum((values[term] for term in terms), collections.Counter())
    return values


def members(condition):
    return [point for point in POINTS if condition and meets(condition, point)]


CLAIMS = {
    "equals": ({"target": "T.r", "equals": "x"}, lambda v: v["o.r"] == v["x"]),
    "member": ({"target": "T.r", "equals": "s.m"}, lambda v: v["o.r"] == v["s.m"]),
    "uniform": ({"target": "T.r", "equals": "U"}, lambda v: v["o.r"] == v["U"]),
    "zero": ({"target": "T.r", "equals": 0}, lambda v: not v["o.r"]),
    "sum": ({"target": "T.r", "equals": "x + W"}, lambda v: v["o.r"] == v["x"] + v["W"]),
    "from": ({"target": "T.r", "from": "V"}, lambda v: "V" in v["o.r"]),
    "not-from": ({"target": "T.r", "not_from": "W"}, lambda v: "W" not in v["o.r"]),
    "written": ({"target": "T.g", "written": True}, lambda v: v["o.g"] is not None),
    "unwritten": ({"target": "T.g", "written": False}, lambda v: v["o.g"] is None),
}


class Contracts(harness.Case):
    def test_both_methods_agree_with_brute_force(self):
        contracts = [{"name": name, **claim} for name, (claim, _) in CLAIMS.items()]
        for seed in seeds(12):
            dice = random.Random(seed)
            statements = [random_statement(dice) for _ in range(10)]
            self.family(source_of(statements), AXES, LAYOUTS, layout="g", contracts=contracts,
                        front_end=["native", "glslang"][seed % 2])
            for method in ("modules", "family"):
                for result in self.json("check", "m.json", "--method", method, status=1)["results"][:len(CLAIMS)]:
                    with self.subTest(seed=seed, method=method, claim=result["contract"]):
                        false = [point for point in POINTS if not CLAIMS[result["contract"]][1](run(statements, point))]
                        failing = members(result["condition"])
                        self.assertEqual(result["method"], method)
                        self.assertEqual([point for point in failing if point in false], false)
                        # Sums that are grouped otherwise are neither equal nor different.
                        self.assertLessEqual(len(failing) - result["unknown"], len(false))
                        if "equals" not in CLAIMS[result["contract"]][0]:
                            self.assertEqual((failing, result["unknown"]), (false, 0))

    def test_one_bad_combination_among_four_billion(self):
        features = "".join(f"#if F{i}\ncolor = sin(color) * K[{i}];\n#endif\n" for i in range(32))
        fault = "F3 && F7 && !F11 && F19 && F23 && !F30"
        source = ("float4 K[32]; float4 Id;\nvoid main(out float4 c : SV_Target0, out float4 d : SV_Target1) {\n"
                  f"float4 color = Id;\n{features}c = color;\n#if {fault}\nd = 0;\n#else\nd = Id;\n#endif\n}}\n")
        layout = {"layouts": {"g": {"targets": [{"name": name, "format": "R8G8B8A8_UNORM"} for name in "CD"]}}}
        self.family(source, {f"F{i}": [0, 1] for i in range(32)}, layout, layout="g", contracts=[
            {"name": "c", "target": "C", "equals": "color"}, {"name": "d", "target": "D", "equals": "Id"}])
        self.assertEqual([(r["verdict"], r["method"], r["complete"], r["condition"], r["failing"])
                          for r in self.json("check", "m.json", status=1)["results"]],
                         [("proved", "family", True, None, 0), ("violated", "family", True, fault, 2 ** 26)])

        sampled = self.json("check", "m.json", "--sample", "8", status=None)["results"]
        self.assertEqual([r["complete"] for r in sampled], [False, False])

    def test_show_agrees(self):
        for seed in seeds(3):
            dice = random.Random(seed)
            self.family(source_of([random_statement(dice) for _ in range(8)]), AXES, LAYOUTS, layout="g", front_end="native")
            shown = [{(row["channel"], json.dumps(point), row["kind"], row["holds"] * (row["kind"] == "constant"))
                      for row in self.json("check", "m.json", "--show", "--method", method, status=None)["channels"]
                      for point in members(row["condition"])} for method in ("modules", "family")]
            self.assertEqual(len(shown[0]), 2 * len(POINTS))
            self.assertEqual(*shown)

    def test_the_shipped_manifests_have_one_set_of_verdicts(self):
        for manifest in [harness.ROOT / "permutations/urp.json", *sorted(harness.ROOT.glob("permutations/broken/*.json"))]:
            with self.subTest(manifest.name):
                self.assertEqual(*[[(r["contract"], r["verdict"], r["condition"]) for r in
                                    self.json("check", manifest, "--method", method, status=None)["results"]]
                                   for method in ("modules", "family")])


class Types(harness.Case):
    def test_errors_are_where_glslang_alone_refuses(self):
        for seed in seeds(6):
            dice = random.Random(seed)
            def guarded(text):
                return f"#if {dice.choice(TESTS)}\n{text}\n#endif\n"

            source = ("struct S { float a;\n" + guarded("float b;") + "};\n" + guarded("float f(float v) { return v; }")
                      + "float4 main() : SV_Target {\nS s = (S)0; float r = 0;\n" + guarded("float x = 1;")
                      + "".join(guarded(use) for use in ("r += x;", "r += s.b;", "r += f(r);")) + "return r;\n}\n")
            findings = self.json("lint", self.family(source, AXES), status=None)["findings"]
            blamed = {json.dumps(point) for f in findings if f["rule"] == "type-error" for point in members(f["condition"])}
            refused = {json.dumps(point) for point in POINTS if self.tool(
                "glslangValidator", "-D", "-V", "-S", "frag", "-e", "main", *harness.define_flags(point), "s.usf",
                "-o", "out.spv", status=None).returncode}
            self.assertEqual(blamed, refused, seed)

    def test_what_is_not_supported_is_no_finding(self):
        self.family("sampler2D s; float4 main() : SV_Target { return tex2D(s, 0); }")
        self.assertIn("are not checked", self.shaderperm("lint", "m.json").stderr)


class Diff(harness.Case):
    def compare(self, old, new, axes=AXES, status=1):
        self.write("old.usf", old)
        self.write("old.json", {"version": 1, **LAYOUTS, "shaders": [
            {"name": "S", "source": "old.usf", "stage": "pixel", "axes": AXES, "layout": "g"}]})
        return self.json("diff", "old.json", self.family(new, axes, LAYOUTS, layout="g"), status=status)

    def test_random_edits(self):
        for seed in seeds(40):
            dice = random.Random(seed)
            old = [random_statement(dice) for _ in range(10)]
            new = list(old)
            new[dice.randrange(10)] = random_statement(dice)
            new.insert(dice.randrange(10), new.pop(dice.randrange(10)))
            report = self.compare(source_of(old), source_of(new), status=None)

            def code(statements, point):
                return [(place, terms, calls) for test, place, terms, calls in statements if meets(test, point)]

            with self.subTest(seed=seed):
                edited = [point for point in POINTS if code(old, point) != code(new, point)]
                self.assertEqual([point for change in report["changes"] for point in members(change["condition"])], edited)
                for letter in "rg":
                    said = [point for row in report["channels"] if letter in row["channels"] for point in members(row["condition"])]
                    changed = [point for point in POINTS if run(old, point)[f"o.{letter}"] != run(new, point)[f"o.{letter}"]]
                    self.assertEqual([point for point in said if point in changed], changed)
                    # A sum of more than two may also be grouped otherwise.
                    self.assertEqual([point for point in said if point not in changed
                                      and sum(run(new, point)[f"o.{letter}"].values()) <= 1], [])

    def test_an_if_that_is_turned_round_changes_nothing(self):
        shape = "float2 main() : SV_Target0 {{\n#if {}\nreturn {};\n#else\nreturn {};\n#endif\n}}"
        self.assertEqual(self.compare(shape.format("A", 1, 2), shape.format("!A", 2, 1), status=0)["unchanged"], 24)

    def test_a_new_axis_and_a_lost_value(self):
        source = "float2 main() : SV_Target0 { return Q; }"
        report = self.compare(source, source, {**AXES, "Q": [0, 1], "N": [0, 1]})
        self.assertEqual([(report[key], report[rows][0]["condition"]) for key, rows in (("added", "additions"), ("removed", "removals"))],
                         [(16, "N"), (8, "Q == 2")])

    def test_a_new_discard(self):
        source = "float U; float2 main() : SV_Target0 {{\n#if B\n{}\n#endif\nreturn U; }}"
        report = self.compare(source.format(""), source.format("clip(U);"))
        self.assertEqual([(row["target"], row["condition"]) for row in report["channels"]], [("discard", "B")])
        self.assertEqual([(row["file"], row["line"]) for row in report["code"]], [("s.usf", 3)])
