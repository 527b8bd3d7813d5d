"""What the comparisons with OpenGeoSys share: its meshes, and how it is timed."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import meshio
import numpy as np

TIMED_RUN = """
import sys, time
from ogs.OGSSimulator import OGSSimulation

start = time.process_time()
simulation = OGSSimulation(["ogs", "--log-level", "error", "model.prj"])
if simulation.execute_simulation() or simulation.close():
    sys.exit(1)
print(time.process_time() - start)
"""


def write_bulk(folder: Path, points: Any, kind: str, cells: Any, **at_nodes: Any) -> None:
    mesh = meshio.Mesh(points, [(kind, cells)], at_nodes)
    meshio.write(folder / "bulk.vtu", mesh, compression=None)


def write_boundary(file: Path, points: Any, kind: str, cells: Any) -> None:
    """`points` and the corners of `cells` are those of the whole mesh."""
    nodes, corners = np.unique(cells, return_inverse=True)
    ids = {"bulk_node_ids": nodes.astype(np.uint64)}
    meshio.write(file, meshio.Mesh(points[nodes], [(kind, corners.reshape(cells.shape))], ids))


def run(folder: Path) -> float:
    """Runs model.prj on one thread. The CPU time leaves out loading Python and the libraries."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    output = subprocess.check_output([sys.executable, "-c", TIMED_RUN], cwd=folder, env=environment)
    return float(output.split()[-1])
