"""a layered material whose permutations all differ, at about 120 and 500 live lines"""

import statistics
from pathlib import Path

from layered import write_layered
from measure import PROGRAM, Figure, cold_build, compare, describe, timed

TARGETS = {120: 4, 500: 2}
NATIVE_TARGETS = {"spirv": 4, "spirv,glsl,msl": 2}  # times faster than glslang, at 500 lines
TURNS = 9


def module_bytes(output: Path) -> int:
    return sum(path.stat().st_size for path in output.rglob("*.spv"))


def compare_front_ends(manifest: Path, folder: Path) -> list[Figure]:
    figures, sizes = [], {}
    for targets, goal in NATIVE_TARGETS.items():
        seconds: dict[str, list[float]] = {"glslang": [], "native": []}
        for _ in range(TURNS):
            for front_end, times in seconds.items():
                build, output = cold_build(manifest, folder, "--front-end", front_end, "--target", targets)
                times.append(build.cpu_seconds)
                sizes[front_end] = module_bytes(output)
        medians = {front_end: statistics.median(times) for front_end, times in seconds.items()}
        ratio = medians["glslang"] / medians["native"]
        figures += [Figure(f"{targets} through {name}, CPU", f"{median:.2f} s") for name, median in medians.items()]
        figures.append(Figure("native, times faster than glslang", f"{ratio:.1f}", f"at least {goal}", ratio >= goal))
    size = sizes["native"] / sizes["glslang"]
    return [*figures, Figure("module size, native over glslang", f"{size:.3f}", "at most 1.1", size <= 1.1)]


def run(folder: Path) -> list[Figure]:
    figures = []
    for lines, target in TARGETS.items():
        manifest = write_layered(folder / str(lines), lines)
        text = timed(PROGRAM, "preprocess", "-P", manifest, "-DSMOOTH", "-DSRGB", "-DWET").output
        result = compare(manifest, folder)
        figures += [Figure("live lines, with half of the switches on", str(sum(map(bool, map(str.strip, text.splitlines()))))),
                    *describe(result),
                    Figure("times faster", f"{result.speedup:.1f}", f"at least {target}", result.speedup >= target),
                    Figure("module size, ours over theirs", f"{result.size_ratio:.3f}", "at most 1.1", result.size_ratio <= 1.1)]
    return figures + compare_front_ends(write_layered(folder / "500", 500), folder)
