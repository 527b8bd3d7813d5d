//! The report of a solve.

use analysis::Solution;
use analysis::state::State;

use super::history::History;
use super::{CONTACT_GRADIENTS, Record, errors};
use crate::exhibits::{
    Drawings, checks, contact, flow_unit, inputs, probes, volume_unit, water_balance,
};
use crate::page::number::{count, fixed, percent, plain, significant};
use crate::page::{Facts, Listing, Report, Verdict};

pub(super) fn build(record: &Record, solution: &Solution, state: &State) -> Report {
    let (model, flow, history) = (&solution.model, &solution.flow, History::of(solution));
    let title = match model.wraparound {
        Some(_) => "Seepage through a dam",
        None if model.is_plane() => "Seepage through a section",
        None => "Seepage in three dimensions",
    };
    let name = record
        .file
        .document()
        .path()
        .file_name()
        .unwrap_or_default();
    let mut report = inputs::open(title, &name.to_string_lossy(), record.file);
    report.verdict(
        Verdict::Neutral,
        headline(solution, state),
        format!(
            "{} {}",
            summary(solution, state),
            checks::heave_sentence(solution)
        ),
    );
    if let Some(table) = checks::verdicts(solution, &record.file.load_cases[0].limits) {
        report.table(
            &table,
            "The criteria, with no allowance for the mesh's error.",
        );
    }
    // In a transient run, the results are those at its end.
    let mut when = String::new();
    if let Some(history) = &history {
        history.add_to(&mut report, record.file, &record.phreatic_lines);
        when = format!(" after {}", history.time(flow.time()));
    }
    let drawings = Drawings::new(record.file, solution);
    drawings.add_flow_net(report.section(format!("Flow{when}")));
    drawings.add_other_sections(&mut report);
    drawings.add_plans(&mut report);
    drawings.add_baseline_plan(&mut report);
    drawings.add_pore_pressures(&mut report, "");
    drawings.add_gradients(&mut report);
    drawings.add_mesh(&mut report);
    if let Some(along) = solution.contact() {
        contact::add(
            report.section(format!("The contact{when}")),
            solution,
            along,
            &[],
        );
    }
    checks::add(report.section("Checks"), solution);
    if !model.probes.is_empty() {
        report
            .section(format!("Probes{when}"))
            .table(&probes::table(model, state), probes::method(model));
    }
    report
        .section(format!("Water balance{when}"))
        .facts(&totals(solution, state))
        .table(
            &water_balance(&state.boundaries, flow_unit(flow)),
            "Net flow through each boundary.",
        );
    if let Some(faces) = seepage_faces(solution, state) {
        let caption = "Where water leaves into the open air: elevations, to within one element.";
        report.table(&faces, caption);
    }
    errors::add(
        report.section(format!("The mesh's error{when}")),
        solution,
        state,
    );
    inputs::add_inputs(&mut report, record.file, solution);
    add_method(&mut report, solution);
    report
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
    let size = match flow.mesh().is_plane() {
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

fn headline(solution: &Solution, state: &State) -> String {
    let rate = |rate| format!("{} {}", significant(rate, 3), flow_unit(&solution.flow));
    match History::of(solution) {
        Some(history) => {
            let [entering, leaving] = state.in_and_out().map(rate);
            let time = history.time(solution.flow.time());
            format!("After {time}, {entering} flows in and {leaving} out")
        }
        None => {
            let error = state.error.filter(|_| state.discharge > 0.0);
            let error =
                error.map(|own| format!(" ± {}", errors::percent(own.discharge / state.discharge)));
            format!(
                "Discharge {}{} in steady flow",
                rate(state.discharge),
                error.unwrap_or_default()
            )
        }
    }
}

/// What the wraparound does, or else where water seeps out; and the gradients along any concrete.
fn summary(solution: &Solution, state: &State) -> String {
    let (length, is_steady) = (plain(solution.length), solution.history.is_empty());
    let mut sentences = vec![match state.baseline_discharge {
        None => format!(
            "Water balances to a relative error of {}.",
            significant(state.mass_balance, 2)
        ),
        Some(_) if solution.length == 0.0 => "The dam has no wraparound.".to_owned(),
        Some(without) if without > 0.0 && is_steady => format!(
            "With its {length} m wraparound the dam passes {} of what it would without.",
            percent(state.discharge / without, 1)
        ),
        Some(_) => format!("The dam has a {length} m wraparound."),
    }];
    let highest = state
        .seepage_faces
        .iter()
        .max_by(|a, b| a.top.total_cmp(&b.top));
    sentences.extend(
        highest
            .filter(|_| state.baseline_discharge.is_none())
            .map(|face| {
                format!(
                    "It seeps from “{}” up to an elevation of {} m.",
                    face.boundary,
                    fixed(face.top, 2)
                )
            }),
    );
    let peaks = CONTACT_GRADIENTS
        .into_iter()
        .filter_map(|(place, _, read)| {
            let states = solution.history.iter().map(|own| &**own).chain([state]);
            let largest = states
                .filter_map(|state| read(&state.contact?))
                .reduce(f64::max)?;
            Some(format!(
                "{} {}",
                significant(largest, 3),
                place.to_lowercase()
            ))
        });
    let (peaks, when) = (
        Vec::from_iter(peaks),
        if is_steady { "" } else { " at any output time" },
    );
    sentences.extend(
        (!peaks.is_empty()).then(|| format!("Largest gradients{when}: {}.", peaks.join(", "))),
    );
    sentences.extend(errors::outcome(solution));
    sentences.join(" ")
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
