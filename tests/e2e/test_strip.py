"""Stripping dead declarations never changes a shader, and does make classes fewer."""

import functools
import re
import subprocess

import families
import gnu_cpp
import harness
import hlsl_families

ID = re.compile(r"%\d+")


@functools.cache
def describe_code(module):
    """A module's entry point and code, free of id numbers and of what the code does not reach.

    A global is spelt out wherever it is used, with its decorations; locals are numbered in order.
    """
    listing = subprocess.run(["spirv-dis", "--raw-id", "--no-header", "--no-indent", "-"], input=module,
                             capture_output=True, check=True).stdout.decode().splitlines()
    start = next(index for index, line in enumerate(listing) if " = OpFunction " in line)
    definitions = dict(line.split(" = ", 1) for line in listing[:start] if line.startswith("%"))
    notes, local_numbers = {}, {}
    for line in listing[:start]:
        if line.startswith(("OpDecorate", "OpMemberDecorate", "OpMemberName", "OpName")):
            operation, target, *rest = line.split()
            notes.setdefault(target, []).append(" ".join([operation, *rest]))

    def spell(match):
        if match[0] in definitions:
            return f"({ID.sub(spell, definitions[match[0]])} {sorted(notes.get(match[0], [])) or ''})"
        return f"%{local_numbers.setdefault(match[0], len(local_numbers))}"

    heads = [line for line in listing if line.startswith(("OpEntryPoint", "OpExecutionMode"))]
    return "\n".join(ID.sub(spell, line) for line in heads + listing[start:])


class StripCase(harness.Case):
    def build(self, manifest, folder, *flags):
        return self.json("build", manifest, "-o", folder, "--target", "spirv", "--no-cache", *flags)

    def code(self, folder, defines=None, shader="S"):
        return describe_code(self.lookup(folder, shader, defines).read_bytes())

    def build_both_ways(self, source, axes=None, **keys):
        """Checks that the two builds agree. Returns the stripped one's summary, and code by point."""
        manifest = self.family(source, axes, **keys)
        summary = self.build(manifest, "stripped")
        self.build(manifest, "whole", "--no-strip")
        codes = []
        for defines in families.permutations(axes or {}).values():
            codes.append(self.code("stripped", defines))
            self.assertEqual(codes[-1], self.code("whole", defines), defines)
        return summary, codes


class RandomFamilies(StripCase):
    def check_source(self, source):
        summary, codes = self.build_both_ways(source, hlsl_families.AXES)
        points = list(families.permutations(hlsl_families.AXES).values())
        texts = [gnu_cpp.run(gnu_cpp.define_lines(defines) + source).stdout for defines in points]
        names = {text: f"P{index}" for index, text in enumerate(texts)}
        shaders = [{"name": name, "source": self.write(f"{name}.usf", text).name, "entry": "main", "stage": "pixel"}
                   for text, name in names.items()]
        self.build(self.write("plain.json", {"version": 1, "shaders": shaders}), "plain", "--no-strip")
        for defines, text, code in zip(points, texts, codes):
            self.assertEqual(code, self.code("plain", shader=names[text]), defines)
        return len({tuple(gnu_cpp.tokens(text)) for text in names}) - summary["distinct_sources"]

    def test_stripped_unstripped_and_cpp_agree(self):
        saved = []
        for seed in families.seeds(8):
            with self.subTest(SHADERPERM_SEED=seed):
                saved.append(self.check_source(hlsl_families.random_source(seed)))
                self.assertGreaterEqual(saved[-1], 0, "more classes than distinct texts")
        if len(saved) > 1:
            self.assertGreater(sum(saved), 0, "stripping merged no classes")


def returning(expression):
    return f"\nfloat main(float x : TEXCOORD0) : SV_Target {{ return {expression}; }}\n"


