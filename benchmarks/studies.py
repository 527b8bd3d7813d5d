"""A study of the starter dam beside MODFLOW 6 on the benchmark dam, and a study's memory.

Needs what modflow.py needs.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from modflow import MF6, ROOT
from modflow_model import Dam, solve
from timing import cpu_seconds, least_of_rounds, peak_megabytes

SAMPLES = 200
SOILS = """
"dam.soil.ks" = { min = 1e-7, max = 3e-6, log = true }
"foundation.soil.ks" = { min = 2e-5, max = 5e-4, log = true }
"""
STUDIES = {
    "Both soils' ks": SOILS,
    "And the contact factor": SOILS + '"contact.factor" = { min = 1, max = 100, log = true }',
    "And the reservoir's level": SOILS + '"dam.reservoir_level" = { min = 24, max = 28 }',
    "And the wraparound's length": SOILS + '"wraparound.length" = { min = 10, max = 90 }',
}
# So cheap to solve that a study of it can be large.
BLOCK = """
section = { element_size = 1 }
zone = [{ name = "sand", outline = [[0, 0], [4, 0], [4, 2], [0, 2]], soil = "sand" }]
boundary = [
  { name = "in", along = [[0, 0], [0, 2]], head = 5 },
  { name = "out", along = [[4, 0], [4, 2]], head = 3 },
]
"""


def write_study(binary: Path, base: str, vary: str, samples: int, folder: Path) -> list[str]:
    """Returns the command that sweeps it."""
    (folder / "base.toml").write_text(base)
    study = f'[study]\nbase = "base.toml"\nsamples = {samples}\n[vary]\n{vary}'
    (folder / "study.toml").write_text(study)
    return [str(binary), "sweep", "--study=study.toml", "--threads=1", "--out=a.parquet"]


def seconds_a_sample(binary: Path, vary: str) -> float:
    starter = (ROOT / "scenarios/starters/dam.toml").read_text()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return cpu_seconds(write_study(binary, starter, vary, SAMPLES, folder), folder) / SAMPLES


def sweep_megabytes(binary: Path, samples: int) -> float:
    vary = '"zone.sand.soil.ks" = { min = 1e-6, max = 1e-3, log = true }'
    with tempfile.TemporaryDirectory() as name:
        sweep = write_study(binary, BLOCK, vary, samples, Path(name))
        return peak_megabytes(sweep, Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/seepwrap")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        solve(Dam(level=1), MF6, folder)

        def one_round() -> list[float]:
            theirs = statistics.mean(cpu_seconds([MF6], folder) for _ in range(20))
            return [theirs, *(seconds_a_sample(binary, vary) for vary in STUDIES.values())]

        theirs, *ours = least_of_rounds(one_round, arguments.rounds)
    print(f"| Varied | CPU s a sample | MODFLOW's {theirs:.3f} s over that |\n|---|---|---|")
    for varied, seconds in zip(STUDIES, ours, strict=True):
        print(f"| {varied} | {seconds:.4f} | {theirs / seconds:.1f}× |")
    for samples in [5_000, 50_000]:
        print(f"Peak memory with {samples:,} samples: {sweep_megabytes(binary, samples):.0f} MB")


if __name__ == "__main__":
    main()
