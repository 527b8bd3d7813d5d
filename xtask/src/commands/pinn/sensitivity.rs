//! The paper's Table 1: the explicit strategy's sampling density against its threshold.

use std::fmt::{self, Display};

use pinn2d::{PaperRecipe, RectangularDam};
use report::page::Table;
use report::page::number::{fixed, optional};
use serde::Serialize;

use super::run::{Job, Run};

const DENSITIES: [usize; 4] = [10, 30, 50, 70];
const THRESHOLDS: [f64; 3] = [1e-4, 1e-5, 1e-6];
/// The paper's relative L2 against Dupuit on case 1, a row to a density.
const PUBLISHED: [[f64; 3]; 4] = [
    [2.02e-2, 7.92e-3, 2.07e-2],
    [1.96e-2, 7.64e-3, 1.79e-2],
    [1.12e-2, 4.45e-3, 1.44e-2],
    [1.07e-2, 4.28e-3, 1.02e-2],
];

#[derive(Serialize)]
pub struct Sensitivity {
    runs: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    density: usize,
    epsilon: f64,
    relative_l2: f64,
    from_dupuit: f64,
    published: Option<f64>,
    seconds: f64,
}

fn settings() -> impl Iterator<Item = (usize, f64)> {
    DENSITIES
        .into_iter()
        .flat_map(|density| THRESHOLDS.map(|epsilon| (density, epsilon)))
}

impl Sensitivity {
    /// `job` at every density and threshold.
    pub fn jobs(job: &Job) -> Vec<Job> {
        let vary = |(density, epsilon)| Job {
            paper: job.paper.clone().map(|recipe| PaperRecipe {
                density,
                epsilon,
                ..recipe
            }),
            ..*job
        };
        settings().map(vary).collect()
    }

    /// From the runs of [`Self::jobs`].
    pub fn new(runs: &[Run]) -> Self {
        let entries = settings().zip(runs).zip(PUBLISHED.as_flattened());
        let runs = entries.map(|(((density, epsilon), run), &published)| Entry {
            density,
            epsilon,
            relative_l2: run.score.relative_l2,
            from_dupuit: run.from_dupuit.relative_l2,
            published: (run.dam == RectangularDam::CASES[0]).then_some(published),
            seconds: run.seconds,
        });
        Self {
            runs: runs.collect(),
        }
    }
}

impl Display for Sensitivity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new([
            "Density",
            "Threshold",
            "Against exact",
            "Against Dupuit",
            "Paper's, against Dupuit",
            "Seconds",
        ]);
        for entry in &self.runs {
            table.row([
                entry.density.to_string(),
                format!("{:.0e}", entry.epsilon),
                format!("{:.2e}", entry.relative_l2),
                format!("{:.2e}", entry.from_dupuit),
                optional(entry.published, |error| format!("{error:.2e}")),
                fixed(entry.seconds, 1),
            ]);
        }
        write!(
            f,
            "Table 1. Relative L2 error of the explicit strategy's surface\n\n{table}"
        )
    }
}
