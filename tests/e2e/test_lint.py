"""What each rule of `lint` finds, what it leaves alone, and how it is turned off."""

import json
import xml.etree.ElementTree

import harness
import test_huge

MAIN = "float4 main() : SV_Target { return 0; }\n"
QUALITY = {"QUALITY": [0, 1, 2]}


def group(*tests):
    return "".join(f"{test}\nstatic float code;\n" for test in tests) + "#endif\n"


class Case(harness.Case):
    def findings(self, *arguments):
        done = self.shaderperm("lint", *arguments, "--json", status=None)
        findings = json.loads(done.stdout)["findings"]
        self.assertEqual(done.returncode, int(bool(findings)), done.stderr)
        return findings

    def found(self, source, axes=None, *flags, **keys):
        return [(finding["rule"], finding["line"]) for finding in self.findings(self.family(source, axes, **keys), *flags)]

    def shaders(self, *shaders, **top):
        """Each shader is a name, a source and more keys."""
        for name, source, _ in shaders:
            self.write(f"{name}.usf", source)
        self.write("m.json", {"version": 1, **top, "shaders": [
            {"name": name, "source": f"{name}.usf", "entry": "main", "stage": "pixel", **keys} for name, _, keys in shaders]})
        return "m.json"


class UnknownMacro(Case):
    def test_a_typo_is_one_finding_with_the_near_name(self):
        [finding] = self.findings(self.family(group("#if QUALITY && QUALTY > 1"), QUALITY))
        self.assertEqual({key: finding[key] for key in ("rule", "file", "line", "macro", "condition")},
                         {"rule": "unknown-macro", "file": "s.usf", "line": 1, "macro": "QUALTY", "condition": "1"})
        self.assertIn("did you mean 'QUALITY'", finding["message"])

    def test_in_a_macro_it_is_told_at_the_definition(self):
        source = "#define HIGH (QUALITY > LIMIT)\n" + group("#if HIGH") + group("#if !HIGH")
        self.assertEqual(self.found(source, QUALITY), [("unknown-macro", 1)])

    def test_guards_and_defaults_are_no_faults_even_when_strict(self):
        self.write("h.ush", "#ifndef H\n#define H\n#ifndef QUALITY\n#define QUALITY 1\n#endif\n"
                            "#if !defined(STEPS)\n#define STEPS 4\n#endif\nint n = STEPS * QUALITY;\n#endif\n")
        self.assertEqual(self.found('#include "h.ush"\n#include "h.ush"\n', QUALITY, "--strict"), [])

    def test_a_misspelt_guard(self):
        self.write("h.ush", "#ifndef LIGHTING_USH\n#define LIGHTNIG_USH\nfloat code;\n#endif\n")
        self.assertEqual(self.found('#include "h.ush"\n'), [("unknown-macro", 1)])

    def test_switches_for_others_are_excused(self):
        defines = {"TARGET_API_VULKAN": 1, "BIND_UAV_COLOR": 1}
        for header, source in [(group("#ifdef EDITOR_VIEW"), ""), ("", group("#ifdef __cplusplus")),
                               ("", group("#if TARGET_API_METAL")), (group("#ifdef BIND_SRV_COLOR"), ""),
                               ("", "// #define SHOW_NORMALS\n" + group("#ifdef SHOW_NORMALS")),
                               (group("#if defined(CONSOLE) && CONSOLE_VERSION > 3"), ""),
                               ("", "#ifdef RETIRED\n#error gone\n#endif\n")]:
            with self.subTest(header + source):
                self.write("h.ush", header)
                self.assertEqual(self.found(f'#include "h.ush"\n{source}', defines=defines), [])
                self.assertIn("unknown-macro", [finding["rule"] for finding in self.findings("m.json", "--strict")])

    def test_slips_are_not(self):
        for header, source in [(group("#ifdef TARGET_API_VULKN"), ""), (group("#if EDITOR_VIEW"), ""),
                               ("", group("#ifdef EDITOR_VIEW"))]:
            self.write("h.ush", header)
            found = self.found(f'{source}#include "h.ush"\n', defines={"TARGET_API_VULKAN": 1})
            self.assertEqual(found, [("unknown-macro", 1)], header + source)

    def test_a_missing_header_is_the_only_message(self):
        answer = self.json("lint", self.family('#include "absent.ush"\n' + group("#if FROM_IT"), QUALITY), status=1)
        self.assertEqual((answer["findings"], len(answer["errors"])), ([], 1))


