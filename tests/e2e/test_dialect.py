"""The dialect's effect on a module's interface, its refusals, and the lines of its messages."""

import re

from dialect import DialectCase

MAIN = "float4 main() : SV_Target { return %s; }\n"
COMPUTE = "[numthreads(1, 1, 1)] void main() { %s }\n"
SAMPLERS = "SamplerState Plain; SamplerComparisonState Compare;\n"


class Interface(DialectCase):
    def test_image_format(self):
        listing = self.listing('[[vk::image_format("rgba8")]] RWTexture2D<float4> A;\n'
                               '[[vk::binding(3), vk::image_format("r11g11b10f")]] RWTexture2D<float3> B;\n'
                               + COMPUTE % "A[uint2(0, 0)] = 1; B[uint2(0, 0)] = 1;", "compute")
        self.assertEqual(re.findall(r"OpTypeImage.* (\w+)", listing), ["Rgba8", "R11fG11fB10f"])
        self.assertIn("%B Binding 3", listing)

    def test_dual_source_blending(self):
        self.build("""void main([[vk::location(0), vk::index(0)]] out float4 colour : SV_Target0,
                                [[vk::location(0)]] [[vk::index(1)]] out float4 weight : SV_Target1)
                      { colour = 1; weight = 2; }""", targets="glsl")
        glsl = self.lookup("out", "S", target="glsl").read_text()
        self.assertRegex(glsl, r"layout\(location = 0\) out vec4 \w*colour")
        self.assertRegex(glsl, r"layout\(location = 0, index = 1\) out vec4 \w*weight")

    def test_push_constants_lose_their_register(self):
        listing = self.listing("struct P { float4 c; }; [[vk::push_constant]] ConstantBuffer<P> C : register(b0);" + MAIN % "C.c")
        self.assertIn("PushConstant", listing)
        self.assertNotIn("Binding", listing)

    def test_interpolation_from_suffix_and_typedef(self):
        listing = self.listing("""typedef nointerpolation float Fixed;
            float4 main(float a : TEXCOORD0_centroid, Fixed b : TEXCOORD1) : SV_Target { return a + b; }""")
        self.assertEqual(re.findall(r"%(\w) (Centroid|Flat)", listing), [("a", "Centroid"), ("b", "Flat")])

    def test_stencil_reference(self):
        listing = self.listing("float4 main(out uint s : SV_StencilRef) : SV_Target { s = 3; return 1; }", targets="spirv,glsl,msl")
        for part in "%s BuiltIn FragStencilRefEXT", "StencilRefReplacingEXT", "OpStore %s %uint_3":
            self.assertIn(part, listing)

    def test_coverage_is_read(self):
        self.build("float4 main(inout uint c : SV_Coverage) : SV_Target { c &= 5; return 1; }", targets="glsl")
        self.assertRegex(self.lookup("out", "S", target="glsl").read_text(), r"gl_SampleMask\[0u?\] = .*gl_SampleMaskIn\[0u?\].* & 5u")

    def test_inout_position_is_the_position(self):
        self.assertIn("BuiltIn Position", self.listing("void main(inout float4 p : SV_Position) { p.x += 1; }", "vertex"))

    def test_typedef_of_a_stream(self):
        self.assertIn("OutputLineStrip", self.listing("""struct V { float4 p : SV_Position; }; typedef LineStream<V> Lines;
            [maxvertexcount(2)] void main(line V v[2], inout Lines s) { s.Append(v[0]); s.Append(v[1]); }""", "geometry"))

    def test_static_groupshared_is_shared(self):
        self.assertIn("Workgroup", self.listing("groupshared static uint G; RWBuffer<uint> B;" + COMPUTE % "B[0] = G++;", "compute"))

    def test_hints_without_meaning_go(self):
        self.assertIn("OpLoopMerge", self.listing("""[RootSignature("")] float4 main(float x : X) : SV_Target {
            [fastopt] [allow_uav_condition] while (x < 9) x *= 2; return x; }"""))

    def test_specialisation_constants_take_the_dividends_sign(self):
        self.assertIn("SRem", self.listing("[[vk::constant_id(0)]] const int K = 5;" + MAIN % "K % 3"))


