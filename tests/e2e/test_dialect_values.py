"""What glslang accepts and compiles wrongly, or refuses, gives HLSL's values."""

import math
import random

from dialect import DialectCase
from families import seeds
from typed_expressions import HELPERS, random_statement

BYTES = "RWByteAddressBuffer B : register(u1);"
SQUARE = "float2x2 m = float2x2(1, 2, 3, 4 + z);"


def random_members(pick, structs, depth=0):
    """Declarations, the word of each one's last component, and the words that they take. A vector stays within
    a register of four words, and all else takes whole registers."""
    text, words, end = "", {}, 0
    for index in range(pick.randint(1, 4)):
        name, length, size = f"m{depth}{index}", pick.choice([0, 0, 0, 2]), pick.randint(1, 4)
        kind, inner, is_vector = f"float{size}", {f"[{size - 1}]": size - 1}, True
        if size == 1:
            kind, inner = "float", {"": 0}
        if depth < 2 and pick.random() < 0.5:
            members, parts, size = random_members(pick, structs, depth + 1)
            kind, inner, is_vector = f"S{len(structs)}", {f".{path}": word for path, word in parts.items()}, False
            structs.append(f"struct {kind} {{ {members} }};")
        elif pick.random() < 0.15:
            kind, inner, is_vector, size = "float3x2", {"[2][1]": 6}, False, 8
        if length or not is_vector:
            size += -size % 4
        if length or not is_vector or end % 4 + size > 4:
            end += -end % 4
        text += f"{kind} {name}{f'[{length}]' * bool(length)};"
        last = (length or 1) - 1
        words |= {f"{name}{f'[{last}]' * bool(length)}{path}": end + last * size + word for path, word in inner.items()}
        end += (last + 1) * size
    return text, words, end


class MixedTypes(DialectCase):
    def test_random_expressions(self):
        for seed in seeds(12):
            pick = random.Random(seed)
            statements = [random_statement(pick) for _ in range(40)]
            found = iter(self.compute("\n".join(text for text, _ in statements), HELPERS)[0])
            for text, values in statements:
                for wanted in values:
                    self.assertAlmostEqual(next(found), wanted, delta=1e-3 * max(1, abs(wanted)), msg=f"seed {seed}: {text}")

    def test_an_integer_result_as_a_lone_argument(self):
        self.gives([3, 5, 2, 1], "put(log2(max(uz + 8, 4))); put(length(int2(iz + 3, 4))); put(length((int)float2(z + 2, 9)));"
                                    "put(f16tof32(max(iz, 0x3C00)));")

    def test_mul_and_normalize_take_a_scalar(self):
        self.gives([2, 4, -0.5, -1.5, -1], "put2(mul(float2(1, z + 2), 2)); put2(mul(-0.5, int2(1, iz + 3)));"
                                           "float s = z - 3; put(normalize(s));")

    def test_a_vector_from_an_overloaded_intrinsic_is_no_scalar(self):
        self.gives([7, 10, 0.6, 0.8, 0, 1], "put2(mul(abs(float2(z - 1, 2)), float2x2(1, 2, 3, 4))); put2(normalize(abs(float2(z - 3, 4))));"
                                            "put2(sign(abs(float2(z, -2))));",
                   "float abs(float x) { return 9; }")

    def test_true_halves_among_integers(self):
        self.gives([1.5, 2.25, 1, 2.5, 3], "half h = half(z + 1.5); put(max(h, 0)); put(pow(h, 2)); put(clamp(h, iz, 1));"
                                           "put(length(half2(h, half(2.0)))); put(lerp(0, 2, h));", native_16_bit_types=True)
        self.gives([1], "put(max(z == 0, (double)0.5));")


