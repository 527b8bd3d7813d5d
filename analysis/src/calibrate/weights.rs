//! Which readings count, and for how much, given how well they can be matched.

use nalgebra::DVector;
use rayon::prelude::*;

use super::dry::Bound;
use super::judge::{Fault, spikes};
use super::noise::{Noise, Scatter};
use super::outcome::Posterior;
use super::regression::{Candidates, Evidence, Normal, PLAUSIBLE};
use super::track::{Trace, Track};
use crate::median;

/// The noise of instruments that have none stated, and too few readings to show any.
const ASSUMED_NOISE: f64 = 0.01;
/// A dry reading is wrong if the head is expected so many standard deviations above the tip.
const CONTRADICTION: f64 = 4.0;

/// The readings, and what the model gives for them.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub tracks: &'a [Track<'a>],
    pub traces: &'a [Trace],
    /// The size of the offsets that even a perfect model may have, on its mesh.
    pub floor: f64,
}

#[derive(Clone)]
pub(super) struct Weights {
    pub instruments: Vec<Weight>,
    /// The size of the offsets that the model's imperfection adds.
    pub imperfection: f64,
    /// Where the unknowns were taken to be.
    near: DVector<f64>,
}

/// Indices are those of an instrument's readings.
#[derive(Clone)]
pub(super) struct Weight {
    pub used: Vec<usize>,
    pub noise: Noise,
    pub is_noise_assumed: bool,
    /// The dry readings that are believed, and those that cannot be.
    pub dry: Vec<usize>,
    pub contradicted: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub fn pair(self, index: usize) -> (&'a Track<'a>, &'a Trace) {
        (&self.tracks[index], &self.traces[index])
    }

    /// The scatter of some of an instrument's readings about the model at `z`.
    pub fn scatter(self, index: usize, readings: &[usize], z: &DVector<f64>) -> Scatter {
        let (track, trace) = self.pair(index);
        let [measured, computed] =
            [&track.measured, &trace.at(z)].map(|all| all.select_rows(readings));
        Scatter::new(track.times_of(readings), measured, computed)
    }
}

impl Weights {
    /// Leaves out what follows each instrument's fault. The noise is first judged at `z`, and then
    /// where that leads.
    pub fn new(scene: Scene, faults: &[Option<Fault>], z: &DVector<f64>) -> Self {
        let first = Self::near(scene, faults, z.clone());
        Self::near(scene, faults, first.posterior(scene).mean)
    }

    fn near(scene: Scene, faults: &[Option<Fault>], z: DVector<f64>) -> Self {
        let weigh = |(index, fault): (usize, &Option<Fault>)| {
            let (track, trace) = scene.pair(index);
            let end = fault.map_or(track.early, |own| own.trusted.min(track.early));
            let used = spikes::without(track, trace, &z, track.readings(end, false));
            Weight {
                noise: scene.scatter(index, &used, &z).noise(None).0,
                dry: track.readings(end, true),
                contradicted: Vec::new(),
                is_noise_assumed: false,
                used,
            }
        };
        let mut weights = Self {
            instruments: faults.par_iter().enumerate().map(weigh).collect(),
            imperfection: 0.0,
            near: z,
        };
        weights.settle_noises(scene.tracks);
        let (candidates, count) = (
            Candidates::new(&weights.evidence(scene), 0.0),
            weights.near.len(),
        );
        let (best, _) = candidates.best(|_, parts| Normal::sum(count, parts));
        let (imperfection, parts) = &candidates.0[best];
        weights.imperfection = *imperfection;
        let belief = Normal::sum(count, parts).posterior(PLAUSIBLE);
        for index in 0..faults.len() {
            let margin = |reading| weights.bound(scene, index, reading).margin(&belief)[0];
            let dry = weights.instruments[index].dry.iter();
            let (dry, contradicted) = dry.partition(|&&own| margin(own) > -CONTRADICTION);
            let weight = &mut weights.instruments[index];
            (weight.dry, weight.contradicted) = (dry, contradicted);
        }
        weights
    }

    /// A short record's noise leans on that of the others of its kind.
    fn settle_noises(&mut self, tracks: &[Track]) {
        let usual = [false, true].map(|is_weir| {
            let all = tracks.iter().zip(&self.instruments);
            let own_kind = all.filter(|(track, _)| track.instrument.is_weir() == is_weir);
            let shown = own_kind.filter(|(_, weight)| weight.noise.freedom > 0.0);
            Some(median(shown.map(|(_, weight)| weight.noise.sd))).filter(|&sd| sd > 0.0)
        });
        for (track, weight) in tracks.iter().zip(&mut self.instruments) {
            let usual = usual[usize::from(track.instrument.is_weir())];
            weight.is_noise_assumed = track.noise.or(usual).is_none() && !weight.used.is_empty();
            weight.noise = weight
                .noise
                .settled(track.noise, usual.unwrap_or(ASSUMED_NOISE));
        }
    }

    pub fn evidence(&self, scene: Scene) -> Vec<Evidence> {
        let evidence = |(index, own): (usize, &Weight)| {
            Evidence::new(
                scene.pair(index),
                &self.near,
                &own.used,
                own.noise,
                scene.floor,
            )
        };
        self.instruments
            .par_iter()
            .enumerate()
            .map(evidence)
            .collect()
    }

    /// What all the wet readings say. Neighbours share what the model lacks, so it does not average
    /// away among them either. Nor does a noise that is only assumed, which may be just that.
    pub fn total(&self, scene: Scene, evidence: &[Evidence]) -> Normal {
        let part = |index: usize| {
            let (crowd, weight) = (scene.tracks[index].crowd, &self.instruments[index]);
            let assumed = f64::from(weight.is_noise_assumed) * weight.noise.sd;
            let shared = crowd * self.imperfection.powi(2) + (crowd - 1.0) * assumed.powi(2);
            evidence[index].normal(shared.sqrt())
        };
        Normal::sum(
            self.near.len(),
            &Vec::from_iter((0..evidence.len()).map(part)),
        )
    }

    /// Of each instrument's dry readings, only the one that says most counts: they share their errors.
    pub fn posterior(&self, scene: Scene) -> Posterior {
        let mut belief = self.total(scene, &self.evidence(scene)).posterior(1.0);
        for (index, weight) in self.instruments.iter().enumerate() {
            let bounds = (weight.dry.iter()).map(|&reading| self.bound(scene, index, reading));
            let margins = bounds.map(|bound| (bound.margin(&belief)[0], bound));
            if let Some((_, tightest)) = margins.min_by(|a, b| a.0.total_cmp(&b.0)) {
                tightest.truncate(&mut belief);
            }
        }
        belief
    }

    fn bound<'a>(&self, scene: Scene<'a>, index: usize, reading: usize) -> Bound<'a> {
        let (track, trace) = scene.pair(index);
        let errors = [
            self.instruments[index].noise.sd,
            self.imperfection,
            scene.floor,
            trace.error.whole(),
        ];
        Bound {
            error: errors.into_iter().fold(0.0, f64::hypot),
            track,
            trace,
            reading,
        }
    }
}
