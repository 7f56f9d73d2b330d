"""What the glslang front end knows from the typed tree: types, layouts, and what to refuse."""

import re

from dialect import DialectCase

MAIN = "float4 main() : SV_Target { return %s; }\n"
COMPUTE = "[numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) { %s }\n"
ADVICE = '"front_end": "native" compiles this'


class Types(DialectCase):
    def test_overloaded_methods_and_this(self):
        self.gives([2, 9], "Pick p; int n = iz + 8; n *= p.of(0.25); put(n); p.m = float2x2(1, 2, z + 3, 4); put(p.squared());",
                   """struct Pick { float2x2 m; float of(float x) { return x; } int of(int x) { return x; }
                                    float squared() { return (this.m * this.m)[1][0]; } };""")

    def test_a_counter_hides_a_global_to_the_end_of_its_loop(self):
        self.gives([2, 2.5], "for (int k = 5, i = 0; i < 1; i++) if (z > 0) { put(0); } else { k *= 0.5; put(k); } k *= 0.5; put(k);",
                   "static float k = 5;")

    def test_computed_scalars(self):
        self.gives([-1, 1], "put(normalize(min(z, -3.0))); put(F(WaveActiveSum(z)));",
                   "float F(float x) { return 1; } half F(half x) { return 2; }")

    def test_arguments_are_read_in_order(self):
        self.gives([34, 1, 47, 0], "float s = z + 3; put(Pair(s, Next(s))); put(Pair(total, Count())); put(Pair(s, s = 7));"
                                   "float2 v = z; put(Pair(v.x, v.x++));",
                   """float Next(inout float s) { return ++s; } float Pair(float a, float b) { return a * 10 + b; }
                      static float total; float Count() { return ++total; }""")

    def test_doubles_keep_their_bits(self):
        self.gives([1] * 9, """double d = 1 + (double)(z + 1) / 1e12; double2 e = d; double tiny = 1e-60L + z;
            put(min(d, 2) > 1); put(max(e, 0).y > 1); put(clamp(e, 0, 3).x > 1); put(saturate(2 - d) < 1);
            put(dot(e, double2(1, 0)) > 1); put(mul(e, double2(0, 1)) > 1); put(sign(tiny)); put(any(tiny)); put(all(tiny.xx));""")

    def test_a_scalar_fills_a_matrix_swizzle(self):
        self.gives([0, 6, 6, 0], "float2x2 m = z; float s = z + 6; m._12_21 = s; putm(m);")

    def test_a_buffer_as_a_parameter_beside_a_read_only_one(self):
        self.gives([11], "Set(Written, 7); put(Written[0].v.x + Read[1].v.x);",
                   """struct E { float4 v; }; StructuredBuffer<E> Read : register(t0); RWStructuredBuffer<E> Written : register(u1);
                      void Set(RWStructuredBuffer<E> b, float x) { b[0].v = x; }""")

    def test_faults_with_an_evident_meaning_still_build(self):
        self.gives([2, 2, 0, 0, 3], "put2(float2(z + 2)); float2 zeros = {0}; put2(zeros); int n = iz + 6; n *= 0.5; put(n);")


