"""The page of `report`, in Chromium and Firefox. What it shows is compared with what the other commands give."""

import itertools
import re
import shutil

from chromium import Chromium
from firefox import Firefox
from harness import ROOT, Case, define_flags

SOURCE = """float4 Tint;
#ifndef TOON
#define TOON (QUALITY == 2)
#endif
struct Out { float4 Color : SV_Target0; float4 Mask : SV_Target1; };
Out main(float4 uv : TEXCOORD0)
{
    Out o;
    o.Color = Tint;
    o.Mask = 0;
#if TOON
    o.Mask.a = uv.x;
#endif
#if FOG
    o.Color.g = 0.5; // spoils the tint
#endif
#if FOGG
#endif
    return o;
}
"""
AXES = {"QUALITY": [0, 1, 2], "FOG": [0, 1]}
LAYOUTS = {"layouts": {"L": {"targets": [{"name": name, "format": "R8G8B8A8_UNORM"} for name in ("Color", "Mask")]}}}
CONTRACTS = [{"name": "tint", "target": "Color", "equals": "Tint"}, {"name": "clear", "target": "Mask.rgb", "equals": 0}]
RED_NOT_WRITTEN = ROOT / "permutations/broken/red-not-written.json"
MARKUP = """</script><img src=x onerror="window.broken=1"><!--{{script}}&amp;"""


