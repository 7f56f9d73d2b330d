"""`check` across families: conditions, layouts, names, reads and reports. test_prover.py has single modules."""

import json
import random
from xml.etree import ElementTree

import gnu_cpp
from families import permutations, seeds
from harness import Case

RGBA = "R8G8B8A8_UNORM"
TWO_TARGETS = """
cbuffer C { float4 Tint; float4 Other; };
Texture2D Unused;
struct Out { float4 Color : SV_Target0; float4 Mask : SV_Target1; };
float4 Helper(float4 x) { float4 Doubled = x * 2; return Doubled; }
struct Surface { float4 Albedo;
#if B
float4 Extra;
#endif
};
Out main(float4 uv : TEXCOORD0)
{
    Surface surface = (Surface)0;
    surface.Albedo = Helper(uv);
    Out o;
    o.Color = surface.Albedo;
    o.Mask = Tint;
#if A
    o.Mask.a = Other.x;
#endif
    return o;
}
"""
AXES = {"A": [0, 1], "B": [0, 1]}


def target(name, format=RGBA, **keys):
    return {"name": name, "format": format, **keys}


class CheckCase(Case):
    def layout(self, source, targets, contracts=(), axes=None, **keys):
        named = [{"name": f"c{i}", **contract} for i, contract in enumerate(contracts)]
        targets = [target(item) if isinstance(item, str) else item for item in targets]
        return self.family(source, axes, {"layouts": {"L": {"targets": targets}}}, layout="L", contracts=named, **keys)

    def two_targets(self, *contracts, **keys):
        return self.layout(TWO_TARGETS, ["Color", "Mask"], contracts, AXES, **keys)

    def check(self, *flags, status):
        return {result["contract"]: result for result in self.json("check", "m.json", *flags, status=status)["results"]}

    def assertFails(self, result, condition, failing, *words, verdict="violated"):
        self.assertEqual((result["verdict"], result["condition"], result["failing"]), (verdict, condition, failing))
        for word in words:
            self.assertIn(word, result["message"])


