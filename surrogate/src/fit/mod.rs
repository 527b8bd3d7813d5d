//! Fitting one network to one set of rows.

mod batch;
mod objective;
mod optimise;
mod rise;

use std::time::Instant;

use nn::{Architecture, Iterate, Network, Stop};
use progress::{Cancelled, Tally};
use rayon::prelude::*;

pub(crate) use batch::{TILE_ROWS, loss_and_gradient};
use objective::Objective;

use crate::encoding::Encoding;
use crate::{Optimiser, Recipe, Samples, Scores};

/// One dam in this many is held back to choose the weights to keep.
const VALIDATION_FOLDS: usize = 10;
/// Each snapshot comes this many times later than the one before.
const SNAPSHOT_RATIO: f64 = 1.1;

/// A network with the encoding that it was fitted through.
pub(crate) struct Fit {
    pub encoding: Encoding,
    pub network: Network<f32>,
    pub stop: Stop,
    pub iterations: usize,
    /// The step whose weights `network` has.
    pub kept_iteration: usize,
    pub seconds: f64,
    snapshots: Vec<Snapshot>,
}

struct Snapshot {
    iteration: usize,
    seconds: f64,
    network: Network<f32>,
}

/// The errors at one moment of a fit.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Checkpoint {
    /// The steps taken.
    pub iteration: usize,
    /// The time since the fit began.
    pub seconds: f64,
    /// On the training rows.
    pub train_rmse: f64,
    /// On the test rows.
    pub test_rmse: f64,
}

impl Fit {
    /// Counts itself among `fits`, and asks at every step whether to go on.
    pub fn new(samples: &Samples, recipe: &Recipe, fits: &Tally) -> Result<Self, Cancelled> {
        let clock = Instant::now();
        let validates = recipe.optimiser == Optimiser::LmLbfgs && samples.group_count() > 1;
        let parts = validates.then(|| samples.fold(0, VALIDATION_FOLDS, recipe.seed));
        let encoding = Encoding::fit(samples, recipe.scaling);
        let architecture = recipe.architecture(encoding.width());
        let fitted = parts.as_ref().map_or(samples, |(fitted, _)| fitted);
        let objective = Objective::new(fitted, &encoding, recipe);

        let mut snapshots = Vec::new();
        let end = optimise::minimise(&objective, recipe, |step| {
            let last = snapshots.last().map_or(0, |last: &Snapshot| last.iteration);
            if step.iteration as f64 >= SNAPSHOT_RATIO * last as f64 {
                snapshots.push(Snapshot::new(&architecture, step, clock));
            }
            fits.check()
        })?;
        snapshots.retain(|snapshot| snapshot.iteration < end.iterations);
        snapshots.push(Snapshot::new(&architecture, end.iterate(), clock));

        let kept = match &parts {
            Some((_, held)) => {
                let errors = match encoding.is_target_logarithmic() {
                    true => errors_of(&encoding, &snapshots, held, f64::ln),
                    false => errors(&encoding, &snapshots, held),
                };
                (0..errors.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b]))
            }
            None => None,
        };
        let kept = &snapshots[kept.unwrap_or(snapshots.len() - 1)];
        fits.add(1)?;
        Ok(Self {
            encoding,
            network: kept.network.clone(),
            stop: end.stop,
            iterations: end.iterations,
            kept_iteration: kept.iteration,
            seconds: clock.elapsed().as_secs_f64(),
            snapshots,
        })
    }

    /// The targets for row-major `rows`.
    pub fn predict(&self, rows: &[f64]) -> Vec<f64> {
        decode(
            &self.encoding,
            &self.network,
            rows,
            &self.encoding.inputs(rows),
        )
    }

    pub fn score(&self, samples: &Samples) -> Scores {
        Scores::new(samples.targets(), &self.predict(samples.inputs()))
    }

    pub fn history(&self, train: &Samples, test: &Samples) -> Vec<Checkpoint> {
        let [train, test] = [train, test].map(|rows| errors(&self.encoding, &self.snapshots, rows));
        let moments = self.snapshots.iter().zip(train).zip(test);
        moments
            .map(
                |(
                    (
                        &Snapshot {
                            iteration, seconds, ..
                        },
                        train_rmse,
                    ),
                    test_rmse,
                )| Checkpoint {
                    iteration,
                    seconds,
                    train_rmse,
                    test_rmse,
                },
            )
            .collect()
    }
}

impl Snapshot {
    fn new(architecture: &Architecture, step: Iterate<'_>, clock: Instant) -> Self {
        Self {
            iteration: step.iteration,
            seconds: clock.elapsed().as_secs_f64(),
            network: Network::new(architecture.clone(), step.parameters),
        }
    }
}

/// Each snapshot's RMSE on `samples`.
fn errors(encoding: &Encoding, snapshots: &[Snapshot], samples: &Samples) -> Vec<f64> {
    errors_of(encoding, snapshots, samples, |target| target)
}

/// The same in a `measure` of the target.
fn errors_of(
    encoding: &Encoding,
    snapshots: &[Snapshot],
    samples: &Samples,
    measure: fn(f64) -> f64,
) -> Vec<f64> {
    let inputs = encoding.inputs(samples.inputs());
    let measured = |targets: &[f64]| Vec::from_iter(targets.iter().copied().map(measure));
    let truth = measured(samples.targets());
    let rmse = |snapshot: &Snapshot| {
        let predicted = decode(encoding, &snapshot.network, samples.inputs(), &inputs);
        Scores::new(&truth, &measured(&predicted)).rmse
    };
    snapshots.par_iter().map(rmse).collect()
}

fn decode(encoding: &Encoding, network: &Network<f32>, rows: &[f64], inputs: &[f32]) -> Vec<f64> {
    let rows = rows
        .chunks(encoding.features())
        .zip(batch::outputs(network, inputs));
    rows.map(|(row, output)| encoding.target(row, output))
        .collect()
}