class SharedHeaders(Case):
    def test_they_are_judged_over_the_whole_manifest(self):
        self.write("h.ush", group("#if SKIN") + group("#if QUALITY == 2") + group("#if QUALITY == 3"))
        manifest = self.shaders(("Low", '#include "h.ush"\n', {"axes": {"QUALITY": [0, 1]}}),
                                ("High", '#include "h.ush"\n', {"axes": {**QUALITY, "SKIN": [0, 1]}}))
        for flags in [], ["--shader", "Low"], ["--shader", "High", "--only", "!SKIN"]:
            self.assertEqual([(f["rule"], f["line"]) for f in self.findings(manifest, *flags)], [("dead-branch", 7)])


class DeadBranch(Case):
    def test_what_the_axes_rule_out(self):
        for source, line in [(group("#if QUALITY == 3"), 1), (group("#if QUALITY", "#elif QUALITY == 1"), 3),
                             (group("#if QUALITY", "#elif !QUALITY", "#else"), 5),
                             ("#define ULTRA 3\n" + group("#if QUALITY == ULTRA"), 2),
                             (group("#if SETTING && QUALITY > 2"), 1),
                             ("#if QUALITY\n" + group("#if !QUALITY") + "#endif\n", 2)]:
            self.assertEqual(self.found(source, QUALITY, defines={"SETTING": 1}), [("dead-branch", line)], source)
        self.assertEqual(self.found(group("#if QUALITY == 2"), QUALITY, require=["QUALITY < 2"]), [("dead-branch", 1)])

    def test_what_a_setting_rules_out_is_excused(self):
        for source in [group("#if 0"), group("#if QUALITY && !SETTING"), group("#if QUALITY && 0"),
                       group("#if SETTING && QUALITY", "#elif QUALITY"),
                       "#define NEW_WAY 1\n" + group("#if QUALITY", "#elif NEW_WAY", "#else"),
                       "#ifndef LIMIT\n#define LIMIT 2\n#endif\n" + group("#if QUALITY > LIMIT")]:
            source += "int q = QUALITY;\n"
            self.assertEqual(self.found(source, QUALITY, defines={"SETTING": 1}), [], source)
            self.assertEqual([finding["rule"] for finding in self.findings("m.json", "--strict")], ["dead-branch"])

    def test_an_assertion_is_meant_to_be_dead(self):
        self.assertEqual(self.found("#if QUALITY > 2\n#error too high\n#endif\n", QUALITY, "--strict"), [])


class OtherRules(Case):
    def test_unused_axis(self):
        source = "#ifndef FOG\n#define FOG 0\n#endif\nint q = QUALITY;\n"
        [finding] = self.findings(self.family(source, {**QUALITY, "FOG": [0, 1]}))
        self.assertEqual((finding["rule"], finding["macro"], finding["file"]), ("unused-axis", "FOG", "m.json"))
        self.assertIn('"FOG"', (self.folder / "m.json").read_text().splitlines()[finding["line"] - 1])
        self.assertEqual(self.found(source, {**QUALITY, "FOG": [0, 1]}, require=["QUALITY || !FOG"]), [])

    def test_an_axis_of_the_other_stage_is_excused(self):
        manifest = self.shaders(("V", "int q = QUALITY;", {"axes": QUALITY, "stage": "vertex"}), ("P", "", {"axes": QUALITY}))
        self.assertEqual(self.findings(manifest), [])
        self.assertEqual([finding["shader"] for finding in self.findings(manifest, "--strict")], ["P"])

    def test_used_before_defined(self):
        for test in "#if LATE", "#ifdef LATE":
            [finding] = self.findings(self.family(group(test) + "#if QUALITY\n#define LATE 1\n#endif\n", QUALITY))
            self.assertEqual((finding["rule"], finding["line"], finding["count"], finding["notes"][0]["line"]),
                             ("used-before-defined", 1, 2, 5))
        self.assertEqual(self.found(group("#if LATE") + "#define LATE 0\n"), [])

    def test_ifdef_always_defined(self):
        self.assertEqual(self.found(group("#ifdef QUALITY"), QUALITY), [("ifdef-always-defined", 1)])
        self.assertEqual(self.found("#define FOG 0\n" + group("#if defined(FOG)")), [("ifdef-always-defined", 2)])
        for source, axes in [(group("#ifdef QUALITY"), {"QUALITY": [None, 0, 1]}), (group("#ifdef QUALITY"), {"QUALITY": [1, 2]}),
                             (group("#if defined(QUALITY) && QUALITY"), QUALITY),
                             ("#ifdef QUALITY\nint q = QUALITY;\n#endif\n", QUALITY),
                             ("#ifndef QUALITY\n#error choose\n#endif\n", QUALITY),
                             ("#define SLOT 0\nint s = SLOT;\n" + group("#ifdef SLOT"), {})]:
            self.assertEqual(self.found(source, axes), [], source)

    def test_redefining_an_axis(self):
        [finding] = self.findings(self.family("#define QUALITY 1\nint q = QUALITY;\n", QUALITY))
        self.assertEqual((finding["rule"], finding["count"], finding["notes"][0]["file"]),
                         ("conflicting-redefinition", 2, "m.json"))
        self.assertEqual(self.found("#define N 1\n#define N  1\n#undef N\n#define N 2\n"), [])

    def test_overriding_an_axis(self):
        axes = {"RED": [None, 0, 1], "UNLIT": [0, 1]}
        default = "#ifndef RED\n#define RED 0\n#endif\n"
        source = default + "#if UNLIT\n#undef RED\n#define RED 0\n#endif\nint r = RED;\n"
        [finding] = self.findings(self.family(source, axes))
        self.assertEqual((finding["rule"], finding["line"], finding["condition"], finding["notes"][0]["file"]),
                         ("overridden-axis", 5, "defined(RED) && UNLIT", "m.json"))
        self.assertEqual(self.found(default + "int r = RED + UNLIT;\n", axes), [])
        self.assertEqual(self.found(source.replace("#undef RED", "#undef RED // shaderperm-ignore: overridden-axis"), axes), [])

    def test_turning_on_a_second_member_of_an_axis(self):
        axes = {"fog": {"one_of": [None, "LINEAR", "EXP"]}}
        source = "#ifndef LINEAR\n#define LINEAR {}\n#endif\nint f = LINEAR;\n" + group("#ifdef EXP")
        [finding] = self.findings(self.family(source.format(1), axes))
        self.assertEqual((finding["rule"], finding["line"], finding["condition"]), ("overridden-axis", 2, "EXP"))
        self.assertEqual(self.found(source.format(0), axes), [])

    def test_include_case(self):
        self.write("Lib/Common.ush", "")
        source = '#include "Lib/Common.ush"\n#include "lib/Common.ush"\n#include "Lib\\common.ush"\n'
        self.assertEqual(self.found(source), [("include-case", 2), ("include-case", 3)])


