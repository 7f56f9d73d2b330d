"""`given`, expressions, set bits, round trips, what a name means, and suggested contracts."""

import json

import harness

UNORM = "R8G8B8A8_UNORM"
HEAD = "cbuffer C { float4 K; float4 L; uint Id; }; Texture2D T; SamplerState S;\n"


def pixel(body, before=""):
    return f"{HEAD}{before}\nfloat4 main(float2 uv : TEXCOORD0) : SV_Target0 {{\n{body}\n}}\n"


class Claims(harness.Case):
    def manifest(self, source, claims, axes=None, format_=UNORM, **keys):
        return self.family(source, axes, {"layouts": {"g": {"targets": [{"name": "D", "format": format_}]}}}, layout="g",
                           contracts=[{"name": f"c{i}", "target": "D", **claim} for i, claim in enumerate(claims)], **keys)

    def expect(self, source, cases, axes=None):
        """Each case is a claim and its verdict, under both front ends and both methods."""
        for front_end in ("glslang", "native"):
            self.manifest(source, [claim for claim, _ in cases], axes, front_end=front_end)
            for method in ("modules", "family"):
                report = self.json("check", "m.json", "--method", method, status=None)
                self.assertEqual([(claim, result["verdict"]) for (claim, _), result in zip(cases, report["results"])], cases,
                                 (front_end, method, report["errors"]))

    def test_expressions(self):
        source = pixel("float3 n = normalize(K.xyz);\nreturn float4(Pack(n), T.Sample(S, uv).r * SCALE);",
                       "#define SCALE 2\nfloat3 Pack(float3 v) { return v * 0.5 + 0.5; }\nfloat3 Unused(float3 v) { return v / 2; }")
        self.expect(source, [({"target": "D.rgb", "equals": "n * 0.5 + 0.5"}, "proved"),
                             ({"target": "D.rgb", "equals": "Pack(normalize(K.xyz))"}, "proved"),
                             ({"target": "D.rgb", "equals": "Pack:v * 0.5 + 0.5"}, "proved"),
                             ({"target": "D.a", "equals": "T.Sample(S, uv).r * SCALE"}, "proved"),
                             ({"target": "D.a", "equals": "T.Sample(S, uv).g * SCALE"}, "violated"),
                             ({"target": "D.rgb", "equals": "Unused(n)"}, "violated"),
                             ({"target": "D.rgb", "equals": "Pack(L.xyz)"}, "violated")])

    def test_given(self):
        source = pixel("float4 data = 0;\nif (Id != 0) data = K;\nreturn data;")
        self.expect(source, [({"from": "K"}, "proved"), ({"equals": "K"}, "violated"),
                             ({"given": "Id > 0", "equals": "K"}, "proved"), ({"given": "Id == 0", "equals": 0}, "proved"),
                             ({"given": "Id == 0", "from": "K"}, "violated"), ({"given": "Id == 0", "not_from": "K"}, "proved"),
                             ({"given": "Id < 2", "equals": "K"}, "violated"),
                             ({"given": "Id == 1 && Id == 2", "equals": "K"}, "violated")])

    def test_bits_that_are_set(self):
        source = pixel("uint flags = Id & 3;\n#if A\nflags |= 8;\n#endif\nreturn flags / 255.0;")
        self.expect(source, [({"when": "A", "one_bits": [3]}, "proved"), ({"one_bits": [3]}, "violated"),
                             ({"one_bits": [0]}, "violated"), ({"given": "Id == 5", "one_bits": [0]}, "proved")], {"A": [0, 1]})

    def test_a_name_is_expanded_as_the_source_would(self):
        source = pixel("return Tint;", "#if A\nStructuredBuffer<float4> All;\n#define Tint All[Id]\n#else\nfloat4 Tint;\n#endif")
        self.expect(source, [({"from": "Tint"}, "proved"), ({"equals": "Tint"}, "proved"),
                             ({"when": "A", "not_from": "Tint"}, "violated")], {"A": [0, 1]})

    def test_a_name_with_two_meanings(self):
        source = pixel("#if A\nfloat4 K = 0;\n#endif\nreturn K;")
        self.expect(source, [({"equals": "K"}, "unknown"), ({"when": "!A", "equals": "::K"}, "proved"),
                             ({"when": "A", "equals": "main:K"}, "proved"), ({"when": "!A", "equals": "K"}, "proved")], {"A": [0, 1]})
        self.assertRegex(self.shaderperm("check", "m.json", status=1).stderr, r"s.usf:5:8: note: .*local\ns.usf:1:20: note: .*global")

    def test_a_texture_that_is_only_passed_on(self):
        source = pixel("return Pick(T, uv);", "float4 Pick(Texture2D t, float2 uv) {\n#if A\nreturn t.Sample(S, uv);\n#endif\nreturn K; }")
        self.expect(source, [({"when": "!A", "not_from": "T"}, "proved"), ({"when": "A", "not_from": "T"}, "violated")], {"A": [0, 1]})

    def test_an_input_is_what_came_in(self):
        self.expect(pixel("float4 o = T.Sample(S, uv); uv = 0; return o;"), [({"not_from": "uv"}, "violated")])

    def test_equal_is_not_dependent(self):
        self.expect(pixel("float4 e = K * L; clip(e.x); return K * L;"), [({"from": "e"}, "violated"), ({"not_from": "e"}, "proved")])

    def test_mistakes_in_expressions(self):
        for claim, message in [({"equals": "colour * 2"}, "did you mean 'color'"), ({"given": "color.r = 1", "written": True}, "write =="),
                               ({"given": "K > 0", "written": True}, "all()"), ({"from": "K * 2"}, "not an expression"),
                               ({"equals": "K +"}, "K +")]:
            self.manifest(pixel("float4 color = K; return color;"), [claim])
            self.assertIn(message, self.shaderperm("check", "m.json", status=2).stderr)

    def test_whole_numbers_in_srgb(self):
        source = pixel("float id = (Id & 255) / 255.0; return id;")
        for target, warns in (("D.r", True), ("D.a", False)):
            self.manifest(source, [{"target": target, "equals": "id"}], format_="R8G8B8A8_SRGB")
            self.assertEqual("whole numbers do not survive" in self.shaderperm("check", "m.json").stderr, warns)

    def test_derived_macros_are_noted(self):
        self.manifest(pixel("return K;", "#define BOTH (A && B)\n#ifndef B\n#define B 0\n#endif"),
                      [{"when": "BOTH", "equals": "K"}, {"when": "A && B", "equals": "K"}], {"A": [0, 1], "B": [None, 1]})
        self.assertEqual([result["derived_macros"] for result in self.json("check", "m.json")["results"]], [["BOTH"], []])

    def test_a_sample_blames_only_the_axes_at_fault(self):
        self.manifest(pixel("#if F4 && !F17\nreturn 0;\n#endif\nreturn K;"), [{"equals": "K"}], {f"F{i}": [0, 1] for i in range(24)})
        done = self.shaderperm("check", "m.json", "--sample", "64", status=1)
        self.assertIn("seen when F4 && !F17  (", done.stderr)
        self.assertIn("of 64 sampled permutations", done.stdout)

    def test_suggestions_hold_and_catch_a_change(self):
        source = pixel("float4 color = T.Sample(S, uv) * K;\n#if A\ncolor.a = 1;\n#endif\nreturn color;")
        self.manifest(source, [], {"A": [0, 1]})
        [shader] = json.loads(self.shaderperm("check", "m.json", "--suggest").stdout)["shaders"]
        self.assertIn({"name": "D.a-is-constant", "when": "A", "target": "D.a", "equals": 1}, shader["contracts"])
        for text, status in ((source, 0), (source.replace("* K", "* 0"), 1), (source.replace("#if A", "#if !A"), 1)):
            self.manifest(text, shader["contracts"], {"A": [0, 1]})
            self.shaderperm("check", "m.json", status=status)