class Layouts(DialectCase):
    def test_elements_with_padded_matrices_do_not_overlap(self):
        for top, element in ("struct E { float3x4 m; }; RWStructuredBuffer<E>", "B[%d].m"), ("RWStructuredBuffer<float3x4>", "B[%d]"):
            printed = self.gives([5, 64], f"{element % 0} = z + 5; {element % 1} = z + 9; put({element % 0}[0][3]);"
                                          "uint n, stride; B.GetDimensions(n, stride); put(stride);", top + " B : register(u1);")
            self.assertRegex(printed, "64 bytes.* 48.*native")

    def test_row_major_member_of_a_constant_buffer(self):
        self.gives([1, 12], "put(C.m[0][1]); put(C.after);",
                   "struct S { row_major float3x4 m; float after; }; ConstantBuffer<S> C : register(b0);")

    def test_a_tail_that_direct3d_fills_is_a_warning(self):
        printed = self.gives([8], "put(after);", "cbuffer C : register(b0) { float list[2]; float after; };")
        self.assertRegex(printed, "'after' in 'C' has an offset of 32, where Direct3D gives it 20")
        self.assertNotIn("warning", self.gives([8], "put(after.x);", "cbuffer C : register(b0) { float list[2]; float4 after; };"))

    def test_a_plain_struct_as_push_constants(self):
        members = "{ float list[3]; float last; }"
        for top in (f"struct P {members}; [[vk::push_constant]] P p;", f"[[vk::push_constant]] struct P {members} p;",
                    f"[[vk::push_constant]] struct {members} p;"):
            listing = self.listing(top + MAIN % "p.last")
            for part in "PushConstant", "ArrayStride 4", "1 Offset 12":
                self.assertIn(part, listing)

    def test_unknown_image_formats(self):
        listing = self.listing("""RWTexture2D<float3> A; [[vk::image_format("unknown")]] RWTexture2D<float> B; RWTexture2D<float2> C;
            void Set(RWTexture2D<float3> image) { image[uint2(0, 0)] = B[uint2(0, 0)]; }""" + COMPUTE % "Set(A); C[uint2(0, 0)] = 1;", "compute")
        self.assertEqual(sorted(re.findall(r"OpTypeImage.* (\w+)", listing)), ["Rg32f", "Unknown"])

    def test_arrays_may_share_a_binding(self):
        listing = self.listing("[[vk::binding(2)]] Texture2D A[]; [[vk::binding(2)]] Texture3D B[];" + MAIN % "A[0].Load(0) + B[1].Load(0)")
        self.assertEqual(re.findall(r"Binding (\d+)", listing), ["2", "2"])

    def test_precise_reaches_into_calls(self):
        listing = self.listing("""float F(float x) { return x * x + 2; }
            float4 main(float x : X) : SV_Target { precise float y = F(x); return y; }""")
        self.assertEqual(listing.count("NoContraction"), 2)


class Refusals(DialectCase):
    def test_valid_hlsl_names_the_native_front_end(self):
        top = """RWStructuredBuffer<uint> B; RWStructuredBuffer<uint> Get() { return B; } void Set(out float2 v) { v = 1; }
            void Put(out uint x) { x = 1; } struct S { uint a; bool2x2 m; }; struct P { uint a; }; uint First(P p, uint b) { return p.a; }\n"""
        for statement, word in [
            ("InterlockedAdd(Get()[0], 1);", "result of a call"),
            ("Put(lane += 1);", "an assignment"),
            ("float2x2 m = 0; Set(m._11_12);", "swizzle"),
            ("bool2x2 m = lane > 1;", "bools"),
            ("S s = (S)lane;", "bools"),
            ("int2x2 m = lane; B[0] = (m + m)[0][0];", "integers"),
            ("B[0] = msad4(lane, 0, 0).x;", "msad4"),
            ("B[0] = lane < 2 ? WaveActiveSum(lane) : 0;", "wave"),
            ("P p = (P)0; B[0] = First(p, p.a++);", "later argument"),
            ("B[0] = dst((double4)lane, (double4)1).y;", "doubles"),
            ("(void)lane;", "void"),
        ]:
            with self.subTest(statement):
                self.refuses(top + COMPUTE % f"\n{statement} // here\n", word, ADVICE, stage="compute")

    def test_a_wave_under_a_uniform_condition_builds(self):
        self.build("RWBuffer<uint> B; uint Mode;" + COMPUTE % "B[0] = Mode ? WaveActiveSum(lane) : 0;", "compute")

    def test_interfaces_that_glslang_would_change(self):
        self.refuses("const float Scale = 2; // here\n" + MAIN % "Scale", "static const", ADVICE)
        self.refuses('float4 main([[vk::builtin("DrawIndex")]] int i : I) : SV_Position { return i; } // here', "builtin", ADVICE, stage="vertex")
        self.refuses("[[vk::constant_id(0)]] const int N = 4;\n[numthreads(N, 1, 1)] // here\nvoid main() {}", "make it an axis", stage="compute")
        self.refuses("""struct V { float4 p : SV_Position; }; struct W { float x : X; };
            [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> a,
            inout PointStream<W> b) // here
            { b.Append((W)1); }""", "second output stream", ADVICE, stage="geometry")

    def test_invalid_hlsl_that_glslang_takes(self):
        for statement, word in ("float2 v = {x}; return v.y;", "2 components"), ("float4x4 m = x; return m * x.xxxx;", "mul()"):
            self.refuses(f"float4 main(float x : X) : SV_Target {{\n{statement} // here\n}}", word)

    def test_a_typo_gets_no_advice(self):
        self.assertNotIn("native", self.build(MAIN % "missing", status=1))