class WhatIsKept(StripCase):
    def assert_constants(self, codes, *constants):
        for code, constant in zip(codes, constants, strict=True):
            self.assertRegex(code, rf"OpStore .*\(OpConstant \(OpTypeFloat 32 \) {constant} \)")

    def test_every_overload_of_a_live_name(self):
        source = "float F(float v) { return 11; }\n#if A\nfloat F(int v) { return 22; }\n#endif" + returning("F(1)")
        self.assert_constants(self.build_both_ways(source, {"A": [0, 1]})[1], 11, 22)

    def test_a_function_that_shadows_an_intrinsic(self):
        source = "#if A\nfloat saturate(float v) { return 33; }\n#endif" + returning("saturate(4.0)")
        self.assert_constants(self.build_both_ways(source, {"A": [0, 1]})[1], 1, 33)

    def test_statics_whose_initialisers_have_effects(self):
        effects = {"Bump()": 50, "Count++": 6, "--Count": 4, "(Count = 9)": 9, "(Count *= 3)": 15}
        for holder in ("static float Spare = EFFECT;", "float Dead() { static float Spare = EFFECT; return 0; }"):
            with self.subTest(holder):
                source = f"static float Count = 5;\nfloat Bump() {{ Count = 50; return 0; }}\n{holder}"
                _, codes = self.build_both_ways(source + returning("Count"), {"EFFECT": list(effects)})
                self.assert_constants(codes, *effects.values())

    def test_loose_uniforms(self):
        _, codes = self.build_both_ways("#if A\nfloat4 Unused;\n#endif\nfloat Used;" + returning("Used"), {"A": [0, 1]})
        self.assertNotIn("Offset 16", codes[0])
        self.assertIn("1 Offset 16", codes[1])

    def test_every_member_of_a_live_cbuffer_without_a_semicolon(self):
        source = "cbuffer Dead { float D; }\ncbuffer Live { float4 Unused[2]; float Used; }\nfloat F() { return Used; }"
        self.assertIn("1 Offset 32", self.build_both_ways(source + returning("F()"))[1][0])

    def test_a_function_named_in_an_attribute(self):
        _, codes = self.build_both_ways("""
            struct Corner { float4 Position : POSITION; };
            struct Factors { float Edge[3] : SV_TessFactor; float Inside : SV_InsideTessFactor; };
            float Level() { return LEVEL; }
            Factors Fine() { Factors f; f.Edge[0] = f.Edge[1] = f.Edge[2] = f.Inside = Level(); return f; }
            Factors Flat() { Factors f; f.Edge[0] = f.Edge[1] = f.Edge[2] = f.Inside = 1; return f; }
            [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
            #if FINE
            [patchconstantfunc("Fine")]
            #else
            [patchconstantfunc("Flat")]
            #endif
            Corner main(InputPatch<Corner, 3> patch, uint i : SV_OutputControlPointID) { return patch[i]; }
            """, {"FINE": [0, 1], "LEVEL": [17, 19]}, stage="hull")
        self.assertEqual(codes[0], codes[1])
        self.assert_constants(codes, 1, 1, 17, 19)

    def test_methods_and_members_of_namespaces(self):
        source = """float Helper() { return 40; }
            namespace N { float Spare() { return 1; } float Four() { return 4; } }
            struct S { float v; float Spare() { return 2; } float Inner() { return Helper(); } float Outer() { return Inner() + v; } };
            float Use() { S s; s.v = N::Four(); return s.Outer(); }"""
        self.assert_constants(self.build_both_ways(source + returning("Use()"))[1], 44)

    def test_a_static_that_calls_the_users_own_intrinsic(self):
        source = "static float Count = 5;\nfloat exp(int v) { Count = 50; return 0; }\nstatic float Spare = exp(1);"
        self.assert_constants(self.build_both_ways(source + returning("Count"))[1], 50)

    def test_pack_matrix_in_place_and_in_the_hash(self):
        pragma = "#if AT == %d\n#pragma pack_matrix(row_major)\n#endif\n"
        source = pragma % 1 + "cbuffer B { float4x4 M; };\n" + pragma % 2 + returning("M[1].z")
        _, (without, before, after) = self.build_both_ways(source, {"AT": [0, 1, 2]})
        self.assertNotEqual(without, before)
        self.assertEqual(without, after)

    def test_what_the_scanner_does_not_recognise(self):
        manifest = self.family("#if A\n1 + 2;\n#endif" + returning("x"), {"A": [0, 1]})
        summary = self.json("build", manifest, "-o", "out", status=1)
        self.assertEqual([(error["line"], error["count"]) for error in summary["errors"]], [(2, 1)])