class Contracts(CheckCase):
    def test_a_failure_says_what_where_and_when(self):
        self.two_targets({"target": "Mask", "equals": "Tint"}, {"target": "Mask.rgb", "equals": "Tint.rgb"})
        done = self.shaderperm("check", "m.json", status=1)
        self.assertRegex(done.stderr, r"s\.usf:19:\d+: error: Mask\.a is Other\.[xr]; expected Tint\.a \[c0\]\n"
                                      r"(.*\n)*  when A  \(2 of 4 permutations\)\n")
        self.assertRegex(done.stdout, r"violated +c0 .*\n +proved +c1 ")
        results = self.check(status=1)
        self.assertEqual(results["c0"]["example"], {"A": 1, "B": 0})
        self.assertFails(results["c0"], "A", 2, "s.usf:19")
        self.assertEqual([results["c1"][key] for key in ("shader", "verdict", "checked", "failing")],
                         ["S", "proved", 4, 0])

    def test_the_reproducing_command_fails_alike(self):
        self.two_targets({"target": "Mask", "equals": "Tint"})
        command = self.json("check", "m.json", status=1)["errors"][0]["reproduce"].split()
        self.assertIn("Mask.a is Other", self.shaderperm(*command[1:], status=1).stderr)

    def test_when_cuts_across_a_class(self):
        # IDLE changes no text, so each class has members on both sides of the condition.
        self.layout(TWO_TARGETS, ["Color", "Mask"], [{"when": "IDLE == 2", "target": "Mask", "equals": "Tint"}],
                    {"A": [0, 1], "IDLE": [0, 1, 2]})
        result = self.check(status=1)["c0"]
        self.assertEqual((result["checked"], result["failing"], result["example"]), (2, 1, {"A": 1, "IDLE": 2}))

    def test_one_text_is_judged_in_each_slot_and_format(self):
        source = "void main(out float4 a : SV_Target0, out float4 b : SV_Target1) { a = 1; b = 2; }"
        formats = [{"when": "NARROW", "format": "R8G8_UNORM"}, {"format": RGBA}]
        self.layout(source, [target("First", when="MOVED"), target("T", formats), target("Last", when="!MOVED")],
                    [{"target": "T", "equals": 1}, {"when": "!MOVED", "target": "T.a", "equals": 1},
                     {"target": "First", "written": True}, {"when": "!MOVED", "target": "First", "written": False}],
                    {"MOVED": [0, 1], "NARROW": [0, 1]})
        report = self.json("check", "m.json", status=1)
        moved, lost, absent, unwritten = report["results"]
        self.assertEqual(report["compiled"], 1)
        self.assertFails(moved, "MOVED", 2, "T is 2; expected 1")
        self.assertFails(lost, "!MOVED && NARROW", 1, "T.a is not stored", "R8G8_UNORM")
        self.assertFails(absent, "!MOVED", 2, "First is not in the layout")
        self.assertEqual(unwritten["verdict"], "proved")

    def test_a_condition_that_nothing_meets_fails_unless_it_was_narrowed_away(self):
        self.two_targets({"when": "A && B", "target": "Mask", "written": True}, require=["!(A && B)"])
        for flags in (), ("--only", "A"):
            self.assertFails(self.check(*flags, status=1)["c0"], None, 0, "checks nothing", "A && B")
        self.two_targets({"when": "A", "target": "Mask", "equals": 0})
        self.assertEqual(self.check("--only", "!A", status=0)["c0"]["checked"], 0)
        self.assertIn("skipped", self.shaderperm("check", "m.json", "--only", "!A").stdout)

    def test_what_does_not_compile_is_never_proved(self):
        for fault in "#error no", "#define Tint 1 2":
            self.layout(f"#if B\n{fault}\n#endif\n" + TWO_TARGETS, ["Color", "Mask"],
                        [{"target": "Color", "written": True}], AXES)
            self.assertFails(self.check(status=1)["c0"], "B", 2, "does not compile", verdict="unknown")

    def test_a_name_that_some_permutations_lack(self):
        self.two_targets({"target": "Color", "from": "Unused"}, {"target": "Color", "not_from": "Unused"},
                         {"target": "Color", "not_from": "surface.Extra"},
                         {"target": "Color", "equals": "Helper:Doubled"})
        results = self.check(status=1)
        self.assertFails(results.pop("c0"), "1", 4, "depends on Unused")
        self.assertEqual({result["verdict"] for result in results.values()}, {"proved"})
        self.assertEqual(self.check("--only", "!B", status=1)["c2"]["verdict"], "proved")

    def test_zero_bits_refuses_channels_that_have_no_such_bits(self):
        self.layout("float4 main() : SV_Target0 { return 0; }", [target("T", "R8G8B8A8_SRGB")],
                    [{"target": "T.a", "zero_bits": [7]}, {"target": "T.r", "zero_bits": [7]},
                     {"target": "T.a", "zero_bits": [8]}])
        self.assertEqual([result["verdict"] for result in self.check(status=1).values()],
                         ["proved", "unknown", "unknown"])

    def test_a_huge_family_costs_its_distinct_texts(self):
        axes = {"A": [0, 1], **{f"IDLE_{i}": [0, 1] for i in range(40)}}
        self.layout(TWO_TARGETS, ["Color", "Mask"], [{"when": "IDLE_39", "target": "Mask", "equals": "Tint"}], axes)
        report = self.json("check", "m.json", status=1)
        self.assertEqual(report["compiled"], 2)
        self.assertFails(report["results"][0], "A && IDLE_39", 2**39)

    def test_a_changed_contract_recompiles_only_its_classes(self):
        for value, counts in ("Tint", (4, 0)), ("Tint", (0, 4)), ("Other", (1, 3)):
            self.two_targets({"when": "!A && !B", "target": "Mask", "from": value})
            report = self.json("check", "m.json", status=None)
            self.assertEqual((report["compiled"], report["cached"]), counts)

    def test_random_families_against_brute_force(self):
        axes = {"A": [0, 1], "B": [None, 0, 1], "C": [0, 1, 2], "mode": {"one_of": ["X", "Y", None]}}
        points = list(permutations(axes).values())
        for seed in seeds(6):
            rng = random.Random(seed)
            writes = [(random_condition(rng), rng.randrange(2), rng.randrange(2)) for _ in range(3)]
            moved, when, require = (random_condition(rng) for _ in range(3))
            source = "".join(f"#if {test}\no{slot}.g = {value};\n#endif\n" for test, slot, value in writes)
            self.layout("void main(out float4 o0 : SV_Target0, out float4 o1 : SV_Target1) {\no0 = 0; o1 = 1;\n"
                        f"{source}}}", [target("P", when=moved), "T", "Q"],
                        [{"when": when, "target": "T.g", "equals": 1}], axes, require=[require])
            is_moved, applies, is_valid, *written = gnu_cpp.evaluate([moved, when, require, *(w[0] for w in writes)],
                                                                     points)
            checked, failing = [i for i in range(len(points)) if applies[i] and is_valid[i]], []
            for i in checked:
                green = [0, 1]
                for (_, slot, value), holds in zip(writes, written, strict=True):
                    green[slot] = value if holds[i] else green[slot]
                failing += [i] * (green[is_moved[i]] != 1)
            with self.subTest(seed=seed):
                result = self.check(status=int(bool(failing) or not checked))["c0"]
                self.assertEqual((result["checked"], result["failing"]), (len(checked), len(failing)))
                blamed = gnu_cpp.evaluate([result["condition"] or "0"], points)[0]
                self.assertEqual([i for i in range(len(points)) if blamed[i] and is_valid[i]], failing)


