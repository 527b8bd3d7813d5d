//! The report of a solve.

use analysis::Solution;
use analysis::state::State;

use super::history::History;
use super::{Record, errors, verdict};
use crate::exhibits::cases::OtherCases;
use crate::exhibits::{
    Drawings, balance, checks, contact, flow_unit, inputs, probes, volume_unit, water_balance,
};
use crate::page::number::{count, fixed, plain, significant};
use crate::page::{Facts, Listing, Report};

pub(super) fn build(
    record: &Record,
    solution: &Solution,
    state: &State,
    cases: OtherCases,
) -> Report {
    let (file, model, history) = (record.file, &solution.model, History::of(solution));
    let title = match model.wraparound {
        Some(_) => "Seepage through a dam",
        None if model.is_axisymmetric() => "Seepage round an axis",
        None if model.is_plane() => "Seepage through a section",
        None => "Seepage in three dimensions",
    };
    let name = file.document().path().file_name().unwrap_or_default();
    let mut report = inputs::open(title, &name.to_string_lossy(), file);
    verdict::add(&mut report, record, solution, state, &cases.failed);
    if let Some(table) = checks::verdicts(solution, &file.load_cases[0].limits) {
        report.table(
            &table,
            "The criteria, with no allowance for the mesh's error.",
        );
    }
    // In a transient run, the results are those at its end.
    let mut when = String::new();
    if let Some(history) = &history {
        let (highlight, lines) = (record.highlight.as_ref(), record.exports.phreatic_lines());
        history.add_to(&mut report, file, highlight, lines);
        when = format!(" after {}", history.time(solution.flow.time()));
    }
    let drawings = Drawings::new(file, solution);
    drawings.add_flow_net(report.section(format!("Flow{when}")));
    drawings.add_other_sections(&mut report);
    drawings.add_plans(&mut report);
    drawings.add_baseline_plan(&mut report);
    if history.is_none() {
        drawings.add_pore_pressures(&mut report, "");
    }
    drawings.add_gradients(&mut report);
    if let Some(along) = solution.contact() {
        report.section(format!("The contact{when}"));
        contact::add(&mut report, solution, along, &file.load_cases[0].limits);
    }
    checks::add(report.section("Checks"), solution);
    if !model.probes.is_empty() {
        report
            .section(format!("Probes{when}"))
            .table(&probes::table(model, state), probes::method(model));
    }
    add_balance(
        report.section(format!("Water balance{when}")),
        solution,
        state,
    );
    errors::add(
        report.section(format!("The mesh, and its error{when}")),
        solution,
        state,
    );
    drawings.add_mesh(&mut report);
    report.append(cases.sections);
    inputs::add_inputs(&mut report, file, solution);
    add_method(&mut report, solution);
    inputs::add_listing(&mut report, file);
    report
}

fn add_balance(report: &mut Report, solution: &Solution, state: &State) {
    let flow = &solution.flow;
    report.facts(&totals(solution, state));
    let tables = [
        (
            Some(water_balance(&state.boundaries, flow_unit(flow))),
            "Net flow through each boundary.",
        ),
        (
            balance::volumes(flow, state),
            "Net volume through each since the start.",
        ),
        (balance::rain(flow, state), "What becomes of the rain."),
        (
            seepage_faces(solution, state),
            "Where water leaves into the open air: elevations, to within one element.",
        ),
    ];
    for (table, caption) in tables {
        table.inspect(|table| _ = report.table(table, caption));
    }
}

pub(super) fn totals(solution: &Solution, state: &State) -> Facts {
    let (flow, history) = (&solution.flow, History::of(solution));
    let rate = |discharge| format!("{} {}", significant(discharge, 4), flow_unit(flow));
    let mut facts = Facts::new();
    if let Some((history, moment)) = history.as_ref().zip(state.moment) {
        let stored = format!("{} {}", significant(moment.stored, 4), volume_unit(flow));
        facts
            .add("Time", history.time(moment.time))
            .add("Stored since the start", stored);
    } else {
        facts.add("Discharge", rate(state.discharge));
        if let Some(without) = state.baseline_discharge {
            facts.add("Without a wraparound", rate(without));
        }
    }
    facts
        .add("Mass balance", significant(state.mass_balance, 2))
        .add("Nodes", count(flow.mesh().independent_nodes()));
    facts
}

/// The extent of each seepage face; `None` if there is none.
pub(super) fn seepage_faces(Solution { flow, .. }: &Solution, state: &State) -> Option<Listing> {
    let size = match balance::is_per_metre(flow) {
        true => "Length (m)",
        false => "Area (m²)",
    };
    let mut table = Listing::new(["Seepage face on", "Bottom (m)", "Top (m)", size]);
    for face in &state.seepage_faces {
        let [bottom, top] = [face.bottom, face.top].map(|elevation| fixed(elevation, 3));
        table.row([&face.boundary, &bottom, &top, &significant(face.area, 3)]);
    }
    (!table.is_empty()).then_some(table)
}

fn add_method(report: &mut Report, solution: &Solution) {
    let (mesh, work) = (solution.flow.mesh(), solution.flow.work());
    let elements = match mesh.is_plane() {
        true => format!("{} triangles", count(mesh.tetrahedra().len() / 3)),
        false => format!("{} tetrahedra", count(mesh.tetrahedra().len())),
    };
    let mut facts = Facts::new();
    facts
        .add("Elements", elements)
        .add("Refinement", plain(solution.refine))
        .add("Newton steps", count(work.newton_steps));
    if !solution.history.is_empty() {
        facts.add("Time steps", count(work.time_steps));
    }
    report
        .section("Method and assumptions")
        .list(inputs::assumptions(&solution.model))
        .facts(&facts);
}
