"""A compiler's error shows its line with a caret, and the macro behind its token."""

from harness import Case

MAIN = "float4 main() : SV_Target {%s}\n"


class Excerpts(Case):
    def printed(self, source, *flags, axes=None, **keys):
        manifest = self.family("", axes, **keys)
        self.write("s.usf", source if isinstance(source, bytes) else source.encode())
        return self.shaderperm("build", manifest, "--no-output", *flags, status=1).stderr.splitlines()

    def excerpt(self, source):
        return self.printed(source)[1:3]

    def notes(self, source, **keys):
        return [line for line in self.printed(source, **keys) if ": note: " in line]

    def test_the_line_follows_the_error_also_from_the_cache(self):
        for _ in range(2):
            error, *excerpt, condition = self.printed(MAIN % "\n  return Foam;\n")[:4]
            self.assertRegex(error, r"^s\.usf:2:10: error: .*Foam")
            self.assertEqual(excerpt, ["    2 |   return Foam;", "      |          ^"])
            self.assertIn("always", condition)

    def test_tabs_line_ends_and_encodings(self):
        source = MAIN % "\n\n\treturn\tFoam;\n"
        for saved in source.encode(), source.replace("\n", "\r\n").encode("utf-8-sig"), source.replace("\n", "\r").encode("utf-16"):
            self.assertEqual(self.excerpt(saved), ["    3 |     return    Foam;", "      |               ^"])

    def test_wide_combining_and_control_characters(self):
        self.assertEqual(self.excerpt(MAIN % "\n/*泡e\u0301\x1b*/return Foam;\n"),
                         ["    2 | /*泡e\u0301\\x1b*/return Foam;", "      | " + " " * (2 + 2 + 1 + 4 + 2 + 7) + "^"])

    def test_a_long_line_is_cut_around_the_caret(self):
        comment = "/*" + "泡" * 5000 + "*/"
        self.assertEqual(self.excerpt(MAIN % f"{comment} return Foam;{comment}"),
                         ["    1 | ..." + "泡" * 16 + "*/ return Foam;/*" + "泡" * 17 + "...", "      | " + " " * (3 + 32 + 10) + "^"])

    def test_no_line_where_it_would_mislead(self):
        for source in "\n#line 1\n  return Foam;\n", " " * 70000 + "return Foam;":
            self.assertIn("always", self.printed(MAIN % source)[1])

    def test_msvc_format_has_none(self):
        self.assertIn("always", self.printed(MAIN % "return Foam;", "--diagnostics-format", "msvc")[1])

    def test_macros_are_named_from_the_call_to_the_token(self):
        source = "#define INNER (Foam + 1)\n#define OUTER(x) (x * INNER)\n" + MAIN % "\nreturn OUTER(2);\n"
        self.assertEqual(self.printed(source)[1:5], [
            "    4 | return OUTER(2);", "      |        ^", "s.usf:2:9: note: this comes from macro 'OUTER', which is defined here",
            "s.usf:1:9: note: and there from macro 'INNER', which is defined here"])

    def test_an_argument_is_its_own_place(self):
        self.assertEqual(self.notes("#define TWICE(x) (x * 2)\n" + MAIN % "return TWICE(Foam);"), [])

    def test_the_definition_is_that_of_the_failing_permutation(self):
        source = "#if A == 0\n#define V 1\n#else\n#define V Foam\n#endif\n" + MAIN % "return V;"
        self.assertEqual(self.notes(source, axes={"A": [0, 1]}), ["s.usf:4:9: note: this comes from macro 'V', which is defined here"])

    def test_a_macro_of_the_manifest(self):
        self.assertRegex(*self.notes(MAIN % "return V;", defines={"V": "Foam"}), r"^m\.json:.*macro 'V', which the manifest defines")
