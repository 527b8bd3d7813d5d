"""`risk` and `design --probability` on the starter dam: time beside MODFLOW 6, and memory.

Needs flopy and scipy, and MODFLOW's `mf6` on the PATH or in the variable MF6.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from modflow_model import Dam, solve
from timing import cpu_seconds, least_of_rounds, peak_megabytes, timed_output

MF6 = os.environ.get("MF6", "mf6")
SOILS = '"dam.soil.ks" = { factor = 3 }\n"foundation.soil.ks" = { factor = 3 }\n'
UNCERTAIN = {
    "Both soils": SOILS,
    "Both soils, the contact and the reservoir": SOILS
    + '"contact.factor" = { min = 1, max = 100, log = true }\n'
    + '"dam.reservoir_level" = { sd = 0.5 }\n',
    "A field in the foundation": '"foundation.soil.ks" = '
    "{ factor = 2, correlation_length = [20, 2] }\n",
    "A field in the fill": '"dam.soil.ks" = { factor = 2, correlation_length = [20, 2] }\n',
}
SAMPLES = 150


def write_dams(binary: Path, folder: Path) -> dict[str, Path]:
    starter = timed_output([binary, "init", "dam"], folder)[1]
    files = {name: folder / f"{number}.toml" for number, name in enumerate(UNCERTAIN)}
    for name, file in files.items():
        file.write_text(f"{starter}\n[uncertain]\n{UNCERTAIN[name]}")
    return files


def compare_samples(binary: Path, files: dict[str, Path], folder: Path) -> None:
    """Ours include start-up, the baseline with no wall, and every result."""
    solve(Dam(level=1), MF6, folder)

    def one_round() -> list[float]:
        theirs = statistics.mean(cpu_seconds([MF6], folder) for _ in range(20))
        risk: list[str | Path] = [binary, "risk", f"--samples={SAMPLES}", "--threads=1"]
        return [theirs, *(cpu_seconds([*risk, file], folder) / SAMPLES for file in files.values())]

    theirs, *ours = least_of_rounds(one_round, 3)
    print("| Uncertain | CPU s a sample | Samples in MODFLOW's time |\n|---|---|---|")
    for name, seconds in zip(files, ours, strict=True):
        print(f"| {name} | {seconds:.4f} | {theirs / seconds:.1f} |")
    print(f"\nMODFLOW 6 takes {theirs:.3f} CPU s\n", flush=True)


def time_designs(binary: Path, files: dict[str, Path], folder: Path) -> None:
    """It needs two idle cores."""
    print("| Uncertain | Length | Solves | Seconds on two threads | CPU s |\n|---|---|---|---|---|")
    for name, file in files.items():
        start = time.perf_counter()
        options = ["--probability=0.05", "--threads=2", "--json"]
        cpu, output = timed_output([binary, "design", file, *options], folder)
        wall, design = time.perf_counter() - start, json.loads(output)
        found = f"{design['length']} | {design['solves']:,}"
        print(f"| {name} | {found} | {wall:.0f} | {cpu:.0f} |", flush=True)


def measure_memory(binary: Path, file: Path, folder: Path) -> None:
    print("\n| Samples, at `--refine 0.25` with `--out` | Peak MB |\n|---|---|")
    for samples in [1000, 10_000, 40_000]:
        options = [f"--samples={samples}", "--refine=0.25", "--threads=2", "--out=risk"]
        peak = peak_megabytes([binary, "risk", file, *options], folder)
        print(f"| {samples:,} | {peak:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = write_dams(binary, folder)
        compare_samples(binary, files, folder)
        time_designs(binary, files, folder)
        measure_memory(binary, files["Both soils"], folder)


if __name__ == "__main__":
    main()
