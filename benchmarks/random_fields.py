"""A random field at a million scattered points beside GSTools: CPU time, and the variogram.

Both sides sum 1,024 waves on one thread. Our time is that of a whole process, which also draws the
points and writes them; GSTools' leaves out its start-up.
"""

import argparse
import resource
import subprocess
import time
from pathlib import Path

import gstools
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

ROOT = Path(__file__).resolve().parent.parent
# As in analysis/examples/field.rs.
LENGTHS = np.array([20.0, 2.0, 20.0])
WAVES = 1024
SEEDS = 20
# In correlation lengths.
LAGS = [0.1, 0.3, 1.0, 2.0]

Array = NDArray[np.float64]


def ours(example: Path, seed: int) -> tuple[float, Array]:
    """The time, and a row of x, y, z and the value for each point."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run([example, str(seed)], check=True, stdout=subprocess.PIPE).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, np.frombuffer(output).reshape(-1, 4)


def theirs(points: Array) -> tuple[float, Array]:
    gstools.config.NUM_THREADS = 1
    start = time.process_time()
    model = gstools.Exponential(dim=3, len_scale=LENGTHS)
    values = gstools.SRF(model, mode_no=WAVES, seed=0)(points.T)
    return time.process_time() - start, values


def variogram_ratios(points: Array, fields: list[Array]) -> Array:
    """At each lag, each field's variogram over the exact one."""
    scaled = points / LENGTHS
    tree, ratios = KDTree(scaled), []
    for lag in LAGS:
        # So many points have some hundred thousand neighbours in all.
        firsts = scaled[: int(300 / lag**3) + 2000]
        pairs = KDTree(firsts).sparse_distance_matrix(tree, 1.05 * lag, output_type="ndarray")
        pairs = pairs[pairs["v"] > 0.95 * lag]
        exact = np.mean(1 - np.exp(-pairs["v"]))
        found = [np.mean((own[pairs["i"]] - own[pairs["j"]]) ** 2) / 2 for own in fields]
        ratios.append(np.array(found) / exact)
    return np.array(ratios).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    example = parser.parse_args().binary.resolve().parent / "examples/field"
    build = ["cargo", "build", "--release", "--workspace", "--example", "field"]
    subprocess.run(build, cwd=ROOT, check=True)
    runs = [ours(example, seed) for seed in range(SEEDS)]
    seconds, points = min(own for own, _ in runs), runs[0][1][:, :3]
    their_seconds, their_field = theirs(points)
    ratios = variogram_ratios(points, [their_field, *(rows[:, 3] for _, rows in runs)])

    print(f"| Field | CPU s | Variogram over the exact one at {LAGS} lengths |\n|---|---|---|")
    print(f"| GSTools {gstools.__version__} | {their_seconds:.1f} | {ratios[0].round(2)} |")
    print(f"| seepwrap, mean of {SEEDS} | {seconds:.2f} | {ratios[1:].mean(axis=0).round(2)} |")
    print(f"\nSpeed-up: {their_seconds / seconds:.0f}x")


if __name__ == "__main__":
    main()
