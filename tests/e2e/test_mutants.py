"""Generated mutants of the shader library: each that changes data must fail `check`.

The test takes a seeded few. Run as a program, this file takes them all, and prints the score and the survivors.
"""

import collections
import concurrent.futures
import functools
import os
import pathlib
import random
import shutil
import subprocess
import tempfile

import mutant_oracle
from families import seeds
from harness import PROGRAM, ROOT, Case


@functools.cache
def load(name):
    family = mutant_oracle.Family(name)
    return family, family.mutants()


def is_caught(family, mutant, shader, point, cache):
    """First in the permutation that shows the change, which is quick, and then in all."""
    only = " && ".join(f'{macro} == "{point[macro]}"' if macro in point else f"{macro} == null"
                       for macro in sorted(family.passes[shader].macros)) or "1"
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch)
        shutil.copytree(ROOT / "shaderlib" / family.name, folder / "shaderlib" / family.name)
        (folder / "permutations").mkdir()
        manifest = shutil.copy(ROOT / f"permutations/{family.name}.json", folder / "permutations")
        (folder / "shaderlib" / family.name / mutant.file).write_text(mutant.apply(family.texts[mutant.file]))
        return any(subprocess.run([PROGRAM, "check", manifest, *flags], capture_output=True,
                                  env=dict(os.environ, XDG_CACHE_HOME=cache)).returncode in (1, 2)
                   for flags in (["--shader", shader, "--only", only], []))


def try_mutant(name, index, cache):
    """What it changes, whether it got past `check` though that is data, and its description."""
    family, mutants = load(name)
    mutant = mutants[index]
    change, shader, point = family.judge(mutant)
    survives = change == mutant_oracle.DATA and not is_caught(family, mutant, shader, point, cache)
    return change, survives, f"{name}/{mutant.describe(family.texts[mutant.file])}"


class Generated:
    def test_a_seeded_part(self):
        cache, changes = self.env["XDG_CACHE_HOME"], []
        self.shaderperm("check", ROOT / f"permutations/{self.family_name}.json")
        for seed in seeds(16):
            with self.subTest(seed=seed):
                index = random.Random(seed).randrange(len(load(self.family_name)[1]))
                change, survives, description = try_mutant(self.family_name, index, cache)
                self.assertFalse(survives, description)
                changes.append(change)
        self.assertIn(mutant_oracle.DATA, changes)


class Unreal(Generated, Case):
    family_name = "unreal"


class Urp(Generated, Case):
    family_name = "urp"


def main():
    with tempfile.TemporaryDirectory() as cache:
        for name in ("unreal", "urp"):
            subprocess.run([PROGRAM, "check", ROOT / f"permutations/{name}.json"], capture_output=True, check=True,
                           env=dict(os.environ, XDG_CACHE_HOME=cache))
            count, score = len(load(name)[1]), collections.Counter()
            with concurrent.futures.ProcessPoolExecutor() as pool:
                for change, survives, description in pool.map(try_mutant, [name] * count, range(count), [cache] * count):
                    score[change] += 1
                    score["survive"] += survives
                    if survives:
                        print(description, flush=True)
            print(f"{name}: {count} mutants; {score['nothing']} change nothing, {score['light']} only lighting, "
                  f"{score['data']} data; {score['data'] - score['survive']} of those fail check")


if __name__ == "__main__":
    main()
