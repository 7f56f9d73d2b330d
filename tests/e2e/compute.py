"""Builds many shaders at once, with shaderperm or DXC, and runs them on lavapipe in one process."""

import json
import shutil
import unittest

from dialect import LAVAPIPE, RUN_COMPUTE
from harness import Case

DXC = shutil.which("dxc")
needs_dxc = unittest.skipUnless(DXC, "needs DXC on PATH")
PROFILES = {"vertex": "vs", "pixel": "ps", "geometry": "gs", "hull": "hs", "domain": "ds", "compute": "cs", "mesh": "ms",
            "amplification": "as", "library": "lib"}


def dxc_flags(keys):
    """What means the same to DXC as these keys of a shader."""
    stage, layout = keys.get("stage", "compute"), keys.get("buffer_layout", "vulkan")
    is_new = stage in ("mesh", "amplification", "library")
    flags = ["-spirv", "-O0", "-T", f"{PROFILES[stage]}_{keys.get('shader_model', '6_5')}", "-HV", keys.get("hlsl_version", 2021),
             f"-fspv-target-env=vulkan{keys.get('vulkan_version', '1.2' if is_new else '1.1')}"]
    for letter, shift in ("t", 100), ("s", 200), ("u", 300):
        flags += [f"-fvk-{letter}-shift", shift, "all"]
    wanted = {f"-fvk-use-{layout}-layout": layout != "vulkan", "-enable-16bit-types": keys.get("native_16_bit_types"),
              "-Zpr": keys.get("matrix_packing") == "row_major", "-fspv-extension=SPV_EXT_mesh_shader": stage in ("mesh", "amplification"),
              "-fspv-extension=SPV_KHR_fragment_shading_rate": stage == "mesh",
              "-fvk-invert-y": keys.get("invert_y"), "-fvk-use-dx-position-w": keys.get("dx_position_w")}
    return [str(flag) for flag in flags] + [flag for flag, is_wanted in wanted.items() if is_wanted]


class ComputeCase(Case):
    """A shader is a pair: its source, and its keys in the manifest."""

    def manifest(self, shaders):
        for name, (source, _) in shaders.items():
            self.write(f"{name}.hlsl", source)
        listed = [{"name": name, "source": f"{name}.hlsl", "stage": "compute", **keys} for name, (_, keys) in shaders.items()]
        return self.write("m.json", {"version": 1, "front_end": "native", "shaders": listed}).name

    def build_all(self, shaders):
        """The module of each, by name."""
        self.shaderperm("build", self.manifest(shaders), "-o", "out", "--target", "spirv", "-j", "1")
        index = json.loads((self.folder / "out/index.json").read_text())
        return {shader["name"]: self.folder / "out" / shader["modules"][0]["spirv"] for shader in index["shaders"]}

    def run_dxc(self, name, source, keys, status=0):
        return self.tool(DXC, *dxc_flags(keys), self.write(f"dxc/{name}.hlsl", source), "-Fo", f"dxc/{name}.spv", status=status)

    def build_all_with_dxc(self, shaders):
        for name, (source, keys) in shaders.items():
            self.run_dxc(name, source, keys)
        return {name: self.folder / f"dxc/{name}.spv" for name in shaders}

    def run_all(self, modules, *flags):
        """The words that each leaves, by name. LLVM's optimiser would take most of the time."""
        env = {**self.env, "VK_ICD_FILENAMES": LAVAPIPE, "GALLIVM_PERF": "nopt", "MESA_SHADER_CACHE_DISABLE": "true"}
        lines = self.tool(RUN_COMPUTE, *flags, *modules.values(), env=env).stdout.splitlines()
        return {name: line.split() for name, line in zip(modules, lines, strict=True)}