class Page:
    """Mixed into a Case for each browser, at the end of this file."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.browser_class()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.browser.resize(1360, 900)

    def show(self, manifest, *flags, status=0):
        summary = self.json("report", manifest, "-o", "r.html", *flags, status=status)
        self.browser.open(self.folder / "r.html")
        return summary

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual([url for url in self.browser.requests() if not url.startswith("data:") and not url.split("#")[0].endswith("/r.html")], [])

    def pick(self, *choices):
        for axis, choice in enumerate(choices):
            self.browser.run("""(id, choice) => {
              const menu = document.getElementById(id);
              if (menu.selectedIndex === choice) return;
              menu.selectedIndex = choice;
              menu.dispatchEvent(new Event("change"));
            }""", f"pick-axis-{axis}", choice)


class Small(Page):
    def show_family(self, *flags):
        self.family(SOURCE, AXES, LAYOUTS, layout="L", contracts=CONTRACTS, require="!(FOG && QUALITY == 0)")
        return self.show("m.json", *flags, status=1)

    def test_figures_and_verdicts(self):
        self.show_family("--no-pictures")
        built = self.json("build", "m.json", "-o", "out")
        self.assertEqual(self.browser.texts(".figures dd"),
                         ["1", *(str(built[key]) for key in ("permutations", "distinct_sources", "distinct_modules"))])
        self.assertEqual(self.browser.texts("#contracts tbody .badge"), ["violated", "proved"])
        self.assertEqual(self.browser.texts("#contracts td.figure"), ["2 of 5", "5"])
        self.assertEqual(sorted(self.browser.texts("#axes tbody th")), ["FOG", "QUALITY"])
        self.assertEqual(self.browser.texts(".figures dt")[:2], ["shader", "permutations"])
        self.assertIn("0 leaves 1 source", self.browser.texts("#axes .chip"))
        self.assertEqual(self.browser.texts("#largest tbody th"), ["S"] * 4)

    def test_problems_lead_to_their_lines(self):
        self.show_family("--no-pictures")
        self.assertIn("// spoils the tint", self.browser.text(".problem.contract mark"))
        self.browser.click(".problem.lint button.place")
        self.assertEqual((self.browser.text("#source-title"), self.browser.text("#source[open] mark")), ("s.usf:17", "#if FOGG\n"))

    def test_grid_and_chains_give_conditions(self):
        self.show_family("--no-pictures")
        self.assertIn("uv.xwhen QUALITY == 2 2 of 5", self.browser.texts("#channels .holdings li"))
        self.browser.click("#macros .macro summary")
        self.assertRegex(self.browser.text("#macros .chain li"), r"TOON \(QUALITY == 2\) default s\.usf:3")

    def test_each_pick_shows_that_permutations_code_and_layout(self):
        self.show_family("--no-pictures")
        self.shaderperm("build", "m.json", "-o", "out")
        for quality, fog in itertools.product(*AXES.values()):
            with self.subTest(quality=quality, fog=fog):
                self.pick(quality, fog)
                if fog and not quality:
                    self.assertIn("invalid", self.browser.text("#picked-state"))
                    continue
                for target in "glsl", "msl":
                    self.browser.click(f"#show-{target}")
                    self.assertEqual(self.browser.text("#picked-code"), self.lookup("out", "S", {"QUALITY": quality, "FOG": fog}, target).read_text())
                self.assertEqual(self.browser.texts("#picked-layout td"),
                                 ["Tint.x", "0.5" if fog else "Tint.y", "Tint.z", "Tint.w", "0", "0", "0", "uv.x" if quality == 2 else "0"])
                self.assertIn("✗ tint" if fog else "✓ tint", self.browser.text("#picked-contracts"))

    def test_a_permalink_opens_its_permutation(self):
        self.show_family("--no-pictures")
        self.pick(2, 1)
        self.browser.open(self.folder / "r.html", self.browser.evaluate("location.hash"))
        self.assertEqual(self.browser.text("#picked-flags"), "--shader S -DQUALITY=2 -DFOG=1")

    def test_the_address_keeps_the_picks_and_the_section(self):
        self.show_family("--no-pictures")
        self.pick(2, 0)
        self.browser.click("nav [data-at=contracts]")
        for fragment, flags in (self.browser.evaluate("location.hash"), "-DQUALITY=2 -DFOG=0"), ("#contracts", "-DQUALITY=1 -DFOG=1"):
            self.browser.open(self.folder / "r.html", fragment)
            self.assertIn(flags, self.browser.text("#picked-flags"))
            self.assertAlmostEqual(self.browser.evaluate("document.getElementById('contracts').getBoundingClientRect().top"), 16, delta=4)

    def test_back_undoes_a_pick(self):
        self.show_family("--no-pictures")
        seen = [self.browser.text("#picked-flags")]
        for point in (2, 1), (2, 0):
            self.pick(*point)
            seen.append(self.browser.text("#picked-flags"))
        self.assertEqual(len(set(seen)), 3)
        for steps, index in (-1, 1), (-1, 0), (2, 2):
            self.browser.go(steps)
            self.assertEqual(self.browser.text("#picked-flags"), seen[index])

    def test_the_theme_outlasts_a_reload(self):
        self.show_family("--no-pictures")
        for is_dark in True, False:
            self.browser.click("#theme")
            self.browser.open(self.folder / "r.html")
            self.assertEqual(self.browser.evaluate("document.documentElement.classList.contains('dark')"), is_dark)

    def test_pictures_where_there_is_vulkan(self):
        self.assertGreater(self.show_family()["pictures"], 0)
        widths = self.browser.evaluate("Promise.all([...document.images].map((image) => image.decode().then(() => image.naturalWidth)))")
        self.assertGreaterEqual(len(widths), 10)
        self.assertNotIn(0, widths)
        self.env.update(VK_ICD_FILENAMES="/nonexistent", VK_DRIVER_FILES="/nonexistent")
        self.assertEqual(self.show_family()["pictures"], 0)
        self.assertIn("mesa-vulkan-drivers", self.browser.text("#pictures"))

    def test_the_page_is_the_same_wherever_it_is_made(self):
        self.show_family("--no-pictures", "-j1")
        copy = shutil.copytree(self.folder, self.folder.parent / "another place")
        self.shaderperm("report", "m.json", "-o", "again.html", "--no-pictures", "--no-cache", "-j3", cwd=copy, status=1)
        self.assertEqual((copy / "again.html").read_bytes(), (self.folder / "r.html").read_bytes())

    def test_names_and_lines_stay_text(self):
        name = '<img src=x onerror="window.broken=1">.ush'.replace('"', "'")
        self.write(name, f"#if BAD\n#error {MARKUP}\n#endif // привет\n".encode() + b"// \xff\n")
        self.family(f'#include "{name}"\nfloat4 main() : SV_Target {{ return 1; }}\n',
                    {"BAD": [0, 1], "TEXT": ['"</script><b>"', "__proto__"]}, {"lint": {"off": ["unused-axis"]}})
        self.show("m.json", "--no-pictures", status=1)
        self.assertIn(MARKUP, self.browser.text(".problem .message"))
        self.assertIn(f"#error {MARKUP}\n#endif // привет", self.browser.text(".problem .listing"))
        self.assertEqual(self.browser.text(".problem .place"), f"{name}:2")
        self.assertEqual(self.browser.texts("#pick-axis-1 option"), ['"</script><b>"', "__proto__"])
        self.assertEqual(self.browser.evaluate("[window.broken ?? 0, document.querySelectorAll('img, b').length]"), [0, 0])


class Faults(Page):
    def test_problems_are_those_of_check_for_each_broken_manifest(self):
        manifests = sorted(RED_NOT_WRITTEN.parent.glob("*.json"))
        self.assertIn(RED_NOT_WRITTEN, manifests)
        for manifest in manifests:
            with self.subTest(manifest.name):
                errors = self.json("check", manifest, status=1)["errors"]
                printed = self.show(manifest, "--no-pictures", status=1)["errors"]
                shown = self.browser.evaluate("""[...document.querySelectorAll("#problems .contract .reach")].map((reach) => [
                  reach.closest("article").querySelector(".message").textContent,
                  reach.querySelector("code")?.textContent ?? "1", parseInt(reach.querySelector(".count").textContent)])""")
                expected = [[error["message"], error["condition"], error["count"]] for error in errors]
                self.assertCountEqual(shown, expected)
                self.assertGreaterEqual(len(printed), len(errors))

    def test_a_failing_permutation_shows_its_own_problem_and_the_cause(self):
        self.show(RED_NOT_WRITTEN, "--no-pictures", status=1)
        self.assertIn("fails custom-data", self.browser.text("#picked-state.bad"))
        self.assertIn("WRITES_CUSTOMDATA_TO_GBUFFER", self.browser.texts("#macros summary > code"))
        for velocity in 0, 1:
            self.pick(0, 0, 2, velocity, 1)
            problem, = self.browser.texts("#picked .problem")
            self.assertIn(f"declares no SV_Target{4 + velocity}", problem)
            chips = self.browser.texts("#picked-suspects summary > .chip")
            self.assertIn("WRITES_CUSTOMDATA_TO_GBUFFER = 0", chips)
            self.assertEqual([chip for chip in chips if "(" in chip], [])
            self.assertIn(f"WRITES_VELOCITY_TO_GBUFFER = {velocity}", chips)
        self.pick(0, 0, 2, 1, 0)
        self.assertEqual(self.browser.texts("#picked-state.bad, #picked .problem, #picked-suspects"), [])

    def test_a_failing_permutation_is_drawn_first(self):
        self.show(RED_NOT_WRITTEN, "--pictures=1", status=1)
        self.assertRegex(self.browser.text("#pictures figcaption"), "✗ custom-data.*SELECTIVE_BASEPASS_OUTPUTS=1")
        self.assertIn("GBufferDnot written", self.browser.texts("#pictures .target"))

    def test_an_invalid_pick_shows_each_require_that_it_breaks(self):
        require = ["QUALITY != 0", "!(TOON && FOG)", "2 / QUALITY", "!FOG || QUALITY == 1"]
        self.family(SOURCE, AXES, {"lint": {"off": ["all"]}}, require=require)
        self.show("m.json", "--no-pictures")
        for point, broken in {(0, 0): [0], (0, 1): [0, 3], (1, 1): [], (2, 1): [1, 3]}.items():
            self.pick(*point)
            self.assertEqual(self.browser.texts("#picked .require .message"), [require[i] for i in broken])
        self.assertEqual(self.browser.texts("#picked .require:first-child .chip"), ["TOON = 1", "QUALITY = 2", "FOG = 1"])

    def test_a_sample_claims_nothing_of_the_rest(self):
        self.family("float4 main() : SV_Target {\n#if A == 3\n    return absent;\n#endif\n    return 1;\n}\n", {"A": list(range(40))})
        self.show("m.json", "--no-pictures", "--sample=1")
        self.assertEqual(re.findall("All is well|Every permutation|no other permutation|always|never", self.browser.text("main")), [])
        self.assertIn("no other selected permutation", self.browser.text("#picked-state"))

    def test_a_phone_shows_all_of_it(self):
        self.browser.resize(390, 800)
        self.show(RED_NOT_WRITTEN, "--pictures=1", status=1)
        self.browser.evaluate("""document.querySelectorAll("details").forEach((each) => each.open = true)""")
        for _ in range(2):
            self.browser.click("#menu")
        self.assertEqual(self.browser.evaluate("[innerWidth, document.documentElement.scrollWidth <= innerWidth]"), [390, True])
        cues = self.browser.evaluate("""[...document.querySelectorAll(".scroller")].map(
          (each) => [each.scrollWidth > each.clientWidth + 1, each.previousElementSibling.offsetHeight > 0])""")
        self.assertEqual({tuple(pair) for pair in cues} - {(False, False)}, {(True, True)})
        in_sight = """[...document.querySelectorAll("nav a, nav button")].filter((each) => {
          const box = each.getBoundingClientRect();
          return box.width && box.right <= innerWidth && box.top >= 0 && box.bottom <= innerHeight;
        }).length"""
        self.browser.click("#menu")
        self.assertEqual(self.browser.evaluate(in_sight), len(self.browser.texts("section")) + 2)
        self.browser.click("nav [data-at=macros]")
        self.assertEqual(self.browser.evaluate(in_sight), 2)


class Large(Page):
    def test_2_to_the_44_permutations_stay_small(self):
        axes = {f"S{i}": [0, 1] for i in range(44)}
        chain = "".join(f"#{'el' * bool(i)}if S{i}\n    return {i};\n" for i in range(44))
        self.family(f"float4 main() : SV_Target {{\n{chain}#else\n    return 99;\n#endif\n}}\n", axes)
        self.assertLess(self.show("m.json", "--no-pictures")["bytes"], 200_000)
        self.assertEqual(self.browser.texts(".figures dd")[1:3], [f"{2**44:,}", "45"])
        self.assertIn("All is well", self.browser.text("#summary .banner"))
        self.pick(*(int(i in (37, 41)) for i in range(44)))
        self.assertIn("vec4(37.0)", self.browser.text("#picked-code"))

    def test_a_lifted_module_comes_with_the_constants_to_set(self):
        source = "float4 main() : SV_Target {\n#ifdef WET\nreturn TAPS;\n#endif\nreturn 0; }"
        self.family(source, {"TAPS": [2, -8], "look": {"one_of": [None, "DRY", "WET"]}}, {"front_end": "native", "specialize": "all"})
        self.show("m.json", "--no-pictures")
        self.pick(1, 2)
        self.assertEqual(self.browser.texts("#picked-constants .chip"), ["TAPS (id 100) = -8", "look (id 101) = 2"])

    def test_a_shipped_family(self):
        manifest, point = ROOT / "permutations" / "urp.json", {"_SPECULAR_SETUP": 1, "_GBUFFER_NORMALS_OCT": 1}
        self.show(manifest, "--shader=Lit", "--pictures=1")
        self.assertIn("No fault in this selection", self.browser.text("#summary .banner"))
        self.pick(1, 0, 1)
        self.shaderperm("build", manifest, "-o", "out", "--shader=Lit", *define_flags(point))
        self.assertEqual(self.browser.text("#picked-code"), self.lookup("out", "Lit", point, "glsl").read_text())

    def test_the_shipped_pictures_have_red_custom_data(self):
        self.show(ROOT / "permutations" / "unreal.json", "--shader=BasePass", "--only=MATERIALBLENDING_SOLID && !USES_SCREEN_ALIGNED_MESH")
        self.assertRegex(" ".join(self.browser.texts("#pictures figcaption")), r"USE_RED_CUSTOM_DATA\w*=1")

    def test_code_past_the_budget_is_said_to_be_left_out(self):
        self.assertGreater(self.show(ROOT / "permutations" / "urp.json", "--shader=Lit", "--no-pictures", "--max-code=20")["sources_without_code"], 0)
        self.assertIn("left out", self.browser.text("#permutation"))


class InChromium(Small, Faults, Large, Case):
    browser_class = Chromium


class InFirefox(Small, Faults, Large, Case):
    browser_class = Firefox
