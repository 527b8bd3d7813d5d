"""Steady seepage round a wraparound wall: MODFLOW 6 (Newton), sharp water table.

X is downstream, Y up, Z along the dam axis; they map to
MODFLOW columns, layers and rows. Metres and seconds.

* Ground level is a 2 mm layer. It carries the fixed heads (reservoir bed,
  blanket, downstream ground) and is where the output heads are read.
* Slope conditions are GHB (reservoir) and DRN (seepage face) entries whose
  conductance uses the distance from the cell centre to the true slope, so the
  staircase does not move the boundary.
* `level` multiplies the cell count along each axis of one fixed graded grid.
* The model is solved with K = 1 and the discharge is scaled by Ks.
"""

import csv
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import flopy
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

Array = NDArray[Any]


@dataclass(frozen=True)
class Dam:
    """The dam of plain-50.toml, and the grid's refinement."""

    La: float = 50.0
    level: int = 1
    height: float = 30.0
    crest: float = 10.0
    slope_up: float = 2.5
    slope_down: float = 2.0
    depth: float = 25.0
    # The ground beyond each toe: the file's `foundation.extent`.
    extent: float = 60.0
    length: float = 200.0
    reservoir: float = 26.0
    blanket_x: float = 120.0
    Ks: float = 8.25e-5
    wall_x: tuple[float, float] = (79.0, 81.0)
    skin: float = 0.002


@dataclass(frozen=True)
class Result:
    cells: int
    discharge: float
    # At probe s1p1.
    head: float
    gradient: float


def graded_axis(
    breaks: Sequence[float],
    attractors: Sequence[tuple[float, float, float]],
    h_max: float,
    level: int,
) -> Array:
    """Cell edges through `breaks`; size ~ min(h_max, h0 + growth * distance) / level."""
    edges = [breaks[0]]
    for a, b in pairwise(breaks):
        s = np.linspace(a, b, 20001)
        mid = 0.5 * (s[1:] + s[:-1])
        size = np.full_like(mid, h_max)
        for at, h0, growth in attractors:
            size = np.minimum(size, h0 + growth * np.abs(mid - at))
        count = np.concatenate([[0.0], np.cumsum(np.diff(s) / size)])
        n = max(1, round(count[-1])) * level
        edges.extend(np.interp(np.linspace(0, count[-1], n + 1), count, s)[1:])
    return np.array(edges)


def toe_x(p: Dam) -> float:
    return p.height * (p.slope_up + p.slope_down) + p.crest


def make_grid(p: Dam) -> tuple[Array, Array, Array]:
    """Edges along X (ascending), Y (descending) and Z (ascending)."""
    (w0, w1), xb, la, level = p.wall_x, p.blanket_x, p.La, p.level
    shore = p.slope_up * p.reservoir  # must be a cell edge, or refinement is erratic
    x = graded_axis(
        [-p.extent, 0.0, shore, w0, w1, xb, toe_x(p), toe_x(p) + p.extent],
        [
            (0.0, 8.0, 0.4),
            (shore, 2.0, 0.3),
            (w0, 0.8, 0.5),
            (w1, 0.8, 0.5),
            (0.5 * (w1 + xb), 4.0, 0.2),
            (xb, 0.25, 0.55),
        ],
        30.0,
        level,
    )
    above = graded_axis([0.0, p.reservoir], [(0.0, 0.3, 0.55), (p.reservoir, 1.0, 0.5)], 3.0, level)
    below = graded_axis([p.skin, p.depth], [(0.0, 0.3, 0.55)], 8.0, level)
    y = np.concatenate([above[::-1], -below])
    if la == 0:  # no variation along Z: one row is exact
        z = np.array([0.0, p.length])
    else:
        z = graded_axis([0.0, la, p.length], [(la, 0.6, 0.6), (0.0, 6.0, 0.5)], 50.0, level)
    return x, y, z


def centres(edges: Array) -> Array:
    return np.asarray(0.5 * (edges[1:] + edges[:-1]))


