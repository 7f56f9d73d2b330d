r"""Runs tests/cases/language/*.hlsl through the native front end, and through DXC if it is on PATH.

A file holds cases, each from a line `// case NAME` to the next. Its comments say what to expect:

    // keys: "hlsl_version": 2018      keys of the manifest; the stage is compute unless they name one
    // gives: 1 2.5                    what `void test()` passes to put(); see FRAME for its inputs
    // has: BuiltIn FragCoord          a pattern that the module's listing matches; `lacks` is the opposite
    f(1); // error: no 'f'             an error on this line with these words; there are no others
    // prints: candidate               more words among the messages
    // not DXC: why                    DXC differs here, for this reason
"""

import collections
import json
import re

from compute import ComputeCase, needs_dxc
from harness import ROOT

# Word n of b0, t0 and t1 is the float n. z, iz and uz are zeros that no compiler can fold.
FRAME = """RWStructuredBuffer<float> Out : register(u0); StructuredBuffer<float> In : register(t0);
static uint put_count = 0; static float z; static int iz; static uint uz;
void put(float x) { Out[++put_count] = x; }
void put2(float2 v) { put(v.x); put(v.y); } void put3(float3 v) { put2(v.xy); put(v.z); } void put4(float4 v) { put3(v.xyz); put(v.w); }
%s
[numthreads(1, 1, 1)] void main() { z = In[0]; iz = z; uz = z; test(); Out[0] = put_count; }
"""
Example = collections.namedtuple("Example", "source keys says errors")


def read_examples(path):
    pieces = re.split(r"(?m)^// case ([\w-]+)\n", path.read_text())
    for name, text in zip(pieces[1::2], pieces[2::2]):
        says = collections.defaultdict(list)
        for word, rest in re.findall(r"(?m)^// (keys|gives|has|lacks|prints|not DXC): (.*)", text):
            says[word].append(rest)
        source = FRAME % text if "void test()" in text else text
        errors = {n: found[1] for n, line in enumerate(source.splitlines(), 1) if (found := re.search("// error: (.*)", line))}
        assert errors or says["gives"] or says["has"], f"{name} expects nothing"
        yield f"{path.stem}-{name}", Example(source, json.loads("{%s}" % ", ".join(says["keys"])), says, errors)


EXAMPLES = [pair for path in sorted((ROOT / "tests/cases/language").glob("*.hlsl")) for pair in read_examples(path)]
VALID = {name: example for name, example in EXAMPLES if not example.errors}
INVALID = {name: example for name, example in EXAMPLES if example.errors}
assert len(VALID) + len(INVALID) == len(EXAMPLES), "two cases share a name"


def shaders(examples):
    return {name: (example.source, example.keys) for name, example in examples.items()}


class LanguageCase(ComputeCase):
    def check_valid(self, examples, build):
        modules = build(shaders(examples))
        values = self.run_all({name: module for name, module in modules.items() if examples[name].says["gives"]})
        for name, (_, _, says, _) in examples.items():
            with self.subTest(name):
                if says["gives"]:
                    count, *words = map(float, values[name])
                    self.assertEqual([round(word, 3) for word in words[:int(count)]], [float(word) for word in " ".join(says["gives"]).split()])
                listing = self.tool("spirv-dis", modules[name]).stdout if says["has"] or says["lacks"] else ""
                self.assertEqual([pattern for pattern in says["has"] if not re.search(pattern, listing)], [])
                self.assertEqual([pattern for pattern in says["lacks"] if re.search(pattern, listing)], [])


class Native(LanguageCase):
    def test_valid_hlsl(self):
        self.check_valid(VALID, self.build_all)

    def test_invalid_hlsl(self):
        done = self.shaderperm("build", self.manifest(shaders(INVALID)), "--no-output", "--target", "spirv", status=1)
        for name, example in INVALID.items():
            with self.subTest(name):
                told = re.findall(rf"(?m)^{name}\.hlsl:(\d+):\d+: error: (.*)", done.stderr)
                self.assertEqual(sorted({int(line) for line, _ in told}), list(example.errors), told)
                for line, words in example.errors.items():
                    self.assertIn(words, " ".join(text for at, text in told if int(at) == line))
                # The excerpts of the source repeat the expectations, so only messages count.
                messages = "\n".join(re.findall(rf"(?m)^{name}\.hlsl:.*", done.stderr))
                for pattern in example.says["prints"]:
                    self.assertRegex(messages, pattern)


@needs_dxc
class Dxc(LanguageCase):
    def test_valid_hlsl(self):
        self.check_valid({name: example for name, example in VALID.items() if not example.says["not DXC"]}, self.build_all_with_dxc)

    def test_invalid_hlsl(self):
        for name, example in INVALID.items():
            if not example.says["not DXC"]:
                with self.subTest(name):
                    self.assertIn("error: ", self.run_dxc(name, example.source, example.keys, status=None).stderr)
