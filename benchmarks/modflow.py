"""`solve` and `sweep` beside MODFLOW 6 on the benchmark dam: CPU time of whole processes.

Needs flopy and scipy, and MODFLOW's `mf6` on the PATH or in the variable MF6.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from modflow_model import Dam, solve
from timing import cpu_seconds, least_of_rounds

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "analysis/tests/reference"
DAM = REFERENCE / "plain-50.toml"
MF6 = os.environ.get("MF6", "mf6")
DAMS = 20
# Each dam of each of three heights has a baseline and seven walls.
SOLVES = DAMS * 3 * 8


def print_row(name: str, size: int, seconds: float, found: tuple[float, float, float]) -> None:
    """`found` is the discharge, and the head and Rg at s1p1."""
    with (REFERENCE / "expected.csv").open() as table:
        row = next(row for row in csv.DictReader(table) if row["dam"] == DAM.stem)
    discharge = found[0] / float(row["discharge"]) - 1
    head = (found[1] - float(row["head"])) / Dam.reservoir
    reduction = found[2] - float(row["reduction"])
    errors = f"{discharge:+.2%} | {head:+.2%} | {reduction:+.4f}"
    print(f"| {name} | {size:,} | {seconds:.3f} | {errors} |")


def compare_solves(binary: Path, level: int, rounds: int, folder: Path) -> float:
    """Prints a row for each side, and returns our speed-up."""
    baseline = solve(Dam(La=0, level=level), MF6, folder)
    wall = solve(Dam(level=level), MF6, folder)
    command = [str(binary), "solve", str(DAM), f"--refine={level}", "--threads=1", "--json"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    sides = [[MF6], command]
    theirs, ours = least_of_rounds(lambda: [cpu_seconds(side, folder) for side in sides], rounds)

    found = (wall.discharge, wall.head, 1 - wall.gradient / baseline.gradient)
    print_row(f"MODFLOW 6, level {level}, no baseline", wall.cells, theirs, found)
    probe = result["probes"][0]
    found = (result["discharge"], probe["head"], probe["reduction"])
    print_row(f"seepwrap solve --refine {level}", result["nodes"], ours, found)
    return theirs / ours


def sweep(binary: Path, threads: int) -> list[float]:
    """CPU and wall seconds a solve. A new folder has no saved work to resume."""
    command = [str(binary), "sweep", f"--dams={DAMS}", f"--threads={threads}", "--out=a.parquet"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        cpu = cpu_seconds(command, Path(folder))
        wall = time.perf_counter() - start
    return [cpu / SOLVES, wall / SOLVES]


def compare_sweep(binary: Path, folder: Path) -> None:
    solve(Dam(level=1), MF6, folder)

    def one_round() -> list[float]:
        # A mean, since the least of many short runs would catch quiet moments that no sweep can.
        theirs = statistics.mean(cpu_seconds([MF6], folder) for _ in range(40))
        return [theirs, *sweep(binary, 1), *sweep(binary, 2)]

    theirs, ours, on_one_thread, _, on_two_threads = least_of_rounds(one_round, 5)
    print(f"In a sweep: {ours:.4f} CPU s a solve against {theirs:.4f}, {theirs / ours:.2f}x")
    print(f"Two threads sweep {on_one_thread / on_two_threads:.2f}x as fast as one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    binary = parser.parse_args().binary.resolve()
    print("| Solver | Cells or nodes | CPU s | Discharge | Head at s1p1 | Rg at s1p1 |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        default, fine = compare_solves(binary, 1, 50, folder), compare_solves(binary, 2, 10, folder)
        print(f"\nSpeed-up: {default:.2f}x at level 1, and {fine:.2f}x at level 2")
        compare_sweep(binary, folder)


if __name__ == "__main__":
    main()
