//! The VTU and CSV files of `--out`.

use std::path::Path;
use std::sync::Arc;

use analysis::Solution;
use analysis::contact::Unrolled;
use analysis::state::{Comparison, Face, ProbeState, State};
use fem3d::{Flow, Point, Rainfall, UNIT_WEIGHT_OF_WATER};
use scenarios::ModelFile;
use tables::{Column, Table, WriteError, write_file_with};

use super::CONTACT_GRADIENTS;
use crate::exhibits::{Exports, Plane, checks};
use crate::folder::Folder;

/// The files that a solve of `file` writes.
pub fn file_names(file: &ModelFile) -> Vec<String> {
    let model = &file.model;
    let mut names = vec![
        "report.html",
        "result.vtu",
        "nodes.csv",
        "probes.csv",
        "boundaries.csv",
        "phreatic_line.csv",
    ];
    names.extend(model.checks.lines.first().map(|_| "lines.csv"));
    names.extend(model.concrete().first().map(|_| "contact.csv"));
    names.extend(
        model
            .transient
            .iter()
            .flat_map(|_| ["history.csv", "result.pvd"]),
    );
    let steps = model.transient.iter().flat_map(|run| 0..=run.times.len());
    let names = names.into_iter().map(str::to_owned);
    let steps = steps.flat_map(|step| [fem3d::series_step_path(step), Exports::step_name(step)]);
    names.chain(Exports::names(file)).chain(steps).collect()
}

/// Makes one table.
pub type MakeTable<'a> = Box<dyn Fn() -> Table + 'a>;

/// The tables that a solution of `file` has, by the names of their CSV files less the ending.
pub fn tables<'a>(
    file: &'a ModelFile,
    solution: &'a Solution,
    state: &'a State,
) -> Vec<(&'static str, MakeTable<'a>)> {
    let mut all: Vec<(_, MakeTable)> = vec![
        ("nodes", Box::new(|| nodes(&solution.flow))),
        ("probes", Box::new(|| probes(&state.probes))),
        ("boundaries", Box::new(|| boundaries(state))),
        ("phreatic_line", Box::new(|| phreatic_line(file, solution))),
    ];
    if !state.safety.lines.is_empty() {
        all.push(("lines", Box::new(|| checks::profiles(solution))));
    }
    if !solution.history.is_empty() {
        all.push(("history", Box::new(|| history(&solution.history))));
    }
    if let Some(paths) = solution.contact().and_then(|own| own.unrolled.as_ref()) {
        all.push(("contact", Box::new(|| contact(paths))));
    }
    all
}

pub(super) fn write(
    out: &Path,
    file: &ModelFile,
    solution: &Solution,
    state: &State,
) -> Result<(), WriteError> {
    let write_tables = || {
        (tables(file, solution, state).into_iter())
            .try_for_each(|(name, make)| make().write(out.join(format!("{name}.csv"))))
    };
    let (field, tables) = rayon::join(
        || write_vtu(&out.join("result.vtu"), solution),
        write_tables,
    );
    field.and(tables)
}

/// Writes the newest step of a transient run, and a series that ends with it, to be watched meanwhile.
pub(super) fn write_step(out: &Folder, moment: &Solution) -> Result<(), WriteError> {
    let times: Vec<f64> = moment
        .history
        .iter()
        .filter_map(|state| Some(state.moment?.time))
        .collect();
    let step = fem3d::series_step_path(times.len() - 1);
    write_vtu(&out.draft().join(step), moment)?;
    let series = out.draft().join("result.pvd");
    write_file_with(&series, |file| fem3d::write_series(&times, file))?;
    out.preview()
}

fn contact(paths: &Unrolled) -> Table {
    let (ground, largest) = (paths.ground_gradients(), paths.envelope());
    let values = |points: &[[f64; 2]], i: usize| {
        Column::numbers(
            points
                .iter()
                .map(|point| Some(point[i]).filter(|v| v.is_finite())),
        )
    };
    Table::new()
        .with("distance", values(&ground, 0))
        .with("ground_gradient", values(&ground, 1))
        .with("largest_gradient", values(&largest, 1))
}

fn write_vtu(path: &Path, solution: &Solution) -> Result<(), WriteError> {
    let regions: Vec<&str> = solution
        .model
        .zones
        .iter()
        .map(|zone| &zone.name[..])
        .collect();
    write_file_with(path, |file| solution.flow.write_vtu(&regions, file))
}

fn with_coordinates(table: Table, points: &[Point]) -> Table {
    (["x", "y", "z"].into_iter().enumerate()).fold(table, |table, (i, name)| {
        table.with(name, Column::numbers(points.iter().map(|point| point[i])))
    })
}

