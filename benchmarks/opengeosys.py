"""`solve` beside OpenGeoSys on one Gmsh mesh: confined flow under a floor with a partial wall.

Both sides read the mesh, solve on it and write a VTU file, so their errors are the same.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import gmsh
import meshio
import numpy as np

import ogs_run
from timing import cpu_seconds, least_of_rounds

# One Picard step solves a linear problem, so the test of convergence accepts any.
PROJECT = """<OpenGeoSysProject>
<meshes><mesh>bulk.vtu</mesh><mesh>up.vtu</mesh><mesh>down.vtu</mesh></meshes>
<processes><process><name>p</name><type>STEADY_STATE_DIFFUSION</type>
  <integration_order>1</integration_order>
  <process_variables><process_variable>h</process_variable></process_variables>
</process></processes>
<media><medium id="0"><properties>
  <property><name>diffusion</name><type>Constant</type><value>1</value></property>
  <property><name>reference_temperature</name><type>Constant</type><value>293</value></property>
</properties></medium></media>
<time_loop><processes><process ref="p"><nonlinear_solver>n</nonlinear_solver>
  <convergence_criterion><type>DeltaX</type><norm_type>NORM2</norm_type><abstol>1e9</abstol>
  </convergence_criterion>
  <time_discretization><type>BackwardEuler</type></time_discretization>
  <time_stepping><type>SingleStep</type></time_stepping></process></processes>
  <output><type>VTK</type><prefix>ogs</prefix><suffix>_{:timestep}</suffix>
    <compress_output>false</compress_output><variables><variable>h</variable></variables></output>
</time_loop>
<parameters><parameter><name>low</name><type>Constant</type><value>30</value></parameter>
  <parameter><name>high</name><type>Constant</type><value>40</value></parameter></parameters>
<process_variables><process_variable><name>h</name><components>1</components><order>1</order>
  <initial_condition>low</initial_condition><boundary_conditions>
    <boundary_condition><mesh>up</mesh><type>Dirichlet</type><parameter>high</parameter>
    </boundary_condition>
    <boundary_condition><mesh>down</mesh><type>Dirichlet</type><parameter>low</parameter>
    </boundary_condition>
</boundary_conditions></process_variable></process_variables>
<nonlinear_solvers><nonlinear_solver><name>n</name><type>Picard</type><max_iter>2</max_iter>
  <linear_solver>l</linear_solver></nonlinear_solver></nonlinear_solvers>
<linear_solvers><linear_solver><name>l</name><eigen><solver_type>CG</solver_type>
  <precon_type>DIAGONAL</precon_type><error_tolerance>1e-8</error_tolerance>
  <max_iteration_step>10000</max_iteration_step></eigen></linear_solver></linear_solvers>
</OpenGeoSysProject>"""
MODEL = """
mesh = { file = "floor.msh" }
zone = [{ name = "soil", soil = { ks = 1e-5 } }]
boundary = [{ name = "up", head = 40 }, { name = "down", head = 30 }]
"""
ELEMENT_SIZE = 1.2


def write_gmsh(file: Path) -> None:
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    occ, starts = gmsh.model.occ, {"up": 0, "down": 65}
    block, wall = occ.addBox(0, 0, 0, 100, 40, 20), occ.addBox(49, 0, 8, 2, 25, 12)
    soil, _ = occ.cut([(3, block)], [(3, wall)])
    occ.fragment(soil, [(2, occ.addRectangle(x, 0, 20, 35, 40)) for x in starts.values()])
    occ.synchronize()
    gmsh.model.addPhysicalGroup(3, [tag for _, tag in gmsh.model.getEntities(3)], name="soil")
    for name, x in starts.items():
        faces = gmsh.model.getEntitiesInBoundingBox(x - 0.1, -1, 19.9, x + 35.1, 41, 20.1, 2)
        gmsh.model.addPhysicalGroup(2, [tag for _, tag in faces], name=name)
    for option, value in [("MeshSizeMax", ELEMENT_SIZE), ("MshFileVersion", 4.1), ("Binary", 1)]:
        gmsh.option.setNumber(f"Mesh.{option}", value)
    gmsh.model.mesh.generate(3)
    gmsh.write(str(file))
    gmsh.finalize()


def write_inputs(folder: Path) -> int:
    """Returns the number of tetrahedra."""
    write_gmsh(folder / "floor.msh")
    mesh = meshio.read(folder / "floor.msh", "gmsh")
    ogs_run.write_bulk(folder, mesh.points, "tetra", mesh.cells_dict["tetra"])
    for name in ["up", "down"]:
        faces = mesh.cells_dict["triangle"][mesh.cell_sets_dict[name]["triangle"]]
        ogs_run.write_boundary(folder / f"{name}.vtu", mesh.points, "triangle", faces)
    (folder / "model.prj").write_text(PROJECT)
    (folder / "floor.toml").write_text(MODEL)
    return len(mesh.cells_dict["tetra"])


def heads(file: Path, name: str) -> Any:
    mesh = meshio.read(file)
    return mesh.point_data[name].ravel()[np.lexsort(mesh.points.round(4).T)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    bare = [str(parser.parse_args().binary.resolve()), "solve", "floor.toml", "--threads=1"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tetrahedra = write_inputs(folder)

        def one_round() -> list[float]:
            # On a virtual machine, the first run after a pause pays for memory that the host took.
            commands = [[*bare, "--out=out"], bare]
            ours = least_of_rounds(lambda: [cpu_seconds(own, folder) for own in commands], 2)
            return [min(ogs_run.run(folder) for _ in range(2)), *ours]

        theirs, *ours = least_of_rounds(one_round, 4)
        gap = heads(folder / "ogs_1.vtu", "h") - heads(folder / "out/result.vtu", "head")
    print("| Solver | CPU s | Speed-up |")
    print("|---|---|---|")
    print(f"| OpenGeoSys | {theirs:.2f} | |")
    for command, seconds in zip(["solve --out", "solve"], ours, strict=True):
        print(f"| `{command}` | {seconds:.2f} | {theirs / seconds:.1f}× |")
    print(f"\n{tetrahedra:,} tetrahedra; heads differ by up to {np.abs(gap).max():.0e} m")


if __name__ == "__main__":
    main()