class WhatIsDropped(StripCase):
    def test_dead_declarations_do_not_multiply_classes(self):
        for dead in ("float Dead() { return V; }", "struct Dead { float v[V]; };", "static const float Dead = V;",
                     "Texture2D Dead[V];", "cbuffer Dead { float v[V]; }", "typedef float Dead[V];",
                     "static const float Dead = exp(V);", "float Dead() { static const float k = exp(V); return k * Undeclared; }",
                     "float Ping(float v);\nfloat Pong() { return Ping(V); }\nfloat Ping(float v) { return v; }"):
            with self.subTest(dead):
                summary = self.build(self.family(dead + returning("x"), {"V": [1, 2, 3]}), "stripped")
                self.assertEqual(summary["distinct_sources"], 1)

    def test_a_dead_resource_moves_no_binding(self):
        source = "#if A\nTexture2D Dead;\n#endif\nTexture2D Live;" + returning("Live.Load(0).x")
        _, codes = self.build_both_ways(source, {"A": [0, 1]})
        self.assertEqual(codes[0], codes[1])
        self.assertIn("Binding 100", codes[0])

    def test_no_strip_sees_errors_in_dead_code(self):
        manifest = self.family("float Dead() { return Undeclared; }" + returning("x"))
        self.build(manifest, "stripped")
        summary = self.json("build", manifest, "-o", "whole", "--no-strip", status=1)
        self.assertIn("Undeclared", summary["errors"][0]["message"])