class Interface(Case):
    def mismatches(self, feeder, inputs, names=("V", "P"), more=(), **keys):
        manifest = self.shaders((names[0], feeder, {"stage": "vertex"}),
                                (names[1], f"float4 main({inputs}) : SV_Target {{ return 0; }}", keys), *more)
        return [finding["message"].split("'")[1] for finding in self.findings(manifest) if finding["rule"] != "type-error"]

    def test_each_way_to_write_an_output(self):
        for vertex in ["void main(float3 n : NORMAL, out float2 uv : TEXCOORD0) {}",
                       "float2 main(in float3 n : NORMAL) : texcoord { return 0; }",
                       "struct B { half2 uv : TEXCOORD0; }; struct O : B { float4 p : SV_Position; }; O main() {}",
                       "struct I { float2 a : COLOR, uv : TEXCOORD0; void F() { a = 1; } }; typedef I T;\n"
                       "struct O { T inner; }; namespace N { int main2; } [Mark(1)] void main(inout O o) {}",
                       "struct O { noperspective vector<float, 2> uv : TEXCOORD0; }; O main(); O main() {}"]:
            self.assertEqual(self.mismatches(vertex, "float2 uv : TEXCOORD0, bool f : SV_IsFrontFace, float3 n : NORMAL"),
                             ["float3 n : NORMAL"], vertex)

    def test_arrays_and_matrices_take_several_indices(self):
        vertex = "void main(out float4 a[2] : TEXCOORD0, out float3x3 m : TEXCOORD4) {}"
        self.assertEqual(self.mismatches(vertex, "float4 b : TEXCOORD1, float3 r : TEXCOORD6, float4 c[2] : TEXCOORD1"),
                         ["float4 c : TEXCOORD1"])

    def test_locations(self):
        vertex = "void main([[vk::location(1)]] out float4 a : A, [[vk::location(2)]] out float4 b : B) {}"
        self.assertEqual(self.mismatches(vertex, "[[vk::location(1)]] float4 a : OTHER, [[vk::location(3)]] float4 b : B"),
                         ["float4 b : B"])

    def test_pairing(self):
        vertex, inputs = "float4 main() : SV_Position {}", "float2 uv : TEXCOORD0"
        other = [("Other", vertex, {"stage": "vertex"})]
        self.assertEqual(self.mismatches(vertex, inputs, more=other), [])
        self.assertEqual(len(self.mismatches(vertex, inputs, more=other, vertex="V")), 1)
        self.assertEqual(len(self.mismatches(vertex, inputs, ("Sky.vs", "Sky.ps"), other)), 1)
        between = [("G", "struct O { float2 uv : TEXCOORD0; }; void main(point O i[1], inout PointStream<O> s) {}", {"stage": "geometry"})]
        self.assertEqual(self.mismatches(vertex, inputs + ", float4 c : COLOR", more=between, vertex="G"), ["float4 c : COLOR"])


