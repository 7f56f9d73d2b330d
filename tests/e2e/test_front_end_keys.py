"""The keys that pick a front end and its language: what each predefines, and what each refuses."""

from harness import Case

STAGE_NUMBERS = {"pixel": 0, "vertex": 1, "geometry": 2, "hull": 3, "domain": 4, "compute": 5, "library": 6, "mesh": 13,
                 "amplification": 14}
NATIVE_ONLY = {"hlsl_version": 2021, "buffer_layout": "dx", "invert_y": True, "dx_position_w": True}


class FrontEndKeys(Case):
    def manifest(self, source, top=(), **keys):
        self.write("s.hlsl", source + "\n")
        self.write("m.json", {"version": 1, **dict(top), "shaders": [{"name": "S", "source": "s.hlsl", "stage": "pixel", **keys}]})
        return "m.json"

    def expands(self, source, *flags, top=(), **keys):
        text = self.shaderperm("preprocess", self.manifest(source, top, **keys), *flags).stdout
        return " ".join(word for line in text.splitlines() if not line.startswith("#") for word in line.split())

    def refusal(self, *flags, top=(), **keys):
        return self.shaderperm("list", self.manifest("", top, **keys), *flags, status=2).stderr

    def test_native_predefines_what_dxc_does(self):
        names = "__hlsl_dx_compiler __spirv__ __HLSL_VERSION __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR " \
                "__SPIRV_MAJOR_VERSION__ __SPIRV_MINOR_VERSION__ __HLSL_ENABLE_16_BIT"
        self.assertEqual(self.expands(names), names)
        self.assertEqual(self.expands(names, front_end="native"), "1 1 2021 6 5 1 3 __HLSL_ENABLE_16_BIT")
        self.assertEqual(self.expands(names, top={"front_end": "native", "hlsl_version": "202x"}, shader_model="6_8",
                                      vulkan_version="1.2", native_16_bit_types=True), "1 1 2029 6 8 1 5 1")

    def test_each_stage_has_its_number(self):
        for stage, number in STAGE_NUMBERS.items():
            self.assertEqual(self.expands(f"__SHADER_TARGET_STAGE __SHADER_STAGE_{stage.upper()}", front_end="native", stage=stage),
                             f"{number} {number}")

    def test_the_manifest_wins_over_a_predefined_macro(self):
        self.assertEqual(self.expands("__spirv__ __HLSL_VERSION __SHADER_TARGET_MINOR", top={"defines": {"__spirv__": None}},
                                      front_end="native", defines={"__HLSL_VERSION": 7}, axes={"__SHADER_TARGET_MINOR": [None, 2]}),
                         "__spirv__ 7 __SHADER_TARGET_MINOR")

    def test_the_flag_wins_and_brings_its_own_default_version(self):
        command = ["cc", "{input}", "{output}"]
        self.assertEqual(self.expands("__HLSL_VERSION", "--front-end", "native", front_end=command, stage="mesh"), "2021")
        self.assertEqual(self.expands("__HLSL_VERSION", "--front-end", "native", top={"hlsl_version": 2018}), "2018")
        self.assertEqual(self.expands("__HLSL_VERSION", "--front-end", "glslang", front_end="native"), "__HLSL_VERSION")
        self.assertEqual(self.expands("__HLSL_VERSION", top={"front_end": "native"}, front_end=[]), "__HLSL_VERSION")

    def test_a_flag_for_an_option_reaches_the_macros(self):
        manifest = self.manifest("#if __SPIRV_MINOR_VERSION__ == 6\n#error six\n#else\n#error other\n#endif", front_end="native")
        self.assertIn("error: #error six", self.shaderperm("build", manifest, "-o", "out", "--vulkan-version", "1.3", status=1).stderr)

    def test_what_glslang_lacks_is_an_error_that_names_native(self):
        for key, value in [*NATIVE_ONLY.items(), ("stage", "mesh"), ("stage", "amplification"), ("stage", "library")]:
            with self.subTest(key):
                self.assertRegex(self.refusal(**{key: value}), rf'm\.json:\d+:\d+: error: .*{key}.*"native"')
                self.assertIn('"native"', self.refusal("--front-end", "glslang", front_end="native", **{key: value}))
        self.assertIn('"native"', self.refusal(front_end=["cc", "{input}", "{output}"], invert_y=True))

    def test_glslang_takes_the_values_that_it_has(self):
        manifest = self.manifest("float4 main() : SV_Target { return 1; }", front_end="glslang", hlsl_version=2018,
                                 shader_model="6_0", buffer_layout="vulkan", invert_y=False, dx_position_w=False)
        self.shaderperm("build", manifest, "-o", "out")

    def test_the_newer_stages_start_at_vulkan_1_2(self):
        self.assertEqual(self.expands("__SPIRV_MINOR_VERSION__", front_end="native", stage="mesh"), "5")
        self.assertIn("1.2 or later", self.refusal(front_end="native", stage="library", vulkan_version="1.1"))

    def test_bad_values(self):
        self.assertIn("'native'", self.refusal(front_end="nativ"))
        self.assertIn("a list of arguments", self.refusal(front_end=1))
        self.assertIn("native", self.refusal("--front-end", "fxc"))
        for key, value in ("hlsl_version", 2016), ("shader_model", "5_0"), ("buffer_layout", "std140"):
            self.assertIn(key, self.refusal(front_end="native", **{key: value}))
