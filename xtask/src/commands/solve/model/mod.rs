//! Solving a model file.

mod report;

use ::report::page::number::{fixed, optional};
use ::report::page::{Extent, Table};
use fem3d::{Axis, Flow, Mesh, Point};
use scenarios::model::Model;

use super::state::{ProbeState, State};
use super::{Job, Solved, Subject, history, page};
use crate::error::{Error, Result};
use report::report;

pub fn solve(job: Job, model: Model) -> Result {
    let problem = model.problem(job.refine).map_err(Error::bad_input)?;
    let subject = Subject {
        soils: (model
            .zones
            .iter()
            .map(|zone| (zone.name.clone(), &zone.soil)))
        .collect(),
        section: main_section(&model, problem.mesh()),
    };
    let read = |flow: Flow| {
        let state = State::of_model(&flow, &model.probes);
        (flow, state)
    };
    let solved = match &model.transient {
        None => Solved::steady(read(problem.solve_steady().map_err(Error::failed)?)),
        Some(transient) => {
            let run = problem.transient(transient.start.clone());
            let mut run = run.map_err(Error::failed)?;
            let advance = |time| run.advance_to(time).map(read).map_err(Error::failed);
            history::march(job, &subject, &transient.times, advance)?
        }
    };
    let probes = probes(&model, &solved.state.probes);
    match probes.is_empty() {
        true => job.finish(&subject, &solved, &[])?,
        false => job.finish(&subject, &solved, &[&probes])?,
    }
    job.out.map_or(Ok(()), |out| {
        let mut report = report(job, &model, &subject, &solved, &probes);
        if let Some(file) = model.mesh_file()
            && let Ok(contents) = std::fs::read(file)
        {
            report.input(page::file_name(file), contents);
        }
        Ok(report.write(out.draft())?)
    })
}

/// The vertical plane through the middle of a mesh that runs from boundary to boundary.
fn main_section(model: &Model, mesh: &Mesh) -> (Axis, f64) {
    if model.is_section() {
        return (Axis::Z, 0.0);
    }
    let centres: Vec<Point> = (model.boundaries.iter())
        .filter_map(|boundary| mesh.surface(&boundary.name).ok())
        .map(|surface| {
            let nodes = surface.triangles.as_flattened().iter();
            let corners = nodes.map(|&node| &mesh.nodes()[node as usize]);
            [0, 1, 2].map(|i| extent(corners.clone(), i).middle())
        })
        .collect();
    // Where the boundaries do not decide, the section runs along the longer side.
    let score = |axis: Axis| {
        let size = |points: &[Point]| extent(points, axis as usize).size();
        size(&centres) + 0.01 * size(mesh.nodes())
    };
    let [along, across] = match mesh.up() {
        Axis::X => [Axis::Y, Axis::Z],
        Axis::Y => [Axis::X, Axis::Z],
        Axis::Z => [Axis::X, Axis::Y],
    };
    let normal = if score(along) >= score(across) {
        across
    } else {
        along
    };
    (normal, extent(mesh.nodes(), normal as usize).middle())
}

/// How far some points reach along one axis.
fn extent<'a>(points: impl IntoIterator<Item = &'a Point>, axis: usize) -> Extent {
    Extent::of(points.into_iter().map(|point| point[axis])).unwrap_or_default()
}

fn probes(model: &Model, probes: &[ProbeState]) -> Table {
    let axes = if model.is_section() { 2 } else { 3 };
    let coordinates = &["X (m)", "Y (m)", "Z (m)"][..axes];
    let readings = [
        "Head (m)",
        "Pressure head (m)",
        "Pore pressure (kPa)",
        "Saturation",
    ];
    let mut table = Table::new([&["Probe"], coordinates, &readings].concat());
    for probe in probes {
        let at = [probe.x, probe.y, probe.z].map(|coordinate| fixed(coordinate, 3));
        let readings = [
            probe.head,
            probe.pressure_head,
            probe.pore_pressure,
            probe.saturation,
        ]
        .map(|reading| optional(reading, |reading| fixed(reading, 3)));
        table.row(
            [&probe.name]
                .into_iter()
                .chain(&at[..axes])
                .chain(&readings),
        );
    }
    table
}
