"""Each rule's findings and conditions against the rule applied to every permutation by itself."""

import collections
import random
import re

import families
import gnu_cpp
import traces


def reads(line, macros):
    """The names that a test asks about, each with whether it reads the value, through expansions."""
    asked = set(line.names if "def " in line.text else re.findall(r"defined\((\w+)\)", line.text))
    pending, read = [name for name in line.names if name not in asked], set()
    while pending:
        name = pending.pop()
        read.add(name)
        pending += re.findall(r"[A-Z]\w*", macros.get(name, ""))
    return asked, read


def early_uses(run):
    for index, (line, macros) in enumerate(run.steps):
        for name in set().union(*reads(line, macros)) - set(macros) if line.group else ():
            changes = [(at, step) for at, (step, _) in enumerate(run.steps)
                       if step.text.split()[:2] in (["#define", name], ["#undef", name])]
            if not changes or changes[0][0] < index or changes[0][1].text.startswith("#undef"):
                continue
            yield index, changes[0][0], name


def without_types(report):
    """These sources have markers for code, which are no HLSL."""
    return [finding for finding in report["findings"] if finding["rule"] != "type-error"]


class Macros(traces.Case):
    def expect(self, nest, runs):
        """Maps each rule, place and macro to the runs that have that finding."""
        expected = collections.defaultdict(set)
        read_files = {line.file for run in runs for line in run.reached}
        for number, run in enumerate(runs):
            for line, macros in run.steps:
                directive, name, body = [*line.text.split(" ", 2), "", ""][:3]
                if directive == "#define" and macros.get(name, body) != body:
                    expected["conflicting-redefinition", line.place, name].add(number)
                if line.group and traces.UNKNOWN in line.names:
                    expected["unknown-macro", line.place, traces.UNKNOWN].add(number)
            for use, change, name in early_uses(run):
                test, definition = run.steps[use][0], run.steps[change][0]
                if not self.decides(run, use, change, test, definition):
                    expected["used-before-defined", test.place, name].add(number)
        for line in nest.lines():
            if line.group and line.file in read_files and not any(line in run.taken for run in runs):
                if not self.is_default(nest, line):
                    expected["dead-branch", line.place, None] = {n for n, run in enumerate(runs) if line in run.reached}
        return {key: numbers for key, numbers in expected.items() if numbers}

    @staticmethod
    def decides(run, use, change, test, definition):
        """Whether the definition stands in that very reading of the test's group."""
        between = [step for step, _ in run.steps[use + 1:change + 1]]
        includes = [step for step in between if step.text.startswith("#include")]
        if test.file == "h.ush":
            return not includes and any(branch in test.group for branch in definition.around)
        inner = includes[-1] if definition.file == "h.ush" else definition
        return any(branch in test.group for branch in inner.around)

    @staticmethod
    def is_default(nest, branch):
        test = branch.group[-2] if branch.text == "#else" else branch
        return "def" in test.text and any(
            branch in line.around and line.text.startswith("#define") and line.names[0] in test.names
            for line in nest.lines())

    def test_random_nests(self):
        seen = collections.Counter()
        for seed in families.seeds(60):
            nest, runs = self.trace(seed)
            expected = self.expect(nest, runs)
            found = collections.defaultdict(list)
            for finding in without_types(self.json("lint", "m.json", "--strict", status=None)):
                is_derived = finding["rule"] == "unknown-macro" and finding["macro"] in traces.DERIVED
                if finding["rule"] not in ("unused-axis", "ifdef-always-defined") and not is_derived:
                    found[finding["rule"], (finding["file"], finding["line"]), finding["macro"]].append(finding)
            with self.subTest(seed=seed):
                self.assertEqual(set(found), set(expected))
                flat = [(key, finding) for key, findings in found.items() for finding in findings]
                holds = gnu_cpp.evaluate([finding["condition"] for _, finding in flat], [run.defines for run in runs])
                members = collections.defaultdict(set)
                for (key, finding), answers in zip(flat, holds):
                    self.assertEqual(finding["count"], sum(answers))
                    members[key] |= {number for number, answer in enumerate(answers) if answer}
                self.assertEqual(members, expected)
            seen.update(rule for rule, _, _ in expected)
        self.assertEqual(len(seen), 4, seen)

    def test_ifdef_on_a_derived_macro(self):
        source = "#define BOTH (A && B)\n#if !Y\n#ifdef BOTH\nguarded\n#endif\n#endif\nA B\n"
        points = list(families.permutations(traces.AXES).values())
        findings = without_types(self.json("lint", self.family(source, traces.AXES), status=1))
        self.assertEqual([(finding["rule"], finding["line"]) for finding in findings], [("ifdef-always-defined", 3)])
        self.write("meant/s.usf", source.replace("#ifdef", "#if"))
        written, meant = (gnu_cpp.preprocess(folder, {"s.usf": source}, points) for folder in (self.folder, self.folder / "meant"))
        self.assert_conditions([(findings[0], [a.tokens != b.tokens for a, b in zip(written, meant)])], points)