class Arithmetic(DialectCase):
    def test_remainders_take_the_dividends_sign(self):
        pick = random.Random(6)
        pairs = [(pick.randint(-60, 60) / 4, pick.choice([-3, -1.25, 0.75, 2])) for _ in range(12)]
        for form in "fmod({}, {})", "fmod(z + {}, {})", "({} % {})", "((z + {}) % {})":
            with self.subTest(form):
                self.gives([math.fmod(a, b) for a, b in pairs], "".join(f"put({form.format(*pair)});" for pair in pairs))
        self.gives([-1, -1, 1, -1, -1.5], "put(-7 % 3); put((iz - 7) % 3); put((iz + 7) % -3);"
                                          "int i = -7; i %= 3; put(i); float f = -5.5; f %= 2; put(f);")

    def test_remainders_in_constants(self):
        self.gives([-1.5, -1.5, 1.5, 7], "put(R); put2(Q); float a[N]; a[1] = 7; put(a[1]);",
                   "static const float R = -5.5 % 2.0; static const float2 Q = fmod(float2(-5.5, 5.5), -2);"
                   "static const int N = 7 % 5;")

    def test_constant_vectors_compare_by_components(self):
        self.gives([1, 0, 1, 0], "put2(V < 2); put(any(V + 1 >= float2(9, 3))); put(all(2 > V));",
                   "static const float2 V = float2(1, 2);")

    def test_dot_any_and_all_of_constants(self):
        self.gives([5, 1, 1], "put(dot(int2(3, 1), int2(1, 2))); put(any(int2(0, 21))); put(all(float2(1.5, 2)));")

    def test_compound_assignment_converts_last(self):
        self.gives([3, 2, 3, 4, 7], "int i = 7; i *= 0.5; put(i); uint u = 3; u += -0.5; put(u);"
                                    "int2 v = int2(7, 9); v *= float2(0.5, 0.5); put2(v);"
                                    "int k = iz - 8; k /= 2u; put(k >> 28);")

    def test_arithmetic_on_bools(self):
        self.gives([1, 0, -1, -2, 1], "bool b = z > 1; b |= z == 0; put(b); b &= z > 1; put(b);"
                                      "put(-(z == 0)); put(~(z == 0)); put(2 - (z == 0));")

    def test_large_literals_are_unsigned(self):
        self.gives([1, 1, 1], "put(0x80000000 > 0); put(0xFFFFFFFF >> 31); put(-2147483648 < 0);")

    def test_shifts_take_the_low_bits_of_the_count(self):
        self.gives([2, -4, 1, 2, 4, 4], "put((uz + 1) << 33); put((iz - 8) >> 33); put2((uz + 1).xx << uint2(32, 65));"
                                        "put(Shifted(uz + 1, 34)); uint64_t wide = uz + 1; put((uint)(wide << 40 >> 102));",
                   "uint Shifted(uint x, int count) { return x << count; }")

    def test_statics_start_as_zero(self):
        self.gives([0, 1, 0], "put(Next()); put(Next()); put(Unset.y);",
                   "static float2 Unset; int Next() { static int n; return n++; }")

    def test_eager_operand_with_effects_is_a_warning(self):
        top = "static int n; bool Bump() { n++; return true; } bool Pure(float x) { x += 1; return x > 0; }"
        self.assertIn("s.usf:10:", self.gives([0, 1], "put(z != 0 && Bump()); put(n);", top))
        self.assertNotIn("warning", self.gives([0], "put(z != 0 && Pure(z));", top))


