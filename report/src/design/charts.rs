//! Each criterion against the wraparound's length.

use crate::page::number::plain;
use crate::page::{Axis, Color, Figure, Pen, Xy};
use analysis::design::{Design, Evidence, Trial};
use pipeline::estimate::Surrogate;
use scenarios::Criterion;

use crate::exhibits::checks::title;

/// A chart and a caption for every criterion that can be read, those with a limit first, and for the force.
pub fn against_length(design: &Design, surrogate: &Surrogate) -> Vec<(Figure, String)> {
    let is_limited = |criterion| {
        design
            .checks
            .iter()
            .any(|check| check.limit.criterion == criterion)
    };
    let mut criteria = Criterion::ALL;
    criteria.sort_by_key(|&criterion| !is_limited(criterion));
    let captioned = |criterion| {
        let remark = if is_limited(criterion) {
            ""
        } else {
            " No limit is set on it."
        };
        (
            criterion_chart(design, criterion, surrogate),
            format!("{}{remark}", meaning(criterion)),
        )
    };
    let force = chart(design, "Water force (MN)", |trial| {
        Some(trial.contact.force / 1000.0)
    });
    let force = (
        force,
        "The net force of pore water on the wraparound.".to_owned(),
    );
    let is_read = |criterion: &Criterion| {
        let mut trials = design.cases.iter().flat_map(|evidence| &evidence.searched);
        trials.any(|trial| trial.length > 0.0 && trial.value(*criterion).is_some())
    };
    criteria
        .into_iter()
        .filter(is_read)
        .map(captioned)
        .chain([force])
        .collect()
}

fn meaning(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::GradientReduction => {
            "The least gradient reduction among the wet probes on the spillway wall."
        }
        Criterion::ContactGradient => "The largest gradient along the spillway wall.",
        Criterion::TipGradient => {
            "The largest gradient round the wraparound's tip, or under its base."
        }
        Criterion::ExitGradient => {
            "The gradient at ground level into the drain, or out at the toe."
        }
        Criterion::Heave => {
            "The least factor against heave and uplift, wherever water leaves the ground."
        }
        Criterion::Gap => "The critical shear over that in a gap which follows the concrete.",
        Criterion::Piping => "Sellmeijer's critical head over the net head.",
        Criterion::Discharge => "All the water that enters, in m³/s.",
        Criterion::CreepRatio => {
            "Bligh's creep ratio: the unweighted length of the contact over the net head. Lane's limits do not apply to it."
        }
    }
}

fn criterion_chart(design: &Design, criterion: Criterion, surrogate: &Surrogate) -> Figure {
    let mut figure = chart(design, title(criterion), |trial| trial.value(criterion));
    for Evidence { case, .. } in &design.cases {
        if criterion == Criterion::GradientReduction {
            let reductions = (1..200).map(|i| f64::from(i) / 200.0);
            let estimate =
                |reduction| Some([surrogate.estimate(case, reduction).ok()?.value, reduction]);
            let estimates: Vec<Xy> = reductions.filter_map(estimate).collect();
            if !estimates.is_empty() {
                figure.line(
                    "Surrogate",
                    estimates,
                    Pen::solid(Color::PURPLE).width(2.6).dashed(),
                );
            }
        }
        if let Some(limit) = case.limit(criterion) {
            figure.horizontal("Limit", limit.value, Pen::LIMIT);
        }
    }
    figure
}

/// One quantity of every load case, on both meshes.
fn chart(design: &Design, quantity: &str, read: impl Fn(&Trial) -> Option<f64>) -> Figure {
    let across = Axis::linear("Wraparound length (m)").including(0.0);
    let mut figure = Figure::chart(across, Axis::linear(quantity).including(0.0));
    let points = |tried: &[Trial]| -> Vec<Xy> {
        tried
            .iter()
            .filter_map(|trial| Some([trial.length, read(trial)?]))
            .collect()
    };
    for (index, evidence) in design.cases.iter().enumerate() {
        let name = if design.cases.len() > 1 {
            &evidence.case.name
        } else {
            "Search mesh"
        };
        figure.line(
            name,
            points(&evidence.searched),
            Pen::solid(Color::series(index)),
        );
    }
    for evidence in &design.cases {
        figure.dots("Finer mesh", points(&evidence.confirmed), Color::INK);
    }
    figure.vertical(
        &format!("{} m", plain(design.length)),
        design.length,
        Pen::thin(Color::GREY),
    );
    figure
}
