"""One large solve on two threads beside one: wall time of whole processes. It needs idle cores."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import gmsh

from timing import least_of_rounds, timed_output

ROOT = Path(__file__).resolve().parent.parent
IMPORTED = """
mesh = { file = "dam.msh", up = "y" }
zone = [{ name = "fill", soil = "loam" }]
boundary = [{ name = "up", water_level = 18 }, { name = "down", water_level = 2 }]
"""
ELEMENT_SIZE = 0.8


def write_imported(folder: Path) -> Path:
    """An unconfined dam from Gmsh."""
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    geo = gmsh.model.geo
    corners = [geo.addPoint(x, y, 0) for x, y in [(0, 0), (100, 0), (60, 20), (50, 20)]]
    sides = [geo.addLine(corners[i], corners[(i + 1) % 4]) for i in range(4)]
    section = geo.addPlaneSurface([geo.addCurveLoop(sides)])
    _, fill, _, down, _, up = geo.extrude([(2, section)], 0, 0, 40)
    geo.synchronize()
    for name, (dimension, tag) in {"fill": fill, "down": down, "up": up}.items():
        gmsh.model.addPhysicalGroup(dimension, [tag], name=name)
    for option, value in [("MeshSizeMax", ELEMENT_SIZE), ("MshFileVersion", 4.1), ("Binary", 1)]:
        gmsh.option.setNumber(f"Mesh.{option}", value)
    gmsh.model.mesh.generate(3)
    gmsh.write(str(folder / "dam.msh"))
    gmsh.finalize()
    (folder / "dam.toml").write_text(IMPORTED)
    return folder / "dam.toml"


def compare(name: str, command: list[str | Path]) -> None:
    outputs = set()

    def wall_seconds(threads: int) -> float:
        start = time.perf_counter()
        outputs.add(timed_output([*command, "--json", f"--threads={threads}"], ROOT)[1])
        return time.perf_counter() - start

    one, two = least_of_rounds(lambda: [wall_seconds(1), wall_seconds(2)], 3)
    if len(outputs) > 1:
        raise RuntimeError(f"{name}: the result depends on the threads")
    nodes = json.loads(outputs.pop())["nodes"]
    print(f"| {name} | {nodes:,} | {one:.2f} | {two:.2f} | {one / two:.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    solve: list[str | Path] = [parser.parse_args().binary.resolve(), "solve"]
    print("| Solve | Nodes | Seconds on one thread | On two | Speed-up |")
    print("|---|---|---|---|---|")
    dam, section = "analysis/tests/reference/plain-50.toml", "analysis/models/bowles.toml"
    compare("The benchmark dam, `--refine 3`", [*solve, dam, "--refine=3"])
    compare("Bowles' section, `--refine 8`", [*solve, section, "--refine=8"])
    with tempfile.TemporaryDirectory() as folder:
        compare("An unconfined dam from Gmsh", [*solve, write_imported(Path(folder))])


if __name__ == "__main__":
    main()