def slope_boundaries(
    p: Dam, x: Array, y: Array, z: Array, inside: Array, active: Array
) -> tuple[list[Any], list[Any]]:
    """GHB and DRN lists for the faces between embankment cells and the outside."""
    xc, yc, dx, dy, dz = centres(x), centres(y), np.diff(x), -np.diff(y), np.diff(z)
    up, down, toe = p.slope_up, p.slope_down, toe_x(p)
    ghb: list[Any] = []
    drn: list[Any] = []
    for k, j in zip(*np.nonzero(inside & (yc[:, None] >= -p.skin))):
        faces = []  # (list, head or elevation, face width, distance, cell size)
        if yc[k] > 0 and not inside[k, j - 1]:
            faces.append((ghb, p.reservoir, dy[k], xc[j] - up * yc[k], dx[j]))
        if yc[k] > 0 and not inside[k, j + 1]:
            faces.append((drn, yc[k], dy[k], toe - down * yc[k] - xc[j], dx[j]))
        if k == 0 or not inside[k - 1, j]:
            y_up, y_down = xc[j] / up, (toe - xc[j]) / down
            if 0 < y_up < p.reservoir:
                faces.append((ghb, p.reservoir, dx[j], y_up - yc[k], dy[k]))
            elif 0 < y_down < p.reservoir and yc[k] > 0:
                faces.append((drn, y_down, dx[j], y_down - yc[k], dy[k]))
        for target, value, width, distance, size in faces:
            per_metre = width / max(distance, 0.01 * size)
            target.extend(
                ((k, i, j), value, per_metre * dz[i]) for i in np.nonzero(active[k, :, j])[0]
            )
    return ghb, drn


def write_model(p: Dam, folder: Path) -> tuple[Array, Array, int, int]:
    x, y, z = make_grid(p)
    xc, yc, zc = centres(x), centres(y), centres(z)
    ground = int(np.count_nonzero(yc > 0))  # index of the thin layer
    X, Y = xc[None, :], yc[:, None]
    inside = (Y < 0) | ((X > p.slope_up * Y) & (X < toe_x(p) - p.slope_down * Y))
    wall = (zc[:, None] < p.La) & (X > p.wall_x[0]) & (X < p.wall_x[1])
    active = inside[:, None, :] & ~wall[None]
    ghb, drn = slope_boundaries(p, x, y, z, inside, active)
    chd = [
        ((ground, i, j), p.reservoir if xc[j] < 0 else 0.0)
        for j in np.nonzero((xc < 0) | (xc > p.blanket_x))[0]
        for i in range(len(zc))
    ]

    mf = flopy.mf6
    sim = mf.MFSimulation(sim_ws=folder, verbosity_level=0)
    mf.ModflowTdis(sim)
    mf.ModflowIms(
        sim,
        print_option="summary",
        outer_maximum=200,
        outer_dvclose=1e-4,
        no_ptcrecord=["all"],
        under_relaxation="none",
        linear_acceleration="bicgstab",
        inner_maximum=500,
        inner_dvclose=1e-6,
        rcloserecord=[0.01, "relative_rclose"],
    )
    gwf = mf.ModflowGwf(sim, modelname="dam", newtonoptions="newton under_relaxation")
    mf.ModflowGwfdis(
        gwf,
        nlay=len(yc),
        nrow=len(zc),
        ncol=len(xc),
        delr=np.diff(x),
        delc=np.diff(z),
        top=y[0],
        botm=list(y[1:]),
        idomain=active.astype(int),
        nogrb=True,
    )
    mf.ModflowGwfnpf(gwf, k=1.0, icelltype=[int(v > 0) for v in yc])
    mf.ModflowGwfic(gwf, strt=p.reservoir)
    mf.ModflowGwfchd(gwf, stress_period_data=chd)
    mf.ModflowGwfghb(gwf, stress_period_data=ghb)
    mf.ModflowGwfdrn(gwf, stress_period_data=drn)
    mf.ModflowGwfoc(
        gwf,
        head_filerecord="dam.hds",
        budgetcsv_filerecord="dam.csv",
        saverecord=[("head", "last")],
    )
    sim.write_simulation(silent=True)
    return xc, zc, ground, int(active.sum())


def probe(p: Dam, xc: Array, zc: Array, plane: Array) -> tuple[float, float]:
    """Head and gradient at s1p1, by cubic interpolation on Y = 0."""
    keep = (xc > p.wall_x[1]) & (xc < p.blanket_x)
    plane = plane[:, keep]
    # Mirror in the no-flow plane Z = 0.
    row = CubicSpline(np.r_[-zc[::-1], zc], np.r_[plane[::-1], plane])(0.0)
    head = CubicSpline(xc[keep], row)
    axis, reach = sum(p.wall_x) / 2, p.height / 20
    x = axis + (p.blanket_x - axis) / 3
    return float(head(x)), float(head(x - reach) - head(x + reach)) / (2 * reach)


def solve(p: Dam, mf6: str, folder: Path) -> Result:
    xc, zc, ground, cells = write_model(p, folder)
    subprocess.run([mf6], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with flopy.utils.HeadFile(folder / "dam.hds") as heads:
        head, gradient = probe(p, xc, zc, heads.get_data()[ground])
    with (folder / "dam.csv").open() as budget:
        discharge = p.Ks * float(next(csv.DictReader(budget))["TOTAL_IN"])
    return Result(cells, discharge, head, gradient)
