"""Random typed programs give the same values through the native front end and through each oracle."""

import random_buffers
import random_programs
from compute import ComputeCase, needs_dxc
from families import seeds
from random_programs import LANES, Program

PER_SHADER = 10
INPUTS = """StructuredBuffer<uint> First : register(t0), Second : register(t1); RWStructuredBuffer<uint> Out : register(u0);
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = First[i]; Out[64 + i] = Second[i]; }
"""


class RandomCase(ComputeCase):
    def on_lavapipe(self, programs, build, is_oracle=False, **keys):
        batches = {f"P{start}": programs[start:start + PER_SHADER] for start in range(0, len(programs), PER_SHADER)}
        words = self.run_all(build({name: (random_programs.shader(batch, is_oracle), keys) for name, batch in batches.items()}), "--bits")
        return [words[name][LANES * n:LANES * (n + 1)] for name, batch in batches.items() for n in range(len(batch))]

    def through_cxx(self, programs):
        words = [int(word, 16) for word in self.run_all(self.build_all({"Inputs": (INPUTS, {})}), "--bits")["Inputs"]]
        self.write("programs.cpp", random_programs.cxx_source(programs, (words[:64], words[64:128])))
        self.tool("g++", "-std=c++20", "-fwrapv", "-w", "programs.cpp", "-o", "programs")
        return [line.split() for line in self.tool("./programs").stdout.splitlines()]

    def assert_agree(self, programs, results, expected):
        for program, ours, theirs in zip(programs, results, expected, strict=True):
            with self.subTest(SHADERPERM_SEED=program.seed):
                self.assertEqual(ours, theirs, "\n" + program.text(False))
        # A hash that ignored its input would agree with anything.
        self.assertGreaterEqual(sum(len(set(lanes)) > 1 for lanes in expected), len(programs) // 2)


class AgainstCxx(RandomCase):
    def test_the_subset_that_glslang_shares(self):
        programs = [Program(seed, random_programs.COMMON) for seed in seeds(60)]
        expected = self.through_cxx(programs)
        self.assert_agree(programs, self.on_lavapipe(programs, self.build_all, hlsl_version=2018), expected)
        self.assert_agree(programs, self.on_lavapipe(programs, self.build_all, True, front_end="glslang"), expected)

    def test_wide_types_bit_fields_short_circuits_and_resources(self):
        programs = [Program(seed, random_programs.CXX) for seed in seeds(100)]
        self.assert_agree(programs, self.on_lavapipe(programs, self.build_all), self.through_cxx(programs))


@needs_dxc
class AgainstDxc(RandomCase):
    def compare(self, features, version):
        programs, keys = [Program(seed, features) for seed in seeds(60)], {"hlsl_version": version, "native_16_bit_types": True}
        self.assert_agree(programs, self.on_lavapipe(programs, self.build_all, **keys),
                          self.on_lavapipe(programs, self.build_all_with_dxc, True, **keys))

    def test_hlsl_2018(self):
        self.compare(random_programs.HLSL_2018, 2018)

    def test_hlsl_2021(self):
        self.compare(random_programs.HLSL_2021, 2021)

    def test_structs_in_buffers(self):
        shaders = {f"B{seed}": random_buffers.shader(seed) for seed in seeds(40)}
        ours, theirs = (self.run_all(build(shaders), "--bits") for build in (self.build_all, self.build_all_with_dxc))
        for name, (source, keys) in shaders.items():
            with self.subTest(SHADERPERM_SEED=name[1:], **keys):
                self.assertTrue(ours[name] == theirs[name], "\n" + source)
