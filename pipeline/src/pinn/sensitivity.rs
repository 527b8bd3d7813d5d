//! The paper's Table 1: the explicit strategy's sampling density against its threshold.

use pinn2d::{RectangularDam, Strategy};
use progress::Progress;
use serde::Serialize;

use super::job::{Job, train_all};
use super::{PaperSettings, PinnRunError};

const DENSITIES: [usize; 4] = [10, 30, 50, 70];
const THRESHOLDS: [f64; 3] = [1e-4, 1e-5, 1e-6];
/// The paper's relative L2 against Dupuit on case 1, a row to a density.
const PUBLISHED: [[f64; 3]; 4] = [
    [2.02e-2, 7.92e-3, 2.07e-2],
    [1.96e-2, 7.64e-3, 1.79e-2],
    [1.12e-2, 4.45e-3, 1.44e-2],
    [1.07e-2, 4.28e-3, 1.02e-2],
];

/// The paper's Table 1: its explicit strategy at four densities and three thresholds.
#[derive(Debug, Serialize)]
pub struct Sensitivity {
    /// By density, and then by threshold.
    pub runs: Vec<SensitivityRun>,
}

/// One entry of [`Sensitivity`]. Errors are the surface's relative L2.
#[derive(Debug, Serialize)]
pub struct SensitivityRun {
    /// The sampling density of the candidates.
    pub density: usize,
    /// The threshold.
    pub epsilon: f64,
    /// Whether the run passed its own check.
    pub converged: bool,
    /// Against the exact surface.
    pub relative_l2: f64,
    /// Against Dupuit's parabola.
    pub from_dupuit: f64,
    /// The paper's own against that parabola, which it gives for case 1.
    pub published: Option<f64>,
    /// The time that training took.
    pub seconds: f64,
}

fn settings() -> impl Iterator<Item = (usize, f64)> {
    DENSITIES
        .into_iter()
        .flat_map(|density| THRESHOLDS.map(|epsilon| (density, epsilon)))
}

impl Sensitivity {
    /// Trains the twelve networks, each for the paper's number of steps unless `steps` is given.
    pub fn of(
        dam: RectangularDam,
        seed: u64,
        steps: Option<usize>,
        progress: &Progress,
    ) -> Result<Self, PinnRunError> {
        let job = |(density, epsilon)| {
            let paper = PaperSettings {
                steps,
                density: Some(density),
                epsilon: Some(epsilon),
            };
            Ok(Job {
                dam,
                strategy: Strategy::Explicit,
                seed,
                paper: Some(paper.recipe(&dam)?),
            })
        };
        let jobs: Result<Vec<_>, PinnRunError> = settings().map(job).collect();
        let runs = train_all(&jobs?, progress)?;
        let entries = settings().zip(runs).zip(PUBLISHED.as_flattened());
        let runs = entries.map(|(((density, epsilon), run), &published)| SensitivityRun {
            density,
            epsilon,
            converged: run.converged,
            relative_l2: run.score.relative_l2,
            from_dupuit: run.from_dupuit.relative_l2,
            published: (run.dam == RectangularDam::CASES[0]).then_some(published),
            seconds: run.seconds,
        });
        Ok(Self {
            runs: runs.collect(),
        })
    }
}
