//! Which instruments have gone wrong, and since when.

mod changes;
pub(super) mod later;
mod misfits;
pub(super) mod spikes;

use nalgebra::DVector;
use rayon::prelude::*;

use super::outcome::Flag;
use super::track::Trace;
use super::weights::{Scene, Weights};
use crate::median;

/// A change in an instrument is no fault unless it is more than this share of the net head,
const LEAST_CHANGE: f64 = 5e-4;
/// and more than so many times its noise, and so many times what the mesh may be out by.
const LEAST_MULTIPLE: f64 = 3.0;
/// Fewer contradicted dry readings than this, among wet ones, are slips in the logbook.
const FEWEST_DRY: usize = 3;

/// Indices are those of an instrument's readings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fault {
    pub flag: Flag,
    pub since: usize,
    /// How many readings, from the first, can still be fitted.
    pub trusted: usize,
}

impl Fault {
    fn new(flag: Flag, since: usize) -> Self {
        Self {
            flag,
            since,
            trusted: since,
        }
    }

    /// Whether a reading is among those that it is about.
    pub fn covers(self, reading: usize) -> bool {
        match self.flag {
            Flag::Spike => reading == self.since,
            _ => reading >= self.trusted,
        }
    }
}

/// The least that counts as a change in an instrument with this noise.
fn least_change(trace: &Trace, noise: f64) -> f64 {
    LEAST_CHANGE.max(LEAST_MULTIPLE * noise.max(2.0 * trace.error.shape))
}

/// The piezometers that are out by more than the whole net head, before they can lead a search astray.
pub(super) fn absurdities(scene: Scene) -> Vec<Option<Fault>> {
    let fault = |index: usize| {
        let (track, trace) = scene.pair(index);
        let wet = track.readings(track.early, false).into_iter();
        let misfit = median(wet.map(|own| (track.measured[own] - trace.intercepts[own]).abs()));
        (misfit > 1.0 && !track.instrument.is_weir()).then(|| Fault::new(Flag::Unexplained, 0))
    };
    (0..scene.tracks.len()).map(fault).collect()
}

/// Each instrument's first fault among the readings to be fitted, with the unknowns near `z`.
pub(super) fn faults(scene: Scene, z: &DVector<f64>) -> Vec<Option<Fault>> {
    let change = |index: usize| changes::first(scene, index, scene.tracks[index].early, z);
    let mut faults: Vec<_> = (0..scene.tracks.len())
        .into_par_iter()
        .map(change)
        .collect();
    for (index, flag) in misfits::find(scene, &Weights::new(scene, &faults, z)) {
        faults[index] = Some(Fault::new(flag, 0));
    }
    let weights = Weights::new(scene, &faults, z);
    for (fault, weight) in faults.iter_mut().zip(&weights.instruments) {
        let dry = &weight.contradicted;
        if let Some(&first) = dry.first()
            && (dry.len() >= FEWEST_DRY || weight.used.is_empty())
        {
            *fault = Some(Fault::new(Flag::Unexplained, first));
        }
    }
    faults
}