class RoundTrips(harness.Case):
    def check(self, write, read, *flags, format_=UNORM, **keys):
        self.write("w.usf", pixel(write))
        self.write("r.usf", pixel(f"float4 t = T.Load(int3(uv, 0));\n{read}\nreturn t;"))
        self.write("m.json", {"version": 1, "layouts": {"g": {"targets": [{"name": "D", "format": format_}]}}, "shaders": [
            {"name": "W", "source": "w.usf", "stage": "pixel", "axes": {"A": [0, 1], "B": [0, 1]}, "layout": "g"},
            {"name": "R", "source": "r.usf", "stage": "pixel", "axes": {"B": [0, 1]},
             "reads": [{"name": "r", "texture": "T", "target": "D", "writer": "W", **keys}]}]})
        self.report = self.json("check", "m.json", *flags, status=None)
        return next((result["verdict"], result["condition"]) for result in self.report["results"] if result["shader"] == "R")

    def test_a_value_comes_back(self):
        trip = {"value": "n", "equals": "K.xyz"}
        self.assertEqual(self.check("return K * 0.5 + 0.5;", "float3 n = t.xyz * 2 - 1;", **trip), ("proved", None))
        for wrong in ("t.xyz", "t.xzy * 2 - 1", "0"):
            self.assertEqual(self.check("return K * 0.5 + 0.5;", f"float3 n = {wrong};", **trip), ("violated", "1"))

    def test_every_paired_writer_counts(self):
        write, trip = "#if A && B\nreturn 0;\n#endif\nreturn K;", {"value": "t", "equals": "K"}
        for flags in ([], ["--shader", "R"], ["--method", "family"], ["--only", "!defined(A) || !A"]):
            self.assertEqual(self.check(write, "", *flags, **trip), ("violated", "B"))
        self.assertEqual(self.check(write, "", writer_when="!A", **trip), ("proved", None))
        self.assertEqual(self.check(write, "", when="!B", **trip), ("proved", None))
        self.assertEqual(self.check(write, "", when="!B", writer_when="B", **trip)[0], "violated")

    def test_an_id_must_come_back_exactly(self):
        write, trip = "uint id = Id & 255; return id / 255.0;", {"value": "id", "equals": "id"}
        read = "uint id = t.r * 255 + 0.5;"
        self.assertEqual(self.check(write, read, **trip)[0], "proved")
        self.assertEqual(self.check(write, read, format_="R8G8B8A8_SRGB", **trip)[0], "violated")
        self.assertEqual(self.check(write, read.replace("t.r", "t.a"), format_="A2B10G10R10_UNORM_PACK32", **trip)[0], "violated")

    def test_given_on_each_side(self):
        write, read = "return Id == 3 ? K : 0;", "float4 v = Id == 7 ? t : 1;"
        trip = {"value": "v", "equals": "K"}
        self.assertEqual(self.check(write, read, given="Id == 7", writer_given="Id == 3", **trip)[0], "proved")
        self.assertEqual(self.check(write, read, given="Id == 7", **trip)[0], "violated")
        self.assertEqual(self.check(write, read, writer_given="Id == 3", **trip)[0], "violated")

    def test_a_plain_read_warns_of_writers_that_leave_garbage(self):
        write = "float4 o;\n#if !A\no = K;\n#endif\nreturn o;"
        for keys, count in (({}, 1), ({"writer_when": "!A"}, 0)):
            self.assertEqual(self.check(write, "", **keys), ("proved", None))
            self.assertEqual(json.dumps(self.report).count("leaves unwritten when A"), count)
