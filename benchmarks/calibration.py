"""`calibrate` on synthetic twins and on Vauclin's measurements, beside SciPy and pyEMU."""

import argparse
import json
import re
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyemu
from scipy.optimize import approx_fprime, least_squares

from timing import timed_output
from twin import INSTRUMENTS, ROOT, Array, Site, record

# A shorter step would feel the mesh change with the soils.
STEP = 0.02
VAUCLIN_KS = 0.35 / 3600


def recover(site: Site, refine: float) -> tuple[pd.DataFrame, float, dict[str, Any]]:
    """Prints how near a fit comes to the truth. Gives its readings, CPU seconds and result."""
    z = np.random.default_rng(1).normal(size=len(site.paths))
    readings = record(site.truth(z, refine), np.random.default_rng(2))
    start = time.perf_counter()
    seconds, found = site.calibrate(readings, "--threads=2")
    wall = time.perf_counter() - start
    print(f"\n{site.name.title()}, truth at `--refine {refine}`:", end=" ")
    print(f"{wall:.1f} s on two threads, {seconds:.1f} CPU s, {found['solves']} solves.\n")
    print("| Value | Fitted | 95% from | To | Identified |\n|---|---|---|---|---|")
    for own, truth in zip(found["parameters"], site.conductivities(z), strict=True):
        errors = " | ".join(f"{own[key] / truth - 1:+.1%}" for key in ("value", "low", "high"))
        print(f"| {own['path']} | {errors} | {own['identified']} |", flush=True)
    print("\nFlagged:", [own["name"] for own in found["instruments"] if own["flag"]])
    return readings, seconds, found


def by_scipy(site: Site, readings: pd.DataFrame, noise: Array) -> tuple[float, Array, Array]:
    """The CPU seconds of its solves, its fit, and its Jacobian. It too solves only four levels."""
    pool, measured = readings["pool"].to_numpy(), readings[INSTRUMENTS].to_numpy()
    levels, seconds = np.linspace(pool.min(), pool.max(), 4), []

    @cache
    def residuals(*z: float) -> Array:
        cost, model = site.solve(np.array(z), levels, 1)
        seconds.append(cost)
        return np.append((model(pool) - measured) / noise, z)

    def at(z: Array) -> Array:
        return residuals(*z)

    start = np.zeros(len(site.paths))
    fit = least_squares(at, start, lambda z: approx_fprime(z, at, STEP), ftol=1e-3, xtol=1e-3)
    return sum(seconds), fit.x, fit.jac[: measured.size]


def by_pyemu(jacobian: Array, offsets: Array) -> Array:
    """The posterior covariance, with an offset of this size in noises at each instrument."""
    by_offsets = np.tile(np.diag(offsets), (len(jacobian) // len(offsets), 1))
    whole = np.hstack([jacobian, by_offsets])
    rows, columns = ([f"{mark}{n}" for n in range(size)] for mark, size in zip("op", whole.shape))
    schur = pyemu.Schur(
        jco=pyemu.Jco(whole, row_names=rows, col_names=columns),
        pst=pyemu.Pst.from_par_obs_names(columns, rows),
        parcov=pyemu.Cov(np.eye(len(columns)), names=columns),
        obscov=pyemu.Cov(np.ones((len(rows), 1)), names=rows, isdiagonal=True),
    )
    return np.asarray(schur.posterior_parameter.get(columns[: jacobian.shape[1]]).as_2d)


def compare(site: Site, readings: pd.DataFrame, seconds: float, found: dict[str, Any]) -> None:
    noise, mesh_error = (
        np.array([own[key] for own in found["instruments"]]) for key in ("noise", "mesh_error")
    )
    peer_seconds, z, jacobian = by_scipy(site, readings, noise)
    print(f"\nSciPy: {peer_seconds:.0f} CPU s, {peer_seconds / seconds:.0f}× as long.\n")
    covariances = [
        np.array(found["posterior"]["covariance"]),
        by_pyemu(jacobian, mesh_error / noise),
        by_pyemu(jacobian, 0 * noise),
    ]
    sds = [np.sqrt(np.diag(own)) for own in covariances]
    print("| Value | z | SciPy's | Its deviation | pyEMU's | With no mesh error |")
    print("|---|---|---|---|---|---|")
    for path, *figures in zip(site.paths, found["posterior"]["mean"], z, *sds, strict=True):
        print(f"| {path} | {' | '.join(f'{own:.4f}' for own in figures)} |")
    ours, theirs, _ = (own / np.outer(sd, sd) for own, sd in zip(covariances, sds, strict=True))
    print(f"\nThe correlations differ by at most {np.abs(ours - theirs).max():.3f}.")


def vauclin(binary: Path, folder: Path) -> None:
    """A water table is a head that equals the elevation where it was seen."""
    source = (ROOT / "analysis/src/verify/transient.rs").read_text()
    tables = [json.loads(own) for own in re.findall(r"&(\[\[0\.\d+, .*\]\]),", source)[:4]]
    seen = [(hour, *point) for hour, table in zip([2, 3, 4, 8], tables) for point in table]
    model = (ROOT / "analysis/models/vauclin.toml").read_text()
    for index, (_, x, y) in enumerate(seen):
        model += f'[[probe]]\nname = "W{index}"\nat = [{x}, {y}]\n'
    (folder / "vauclin.toml").write_text(
        model + '[uncertain]\n"zone.sand.soil.ks" = { factor = 3 }'
    )
    rows = [{"time (h)": hour, f"W{index}": y} for index, (hour, _, y) in enumerate(seen)]
    pd.DataFrame(rows).to_csv(folder / "vauclin.csv", index=False)
    guess = f"--set=zone.sand.soil.ks={VAUCLIN_KS / 3}"
    command = [str(binary), "calibrate", "vauclin.toml", "--readings=vauclin.csv", guess, "--json"]
    seconds, output = timed_output(command, folder)
    own = json.loads(output)["parameters"][0]
    value, low, high = (own[key] * 360_000 for key in ("value", "low", "high"))
    print(f"\nVauclin, published as 35 cm/h: {value:.1f} ({low:.1f} to {high:.1f}),", end=" ")
    print(f"from {len(seen)} points in {seconds:.1f} CPU s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--only", choices=["section", "3d", "vauclin"])
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.only in (None, "section"):
            site = Site(binary, folder, "section")
            compare(site, *recover(site, 2))
        if arguments.only in (None, "3d"):
            recover(Site(binary, folder, "3d"), 3)
        if arguments.only in (None, "vauclin"):
            vauclin(binary, folder)


if __name__ == "__main__":
    main()
