//! The box at the head of a solve's report.

use analysis::Solution;
use analysis::state::State;

use super::history::History;
use super::{CONTACT_GRADIENTS, Record, errors};
use crate::exhibits::{cases, checks, flow_unit};
use crate::page::number::{fixed, percent, plain, significant};
use crate::page::{Report, Verdict};

/// `failed` are the other load cases that miss a limit, or have no solution.
pub(super) fn add(
    report: &mut Report,
    record: &Record,
    solution: &Solution,
    state: &State,
    failed: &[String],
) {
    let (history, highlight) = (History::of(solution), record.highlight.as_ref());
    let headline = match &history {
        Some(history) => history.headline(highlight),
        None => discharge(solution, state),
    };
    let mut sentences = Vec::from_iter(highlight.and_then(|own| own.drawdown_sentence()));
    let rain = history.and_then(|own| own.rain_sentence());
    sentences.extend(rain.filter(|own| *own != headline).map(|own| own + "."));
    sentences.extend([summary(solution, state), checks::heave_sentence(solution)]);

    let base = &record.file.load_cases[0];
    let own = (!cases::meets_limits(base, solution)).then_some(&base.name);
    let failed = Vec::from_iter(
        own.into_iter()
            .chain(failed)
            .map(|name| format!("“{name}”")),
    );
    sentences.extend(match (&failed[..], record.file.load_cases.len()) {
        ([], _) => None,
        (_, 1) => Some("Not every limit is met.".to_owned()),
        _ => Some(format!(
            "Not every load case passes: see {}.",
            failed.join(", ")
        )),
    });
    // A pass is for a design to give, since that allows for the mesh's error.
    let verdict = if failed.is_empty() {
        Verdict::Neutral
    } else {
        Verdict::Fail
    };
    report.verdict(verdict, headline, sentences.join(" "));
}

fn discharge(solution: &Solution, state: &State) -> String {
    let error = state.error.filter(|_| state.discharge > 0.0);
    let error = error
        .map_or_default(|own| format!(" ± {}", errors::percent(own.discharge / state.discharge)));
    let (rate, unit) = (significant(state.discharge, 3), flow_unit(&solution.flow));
    format!("Discharge {rate} {unit}{error} in steady flow")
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
    let subject = if is_steady { "It" } else { "At the end it" };
    let highest = state
        .seepage_faces
        .iter()
        .max_by(|a, b| a.top.total_cmp(&b.top));
    sentences.extend(
        highest
            .filter(|_| state.baseline_discharge.is_none())
            .map(|face| {
                format!(
                    "{subject} seeps from “{}” up to an elevation of {} m.",
                    face.boundary,
                    fixed(face.top, 2)
                )
            }),
    );
    let peaks = CONTACT_GRADIENTS
        .into_iter()
        .enumerate()
        .filter_map(|(index, (place, _))| {
            let states = solution.history.iter().map(|own| &**own).chain([state]);
            let largest = states
                .filter_map(|state| state.contact?.gradients()[index])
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
