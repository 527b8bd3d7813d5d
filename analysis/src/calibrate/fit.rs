//! Gauss-Newton steps, between rounds of judging the instruments and of correcting the mesh.

use nalgebra::DVector;
use scenarios::readings::Readings;

use super::CalibrationError;
use super::error::attempt;
use super::forward::{Bench, Doubts, Forward, Table};
use super::judge::{self, Fault};
use super::outcome::{Calibration, Posterior};
use super::summary::Fitted;
use super::track::{Trace, Track};
use super::unknowns::Unknowns;
use super::weights::{Scene, Weight, Weights};
use crate::{AnalysisError, Options, median};

/// Distances are those of [`Unknowns::distance`]. The longest step,
const LONGEST_STEP: f64 = 1.5;
/// one that needs no solve to check it, before the mesh is corrected and after,
const LAST_STEP: [f64; 2] = [0.15, 0.02];
/// and how far the mesh's correction holds.
const CORRECTION_HOLDS: f64 = 0.4;
const MOST_STEPS: usize = 25;
const MOST_ROUNDS: usize = 9;

/// Two meshes can agree by luck at one place, so each head is doubted by this share of the usual
/// error, and by this share of the net head.
const UNSEEN: [f64; 2] = [0.5, 2e-5];
/// The mesh's error until a second mesh shows it, and if none can.
const UNCOMPARED: [f64; 2] = [5e-4, 3e-3];

struct Search<'a> {
    unknowns: &'a Unknowns<'a>,
    forward: Box<dyn Forward + 'a>,
    tracks: &'a [Track<'a>],
    /// Where the model was last linearised, and what it gave there.
    z: DVector<f64>,
    traces: Vec<Trace>,
    /// Where the mesh was last corrected, and what that showed.
    sharpened: Option<(DVector<f64>, Doubts)>,
    faults: Vec<Option<Fault>>,
}

/// Where a descent ended.
struct Rest {
    weights: Weights,
    posterior: Posterior,
    has_converged: bool,
}

/// Where a linearisation was made, and where it puts the best fit.
struct Aim {
    from: DVector<f64>,
    to: DVector<f64>,
}

impl Aim {
    /// How much of its step to take. Where slopes or weights change quickly, whole steps swing from one
    /// side of the fit to the other for ever, so one that turns back is cut to where the secant crosses zero.
    fn share_after(&self, earlier: &Self) -> f64 {
        let moved = &self.from - &earlier.from;
        let [before, now] = [earlier, self].map(|aim| (&aim.to - &aim.from).dot(&moved));
        match now < 0.0 {
            true => moved.norm_squared() / (before - now),
            false => 1.0,
        }
    }
}

pub(super) fn fit(
    unknowns: &Unknowns,
    readings: &Readings,
    until: Option<usize>,
    options: &Options,
) -> Result<Calibration, CalibrationError> {
    let first = readings.rows().first().copied().unwrap_or_default();
    if until.is_some_and(|rows| rows <= first) {
        let first = readings.clock.label(first);
        return Err(CalibrationError::NothingEarlier { first });
    }
    let bench = Bench::new(unknowns, readings, options)?;
    let (forward, values, scales) = bench.start()?;
    let tracks = Track::all(readings, until.unwrap_or(usize::MAX), &values, scales);
    let mut search = Search {
        z: DVector::zeros(unknowns.count()),
        traces: Vec::new(),
        sharpened: None,
        faults: Vec::new(),
        tracks: &tracks,
        unknowns,
        forward,
    };
    search.linearise(search.z.clone(), &values)?;
    search.faults = judge::absurdities(search.scene(&search.traces));
    let rest = search.run()?;
    let fitted = Fitted {
        scene: search.scene(&search.traces),
        faults: &search.faults,
        weights: &rest.weights,
        posterior: rest.posterior,
        has_converged: rest.has_converged,
        refine: bench.refine().filter(|_| search.is_compared()),
        solves: bench.solves(),
        head_scale: scales.head,
    };
    Ok(fitted.outcome(unknowns, readings, until))
}

