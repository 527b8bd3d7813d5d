"""A section in xslope. Only meshing and solving are timed: no checks, flow net or files."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from xslope import mesh as meshing
from xslope import seep

from section import Answer, Section

# Far looser than its defaults, and faster. What that costs is part of the measured error.
STEADY_TOLERANCES = {"tol": 1e-2, "closure_tol": 1e-1}
STEP_LIMITS = {"time_error_frac": 1e-2, "max_head_change_frac": 1.0}


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Gmsh prints past `sys.stdout`."""
    sys.stdout.flush()
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(kept, 1)
            os.close(kept)


def slope_data(section: Section) -> dict[str, Any]:
    materials = [
        {
            "k1": soil["ks"],
            "k2": soil["ks"],
            "unsat": "vg",
            "vg_a": soil["alpha"],
            "vg_n": soil["n"],
            "Ss": soil.get("specific_storage"),
            "Sy": soil.get("theta_s", 0) - soil.get("theta_r", 0),
        }
        for soil in (zone["soil"] for zone in section.zones)
    ]
    heads, fluxes, series = [], [], None
    for boundary in section.boundaries:
        line = {"coords": boundary["along"]}
        level = boundary.get("water_level")
        if "flux" in boundary:
            fluxes.append(line | {"flux": boundary["flux"]})
        elif level is None:
            heads.append(line | {"head": boundary["head"]})
        elif isinstance(level, list):
            heads.append(line | {"head": "pool", "kind": "reservoir"})
            times, levels = zip(*level, strict=True)
            series = {"times": times, "series": {"pool": levels}}
        else:
            heads.append(line | {"head": level, "kind": "reservoir"})
    waters = [(own["along"], own.get("water_level")) for own in section.boundaries]
    faces = [along for along, level in waters if isinstance(level, int | float)]
    conditions = {"specified_heads": heads, "specified_fluxes": fluxes, "exit_face": faces}
    data: dict[str, Any] = {"materials": materials, "seepage_bc": conditions, "gamma_water": 9.81}
    if section.times:
        end = section.times[-1]
        schedule = {"duration": end, "save_interval": end, "save_times": section.times}
        data["tseep"] = (series or {"times": []}) | schedule
    return data


def triangulate(section: Section, size: float, element: str) -> dict[str, Any]:
    """xslope's mesh, with a node at each end of a boundary and at each constant water level."""
    marks = [tuple(point) for boundary in section.boundaries for point in boundary["along"]]
    for boundary in section.boundaries:
        (x0, y0), (x1, y1) = boundary["along"][:2]
        level = boundary.get("water_level")
        if isinstance(level, int | float) and min(y0, y1) < level < max(y0, y1):
            marks.append((x0 + (x1 - x0) * (level - y0) / (y1 - y0), level))

    def marked(outline: list[list[float]]) -> list[tuple[float, ...]]:
        ring = shapely.LinearRing(outline)
        points = {mark for mark in marks if ring.distance(shapely.Point(mark)) < 1e-9}
        points |= {tuple(corner) for corner in outline}
        return sorted(points, key=lambda point: ring.project(shapely.Point(point)))

    polygons = [marked(zone["outline"]) for zone in section.zones]
    with silenced():
        mesh: dict[str, Any] = meshing.build_mesh_from_polygons(polygons, size, element)
    return mesh


def steady(data: dict[str, Any]) -> tuple[Any, float]:
    """The heads and the discharge, which is not a number if the solve did not converge."""
    soil = data["element_materials"] - 1
    head, _, _, discharge, _, converged, _ = seep.solve_unsaturated(
        *(data[key] for key in ["nodes", "elements", "bc_type", "bc_values"]),
        element_types=data["element_types"],
        k1_vals=data["k1_by_mat"][soil],
        k2_vals=data["k2_by_mat"][soil],
        angles=data["angle_by_mat"][soil],
        model=data["unsat_by_mat"][soil],
        **{key: data[f"{key}_by_mat"][soil] for key in ["kr0", "h0", "vg_a", "vg_n", "vg_l"]},
        **STEADY_TOLERANCES,
    )
    return head, discharge if converged else np.nan


def transient(section: Section, data: dict[str, Any]) -> list[Any]:
    """The heads at each output time."""
    level = section.water_table
    run = seep.run_transient_seepage(
        data,
        seep.build_tseep_data(data),
        h_init=None if level is None else np.full(len(data["nodes"]), level),
        verbose=False,
        **STEP_LIMITS,
    )
    return [frame["head"] for frame in run["frames"] if frame["time"] in section.times]


def first_heads(section: Section, mesh: dict[str, Any]) -> Any:
    """Those at the start of a transient run."""
    if section.water_table is not None:
        return np.full(len(mesh["nodes"]), section.water_table)
    with silenced():
        data = seep.build_seep_data(mesh, slope_data(section), check_inputs=False)
        return seep.run_seepage_analysis(data)["head"]


def heads_at_probes(section: Section, mesh: dict[str, Any], fields: list[Any]) -> list[float]:
    grid = [mesh[key] for key in ["nodes", "elements", "element_types"]]
    return [
        meshing.interpolate_at_point(*grid, field, probe, signed=True)
        for field in fields
        for probe in section.probes
    ]


def solve(section: Section, element: str, size: float) -> Answer:
    with silenced():
        start = time.process_time()
        mesh = triangulate(section, size, element)
        data = seep.build_seep_data(mesh, slope_data(section), check_inputs=False)
        if section.times:
            fields, discharge = transient(section, data), None
        else:
            head, discharge = steady(data)
            fields = [head]
        seconds = time.process_time() - start
    return Answer(len(mesh["nodes"]), seconds, heads_at_probes(section, mesh, fields), discharge)