class Compile(Case):
    def test_an_error_on_any_line_of_dead_code_is_found(self):
        axes = {**QUALITY, **{f"S{i}": [0, 1] for i in range(40)}}
        tests = [f"QUALITY == {n}" for n in range(3)] + [f"S{i} && !S{i + 1}" for i in range(39)]

        def manifest(broken):
            return self.family("".join(f"#if {test}\nfloat F{n}() {{ return {'typo' if n == broken else 1}; }}\n#endif\n"
                                       for n, test in enumerate(tests)) + MAIN, axes)

        answer = self.json("lint", manifest(None), "--compile")
        self.assertEqual(answer["shaders"][0]["compiled"], 3)
        for broken in 0, 2, 3, 20, 41:
            self.assertEqual(self.findings(manifest(broken)), [])
            [finding] = self.findings("m.json", "--compile")
            self.assertEqual((finding["rule"], finding["line"]), ("compile", 3 * broken + 2))
        self.tool("sh", "-c", finding["reproduce"].replace("shaderperm", harness.PROGRAM, 1), status=1)


class TurningOff(Case):
    FAULTS = "#if QUALITY == 3{}\ncode;\n#endif\n{}\n#if GONE || \\\n  LOST\n#endif\n"
    DEAD, UNKNOWN = [("dead-branch", 1)], [("unknown-macro", 5), ("unknown-macro", 6)]

    def test_in_the_manifest(self):
        source = self.FAULTS.format("", "")
        for off, left in [([], self.UNKNOWN + self.DEAD), (["dead-branch"], self.UNKNOWN), (["all"], []),
                          (["unknown-macro:G*"], self.UNKNOWN[1:] + self.DEAD), (["all:*.usf"], []),
                          (["all:other/*"], self.UNKNOWN + self.DEAD)]:
            self.assertEqual(self.found(source, QUALITY, top={"lint": {"off": off}}), left, off)
        manifest = self.family(source, QUALITY, lint={"off": ["dead-brunch"]})
        self.assertRegex(self.shaderperm("lint", manifest, status=2).stderr, r"m.json:\d+.*did you mean 'dead-branch'")

    def test_by_a_comment(self):
        for comments, left in [((" // shaderperm-ignore: dead-branch (for the next console)", ""), self.UNKNOWN),
                               (("", "/* shaderperm-ignore: dead-branch, unknown-macro */"), self.DEAD),
                               (("", "// shaderperm-ignore-file: all"), [])]:
            source = self.FAULTS.format(*comments)
            for saved in source, "\ufeff" + source.replace("\n", "\r\n"), source.encode("utf-16"):
                self.assertEqual(self.found(saved, QUALITY), left, saved)
        self.assertIn("s.usf:1:4: warning: there is no lint rule 'dead'",
                      self.shaderperm("lint", self.family("// shaderperm-ignore: dead\n")).stderr)


class WholeRuns(Case):
    def test_the_shipped_families_are_clean(self):
        for manifest in (harness.ROOT / "permutations").glob("*.json"):
            if "values" not in manifest.name:
                self.assertEqual(self.findings(manifest, "--compile"), [], manifest)

    def test_2_to_the_44(self):
        source = test_huge.SOURCE + group("#if ALL && !S12")
        self.assertEqual(self.found(source, test_huge.AXES), [("dead-branch", source.count("\n") - 2)])

    def test_reports_for_ci(self):
        done = self.shaderperm("lint", self.family(group("#if QUALITY == 3"), QUALITY), "--junit", "j.xml", "--sarif", "s.json", status=1)
        self.assertRegex(done.stderr, r"^s.usf:1:2: error: .* \[dead-branch\]\n")
        self.assertEqual(done.stdout, "1 finding in 1 shader\n")
        cases = {case.get("name"): [child.tag for child in case] for case in
                 xml.etree.ElementTree.parse(self.folder / "j.xml").iter("testcase")}
        self.assertEqual([cases[rule] for rule in ("dead-branch", "unused-axis", "compile")], [["failure"], [], ["skipped"]])
        [result] = json.loads((self.folder / "s.json").read_text())["runs"][0]["results"]
        self.assertEqual(result["ruleId"], "dead-branch")
