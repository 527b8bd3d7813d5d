"""Reading synthetic records, drawings and meshes, small and large: CPU time of whole processes."""

import argparse
import math
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import ezdxf
import gmsh
import numpy as np
import pandas as pd

from timing import cpu_seconds, least_of_rounds

# `expand` reads the record, and solves nothing.
DAM = """
transient = {{ end = "10 days", reservoir_level = {{ file = "{}", column = "level" }} }}
[dam]
height = 20
length = 100
crest_width = 6
upstream_slope = 3
downstream_slope = 2
reservoir_level = 15
soil = "loam"
"""
BLOCK = """
mesh = { file = "block.msh", up = "y" }
zone = [{ name = "soil", soil = { ks = 1e-5 } }]
boundary = [{ name = "left", head = 12 }, { name = "right", head = 10 }]
"""

Case = tuple[str, list[str]]


def records(folder: Path, rows: int) -> Iterator[Case]:
    times = pd.date_range("2000-01-01", periods=rows, freq="h")
    table = pd.DataFrame({"date": times, "level (m)": (15 + np.sin(np.arange(rows))).round(3)})
    table.to_csv(folder / "pool.csv", index=False, sep=";", decimal=",", date_format="%d/%m/%Y %R")
    table.to_excel(folder / "pool.xlsx", index=False)
    table.to_parquet(folder / "pool.parquet")
    for name in ["pool.csv", "pool.xlsx", "pool.parquet"]:
        (folder / "dam.toml").write_text(DAM.format(name))
        yield f"`{name}`, {rows:,} rows", ["expand", "dam.toml"]


def drawing(folder: Path, layers: int, points: int) -> Case:
    document = ezdxf.new()
    space = document.modelspace()
    for layer in range(layers + 1):
        path = [(x, 3 * layer + math.sin(x + layer)) for x in range(points)]
        for start, end in pairwise(path):
            space.add_line(start, end, {"layer": f"soil {layer}"})
    for x in [0, points - 1]:
        space.add_line((x, -1), (x, 3 * layers + 1))
    document.saveas(folder / "section.dxf")
    return f"DXF, {len(space):,} loose lines", ["import", "section.dxf"]


def mesh(folder: Path, dimension: int, cells: int) -> Case:
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    model = gmsh.model
    (model.occ.addBox if dimension == 3 else model.occ.addRectangle)(0, 0, 0, *[1] * dimension)
    model.occ.synchronize()
    model.addPhysicalGroup(dimension, [1], name="soil")
    for name, x in [("left", 0), ("right", 1)]:
        [(_, side)] = model.getEntitiesInBoundingBox(x - 0.1, -1, -1, x + 0.1, 2, 2, dimension - 1)
        model.addPhysicalGroup(dimension - 1, [side], name=name)
    gmsh.option.setNumber("Mesh.MeshSizeMax", 1 / cells)
    gmsh.option.setNumber("Mesh.MeshSizeMin", 1 / cells)
    model.mesh.setTransfiniteAutomatic()
    model.mesh.generate(dimension)
    count = len(model.mesh.getElements(dimension)[1][0])
    gmsh.write(str(folder / "block.msh"))
    gmsh.finalize()
    (folder / "block.toml").write_text(BLOCK)
    shape = "hexahedra" if dimension == 3 else "quadrilaterals"
    return f"Gmsh, {count:,} {shape}, solved", ["solve", "block.toml"]


def cases(folder: Path) -> Iterator[Case]:
    """Each one's files last only until the next."""
    for rows in [1_000, 200_000]:
        yield from records(folder, rows)
    for layers, points in [(3, 10), (20, 200)]:
        yield drawing(folder, layers, points)
    for dimension, cells in [(2, 30), (2, 300), (3, 10), (3, 40)]:
        yield mesh(folder, dimension, cells)


def report(name: str, command: list[str | Path], folder: Path) -> None:
    [seconds] = least_of_rounds(lambda: [cpu_seconds(command, folder)], 3)
    print(f"| {name} | {seconds:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    binary = parser.parse_args().binary.resolve()
    print("| Input | CPU seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in cases(Path(folder)):
            report(name, [binary, *arguments, "--threads=1"], Path(folder))


if __name__ == "__main__":
    main()