class Intrinsics(DialectCase):
    def test_select_and_or(self):
        self.gives([1, 1, 3, 1, 0, 1], "put(select(z == 0, 1, 2.5)); put2(select(bool2(1, z), float2(1, 2), 3));"
                                       "put2(and(bool2(1, z), true)); put(or(z, 0.5));")

    def test_the_shaders_own_select_stays(self):
        self.gives([6], "put(select(1, 2, 3));", "float select(float a, float b, float c) { return a + b + c; }")

    def test_sign_is_an_int(self):
        self.gives([0, 0, 1, 1, 0], "put((sign(z) + 1) / 2); put2((sign(float2(z - 3, 2)) + 1) / 2);"
                                    "put(sign(uz + 0xF0000000)); put(sign(Same(z - 1)) / 2);",
                   "float Same(float x) { return x; } float2 Same(float2 x) { return x; }")

    def test_countbits_is_a_uint(self):
        self.gives([1], "put(countbits(iz + 1) - 2 > 0);")

    def test_bits_that_stay_integers_or_floats(self):
        self.gives([-7, 7, 1, 2.5, 3, 4, -2], "put(asint(4294967289u)); put(asint(7)); put(asuint(-1) > 5); put(asfloat(2.5));"
                                              "put2(asuint(int2(3, iz + 4))); put(asint(uz - 2));")

    def test_abs_of_a_uint(self):
        self.gives([15], "put(abs(uz + 0xF0000000) >> 28);")

    def test_any_and_all_of_a_scalar(self):
        self.gives([1, 0], "put(all(z + 0.5)); put(any(z > 0));")

    def test_lit_ldexp_and_mad(self):
        self.gives([1, 0.5, 0.25, 1, 12, 1.414, 10],
                   "put4(lit(z + 0.5, 0.5, 2)); put(ldexp(z + 3, 2)); put(ldexp(1, z + 0.5)); put(mad(iz + 2, 3, 4));")

    def test_sincos_reads_its_angle_once(self):
        self.gives([0.841, 0.54, 0, 1, 1], "float a = z + 1, c; sincos(a, a, c); put(a); put(c);"
                                           "sincos(Next(), a, c); put(a); put(c); put(n);",
                   "static float n; float Next() { return n++; }")

    def test_prefix_operations_leave_the_lane_out(self):
        self.gives([0, 1, 0], "put(WavePrefixSum(z + 3)); put(WavePrefixProduct(z + 3)); put(WavePrefixCountBits(z == 0));")

    def test_compare_store(self):
        self.gives([5], "G = 2; InterlockedCompareStore(G, 2, 5); InterlockedCompareStore(G, 2, 9); put(G);",
                   "groupshared uint G;")


class Matrices(DialectCase):
    def test_star_multiplies_components(self):
        self.gives([1, 4, 9, 16, 2, 16, 54, 128, 7, 10, 15, 22, 3, 8, 1, 4, 9, 16],
                   SQUARE + "putm(m * m); putm(2 * m * m * m); putm(mul(m, m)); put2(m[0] * m[1]); m *= m; putm(m);")

    def test_star_on_constants_members_and_results(self):
        self.gives([1, 4, 9, 16] * 2 + [1, 6, 6, 16], "S s; s.m[1] = K; putm(K * K); putm(s.m[1] * (float2x2)Wide());"
                                                      "putm(transpose(K) * K);",
                   "static const float2x2 K = float2x2(1, 2, 3, 4); struct S { float2x2 m[2]; };"
                   "float2x3 Wide() { return float2x3(1, 2, 0, 3, 4, 0); }")

    def test_intrinsics_work_on_each_row(self):
        self.gives([1, 0, 1, 2, 2, 2, 3, 4], SQUARE + "putm(abs(m - 2)); putm(max(m, 2));")

    def test_swizzles_across_rows(self):
        self.gives([1, 4, 3, 2, 7, 2, 3, 8], SQUARE + "put2(m._m00_m11); put2(m._21_12); m._m00_m11 = float2(7, 8); putm(m);")

    def test_a_column_is_assigned(self):
        self.gives([1, 3, 9], SQUARE + "float3x4 w = 0; w._12_22_32 = float3(m._11_21, 9); put3(w._m01_m11_m21);")

    def test_values_in_braces_run_across_rows(self):
        self.gives([1, 2, 3, 4] * 3, "float2x2 a = {1, float3(2, 3, 4 + z)}; putm(a); float2x2 b = {float2(1, 2), 3, 4,}; putm(b);"
                                     "float2x2 c[] = {{float3(1, 2, 3), 4 + z}}; putm(c[0]);")

    def test_an_integer_fills_a_matrix(self):
        self.gives([5] * 4 + [2] * 4, "putm((float2x2)5); putm((M)(iz + 2));", "typedef float2x2 M;")

    def test_packing_holds_from_the_pragma_on(self):
        self.gives([0, 4, 1, 5], "putm(M);", "cbuffer C : register(b0) { float2x2 M; }\n#pragma pack_matrix(row_major)\n")
        self.gives([0, 4, 1, 5, 8, 9, 12, 13], "putm(A.m); putm(M);",
                   "struct S { float2x2 m; };\n#pragma pack_matrix(row_major)\n"
                   "cbuffer C : register(b0) { S A; float2x2 M; };\n#pragma pack_matrix(column_major)\n")

    def test_packing_in_a_typedef(self):
        self.gives([0, 1, 4, 5], "putm(M);", "typedef row_major float2x2 R; typedef R Q; cbuffer C : register(b0) { Q M; };")