class Resources(DialectCase):
    def test_unbounded_array_with_a_nonuniform_index(self):
        source = "Texture2D T[] : register(t0, space1);" + SAMPLERS + "float4 main(uint i : I) : SV_Target { return T[%s].Sample(Plain, 0); }"
        listing = self.listing(source % "i")
        self.assertIn("OpTypeRuntimeArray", listing)
        self.assertNotIn("NonUniform", listing)
        listing = self.listing(source % "NonUniformResourceIndex(i)")
        self.assertIn("SampledImageArrayNonUniformIndexing", listing)
        self.assertIn(re.search(r"(%\w+) = OpSampledImage", listing)[1] + " NonUniform", listing)

    def test_texture_sampled_both_ways_has_one_binding(self):
        both = "t.SampleCmp(Compare, 0, 0.5) + t.Sample(Plain, 0)"
        for source in ("Texture2D t : register(t1);" + MAIN % both,
                       f"Texture2D T : register(t1); float4 F(Texture2D t) {{ return {both}; }}" + MAIN % "F(T)"):
            with self.subTest(source):
                listing = self.listing(SAMPLERS + source, targets="spirv,glsl,msl")
                self.assertEqual(re.findall(r"Binding (1\d\d)", listing), ["101"])
                self.assertNotIn("OpUndef", listing)

    def test_gather_with_comparison(self):
        listing = self.listing("Texture2D T;" + SAMPLERS + MAIN % "T.GatherCmp(Compare, 0, 0.25)")
        self.assertRegex(listing, r"OpImageDrefGather .* %float_0_25")

    def test_texture_in_a_cbuffer(self):
        listing = self.listing("cbuffer C { Texture2D T; float A; };" + MAIN % "T.Load(0) * A")
        self.assertIn("%C 0 Offset 0", listing)
        self.assertIn("%T Binding 100", listing)

    def test_overloads_for_textures_of_float1(self):
        self.listing("""float Get(Texture2D<float1> t) { return t.Load(0); } float Get(Texture2D<float> t) { return t.Load(0); }
                        Texture2D<float> T;""" + MAIN % "Get(T)")

    def test_16_bit_values_in_memory_need_the_option(self):
        source = "struct P { float16_t a, b; };\nStructuredBuffer<P> B; // here\n" + MAIN % "B[0].b"
        self.refuses(source, "'B'", "native_16_bit_types")
        self.assertIn("1 Offset 2", self.listing(source, native_16_bit_types=True))

    def test_the_factor_that_shields_an_argument_leaves_no_trace(self):
        listing = self.listing("float4 main(int4 i : I) : SV_Target { return sqrt(max(i, 1)) + log2(max(i.x, 1)); }")
        self.assertIn("Sqrt", listing)
        self.assertNotRegex(listing, "Op(.Mul|VectorTimesScalar)")

    def test_16_bit_integers_in_32_bits_are_a_warning(self):
        self.assertRegex(self.build(MAIN % "uint16_t(3)"), r"s\.usf:1:.*warning: 16-bit integers")