def random_condition(rng):
    first, second = rng.sample(["A", "!A", "B", "defined(B)", "C == 1", "C > 0", "X", "!Y"], 2)
    return f"{first} || {second}" if rng.random() < 0.7 else f"{first} && {second}"


class Names(CheckCase):
    WRONG = [
        ({"target": "Colour", "written": True}, "did you mean 'Color'"),
        ({"target": "Color", "written": True, "when": "AA"}, "did you mean 'A'"),
        ({"target": "Color", "equals": "surfase.Albedo"}, "did you mean 'surface'"),
        ({"target": "Color", "equals": "surface.Albeda"}, "did you mean 'Albedo'"),
        ({"target": "Color", "not_from": "surface.Albeda"}, "did you mean 'Albedo'"),
        ({"target": "Color", "not_from": "Unusd"}, "did you mean 'Unused'"),
        ({"target": "Color", "not_from": "Albedo"}, "no local or parameter of 'main'"),
        ({"target": "Color", "not_from": "Helper"}, "no local or parameter of 'main'"),
        ({"target": "Color", "equals": "Doubled"}, "did you mean 'Helper:Doubled'"),
        ({"target": "Color", "equals": "Helpr:Doubled"}, "did you mean 'Helper'"),
        ({"target": "Color", "equals": "Helper:Dubled"}, "did you mean 'Doubled'"),
        ({"target": "Color", "not_from": "View.Tyme"}, "did you mean 'Time'"),
        ({"target": "Color", "not_from": "Veiw.Time"}, "did you mean 'View'"),
        ({"target": "Color", "from": "Tint * 2"}, "not an expression"),
        ({"target": "Color", "equals": "Tint.rg"}, "Tint.rg"),
        ({"target": "Color", "equals": [1, 2]}, "as in Color.rg"),
    ]

    def test_a_wrong_name_is_an_error_with_a_suggestion(self):
        for contract, advice in self.WRONG:
            self.two_targets(contract, uniform_buffers={"View": {"members": {"Time": "float"}}})
            for flags in (), ("--only", "!A && !B"):
                with self.subTest(contract=contract, flags=flags):
                    done = self.shaderperm("check", "m.json", *flags, status=2)
                    self.assertRegex(done.stderr, r"^m\.json:\d+:\d+: error: ")
                    self.assertIn(advice, done.stderr)


