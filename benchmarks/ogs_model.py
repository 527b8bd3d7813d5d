"""A transient section of one soil in OpenGeoSys, with pressure in metres of water."""

import tempfile
from pathlib import Path
from typing import Any

import meshio
import numpy as np
import shapely

import ogs_run
from section import Answer, Section
from xslope_model import first_heads, heads_at_probes, triangulate

PROJECT = """<OpenGeoSysProject>
<meshes><mesh>bulk.vtu</mesh>{meshes}</meshes>
<processes><process><name>p</name><type>RICHARDS_FLOW</type>
  <integration_order>2</integration_order>
  <process_variables><process_variable>p</process_variable></process_variables>
  <specific_body_force>0 -1</specific_body_force><mass_lumping>true</mass_lumping>
</process></processes>
<media><medium id="0">
  <phases><phase><type>AqueousLiquid</type><properties>{liquid}</properties></phase></phases>
  <properties>{solid}
    <property><name>saturation</name><type>SaturationVanGenuchten</type>{curve}
      <p_b>{entry}</p_b></property>
    <property><name>relative_permeability</name>
      <type>RelativePermeabilityVanGenuchten</type>{curve}
      <minimum_relative_permeability_liquid>1e-9</minimum_relative_permeability_liquid></property>
  </properties>
</medium></media>
<time_loop><processes><process ref="p"><nonlinear_solver>n</nonlinear_solver>
  <convergence_criterion><type>DeltaX</type><norm_type>INFINITY_N</norm_type>
    <abstol>{tolerance}</abstol></convergence_criterion>
  <time_discretization><type>BackwardEuler</type></time_discretization>
  <time_stepping><type>IterationNumberBasedTimeStepping</type>
    <t_initial>0</t_initial><t_end>{end}</t_end><initial_dt>{first}</initial_dt>
    <minimum_dt>1e-3</minimum_dt><maximum_dt>{longest}</maximum_dt>
    <number_iterations>1 5 10</number_iterations><multiplier>1.5 1 0.7</multiplier>
  </time_stepping></process></processes>
  <output><type>VTK</type><prefix>ogs</prefix><suffix>_{{:time}}</suffix>
    <fixed_output_times>{times}</fixed_output_times>
    <variables><variable>p</variable></variables></output></time_loop>
<parameters>{parameters}
  <parameter><name>start</name><type>MeshNode</type><field_name>start</field_name></parameter>
  <parameter><name>zero</name><type>Constant</type><value>0</value></parameter></parameters>
<process_variables><process_variable><name>p</name><components>1</components><order>1</order>
  <initial_condition>start</initial_condition>
  <boundary_conditions>{conditions}</boundary_conditions></process_variable></process_variables>
<nonlinear_solvers><nonlinear_solver><name>n</name><type>Picard</type><max_iter>20</max_iter>
  <linear_solver>l</linear_solver></nonlinear_solver></nonlinear_solvers>
<linear_solvers><linear_solver><name>l</name><eigen><solver_type>CG</solver_type>
  <precon_type>DIAGONAL</precon_type><error_tolerance>1e-8</error_tolerance>
  <max_iteration_step>1000</max_iteration_step></eigen>
</linear_solver></linear_solvers></OpenGeoSysProject>"""
# It has no seepage face. This holds a node for the next iteration if its pressure is positive.
OPEN_WATER = """<type>PrimaryVariableConstraintDirichlet</type>
<threshold_parameter>zero</threshold_parameter><comparison_operator>greater</comparison_operator>"""


def constants(**values: float) -> str:
    form = "<property><name>{}</name><type>Constant</type><value>{}</value></property>"
    return "".join(form.format(*pair) for pair in values.items())


def condition(boundary: dict[str, Any]) -> tuple[str, str]:
    """Its kind, and the formula for its value."""
    if "flux" in boundary:
        return "<type>Neumann</type>", str(boundary["flux"])
    if "head" in boundary:
        return "<type>Dirichlet</type>", f"{boundary['head']} - y"
    (_, first), (end, last) = boundary["water_level"]
    return OPEN_WATER, f"max(0, {first} + ({last - first}) * min(1, t / {end}) - y)"


def project(section: Section, steps: int) -> str:
    soil = section.zones[0]["soil"]
    meshes, parameters, conditions = "", "", ""
    for boundary in section.boundaries:
        name, (kind, formula) = boundary["name"], condition(boundary)
        meshes += f"<mesh>{name}.vtu</mesh>"
        function = f"<type>Function</type><expression>{formula}</expression>"
        parameters += f"<parameter><name>{name}</name>{function}</parameter>"
        place = f"<mesh>{name}</mesh><parameter>{name}</parameter>"
        conditions += f"<boundary_condition>{place}{kind}</boundary_condition>"
    return PROJECT.format(
        meshes=meshes,
        parameters=parameters,
        conditions=conditions,
        liquid=constants(density=1, viscosity=1),
        solid=constants(
            permeability=soil["ks"],
            porosity=soil["theta_s"] - soil["theta_r"],
            storage=soil["specific_storage"],
            reference_temperature=293,
        ),
        curve="<residual_liquid_saturation>0</residual_liquid_saturation>"
        "<residual_gas_saturation>0</residual_gas_saturation>"
        f"<exponent>{1 - 1 / soil['n']}</exponent>",
        entry=1 / soil["alpha"],
        # Open water switches its nodes back and forth, so a step gets only one iteration.
        tolerance=(1e9 if OPEN_WATER in conditions else 0.01) * section.net_head,
        end=section.times[-1],
        first=section.times[-1] / steps / 10,
        longest=section.times[-1] / steps,
        times=" ".join(map(str, section.times)),
    )


def sides_along(line: list[list[float]], points: Any, cells: Any) -> Any:
    is_on = shapely.distance(shapely.LineString(line), shapely.points(points[:, :2])) < 1e-9
    sides = np.stack([cells, np.roll(cells, -1, axis=1)], axis=-1).reshape(-1, 2)
    return sides[is_on[sides].all(axis=1)]


def solve(section: Section, size: float, steps: int) -> Answer:
    """No time step is longer than 1/`steps` of the run. The mesh and a steady start are xslope's,
    and are not timed."""
    mesh = triangulate(section, size, "tri3")
    points, cells = np.pad(mesh["nodes"], [(0, 0), (0, 1)]), mesh["elements"][:, :3]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ogs_run.write_bulk(
            folder, points, "triangle", cells, start=first_heads(section, mesh) - points[:, 1]
        )
        for boundary in section.boundaries:
            sides = sides_along(boundary["along"], points, cells)
            ogs_run.write_boundary(folder / f"{boundary['name']}.vtu", points, "line", sides)
        (folder / "model.prj").write_text(project(section, steps))
        seconds = ogs_run.run(folder)
        files = {float(file.stem.removeprefix("ogs_")): file for file in folder.glob("ogs_*.vtu")}
        pressures = [meshio.read(files[time]).point_data["p"].ravel() for time in section.times]
    heads = heads_at_probes(section, mesh, [pressure + points[:, 1] for pressure in pressures])
    return Answer(len(points), seconds, heads)