class Declarations(DialectCase):
    def test_constant_in_a_cbuffer_moves_no_member(self):
        self.gives([9, 1, 3], "put(K); put(B); put(Later);",
                   "cbuffer C : register(b0) { float A; static const float K = 9; float B; static float Later = B + 2; };")

    def test_constant_in_a_struct(self):
        self.gives([3, 3, 6, 8, 5], "S s; s.v[S::N - 1] = 5; put(S::N); put(s.N); put(s.Twice()); put(N); put(s.v[2]);",
                   "struct S { static const int N = 3; float v[N]; float Twice() { return 2 * N; } };"
                   "static const int N = 8;")

    def test_enums(self):
        self.gives([0, 6, 5, 3, 1], "put(A); put(C); put(E::B); put((uint)F::G); E e = C;"
                                    "switch (e) { case C: put(1); break; default: put(0); }",
                   "enum E { A, B = 5, C }; enum class F : uint { A = 2, G };")

    def test_namespaces_see_their_own_names_first(self):
        self.gives([1, 2, 3], "put(A::Get()); put(A::B::Get()); put(k);",
                   "static const float k = 3; namespace A { static const float k = 1; float Get() { return k; }"
                   "namespace B { static const float k = 2; float Get() { return k; } } }")

    def test_a_struct_has_its_bases_members(self):
        self.gives([0, 1, 2, 1], "put(Data.a); put(Data.b); put(Data.c); Last own; own.a = 0; own.b = 1; put(own.Sum());",
                   "struct First { float a; }; struct Second : First { float b; float Sum() { return a + b; } };"
                   "struct Last : Second { float c; }; cbuffer C : register(b0) { Last Data; };")

    def test_const_without_a_value_is_a_uniform(self):
        self.gives([0, 1], "put(A); put(B);", "float A; const float B;")

    def test_flat_initialisers_fill_components(self):
        self.gives([1, 2, 3, 4], "float2 a[] = {1, 2, 3, 4}; put2(a[0]); put2(a[iz + 1]);")
        self.gives([3, 4, 2, 3], "float2 a[] = {float2(1, 2), 3, z + 4}; put2(a[1]);"
                                 "float b[2][2] = {1, 2, 3, 4}; put(b[0][1]); put(b[1][0]);")
        self.gives([4, 6, 7, 8], "put(T[0].b[1]); put(T[1].a.y); put(T[1].b[0]); put(T[1].b[1]);",
                   "struct S { float2 a; float b[2]; }; static const S T[2] = {1, 2, 3, 4, 5, 6, {7, 8}};")

    def test_sized_types(self):
        self.gives([1.5, 3, 2, 7], "float32_t2 v = 1.5; uint32_t u = 7; matrix<float32_t, 2, 2> m = 2;"
                                   "vector<float16_t, 2> h = v; unsigned int n = u;"
                                   "put(v.y); put(h.x * 2); put(m._21); put(n);")

    def test_matrices_of_narrow_floats(self):
        self.gives([1, 2, 3, 4], "min16float2x2 a = {1, 2, 3, 4 + z}; float16_t2x2 b = a; matrix<min10float, 2, 2> c = b; putm(c);")

    def test_half_literals_and_swizzled_literals(self):
        self.gives([1.5, 2, 2, 2], "half h = 1.0h + 0.5h; put(h); put3(2.0.xxx);")

    def test_overloads_for_half_keep_their_own_bodies(self):
        self.gives([1, 2, 1, 2, 3], "half h = z; Real r = z; put(F(z)); put(F(h)); put(F(h * z)); put(F(r * 2.0)); put(F(h, h));",
                   "typedef half Real; float F(float x) { return 1; } half F(half x) { return 2; }"
                   "float F(float x, float y) { return 3; }")

    def test_overloads_for_float1_keep_their_own_bodies(self):
        self.gives([1, 2, 1], "float1 v = z; put(F(z)); put(F(v)); put(F(v.x));",
                   "float F(float1 v) { return 2; } float F(float x) { return 1; }")

    def test_assignment_to_the_component_of_a_float1(self):
        self.gives([3, 4], "float1 v; v.r = 3; put(v); S s; s.v.x = 4; put(s.v);", "struct S { float1 v; };")

    def test_uniform_parameters_get_their_arguments(self):
        self.gives([7, 3], "put(F(1, 2, true)); put(F(1, 2, false));",
                   "float F(float a, uniform float b, in uniform bool c); "
                   "float F(float a, uniform float b, in uniform bool c) { return a + b + (c ? 4 : 0); }")

    def test_unnamed_parameter(self):
        self.gives([2], "put(F((S)0, 2));", "struct S { float a; }; export float F(S, float x) { return x; }")