impl Search<'_> {
    fn run(&mut self) -> Result<Rest, AnalysisError> {
        for round in 1..=MOST_ROUNDS {
            let rest = self.descend()?;
            let estimate = &rest.posterior.mean;
            let faults = judge::faults(self.scene(&self.traces), estimate);
            let is_settled = std::mem::replace(&mut self.faults, faults) == self.faults;
            let is_sharp = (self.sharpened.as_ref())
                .is_some_and(|(at, _)| self.unknowns.distance(at, estimate) < CORRECTION_HOLDS);
            match (is_settled, is_sharp) {
                (true, true) => return Ok(rest),
                // A verdict that wavers must not keep the finer mesh waiting.
                (_, false) if is_settled || round % 3 == 0 => self.sharpen(&rest)?,
                _ => {}
            }
        }
        self.descend()
    }

    /// Steps until the next is short. A step that fails or does not help is shortened, and what is
    /// left untaken widens the intervals.
    fn descend(&mut self) -> Result<Rest, AnalysisError> {
        let last_step = LAST_STEP[usize::from(self.sharpened.is_some())];
        let (mut steps, mut earlier) = (0, None);
        loop {
            let scene = self.scene(&self.traces);
            let weights = Weights::new(scene, &self.faults, &self.z);
            let mut posterior = weights.posterior(scene);
            let mut has_converged = self.unknowns.distance(&self.z, &posterior.mean) < last_step;
            steps += 1;
            if !has_converged {
                let aim = Aim {
                    from: self.z.clone(),
                    to: posterior.mean.clone(),
                };
                let share = earlier.map_or(1.0, |earlier| aim.share_after(&earlier));
                if steps <= MOST_STEPS && self.step(&weights, &aim.to, share, last_step)? {
                    earlier = Some(aim);
                    continue;
                }
                let left = std::mem::replace(&mut posterior.mean, self.z.clone()) - &self.z;
                let variances = posterior.covariance.diagonal();
                has_converged = left
                    .iter()
                    .zip(&variances)
                    .all(|(own, all)| own * own < *all);
                posterior.covariance += &left * left.transpose();
            }
            return Ok(Rest {
                weights,
                posterior,
                has_converged,
            });
        }
    }

    /// Moves at most a `share` of the way to `target`, and says whether it could. A step helps if the same
    /// slopes would then ask for a shorter one (Deuflhard's test): the misfit itself may rise along a valley.
    fn step(
        &mut self,
        weights: &Weights,
        target: &DVector<f64>,
        share: f64,
        shortest: f64,
    ) -> Result<bool, AnalysisError> {
        let (whole, distance) = (target - &self.z, self.unknowns.distance(&self.z, target));
        let mut share = f64::min(LONGEST_STEP / distance, share);
        while share * distance > shortest / 2.0 {
            let trial = &self.z + share * &whole;
            if let Some(values) = attempt(self.forward.values(&trial))? {
                let pairs = self.tracks.iter().zip(&self.traces);
                let moved =
                    pairs.map(|(track, trace)| track.through(trace.clone(), &trial, &values));
                let next = weights.posterior(self.scene(&Vec::from_iter(moved))).mean - &trial;
                if next.norm() < (1.0 - share / 4.0) * whole.norm()
                    && attempt(self.linearise(trial, &values))?.is_some()
                {
                    return Ok(true);
                }
            }
            share /= 3.0;
        }
        Ok(false)
    }

    fn sharpen(&mut self, rest: &Rest) -> Result<(), AnalysisError> {
        let tolerance = |(track, weight): (&Track, &Weight)| match weight.used.is_empty() {
            true => f64::INFINITY,
            false => track.unscaled(weight.noise.sd),
        };
        let tolerances = Vec::from_iter(
            self.tracks
                .iter()
                .zip(&rest.weights.instruments)
                .map(tolerance),
        );
        let last_solved = self.z.clone();
        let mut at = |z: DVector<f64>| {
            let (values, doubts) = self.forward.sharpen(&z, &tolerances)?;
            self.sharpened = Some((z.clone(), doubts));
            self.linearise(z, &values)
        };
        let solved = attempt(at(rest.posterior.mean.clone()))?;
        solved.map_or_else(|| at(last_solved), Ok)
    }

    fn linearise(&mut self, z: DVector<f64>, values: &Table) -> Result<(), AnalysisError> {
        let (slopes, doubts) = (
            self.forward.slopes(&z)?,
            self.sharpened.as_ref().map(|own| &own.1),
        );
        self.traces = Vec::from_iter(
            self.tracks
                .iter()
                .map(|own| own.trace(&z, values, &slopes, doubts)),
        );
        self.z = z;
        Ok(())
    }

    fn is_compared(&self) -> bool {
        (self.sharpened.as_ref()).is_some_and(|(_, doubts)| doubts.mesh.is_some())
    }

    fn scene<'b>(&'b self, traces: &'b [Trace]) -> Scene<'b> {
        let heads = (self.tracks.iter().zip(traces)).filter(|(own, _)| !own.instrument.is_weir());
        let usual = median(heads.map(|(_, own)| own.error.whole()));
        Scene {
            tracks: self.tracks,
            traces,
            floor: match self.is_compared() {
                true => (UNSEEN[0] * usual).hypot(UNSEEN[1]),
                false => UNCOMPARED[usize::from(self.sharpened.is_some())],
            },
        }
    }
}
