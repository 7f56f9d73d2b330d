"""Axes as specialisation constants: modules, time, pack sizes, and instructions once the constants are frozen"""

import json
import statistics
import subprocess
from pathlib import Path

from measure import PROGRAM, ROOT, Figure, Permutation, cold_build, list_permutations, timed

FEATURES = 30


def count_instructions(module: str, constants: list[dict[str, int]], folder: Path) -> int:
    """Those inside functions, after the constants are frozen and spirv-opt -O has run."""
    values = " ".join(f"{each['id']}:{each['value']}" for each in constants)
    freezing = [f"--set-spec-const-default-value={values}", "--freeze-spec-const"] if constants else []
    subprocess.run(["spirv-opt", *freezing, "-O", module, "-o", folder / "frozen.spv"], check=True)
    words = memoryview((folder / "frozen.spv").read_bytes()).cast("I")
    at, count, op_function = 5, 0, 54
    while at < len(words):
        count += count > 0 or words[at] & 0xFFFF == op_function
        at += words[at] >> 16
    return count


def instruction_ratios(permutations: list[Permutation], lifted: Path, direct: Path, folder: Path) -> list[float]:
    """For one permutation of each direct module."""
    ratios: dict[str, float] = {}
    for permutation in permutations:
        def find(output: Path) -> str:
            return timed(PROGRAM, "lookup", output, "--shader", permutation.shader["name"], "--json", *permutation.picks).output
        alone = json.loads(find(direct))["path"]
        if alone not in ratios:
            found = json.loads(find(lifted))
            ratios[alone] = count_instructions(found["path"], found.get("constants", []), folder) / count_instructions(alone, [], folder)
    return list(ratios.values())


def describe_pack(label: str, manifest: Path, folder: Path) -> Figure:
    sizes = [(cold_build(manifest, folder, "--target", "spirv", flag)[1] / name).stat().st_size
             for flag, name in (("--pack", "spirv.pack"), ("--compress", "spirv.pack.zst"))]
    return Figure(f"{label}: SPIR-V pack; compressed", "; ".join(f"{size / 1000:,.0f} kB" for size in sizes))


def measure_features(folder: Path) -> list[Figure]:
    steps = "".join(f"#if F{i}\n    c = lerp(c, Layers.Sample(Smooth, float3(c.xy, {i})), Weights[{i}]);\n#endif\n" for i in range(FEATURES))
    (folder / "features.usf").write_text(f"Texture2DArray Layers; SamplerState Smooth; float4 Weights[{FEATURES}];\n"
                                         f"float4 main(float4 c : TEXCOORD0) : SV_Target {{\n{steps}    return c;\n}}\n")
    manifest = folder / "features.json"
    manifest.write_text(json.dumps({"version": 1, "front_end": "native", "specialize": "all", "shaders": [
        {"name": "Features", "source": "features.usf", "stage": "pixel", "axes": {f"F{i}": [0, 1] for i in range(FEATURES)}}]}))
    build, _ = cold_build(manifest, folder)
    modules = json.loads(build.output)["distinct_modules"]
    return [Figure(f"{FEATURES} features: modules", str(modules), "1", modules == 1),
            Figure(f"{FEATURES} features: cold build, CPU", f"{build.cpu_seconds:.2f} s", "under 1 s", build.cpu_seconds < 1),
            describe_pack(f"{FEATURES} features", manifest, folder)]


def measure_shipped(folder: Path) -> list[Figure]:
    keys = json.loads((ROOT / "permutations/unreal.json").read_text())
    keys.update(front_end="native", mounts={prefix: str(ROOT / "permutations" / path) for prefix, path in keys["mounts"].items()})
    figures, outputs = [], []
    for label, more in ("lifted", {"specialize": "all"}), ("direct", {}):
        manifest = folder / f"{label}.json"
        manifest.write_text(json.dumps({**keys, **more}))
        build, output = cold_build(manifest, folder)
        outputs.append(output)
        base_pass = next(each for each in json.loads((output / "index.json").read_text())["shaders"] if each["name"] == "BasePass")
        figures += [Figure(f"shipped, {label}: modules; of the base pass", f"{json.loads(build.output)['distinct_modules']}; {len(base_pass['modules'])}"),
                    Figure(f"shipped, {label}: cold build, CPU", f"{build.cpu_seconds:.2f} s"),
                    describe_pack(f"shipped, {label}", manifest, folder)]
    ratios = instruction_ratios(list_permutations(manifest), outputs[0], outputs[1], folder)
    median = statistics.median(ratios)
    return [*figures, Figure(f"instructions, lifted to direct: median of {len(ratios)}", f"{median:.3f}", "at most 1.1", median <= 1.1),
            Figure("instructions, lifted to direct: worst", f"{max(ratios):.3f}")]


def run(folder: Path) -> list[Figure]:
    return measure_features(folder) + measure_shipped(folder)