class Interfaces(traces.Case):
    VERTEX = {"A": [0, 1], "B": [0, 1, 2], "V": [0, 1]}
    PIXEL = {"P": [0, 1], "B": [2, 1, 0], "A": [0, 1]}

    @staticmethod
    def members(chooser, own):
        def test():
            return chooser.choice(["1", "1", "A", "!A", "B == 1", "B", own, f"A || {own}"])

        return "".join(f"#if {test()}\n#if {test()}\nfloat3\n#else\n{chooser.choice(['float2', 'half3', 'uint3'])}\n#endif\n"
                       f"m{index} : TEXCOORD{index};\n#endif\n" for index in chooser.sample(range(4), 4))

    def declared(self, name, source, axes, require=()):
        """For each valid permutation, its macros and each semantic's type."""
        self.write(f"{name}/s.usf", source)
        points = list(families.permutations(axes).values())
        outcomes = gnu_cpp.preprocess(self.folder / name, {"s.usf": source}, points, require)
        return [(point, {semantic: kind for kind, semantic in re.findall(r"(\w+) \w+ : (TEX\w+)", " ".join(outcome.tokens))})
                for point, outcome in zip(points, outcomes) if outcome.valid]

    def test_random_structs(self):
        total = 0
        for seed in families.seeds(15):
            chooser, require = random.Random(seed), ["!(V && B == 2)"]
            outputs = self.declared("v", f"struct Out {{\n{self.members(chooser, 'V')}float4 p : SV_Position; }};\n"
                                    "Out main() { return (Out)0; }\n", self.VERTEX, require)
            inputs = self.declared("p", f"struct In {{\n{self.members(chooser, 'P')}float4 p : SV_Position; }};\n"
                                   "float4 main(In i) : SV_Target { return 0; }\n", self.PIXEL)
            self.write("m.json", {"version": 1, "shaders": [
                {"name": "V", "source": "v/s.usf", "entry": "main", "stage": "vertex", "axes": self.VERTEX, "require": require},
                {"name": "P", "source": "p/s.usf", "entry": "main", "stage": "pixel", "axes": self.PIXEL, "vertex": "V"}]})
            expected = collections.defaultdict(lambda: [False] * len(inputs))
            for number, (point, read) in enumerate(inputs):
                for written in [w for other, w in outputs if (other["A"], other["B"]) == (point["A"], point["B"])]:
                    for semantic, kind in read.items():
                        if written.get(semantic, "").replace("half", "float") != kind.replace("half", "float"):
                            expected[kind, semantic, written.get(semantic, "")][number] = True
            found = {re.search(r"'(\w+) \w+ : (\w+)' is (?:written as (\w+))?", finding["message"]).groups(""): finding
                     for finding in self.json("lint", "m.json", status=None)["findings"]
                     if finding["rule"] == "interface-mismatch"}
            with self.subTest(seed=seed):
                self.assertEqual(set(found), set(expected))
                self.assert_conditions([(found[key], expected[key]) for key in found], [point for point, _ in inputs])
            total += len(found)
        self.assertGreater(total, 0)
