//! From the end of the search to its [`Calibration`].

use scenarios::readings::Readings;

use super::judge::Fault;
use super::judge::later::{self, Band};
use super::outcome::{Calibration, Comparison, Parameter, Posterior, Sight, Status, Verdict};
use super::regression::Evidence;
use super::rms;
use super::track::FLOW_OVER_HEAD;
use super::unknowns::Unknowns;
use super::weights::{Scene, Weights};

/// Standard deviations to each end of a 95% interval.
const INTERVAL: f64 = 1.959_964;
/// A value is identified if its interval is within this share of its prior's,
const CLEAR: f64 = 0.2;
/// or for a logarithm, within this share and this factor of the value;
const CLEAR_LOGARITHM: [f64; 2] = [0.5, 1.2];
/// and if it stays within this share when all priors are made so many times wider.
const CLEAR_ALONE: [f64; 2] = [0.5, 10.0];
/// With this share left, the readings have said next to nothing.
const UNSEEN: f64 = 0.85;

/// The end of the search.
pub(super) struct Fitted<'a> {
    pub scene: Scene<'a>,
    pub faults: &'a [Option<Fault>],
    pub weights: &'a Weights,
    pub posterior: Posterior,
    pub has_converged: bool,
    pub refine: Option<[f64; 2]>,
    pub solves: usize,
    pub head_scale: f64,
}

impl Fitted<'_> {
    pub fn outcome(
        self,
        unknowns: &Unknowns,
        readings: &Readings,
        until: Option<usize>,
    ) -> Calibration {
        let evidence = self.weights.evidence(self.scene);
        let verdicts = evidence.iter().enumerate();
        Calibration {
            parameters: self.parameters(unknowns, &evidence),
            instruments: (verdicts.map(|(index, own)| self.verdict(index, own, readings)))
                .collect(),
            solves: self.solves,
            converged: self.has_converged,
            imperfection: self.weights.imperfection * self.head_scale,
            flow_imperfection: self.weights.imperfection * FLOW_OVER_HEAD,
            refine: self.refine,
            posterior: self.posterior,
            until,
        }
    }

    fn parameters(&self, unknowns: &Unknowns, evidence: &[Evidence]) -> Vec<Parameter> {
        let total = self.weights.total(self.scene, evidence);
        let (unaided, information) = (total.posterior(CLEAR_ALONE[1]), total.information());
        let parameter = |index: usize| {
            let (input, z) = (&unknowns.inputs[index], self.posterior.mean[index]);
            let [sd, alone] =
                [&self.posterior, &unaided].map(|own| own.covariance[(index, index)].sqrt());
            let [low, high] = [-INTERVAL, INTERVAL].map(|side| input.law.at(z + side * sd));
            let is_close = match input.law.is_logarithmic() {
                true => sd <= CLEAR_LOGARITHM[0] && (high / low).sqrt() <= CLEAR_LOGARITHM[1],
                false => sd <= CLEAR,
            };
            let would_be_clear_among_known = information[index] > CLEAR.powi(-2);
            let sight = match (alone <= CLEAR_ALONE[0], is_close) {
                (true, true) => Sight::Clear,
                (false, _) if would_be_clear_among_known => Sight::Relative,
                _ if sd < UNSEEN => Sight::Faint,
                _ => Sight::None,
            };
            Parameter {
                path: input.path.clone(),
                value: input.law.at(z),
                low,
                high,
                identified: sight == Sight::Clear,
                sight,
            }
        };
        (0..unknowns.count()).map(parameter).collect()
    }

    fn verdict(&self, index: usize, evidence: &Evidence, readings: &Readings) -> Verdict {
        let ((track, trace), weight) = (self.scene.pair(index), &self.weights.instruments[index]);
        let (z, own) = (&self.posterior.mean, &track.instrument.readings);
        let [centres, variances] =
            evidence.predict(trace, self.weights.imperfection, &self.posterior);
        let scatter = weight.noise.sd.hypot(trace.error.shape);
        let band = Band {
            centres,
            sds: variances.map(|variance| (variance + scatter.powi(2)).sqrt()),
            freedom: weight.noise.freedom,
        };
        let fault = self.faults[index].or_else(|| later::fault(self.scene, index, z, &band));
        let (computed, reach) = (trace.at(z), band.reach(0.05));
        let is_among = |all: &[usize], place: usize| all.binary_search(&place).is_ok();
        let compare = |place: usize| Comparison {
            row: own[place].row,
            measured: (!own[place].is_dry).then_some(own[place].value),
            computed: track.scale.back(computed[place]),
            band: [-reach, reach].map(|side| {
                track
                    .scale
                    .back(band.centres[place] + side * band.sds[place])
            }),
            status: match fault {
                Some(fault) if fault.covers(place) => Status::Flagged,
                _ if place >= track.early => Status::Judged,
                _ if is_among(&weight.used, place) || is_among(&weight.dry, place) => {
                    Status::Fitted
                }
                _ => Status::SetAside,
            },
        };
        let comparisons = Vec::from_iter((0..own.len()).map(compare));
        let kept = (comparisons.iter().zip(own)).filter(|(own, _)| own.status != Status::SetAside);
        let since_row = fault.map(|fault| own[fault.since].row);
        Verdict {
            name: track.instrument.name.clone(),
            rmse: rms(
                kept.map(|(own, reading)| match own.computed - reading.value {
                    above if reading.is_dry => above.max(0.0),
                    difference => difference,
                }),
            ),
            flag: fault.map(|own| own.flag),
            since: since_row.map(|row| readings.clock.label(row)),
            noise: track.unscaled(weight.noise.sd),
            mesh_error: track.unscaled(trace.error.offset.hypot(self.scene.floor)),
            fitted: weight.used.len() + weight.dry.len(),
            is_noise_assumed: weight.is_noise_assumed,
            since_row,
            comparisons,
        }
    }
}
