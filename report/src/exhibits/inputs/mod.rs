//! What a result rests on, so that a checker can rebuild the model.

mod conditions;
mod geometry;
mod sizes;
mod soils;

use std::path::PathBuf;

use analysis::Solution;
use fem3d::Boundary;
use scenarios::model::NamedBoundary;
use scenarios::{Model, ModelFile};

use super::Drawings;
use crate::page::Report;
use crate::page::number::rounded;
pub use conditions::{changes, start, time_zero};

/// A longer input file is not printed. Its points are in the tables all the same.
const MOST_BYTES_PRINTED: usize = 40_000;

/// Starts a report on `file` with its title block. Its foot identifies each file that was read.
pub fn open(title: &str, name: &str, file: &ModelFile) -> Report {
    let mut report = Report::new(title, name);
    report
        .project(&file.presentation.project)
        .input(name, file.document().text());
    for path in other_files(file) {
        if let Ok(contents) = std::fs::read(&path) {
            report.input(
                path.file_name().unwrap_or_default().to_string_lossy(),
                contents,
            );
        }
    }
    report
}

/// The mesh file and the records that `file` names.
pub fn other_files(file: &ModelFile) -> Vec<PathBuf> {
    let mesh = file.model.mesh_file().map(PathBuf::from);
    mesh.into_iter()
        .chain(file.document().record_files())
        .collect()
}

/// The file's own model, with the wraparound of `solution`.
pub fn add_inputs(report: &mut Report, file: &ModelFile, solution: &Solution) {
    let (model, settings) = (&file.model, file.document().settings());
    report.section("Inputs");
    if !settings.is_empty() {
        report.paragraph("These values were given in place of the file's own:");
        report.list(settings);
    }
    report.facts(&sizes::facts(file, solution.length));
    Drawings::new(file, solution).add_model(report);
    conditions::add(report, file);
    soils::add(report, &model.zones);
    geometry::add(report, model);
}

/// The input file as it was written.
pub fn add_listing(report: &mut Report, file: &ModelFile) {
    let text = file.document().text();
    if text.len() <= MOST_BYTES_PRINTED {
        report.section("The input file").verbatim(text.trim());
    }
}

/// What the model takes for granted.
pub fn assumptions(model: &Model) -> Vec<&'static str> {
    let mut all = vec![
        "Darcy flow in saturated and unsaturated soil (Richards' equation), on linear elements.",
        "A surface with no boundary condition is impervious.",
        "A water level fixes the head at and below it, and is a seepage face above it. A seepage face \
         lets water out where the pressure is zero, and never lets it in.",
    ];
    let has_rain = |own: &NamedBoundary| matches!(own.condition, Boundary::Rain { .. });
    all.extend(model.boundaries.iter().any(has_rain).then_some(
        "Rain that the soil cannot take runs off at once: it neither ponds nor soaks in further down.",
    ));
    all.extend(model.is_axisymmetric().then_some(
        "The section is turned about X = 0, and flows are those through the whole ring.",
    ));
    all.extend(model.length().map(|_| {
        "The section runs straight along Z, between two impervious ends. The drawings may show only \
         the ground near the dam."
    }));
    all.extend(model.concrete().first().map(|_| {
        "Concrete is impervious, and its contact is a thin layer of more pervious soil. Darcy flow \
         leaves an open gap to its own check, and a wall does not replace a filter."
    }));
    all
}

/// A coordinate or a level. Map coordinates have more digits than other figures need.
fn coordinate(metres: f64) -> String {
    rounded(metres, 4).to_string()
}

/// The rest of the line must not part a pair.
fn pairs(all: impl IntoIterator<Item = [String; 2]>) -> String {
    let each = all
        .into_iter()
        .map(|[first, second]| format!("({first},\u{a0}{second})"));
    Vec::from_iter(each).join(" ")
}
