//! The tables, and the parts of the report, that dams and models share.

use std::borrow::Cow;
use std::path::Path;

use report::page::number::{count, fixed, plain, significant};
use report::page::{Facts, Report, Table, Verdict};

use super::{Job, Solved};
use crate::exhibits::{flow_unit, volume_unit, water_balance};

pub fn totals(
    Solved {
        flow,
        state,
        history,
    }: &Solved,
) -> Facts {
    let rate = |discharge| format!("{} {}", significant(discharge, 4), flow_unit(flow));
    let mut facts = Facts::new();
    if let Some((history, moment)) = history.as_ref().zip(state.moment) {
        let stored = format!("{} {}", significant(moment.stored, 4), volume_unit(flow));
        facts
            .add("Time", history.time(moment.time))
            .add("Stored since the start", stored);
    } else {
        facts.add("Discharge", rate(state.discharge));
        if let Some(dam) = &state.dam {
            facts.add("Without a wraparound", rate(dam.baseline_discharge));
        }
    }
    facts
        .add("Mass balance", significant(state.mass_balance, 2))
        .add("Nodes", count(flow.mesh().independent_nodes()));
    facts
}

/// The extent of each seepage face; `None` if there is none.
pub fn seepage_faces(Solved { flow, state, .. }: &Solved) -> Option<Table> {
    let size = match flow.mesh().is_plane() {
        true => "Length (m)",
        false => "Area (m²)",
    };
    let mut table = Table::new(["Seepage face on", "Bottom (m)", "Top (m)", size]);
    for face in &state.seepage_faces {
        let [bottom, top] = [face.bottom, face.top].map(|elevation| fixed(elevation, 3));
        table.row([&face.boundary, &bottom, &top, &significant(face.area, 3)]);
    }
    (!table.is_empty()).then_some(table)
}

/// Starts a report with the discharge, which `detail` qualifies.
pub fn open(job: Job, title: &str, solved: &Solved, detail: &str) -> Report {
    let (name, flow) = (file_name(job.document.path()), &solved.flow);
    let rate = |rate| format!("{} {}", significant(rate, 3), flow_unit(flow));
    let headline = match &solved.history {
        Some(history) => {
            let [entering, leaving] = solved.state.in_and_out().map(rate);
            let time = history.time(flow.time());
            format!("After {time}, {entering} flows in and {leaving} out")
        }
        None => format!("Discharge {} in steady flow", rate(flow.discharge())),
    };
    let mut report = Report::new(title, name.clone());
    report
        .input(name, job.document.text())
        .verdict(Verdict::Neutral, headline, detail);
    report
}

pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// A heading for results that, in a transient run, are those at its end.
pub fn heading(subject: &str, solved: &Solved) -> String {
    match &solved.history {
        Some(history) => format!("{subject} after {}", history.time(solved.flow.time())),
        None => subject.to_owned(),
    }
}

pub fn add_water_balance(report: &mut Report, solved: &Solved) {
    report
        .section(heading("Water balance", solved))
        .facts(&totals(solved))
        .table(
            &water_balance(&solved.flow),
            "Net flow through each boundary.",
        );
    if let Some(faces) = seepage_faces(solved) {
        let caption = "Where water leaves into the open air: elevations, to within one element.";
        report.table(&faces, caption);
    }
}

pub fn add_method(report: &mut Report, job: Job, solved: &Solved, assumptions: &[&str]) {
    let (mesh, work) = (solved.flow.mesh(), solved.flow.work());
    let elements = match mesh.is_plane() {
        true => format!("{} triangles", count(mesh.tetrahedra().len() / 3)),
        false => format!("{} tetrahedra", count(mesh.tetrahedra().len())),
    };
    let mut facts = Facts::new();
    facts
        .add("Elements", elements)
        .add("Refinement", plain(job.refine))
        .add("Newton steps", count(work.newton_steps));
    if solved.history.is_some() {
        facts.add("Time steps", count(work.time_steps));
    }
    report
        .section("Method and assumptions")
        .list(assumptions.iter().copied())
        .facts(&facts)
        .paragraph(
            "These results are from one mesh. To see how much they depend on it, solve again with \
             a finer one.",
        );
}