class Rules(CheckCase):
    def test_unwritten_channels(self):
        source = """struct Out { float4 Color : SV_Target0; float4 Mask : SV_Target1; };
                    Out main(float3 c : COLOR0) { Out o; o.Color.rgb = c; return o; }"""
        self.layout(source, ["Color", "Mask"])
        done = self.shaderperm("check", "m.json", status=1)
        self.assertRegex(done.stderr, r"s\.usf:\d+:\d+: error: Color\.a is never written")
        self.assertIn("Mask is never written", done.stderr)
        # Neither is a fault if the format drops it, or if a contract says that it is meant.
        self.layout(source, [target("Color", "B10G11R11_UFLOAT_PACK32"), "Mask"],
                    [{"target": "Mask", "written": False}])
        self.assertEqual(list(self.check(status=0)), ["c0"])

    def test_an_output_with_too_few_components(self):
        self.layout("float3 main() : SV_Target0 { return 1; }", ["Color"])
        self.assertFails(self.check(status=1)["undefined-channel"], "1", 1, "Color.a is never written")

    def test_a_write_on_one_branch(self):
        self.layout("void main(float c : C, out float4 o : SV_Target0) { if (c > 0) o = c; }", ["Color"])
        self.assertFails(self.check(status=1)["undefined-channel"], "1", 1, "not written on every path")

    def test_too_many_targets(self):
        targets = [target("Extra", when="A"), *(f"T{i}" for i in range(8))]
        self.layout("float4 main() : SV_Target0 { return 1; }", targets, [{"target": "T7", "written": True}], AXES)
        results = self.check(status=1)
        self.assertFails(results["too-many-targets"], "A", 2, "more than 8 targets", "T7")
        self.assertEqual(results["c0"]["failing"], 4)

    def test_an_output_in_a_slot_that_the_layout_lacks(self):
        self.layout(TWO_TARGETS, ["Color", target("Mask", when="B")], axes=AXES)
        self.assertFails(self.check(status=1)["output-without-target"], "!B", 2, "s.usf:4", "SV_Target1")

    def test_each_type_against_each_format(self):
        formats = [{"when": "F == 0", "format": "R32_SFLOAT"}, {"when": "F == 1", "format": "R32_UINT"},
                   {"format": "R32_SINT"}]
        for number, kind in enumerate(("float", "uint", "int")):
            self.layout(f"{kind} main() : SV_Target0 {{ return 1; }}", [target("T", formats)], axes={"F": [0, 1, 2]})
            result = self.check(status=1)["output-type"]
            self.assertEqual(gnu_cpp.evaluate([result["condition"]], [{"F": f} for f in range(3)])[0],
                             [f != number for f in range(3)])

    def test_a_sound_layout_and_no_layout(self):
        self.two_targets()
        self.assertIn("the outputs fit the layout", self.shaderperm("check", "m.json").stderr)
        self.family(TWO_TARGETS, AXES)
        self.assertIn("nothing to check", self.shaderperm("check", "m.json").stderr)
        self.assertEqual(self.check(status=0), {})

    def test_only_a_pixel_shader_has_a_layout(self):
        self.layout("", ["Color"], stage="vertex")
        self.assertIn("only a pixel shader", self.shaderperm("check", "m.json", status=2).stderr)