class ModernHlsl(harness.Case):
    """What another compiler is given. In the sources, ‹ and › enclose exactly what must be dropped."""

    def assert_strips(self, marked, body):
        source = marked + f"\nfloat main() : SV_Target {{ {body} }}\n"
        script = self.write("keep.sh", '#!/bin/sh\ncp "$1" seen\n')
        script.chmod(0o755)
        manifest = self.family(re.sub("[‹›]", "", source), front_end=["./keep.sh", "{input}", "{output}"])
        self.shaderperm("build", manifest, "-o", "out", "--no-cache", status=2)
        self.assertEqual(gnu_cpp.tokens(" ".join((self.folder / "seen").read_text().split())),
                         gnu_cpp.tokens(" ".join(re.sub("(?s)‹.*?›", "", source).split())))

    def test_templates_keep_their_specialisations(self):
        self.assert_strips("""
            template <typename T, int N = (3 > 2)> struct Box { typedef T Item; static const int size = N; };
            template <typename T> struct Box<vector<T, 2>, 1> { typedef T Item; };
            template <> struct Box<int> { typedef int Item; };
            template <typename T> typename Box<T>::Item Get(T x) { return x; }
            template <> float Get<float>(float x) { return 2; }
            template <typename T> static const T pi = 3;
            ‹template <typename T> struct Dead { T x; }; template <> struct Dead<int> { };›
            ‹template <typename T> typename Box<T>::Item Spare(T x) { return x; } template <> int Spare<int>(int x) { return 1; }›
            """, "return Get(pi<float>);")

    def test_methods_outside_their_struct(self):
        self.assert_strips("""
            template <typename T> struct S { T v; static const int k; T Get() const; ‹T Spare();› S operator-(S b); };
            template <typename T> const int S<T>::k = 1;
            template <typename T> T S<T>::Get() const { return v; }
            ‹template <typename T> T S<T>::Spare() { return v; }›
            template <typename T> S<T> S<T>::operator-(S<T> b) { return b; }
            ‹struct Dead { Dead operator+(Dead b); }; Dead Dead::operator+(Dead b) { return b; }›
            """, "S<float> s; return (s - s).Get() + s.k;")

    def test_a_struct_keeps_all_but_unnamed_methods(self):
        self.assert_strips("""
            float Scale() { return 2; }
            ‹float Helper() { return 1; }›
            struct Base { float Inherited() { return 1; } ‹float Spare() { return Helper(); }› };
            typedef Base Alias;
            struct S : Base {
                uint a : 3, b : 5; [[vk::offset(16)]] float c; enum { X }; struct Inner { int i; ‹void Unused() { }› } inner;
                using T = float; _Static_assert(true, "");
                ‹template <typename U> U Other() { return 0; }›
                template <typename U> U As() { return a; }
                float operator()(int i) { return Scale(); } float operator[](int i) { return i; } bool operator<(S b) { return true; }
            };
            ‹struct Dead { float Inherited() { return Helper(); } };›
            """, "S s; return s(1) + s.As<float>() + s.Alias::Inherited();")

    def test_namespaces_and_using(self):
        self.assert_strips("""
            namespace A { ‹float Spare() { return 0; }› namespace B { float F() { return 1; } enum class E : uint { X, Y }; ‹enum { Z };› } }
            namespace C { float G() { return 2; } ‹Texture2D Unused;› }
            namespace { static const float k = 1; }
            ‹namespace Dead { float H() { return 3; } }›
            using namespace C; using A::B::F; using Real = float; template <typename T> using Pair = vector<T, 2>;
            ‹using Dead::H; using Nothing = int;›
            """, "Pair<Real> p = F() + G() + k + (uint)A::B::E::Y; return p.x;")

    def test_assertions_stay_with_what_they_name(self):
        self.assert_strips('struct S { int a; }; _Static_assert(sizeof(S) == 4, "size"); ‹float Loose;›', "return 1;")

    def test_loose_uniforms_in_namespaces_keep_their_offsets(self):
        self.assert_strips("""namespace N { struct Buffer { int x; }; float4 Before; ‹static float Private;› }
            N::Buffer Next; float Used; ‹[[vk::binding(0)]] Buffer<float> Dead;›""", "return Used;")

    def test_a_member_of_a_cbuffer_that_is_spelt_like_a_qualifier(self):
        self.assert_strips("cbuffer C { float precise; }", "return precise;")

    def test_deep_nesting_strips_nothing(self):
        self.assert_strips("namespace N { " * 8 + "‹float Dead() { return 0; }› static float k;" + " }" * 8, "return k;")
        self.assert_strips("namespace N { " * 9 + "float Dead() { return 0; } static float k;" + " }" * 9, "return k;")

    def sources(self, source, **keys):
        manifest = self.family(source, {"V": [1, 2, 3]}, front_end="native", **keys)
        return self.json("build", manifest, "-o", "out", "--target", "spirv", status=None)

    def test_a_struct_whose_head_and_methods_vary(self):
        source = """struct B { float b; };
            #if V == 1
            struct S {
            #else
            struct S : B {
            #endif
                float Spare() { return V; } float Used() { return 1; } };"""
        self.assertEqual(self.sources(source + returning("((S)0).Used()"))["distinct_sources"], 2)
        self.assertEqual(self.sources(source + returning("((S)0).Spare()"))["distinct_sources"], 3)

    def test_native_drops_a_dead_function_with_its_statics(self):
        source = "float F() { return V; }\nfloat Dead() { static float k = F(); return k; }"
        self.assertEqual(self.sources(source + returning("x"))["distinct_sources"], 1)

    def test_a_library_starts_at_each_function_with_a_stage(self):
        source = """RWBuffer<float> Out; float Helper() { return V; }
            [shader("raygeneration")] void First() { Out[0] = 1; }
            %s void Second() { Out[0] = Helper(); }"""
        self.assertEqual(self.sources(source % "", stage="library")["distinct_sources"], 1)
        self.assertEqual(self.sources(source % '[shader("raygeneration")]', stage="library")["distinct_sources"], 3)
        self.assertIn("no entry point", self.sources("void main() { }", stage="library")["errors"][0]["message"])
