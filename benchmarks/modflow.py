"""`solve` and `sweep` beside MODFLOW 6 on the benchmark dam: CPU time of whole processes.

Needs flopy and scipy, and MODFLOW's `mf6` on the PATH or in the variable MF6.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

from modflow_model import Dam, cpu_seconds, solve

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "scenarios/tests/reference"
DAM = REFERENCE / "plain-50.toml"
REPEATS = 5


def print_row(name: str, size: int, seconds: float, found: tuple[float, float, float]) -> None:
    """`found` is the discharge, and the head and Rg at s1p1."""
    with (REFERENCE / "expected.csv").open() as table:
        row = next(row for row in csv.DictReader(table) if row["dam"] == DAM.stem)
    discharge = found[0] / float(row["discharge"]) - 1
    head = (found[1] - float(row["head"])) / Dam.reservoir
    reduction = found[2] - float(row["reduction"])
    errors = f"{discharge:+.2%} | {head:+.2%} | {reduction:+.4f}"
    print(f"| {name} | {size:,} | {seconds:.3f} | {errors} |")


def time_modflow(level: int, folder: Path) -> float:
    mf6 = os.environ.get("MF6", "mf6")
    baseline = solve(Dam(La=0, level=level), mf6, folder, 1)
    wall = solve(Dam(level=level), mf6, folder, REPEATS)
    found = (wall.discharge, wall.head, 1 - wall.gradient / baseline.gradient)
    print_row(f"MODFLOW 6, level {level}, no baseline", wall.cells, wall.cpu_seconds, found)
    return wall.cpu_seconds


def time_solve(binary: Path, refine: int, folder: Path) -> float:
    command = [str(binary), "solve", str(DAM), f"--refine={refine}", "--threads=1", "--json"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = min(cpu_seconds(command, folder) for _ in range(REPEATS))
    probe = result["probes"][0]
    found = (result["discharge"], probe["head"], probe["reduction"])
    print_row(f"seepwrap solve --refine {refine}", result["nodes"], seconds, found)
    return seconds


def time_sweep(binary: Path, dams: int, folder: Path) -> float:
    """CPU seconds a solve. Each dam of each of three heights has a baseline and seven walls."""
    command = [str(binary), "sweep", f"--dams={dams}", "--threads=1", "--out=sweep.parquet"]
    return cpu_seconds(command, folder) / (3 * dams * 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    binary = parser.parse_args().binary.resolve()
    print("| Solver | Cells or nodes | CPU s | Discharge | Head at s1p1 | Rg at s1p1 |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = [(time_modflow(k, folder), time_solve(binary, k, folder)) for k in (1, 2)]
        in_sweep = time_sweep(binary, 12, folder)
    print()
    for level, (theirs, ours) in enumerate(pairs, 1):
        print(f"Speed-up at level {level}: {theirs / ours:.2f}x")
    print(f"In a sweep: {in_sweep:.3f} CPU s a solve, {pairs[0][0] / in_sweep:.2f}x level 1")


if __name__ == "__main__":
    main()
