//! The charts of spreads, shares and lengths.

use analysis::risk::{AtLength, CaseRisk, Ranking, Risk, Spread};
use scenarios::Criterion;

use super::Text;
use crate::exhibits::checks::title;
use crate::page::number::plain;
use crate::page::{Axis, Bar, Color, Figure, Pen};

/// More points than this add nothing to a curve.
const MOST_POINTS: usize = 200;
const MOST_BARS: usize = 12;

/// The share of samples below each value of a criterion, in each load case, with its limits.
pub(super) fn distribution(risk: &Risk, criterion: Criterion) -> Option<Figure> {
    fn spread(case: &CaseRisk, criterion: Criterion) -> Option<&Spread> {
        let mut quantities = case.quantities.iter();
        quantities.find_map(|(name, own)| (name == criterion.key()).then_some(own))
    }
    let cases = || {
        risk.cases
            .iter()
            .enumerate()
            .filter_map(|(index, case)| Some((index, case, spread(case, criterion)?)))
    };
    let label = match Text(risk).unit(criterion.key()) {
        "" => title(criterion).to_owned(),
        unit => format!("{} ({unit})", title(criterion)),
    };
    let is_wide = cases().any(|(.., own)| own.p95 > 5.0 * own.p05)
        && cases().all(|(.., own)| own.values[0] > 0.0);
    let across = if is_wide {
        Axis::log(label)
    } else {
        Axis::linear(label)
    };
    let mut figure = Figure::chart(
        across,
        Axis::linear("Share of samples below").range(0.0, 1.0),
    );
    for (index, case, Spread { values, .. }) in cases() {
        let (last, name) = (
            values.len() - 1,
            if risk.cases.len() > 1 { &case.name } else { "" },
        );
        let ranks = (0..last)
            .step_by(values.len().div_ceil(MOST_POINTS))
            .chain([last]);
        let points = ranks.map(|rank| [values[rank], (rank as f64 + 0.5) / values.len() as f64]);
        figure.line(name, points, Pen::solid(Color::series(index)));
        for (limit, _) in case
            .limits
            .iter()
            .filter(|(own, _)| own.criterion == criterion)
        {
            figure.vertical("Limit", limit.value, Pen::LIMIT);
        }
    }
    cases().next().map(|_| figure)
}

pub(super) fn shares(ranking: &Ranking) -> Figure {
    let bars = ranking.shares.iter().take(MOST_BARS).map(|own| Bar {
        name: own.path.clone(),
        value: 100.0 * own.share,
        spread: 0.0,
    });
    Figure::bars("Share of the variance (%)", bars)
}

/// With a line at the wraparound's `own` length.
pub(super) fn against_length(lengths: &[AtLength], own: f64) -> Figure {
    let across = Axis::linear("Wraparound length (m)").including(0.0);
    let mut figure = Figure::chart(across, Axis::linear("Probability of a miss").including(0.0));
    let edge = |end: usize| {
        lengths
            .iter()
            .map(move |own| [own.length, own.probability.interval[end]])
    };
    let seen = lengths.iter().filter(|own| own.probability.misses > 0);
    let points = seen.map(|own| [own.length, own.probability.value]);
    figure
        .band("95% interval", edge(0).chain(edge(1).rev()), Color::WATER)
        .line("", points.clone(), Pen::solid(Color::BLUE))
        .dots("Estimate", points, Color::BLUE)
        .vertical(&format!("{} m", plain(own)), own, Pen::thin(Color::GREY));
    figure
}

pub(super) const LENGTHS: &str = "The probability of missing any limit against the wraparound's length. Every length has the \
    same few samples, so the intervals are wider than the answer's. Where none missed, only the interval is drawn.";
