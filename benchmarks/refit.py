"""Fits a mesher's constants again, by rebuilding with each a little larger and a little smaller.

A change is kept if it lowers the nodes that seeded dams need for a given error, and takes no error
past its limit. Each trial takes a build of about a minute. The sources are changed in place, so
read the diff, and then run the tests: they hold the reference dams, which take no part here.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from meshes import KINDS, Trial, solve, trials

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "seepwrap"
SOURCES = ["grid/spacing.rs", "grid/gauges.rs", "planes.rs", "quadtree/sparing.rs"]
# In discharge, head, Rg and the contact's gradients.
LIMITS = [0.01, 0.01, 0.01, 0.03]
STEP = 1.2
# A smaller gain is no more than the luck of where lines fall.
GAIN = 0.97


@dataclass
class Constant:
    source: Path
    pattern: re.Pattern[str]

    @staticmethod
    def named(name: str) -> "Constant":
        pattern = re.compile(rf"(?<=const {re.escape(name)}: f64 = )[^;]+")
        for source in (ROOT / "meshing" / "src" / own for own in SOURCES):
            if pattern.search(source.read_text()):
                return Constant(source, pattern)
        raise argparse.ArgumentTypeError(f"{name} is not a constant of {', '.join(SOURCES)}")

    def read(self) -> str:
        return str(self.pattern.findall(self.source.read_text())[0])

    def write(self, value: str) -> None:
        self.source.write_text(self.pattern.sub(value, self.source.read_text()))


@dataclass
class Score:
    """`cost` is the nodes that would bring the mean error to its limit, at second order in 3D."""

    cost: float
    worst: float

    def beats(self, other: "Score") -> bool:
        return self.cost < GAIN * other.cost and self.worst <= max(1.0, other.worst)


def build() -> None:
    command = ["cargo", "build", "--quiet", "--release", "--package", "seepwrap"]
    subprocess.run(command, cwd=ROOT, check=True)


def score(dams: list[Trial]) -> Score:
    build()
    costs, worst = [], 0.0
    for dam in dams:
        result = solve(BINARY, dam.file)
        shares = [error / limit for error, limit in zip(dam.errors(result), LIMITS, strict=True)]
        costs.append(result["nodes"] * statistics.fmean(shares) ** 1.5)
        worst = max(worst, *shares)
    return Score(statistics.geometric_mean(costs), worst)


def refit(constant: Constant, dams: list[Trial], best: Score) -> Score:
    """Leaves the best of three values in the source, even if it is interrupted."""
    kept = constant.read()
    try:
        for value in [repr(float(f"{float(kept) * STEP**way:.3g}")) for way in [-1, 1]]:
            constant.write(value)
            own = score(dams)
            print(f"  {value}: cost {own.cost:,.0f}, worst error {own.worst:.0%} of its limit")
            if own.beats(best):
                kept, best = value, own
    finally:
        constant.write(kept)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("constants", nargs="+", type=Constant.named, metavar="CONSTANT")
    parser.add_argument("--kind", choices=KINDS, default="grid")
    parser.add_argument("--dams", type=int, default=20)
    arguments = parser.parse_args()
    build()
    with tempfile.TemporaryDirectory() as folder:
        dams = trials(BINARY, Path(folder), arguments.dams, arguments.kind)
        best = score(dams)
        for constant in arguments.constants:
            print(f"From {constant.read()}, at a cost of {best.cost:,.0f}:")
            best = refit(constant, dams, best)
            print(f"  kept {constant.read()}")


if __name__ == "__main__":
    main()
