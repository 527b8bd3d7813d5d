//! Training several networks under one count.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use pinn2d::{PaperRecipe, PinnError, RectangularDam, Strategy};
use progress::{Cancelled, Progress, Tally};
use rayon::prelude::*;

use super::PinnRun;

/// What to train. Without `paper`, the recipe is the default one.
pub(super) struct Job {
    pub dam: RectangularDam,
    pub strategy: Strategy,
    pub seed: u64,
    pub paper: Option<PaperRecipe>,
}

/// The paper's recipe counts its steps. The default one cannot foresee them, and counts as one.
pub(super) fn train_all(jobs: &[Job], progress: &Progress) -> Result<Vec<PinnRun>, Cancelled> {
    let size = |job: &Job| job.paper.as_ref().map_or(1, |recipe| recipe.steps);
    let tally = Arc::new(Tally::start(
        progress,
        "Training",
        jobs.iter().map(size).sum(),
    )?);
    // A thread that waited inside one run would start on another, and spoil the first one's timing.
    if jobs.iter().any(|job| job.paper.is_some()) {
        jobs.iter().map(|job| job.train(&tally)).collect()
    } else {
        jobs.par_iter().map(|job| job.train(&tally)).collect()
    }
}

impl Job {
    fn train(&self, tally: &Arc<Tally>) -> Result<PinnRun, Cancelled> {
        let Self {
            dam,
            strategy,
            seed,
            ..
        } = *self;
        let start = Instant::now();
        let solution = match &self.paper {
            Some(recipe) => recipe.train(&dam, strategy, seed, &adding(tally, 1))?,
            None => {
                let solution = match pinn2d::train(&dam, strategy, seed, &adding(tally, 0)) {
                    Ok(solution) => solution,
                    Err(PinnError::NotConverged(best)) => *best,
                    Err(PinnError::Cancelled(cancelled)) => return Err(cancelled),
                };
                tally.add(1)?;
                solution
            }
        };
        Ok(PinnRun::new(self, solution, start.elapsed().as_secs_f64()))
    }
}

/// Adds `count` to the tally at each step of an optimiser.
fn adding(tally: &Arc<Tally>, count: usize) -> Progress {
    let tally = Arc::clone(tally);
    Progress::new(move |_| match tally.add(count) {
        Ok(()) => ControlFlow::Continue(()),
        Err(Cancelled) => ControlFlow::Break(()),
    })
}