class Reads(CheckCase):
    def pair(self, writes, channel, writer_axes, reader_axes=None, targets=None, **writer_keys):
        self.write("w.usf", f"float4 main(float4 v : V) : SV_Target0 {{\nfloat4 o = 0;\n{writes}\nreturn o; }}")
        self.write("r.usf", "Texture2D T;\nfloat4 main(float4 p : SV_Position) : SV_Target0 {\n"
                            f"return T.Load(int3(p.xy, 0)).{channel}; }}")
        common = {"entry": "main", "stage": "pixel"}
        self.write("m.json", {"version": 1, "layouts": {"L": {"targets": targets or [target("G")]}}, "shaders": [
            {"name": "R", "source": "r.usf", "axes": reader_axes or {}, **common,
             "reads": [{"name": "r", "texture": "T", "target": "G", "writer": "W"}]},
            {"name": "W", "source": "w.usf", "axes": writer_axes, "layout": "L", **common, **writer_keys}]})

    def test_permutations_are_paired_on_axes_of_the_same_name(self):
        self.pair("#if A\no.g = v.x;\n#endif", "g", {"A": [0, 1]}, {"A": [0, 1], "OWN": [0, 1]})
        self.assertFails(self.check(status=1)["r"], "!A", 2, "r.usf:3", "G.g, which 'W' always sets to 0")
        self.pair("#if A\no.g = v.x;\n#endif", "g", {"A": [0, 1]}, {"OWN": [0, 1]})
        self.check(status=0)

    def test_two_constants_are_data(self):
        self.pair("o.g = A * B;", "g", AXES, {"A": [0, 1]})
        self.assertFails(self.check(status=1)["r"], "!A", 1)

    def test_a_channel_or_target_that_is_not_there(self):
        self.pair("o = v;", "b", {}, targets=[target("G", "R16G16_UNORM")])
        self.assertFails(self.check(status=1)["r"], "1", 1, "G.b, which the target's format does not have")
        self.pair("o = v;", "b", AXES, AXES, [target("G", when="A"), target("H")])
        self.assertFails(self.check(status=1)["r"], "!A", 2, "lacks that target")
        self.pair("o = v;", "b", {}, targets=[target("H"), target("G")])
        self.assertFails(self.check(status=1)["r"], "1", 1, "never writes")
        self.pair("o = v;", "b", AXES, AXES, require=["A"])
        self.assertFails(self.check(status=1)["r"], "!A", 2, "no valid permutation of 'W'")

    def test_narrowing_does_not_hide_the_writers_other_permutations(self):
        axes = {f"K{i}": [0, 1] for i in range(10)}
        self.pair(f"#if {' && '.join(axes)}\no.g = v.x;\n#endif", "g", axes)
        for flags in ("--shader", "R"), ("--only", "!K0"), ("--sample", "1"):
            self.assertEqual(self.check(*flags, status=0)["r"]["verdict"], "proved")

    def test_a_writer_too_large_to_compile(self):
        axes = {f"K{i}": [0, 1] for i in range(30)}
        writes = "".join(f"#if {name}\no.r += v.x * {i};\n#endif\n" for i, name in enumerate(axes))
        self.pair(writes, "r", axes)
        self.check("--shader", "R", status=0)
        self.pair(writes, "g", axes)
        self.assertFails(self.check("--shader", "R", "--max-variants", "50", status=1)["r"], "1", 1, "--max-variants",
                         verdict="unknown")

    def test_a_writer_that_does_not_compile(self):
        self.pair("#if A\nnonsense;\n#endif", "g", AXES)
        self.assertFails(self.check("--shader", "R", status=1)["r"], "1", 1, "does not compile", verdict="unknown")

    def test_a_misspelt_texture(self):
        self.pair("o = v;", "r", {})
        self.write("m.json", (self.folder / "m.json").read_text().replace('"texture": "T"', '"texture": "t"'))
        self.assertIn("did you mean 'T'", self.shaderperm("check", "m.json", status=2).stderr)


class Reports(CheckCase):
    def test_show(self):
        self.two_targets()
        table = self.shaderperm("check", "m.json", "--show").stdout
        self.assertRegex(table, r"Mask\.rgb +Tint\.(xyz|rgb) +always")
        self.assertRegex(table, r"Mask\.a +Other\.[xr] +when A  \(2 of 4 permutations\)")
        channels = self.json("check", "m.json", "--show")["channels"]
        self.assertEqual([(row["condition"], row["count"]) for row in channels
                          if (row["target"], row["channel"]) == ("Mask", "a")], [("!A", 2), ("A", 2)])

    def test_junit_and_sarif(self):
        self.two_targets({"target": "Mask", "equals": "Tint"}, {"target": "Color", "written": True},
                         {"when": "B", "target": "Color", "written": True})
        self.shaderperm("check", "m.json", "--only", "!B", "--junit", "r.xml", "--sarif", "r.sarif", status=1)
        cases = {case.get("name"): [child.tag for child in case]
                 for case in ElementTree.parse(self.folder / "r.xml").iter("testcase")}
        self.assertEqual(cases, {"compiles": [], "c0": ["failure"], "c1": [], "c2": ["skipped"]})
        [result] = json.loads((self.folder / "r.sarif").read_text())["runs"][0]["results"]
        self.assertEqual((result["ruleId"], result["locations"][0]["physicalLocation"]["region"]["startLine"]),
                         ("c0", 19))

    def test_the_output_does_not_depend_on_workers_or_cache(self):
        self.two_targets({"target": "Mask", "equals": 0})
        runs = [self.shaderperm("check", "m.json", "--show", *flags, status=1)
                for flags in (("-j1", "--no-cache"), ("-j4",), ())]
        self.assertEqual(len({(done.stdout, done.stderr) for done in runs}), 1)