class Refusals(DialectCase):
    def test_features_are_named_with_a_way_out(self):
        for top, value, feature in [
            ("template <typename T> T Twice(T x) { return x + x; }", "Twice(1.0)", "templates"),
            ("struct S { float a; S operator+(S b) { return b; } };", "((S)0).a", "overloaded operators"),
            ("struct S { uint a : 3; };", "((S)0).a", "bit fields"),
            ("ByteAddressBuffer B; float F() { return B.Load<float>(0); }", "F()", "typed loads"),
            ("float F() { Texture2D t = ResourceDescriptorHeap[0]; return 0; }", "F()", "descriptor heaps"),
            ("StructuredBuffer<float> B[2];", "B[1][0]", "arrays of structured"),
            ("Texture2D A, B; float4 F() { Texture2D t[2] = {A, B}; return t[0].Load(0); }", "F()", "gathers resources"),
            ("struct R { StructuredBuffer<int> b; }; R G;", "G.b[0]", "a buffer as a member"),
            ("sampler2D S;", "tex2D(S, 0)", "Direct3D 9"),
            ("int F(int x) { static int n = x; return n++; }", "F(1)", "static variable"),
            ("struct A { float a : A; }; struct S { nointerpolation A a; };", "((S)0).a.a", "interpolation"),
            ("float F(inout float d : SV_ClipDistance) { return d; } static float x;", "F(x)", "inout"),
        ]:
            with self.subTest(feature):
                self.refuses(f"\n{top} // here\n" + MAIN % value, feature, "front_end")

    def test_what_glslang_would_ignore(self):
        for top, value, word in [
            ("float4 Tint = 1;", "Tint", "initialiser"),
            ("cbuffer C { float4 Tint = 1; };", "Tint", "initialiser"),
            ("struct S { [[vk::offset(16)]] float a; }; ConstantBuffer<S> C;", "C.a", "attribute"),
            ("Texture2D T; SamplerState S { Filter = MIN_MAG_MIP_LINEAR; };", "T.Sample(S, 0)", "sampler"),
            ("Texture2D T : register(ps_5_0, t3);", "T.Load(0)", "profile"),
            ('[[vk::image_format("rgba9")]] RWTexture2D<float4> T;', "T[uint2(0, 0)]", "rgba9"),
        ]:
            with self.subTest(top):
                self.refuses(f"\n{top} // here\n" + MAIN % value, word)

    def test_what_glslang_would_get_wrong_or_crash_on(self):
        top = """RWTexture2D<float> Image; RWByteAddressBuffer Bytes; Texture2D A, B; SamplerState S; static int n;
            void Add(inout float x) { x += 1; } int3 Next() { return n++; }
            void Take(float2x2 m) {}\n"""
        for statement, word in [
            ("Add(Image[uint2(0, 0)]);", "texel"),
            ("Add(n);", "inout"),
            ("Add(1.0);", "must be a variable"),
            ("A.Load(Next());", "more than once"),
            ("f16tof32(Next());", "more than once"),
            ("float2x2 m = n++;", "more than once"),
            ("((float2x2)Next().x)[0];", "more than once"),
            ("float2x2(Next().x);", "more than once"),
            ("Take(n++);", "more than once"),
            ("float2x2 m[2]; m[n++]._m00_m11 = 1;", "more than once"),
            ("float2x2 m = 1; float2x3(m, 5, 6);", "pass its rows"),
            ("int64_t wide = n; max(wide, uint(n));", "common type"),
            ("Bytes.InterlockedMin(0, n);", "unsigned"),
            ("(n ? A : B).SampleLevel(S, 0, 0);", "local variable"),
            ("int a[2]; a[n++] *= 0.5;", "compute the index"),
            ("float4 a[] = {{1, 2}, {3, 4}};", "too few"),
            ("int2x2 m = 1; m = m * m;", "mul()"),
            ("float2x2 m = 1; n = any(m == m);", "row by row"),
            ("n = " + "(" * 600 + "1" + ")" * 600 + ";", "nest"),
        ]:
            with self.subTest(word):
                self.refuses(top + COMPUTE % f"\n{statement} // here\n", word, stage="compute")

    def test_side_effects_in_a_scalar_that_is_returned_as_a_matrix(self):
        self.refuses("static float n; float2x2 Next() {\nreturn n++; // here\n}\n" + MAIN % "Next()[0].x", "more than once")

    def test_tessellation_factor_as_a_parameter(self):
        self.refuses("""struct C { float3 p : P; }; [domain("tri")] float4 main(OutputPatch<C, 3> c,
            float inside : SV_InsideTessFactor) // here
            : SV_Position { return inside; }""", "member of a struct", stage="domain")

    def test_blend_index_on_another_target(self):
        self.refuses("void main(\n[[vk::location(1), vk::index(1)]] out float4 c : SV_Target1) // here\n{ c = 1; }", "dual-source")


class Lines(DialectCase):
    REWRITTEN = """enum E { A, B };
        struct S { static const int N = 2; float v[N]; };
        cbuffer C { static const float K = 1; float2x2 M; };
        float4 main(float x : X) : SV_Target {
            float2 list[] = {1, 2, 3, 4};
            %s
            return lit(x, S::N, B) + select(x > K, (M * M)._m00_m11.x, list[1].x); }"""

    def test_errors_keep_their_lines(self):
        self.build(self.REWRITTEN % "")
        self.refuses(self.REWRITTEN % "x = select(x > 0, missing, 1); // here", "unknown variable 'missing'")
        self.refuses(self.REWRITTEN.replace("K = 1; float2x2 M; };", "K = missing; float2x2 M; }; // here") % "", "'missing'")

    def test_rewrites_can_be_turned_off(self):
        source = "float4 main(float x : X) : SV_Target { return fmod(x, 2); }"
        self.assertIn("OpFRem", self.listing(source))
        self.assertIn("OpFMod", self.listing(source, rewrites="off"))
        self.build(self.REWRITTEN % "", status=1, rewrites="off")
