//! From a draw to its results in every load case. The solver decides each one.

use nalgebra::{DMatrix, DVector};
use progress::{Cancelled, Tally};
use rayon::prelude::*;
use scenarios::uncertain::{Input, Law, Scatter};
use scenarios::{Criterion, ModelFile};

use super::case::CaseSolver;
use super::field::VaryingZone;
use super::scores::{FAILED, Scores};
use super::space::{Draw, Role, Space};
use super::{RiskError, Sampling};
use crate::Options;
use crate::calibrate::Posterior;

/// One dam that might be the real one.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Why it was drawn.
    pub role: Role,
    /// One for each load case.
    pub cases: Vec<CaseSample>,
}

/// A sample in one load case.
#[derive(Clone, Debug)]
pub struct CaseSample {
    /// Each uncertain value; for a field, its median.
    pub inputs: Vec<f64>,
    /// Its [quantities](crate::Solution::quantities), or why it has none.
    pub results: Result<Vec<(String, Option<f64>)>, String>,
    scores: Scores,
}

impl Sample {
    pub(super) fn scores(&self) -> Scores {
        Vec::from_iter(self.cases.iter().flat_map(|case| &case.scores).copied())
    }

    /// Why it failed in some load case, if it did.
    pub fn failure(&self) -> Option<&String> {
        self.cases
            .iter()
            .find_map(|case| case.results.as_ref().err())
    }
}

impl CaseSample {
    /// Whether it misses one of the case's limits, or could not be judged.
    pub fn is_miss(&self) -> bool {
        self.scores.iter().any(|&score| score < 0.0)
    }
}

pub(super) struct Simulator {
    pub space: Space,
    /// The file with every input at its median.
    pub central: ModelFile,
    scatter: Scatter,
    /// From a draw's variables to the inputs' own.
    mean: DVector<f64>,
    root: DMatrix<f64>,
    cases: Vec<CaseSolver>,
}

impl Simulator {
    pub fn new(
        file: &ModelFile,
        sampling: &Sampling,
        options: &Options,
    ) -> Result<Self, RiskError> {
        let scatter = Scatter::new(file)?;
        let inputs = scatter.inputs();
        if inputs.is_empty() {
            let example = match file.dam() {
                Some(_) => "dam.soil.ks".to_owned(),
                None => format!("zone.{}.soil.ks", file.model.zones[0].name),
            };
            return Err(RiskError::NothingUncertain { example });
        }
        let (mean, root) = match &sampling.posterior {
            Some(Posterior { mean, covariance }) => (mean.clone(), root(covariance)),
            // A field scatters about the file's value itself.
            None => {
                let is_scalar = |index: usize, _| f64::from(inputs[index].field.is_none());
                let diagonal = DVector::from_fn(inputs.len(), is_scalar);
                (
                    DVector::zeros(inputs.len()),
                    DMatrix::from_diagonal(&diagonal),
                )
            }
        };
        let central = scatter.at(mean.as_slice())?;
        let zones = varying_zones(&scatter, &central, &mean)?;
        let solvers = (central.load_cases.iter().zip(zones))
            .map(|(case, zones)| CaseSolver::new(case, zones, options));
        Ok(Self {
            space: Space {
                variables: inputs.len(),
                fields: inputs.iter().filter(|own| own.field.is_some()).count(),
                seed: sampling.seed,
            },
            cases: solvers.collect::<Result<_, _>>()?,
            central,
            scatter,
            mean,
            root,
        })
    }

    pub fn inputs(&self) -> &[Input] {
        self.scatter.inputs()
    }

    /// That of each limit of each load case, in the order of their scores.
    pub fn criteria(&self) -> impl Iterator<Item = Criterion> {
        let limits = self.central.load_cases.iter().flat_map(|case| &case.limits);
        limits.map(|limit| limit.criterion)
    }

    /// With a `length` for the wraparound, they are only scored, and have no quantities.
    pub fn solve_all(
        &self,
        draws: &[Draw],
        length: Option<f64>,
        tally: &Tally,
    ) -> Result<Vec<Sample>, Cancelled> {
        let solve = |draw| {
            self.solve(draw, length)
                .and_then(|own| tally.add(1).map(|()| own))
        };
        draws.par_iter().with_max_len(1).map(solve).collect()
    }

    fn solve(&self, draw: &Draw, length: Option<f64>) -> Result<Sample, Cancelled> {
        let z = &self.mean + &self.root * &draw.variables;
        let file = self.scatter.at(z.as_slice());
        let cases = self
            .central
            .load_cases
            .iter()
            .enumerate()
            .map(|(index, central)| {
                let (results, scores) = match &file {
                    _ if length.is_some() && central.limits.is_empty() => (Ok(Vec::new()), None),
                    Err(error) => (Err(error.to_string()), None),
                    Ok(file) => self.cases[index].judge(&file.load_cases[index], draw, length)?,
                };
                Ok(CaseSample {
                    inputs: self.scatter.values(index, z.as_slice()),
                    scores: scores.unwrap_or_else(|| vec![FAILED; central.limits.len()]),
                    results,
                })
            });
        Ok(Sample {
            role: draw.role,
            cases: cases.collect::<Result<_, _>>()?,
        })
    }
}

/// Of all the roots of a covariance, the one whose variables are most like the inputs' own, so that
/// each share of a variance belongs to one input (Zuber and Strimmer 2011).
fn root(covariance: &DMatrix<f64>) -> DMatrix<f64> {
    let deviations = covariance.diagonal().map(f64::sqrt);
    let mut axes =
        (covariance.component_div(&(&deviations * deviations.transpose()))).symmetric_eigen();
    axes.eigenvalues.apply(|own| *own = own.max(0.0).sqrt());
    DMatrix::from_diagonal(&deviations) * axes.recompose()
}

/// For each load case, the zones whose conductivity follows that of a field. They are found by
/// moving it, since a trench or a clogged drain takes another zone's soil.
fn varying_zones(
    scatter: &Scatter,
    central: &ModelFile,
    mean: &DVector<f64>,
) -> Result<Vec<Vec<VaryingZone>>, RiskError> {
    let mut cases = vec![Vec::new(); central.load_cases.len()];
    let fields = scatter
        .inputs()
        .iter()
        .enumerate()
        .filter_map(|(index, input)| match (input.law, input.field?) {
            (Law::Lognormal { factor, .. }, lengths) => Some((index, lengths, factor.ln())),
            _ => None,
        });
    for (field, (index, lengths, deviation)) in fields.enumerate() {
        let mut z = mean.clone();
        z[index] += 1e-3;
        let (moved, mut is_idle) = (scatter.at(z.as_slice())?, true);
        for ((before, after), zones) in central
            .load_cases
            .iter()
            .zip(&moved.load_cases)
            .zip(&mut cases)
        {
            for zone in &before.model.zones {
                let mut others = after.model.zones.iter();
                if others.any(|own| own.name == zone.name && own.soil.ks != zone.soil.ks) {
                    let name = zone.name.clone();
                    zones.push(VaryingZone {
                        name,
                        field,
                        lengths,
                        deviation,
                    });
                    is_idle = false;
                }
            }
        }
        if is_idle {
            return Err(RiskError::IdleField(scatter.inputs()[index].path.clone()));
        }
    }
    Ok(cases)
}
