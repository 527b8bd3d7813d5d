//! An instrument that starts to drift, jumps or sticks.
//!
//! Each is judged on its own record, apart from any offset and gain, so that neither the mesh's
//! error nor a wrong soil can pass for a fault.

use meshing::extent;
use nalgebra::DVector;

use super::{Fault, least_change, spikes};
use crate::calibrate::noise::{FEWEST_FOR_MEMORY, Noise, Scatter};
use crate::calibrate::outcome::Flag;
use crate::calibrate::weights::Scene;
use crate::median;

/// The deviance that a change must gain over the likeliest noise without it.
const PRICE: f64 = 12.0;
/// So many onsets are tried at a time, and then those round the best.
const ONSETS: usize = 160;
/// A drift starts from nothing, so this many of the first readings are as good as sound.
const SOUND_AT_FIRST: usize = 5;
/// The shortest run of equal readings that is taken as stuck.
const SHORTEST_RUN: usize = 5;

/// The first change in an instrument's readings before `end`.
pub(super) fn first(scene: Scene, index: usize, end: usize, z: &DVector<f64>) -> Option<Fault> {
    let (track, trace) = scene.pair(index);
    let wet = track.readings(end, false);
    let mut fault = repeats(scene, index, &wet, z);
    let mut readings = spikes::without(track, trace, z, wet);
    loop {
        readings.retain(|&own| fault.is_none_or(|fault| own < fault.since));
        match departure(scene, index, &readings, z) {
            Some(earlier) => fault = Some(earlier),
            None => return fault,
        }
    }
}

/// The first long run of one value while the model says that the reading should have moved.
fn repeats(scene: Scene, index: usize, readings: &[usize], z: &DVector<f64>) -> Option<Fault> {
    let (track, trace) = scene.pair(index);
    let (measured, computed) = (&track.measured, trace.at(z));
    let runs = Vec::from_iter(readings.chunk_by(|&a, &b| measured[a] == measured[b]));
    let range = |values: &DVector<f64>, among: &[usize]| {
        let [low, high] = extent(among.iter().map(|&own| values[own]));
        high - low
    };
    // A weekly reading may have been copied into every day's row.
    let usual = if runs.len() > 2 {
        median(runs.iter().map(|run| run.len() as f64))
    } else {
        1.0
    };
    let is_stuck = |run: &&&[usize]| {
        if run.len() < SHORTEST_RUN.max(3 * usual as usize) {
            return false;
        }
        let before = &readings[..readings.partition_point(|&own| own <= run[0])];
        let gain = match before.len() < FEWEST_FOR_MEMORY {
            true => 1.0,
            false => (range(measured, before) / range(&computed, before)).min(1.0),
        };
        let noise = track.resolution.max(track.noise.unwrap_or(0.0));
        gain * range(&computed, run) > least_change(trace, noise)
    };
    (runs.iter().find(is_stuck)).map(|run| Fault::new(Flag::Stuck, run[0]))
}

/// How a fault would show in the residuals, from one of them on.
#[derive(Clone, Copy)]
struct Change {
    flag: Flag,
    onset: usize,
}

impl Change {
    fn shape(self, times: &[f64], computed: &DVector<f64>) -> DVector<f64> {
        let (before, last) = (self.onset - 1, times.len() - 1);
        let span = (times[last] - times[before]).max(f64::MIN_POSITIVE);
        DVector::from_fn(times.len(), |place, _| match self.flag {
            _ if place < self.onset => 0.0,
            Flag::Drift => (times[place] - times[before]) / span,
            Flag::Stuck => computed[before] - computed[place],
            _ => 1.0,
        })
    }
}

/// The likeliest change, if it is both too likely for noise and large enough to matter.
fn departure(scene: Scene, index: usize, readings: &[usize], z: &DVector<f64>) -> Option<Fault> {
    if readings.len() < FEWEST_FOR_MEMORY {
        return None;
    }
    let (track, trace) = scene.pair(index);
    let (scatter, computed) = (
        scene.scatter(index, readings, z),
        trace.at(z).select_rows(readings),
    );
    let with = |noise: Noise| {
        let (change, fault) = likeliest(&scatter, noise, &computed);
        let (noise, deviance) = scatter.noise(Some(&fault));
        (change, fault, noise, deviance)
    };
    let (change, fault, noise, deviance) = match with(Noise::default()) {
        (_, _, noise, _) if noise.lasting > 0.0 => with(noise),
        white => white,
    };
    let least = least_change(trace, noise.sd.max(track.noise.unwrap_or(0.0)));
    if fault.amax() <= least || scatter.noise(None).1 - deviance <= PRICE {
        return None;
    }
    // An instrument whose response has changed, but not ceased, is not stuck.
    let share = fault.amax() / change.shape(&scatter.times, &computed).amax();
    let is_ceased = share > 0.6 && fault.dot(&change.shape(&scatter.times, &computed)) > 0.0;
    let since = readings[change.onset];
    Some(match change.flag {
        Flag::Stuck if !is_ceased => Fault::new(Flag::Unexplained, since),
        Flag::Drift => Fault {
            trusted: since.max(readings[SOUND_AT_FIRST]),
            ..Fault::new(Flag::Drift, since)
        },
        flag => Fault::new(flag, since),
    })
}

/// The change that explains most under this noise, and what it adds to each residual.
fn likeliest(scatter: &Scatter, noise: Noise, computed: &DVector<f64>) -> (Change, DVector<f64>) {
    let (whitened, count) = (scatter.whitened(noise), scatter.times.len());
    let (mut onsets, mut stride) = (1..count - 1, count.div_ceil(ONSETS));
    loop {
        let changes = (onsets.step_by(stride)).flat_map(|onset| {
            [Flag::Drift, Flag::Stuck, Flag::Jump].map(|flag| Change { flag, onset })
        });
        let judged =
            changes.map(|own| (own, whitened.explain(own.shape(&scatter.times, computed))));
        let (best, (size, _)) =
            (judged.max_by(|a, b| a.1.1.total_cmp(&b.1.1))).expect("there are onsets");
        if stride == 1 {
            return (best, size * best.shape(&scatter.times, computed));
        }
        onsets = best.onset.saturating_sub(stride).max(1)..(best.onset + stride).min(count - 1);
        stride = stride.div_ceil(ONSETS / 8);
    }
}