class Buffers(DialectCase):
    def test_constant_buffer_passes_as_its_type(self):
        self.gives([4, 9, 1], "put(First(C)); S own = C; own.a = 9; put(own.a); put(C.b.x);",
                   "struct S { float a; float3 b; float2 c; }; ConstantBuffer<S> C : register(b0);"
                   "float First(S s) { return s.c.x; }")

    def test_structs_in_a_cbuffer_have_direct3ds_size(self):
        tight = "struct S { float a; float3 b; };"
        self.gives([4, 9, 12, 16], "put(Two[0].a); put(Two[1].b.x); put(After); put(M[0][0]);",
                   tight + "cbuffer C : register(b0) { S One; S Two[2]; float After; float2x2 M; };")
        self.gives([4, 8, 12, 20, 24], "put(C.t[0].second.a); put(C.t[0].c); put(C.t[1].first.a); put(C.t[1].c); put(C.d);",
                   tight + "struct T { S first, second; float c; }; struct U { T t[2]; float d; }; ConstantBuffer<U> C : register(b0);")
        self.gives([16, 12], "put(After); put(W.m[0][2]);",
                   "struct Wide { float a; float3 b; float2x3 m; }; cbuffer C : register(b0) { Wide W; float After; };")

    def test_offsets_that_the_source_gives_stay(self):
        for top in "cbuffer C : register(b0) { S Two[2] : packoffset(c0); float After : packoffset(c4); };", \
                   "cbuffer C : register(b0) { S Two[2]; layout(offset = 64) float After; };", \
                   "S Two[2] : register(c0); float After : register(c4);":
            self.gives([4, 16], "put(Two[1].a); put(After);", "struct S { float a; float3 b; };" + top)

    def test_random_cbuffers(self):
        for seed in seeds(10):
            with self.subTest(seed=seed):
                structs = []
                members, words, _ = random_members(random.Random(seed), structs)
                top = "".join(structs) + f"cbuffer C : register(b0) {{ {members} }};"
                self.gives(list(words.values()), "".join(f"put({path});" for path in words), top, targets="spirv,glsl,msl")

    def test_stores_read_their_value_once(self):
        self.gives([2, 1, 3, 3], "B.Store2(0, uint2(1, 2)); B.Store2(0, B.Load2(0).yx); put2(B.Load2(0));"
                                 "if (z == 0) B.Store2(0, 3); else put(9); put2(B.Load2(0));", BYTES)

    def test_atomics_convert_their_values(self):
        self.gives([3, 6], "uint old; B.InterlockedAdd(0, 1); B.InterlockedAdd(0, iz + 2, old);"
                           "B.InterlockedCompareExchange(0, 3, 5, old); put(old);"
                           "B.InterlockedCompareStore(0, 5, 6); put(B.Load(0));", BYTES)

    def test_dimensions_are_direct3ds(self):
        self.gives([4096], "uint size; B.GetDimensions(size); put(size);", BYTES)
        self.gives([256, 16], "uint n, stride; B.GetDimensions(n, stride); put(n); put(stride);",
                   "struct P { float a; float3 b; }; RWStructuredBuffer<P> B : register(u1);")

    def test_padding_that_direct3d_lacks_is_a_warning(self):
        printed = self.gives([0], "put(B[1].x);", "RWStructuredBuffer<float3> B : register(u1);")
        self.assertRegex(printed, r"s\.usf:8:.*'B'.* 16 bytes.* 12")