fn nodes(flow: &Flow) -> Table {
    let count = flow.mesh().independent_nodes();
    let column =
        |values: &[f64], unit: f64| Column::numbers(values[..count].iter().map(|v| v * unit));
    let pressure_heads = flow.pressure_heads();
    with_coordinates(Table::new(), &flow.mesh().nodes()[..count])
        .with("head", column(flow.heads(), 1.0))
        .with("pressure_head", column(&pressure_heads, 1.0))
        .with(
            "pore_pressure",
            column(&pressure_heads, UNIT_WEIGHT_OF_WATER),
        )
        .with("saturation", column(&flow.saturations(), 1.0))
}

fn probes(probes: &[ProbeState]) -> Table {
    let points: Vec<Point> = probes.iter().map(|p| [p.x, p.y, p.z]).collect();
    let names = Table::new().with("name", Column::texts(probes.iter().map(|p| &p.name)));
    let column = |read: fn(&ProbeState) -> Option<f64>| Column::numbers(probes.iter().map(read));
    let table = with_coordinates(names, &points)
        .with("head", column(|probe| probe.head))
        .with("pressure_head", column(|probe| probe.pressure_head))
        .with("pore_pressure", column(|probe| probe.pore_pressure))
        .with("saturation", column(|probe| probe.saturation))
        .with("wet", Column::flags(probes.iter().map(|probe| probe.wet)))
        .with("gradient", column(|probe| probe.gradient));
    let compared: Vec<&Comparison> = probes.iter().flat_map(|probe| &probe.comparison).collect();
    if compared.is_empty() {
        return table;
    }
    let column = |read: fn(&&Comparison) -> Option<f64>| Column::numbers(compared.iter().map(read));
    table
        .with("baseline_gradient", column(|own| own.baseline_gradient))
        .with("reduction", column(|own| own.reduction))
}

fn boundaries(state: &State) -> Table {
    let names = || state.boundaries.iter().map(|(name, _)| name);
    let face = |name: &String| {
        state
            .seepage_faces
            .iter()
            .find(|face| face.boundary == *name)
    };
    let column = |read: fn(&Face) -> f64| Column::numbers(names().map(|name| face(name).map(read)));
    Table::new()
        .with("name", Column::texts(names()))
        .with(
            "inflow",
            Column::numbers(state.boundaries.iter().map(|b| b.1)),
        )
        .with("seepage_top", column(|face| face.top))
        .with("seepage_bottom", column(|face| face.bottom))
        .with("seepage_area", column(|face| face.area))
}

fn phreatic_line(file: &ModelFile, solution: &Solution) -> Table {
    let Plane { normal, at } = Plane::main(file, solution);
    let slice = solution.flow.slice(normal, at);
    let [across, up] = slice.axes().map(|axis| axis as usize);
    let (mut pieces, mut points) = (Vec::new(), Vec::new());
    for (piece, line) in (1_i64..).zip(slice.phreatic_lines()) {
        for on_plane in line {
            let mut point = [at; 3];
            [point[across], point[up]] = on_plane;
            pieces.push(piece);
            points.push(point);
        }
    }
    with_coordinates(
        Table::new().with("piece", Column::integers(pieces)),
        &points,
    )
}

/// One row for each output time, and a column for each boundary and probe.
fn history(states: &[Arc<State>]) -> Table {
    let column = |read: &dyn Fn(&State) -> Option<f64>| {
        Column::numbers(states.iter().map(|state| read(state)))
    };
    let mut table = Table::new()
        .with("time", column(&|state| Some(state.moment?.time)))
        .with("discharge", column(&|state| Some(state.discharge)))
        .with("stored", column(&|state| Some(state.moment?.stored)))
        .with("mass_balance", column(&|state| Some(state.mass_balance)));
    if states[0].contact.is_some() {
        for (index, (_, key)) in CONTACT_GRADIENTS.into_iter().enumerate() {
            table = table.with(key, column(&|state| state.contact?.gradients()[index]));
        }
    }
    for (i, (name, _)) in states[0].boundaries.iter().enumerate() {
        let inflows = column(&|state| Some(state.boundaries[i].1));
        table = table.with(format!("inflow_{name}"), inflows);
    }
    for (i, ProbeState { name, .. }) in states[0].probes.iter().enumerate() {
        let pressures = column(&|state| state.probes[i].pore_pressure);
        table = table
            .with(
                format!("head_{name}"),
                column(&|state| state.probes[i].head),
            )
            .with(format!("pore_pressure_{name}"), pressures);
    }
    for (i, (name, _)) in states[0].volumes.iter().enumerate() {
        let volumes = column(&|state| Some(state.volumes[i].1));
        table = table.with(format!("volume_{name}"), volumes);
    }
    for (i, (name, _)) in states[0].rain_volumes.iter().enumerate() {
        let part =
            |read: fn(&Rainfall) -> f64| column(&|state| Some(read(&state.rain_volumes[i].1)));
        table = table
            .with(format!("rain_{name}"), part(|own| own.fell))
            .with(format!("runoff_{name}"), part(|own| own.ran_off))
            .with(format!("evaporation_{name}"), part(|own| own.evaporated));
    }
    table
}
