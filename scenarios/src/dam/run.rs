//! A dam under changing water levels, beside the same dam without its wraparound.

use fem3d::Transient;

use super::meshed::{MeshedDam, problem};
use super::solver::read;
use super::{Dam, DamError, DamFlow, DamTransient};

/// The flow through a dam with its wraparound, and without.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The dam, with the water levels of that moment.
    pub dam: Dam,
    /// The flow with the wraparound.
    pub solved: DamFlow,
    /// The flow without it.
    pub baseline: DamFlow,
}

impl Comparison {
    /// The steady flow, with every element size divided by `refine`.
    pub fn steady(dam: &Dam, refine: f64) -> Result<Self, DamError> {
        let (meshed, length) = (MeshedDam::new(dam, refine)?, dam.wraparound.length);
        let solve = |length| meshed.solve(length).map(|(flow, _)| flow);
        let has_wall = meshed.section.layout(dam, length)?.length > 0.0;
        let (own, baseline) = rayon::join(|| has_wall.then(|| solve(length)), || solve(0.0));
        let baseline = read(dam, 0.0, baseline?, None);
        let solved = own
            .transpose()?
            .map(|flow| read(dam, length, flow, Some(&baseline)));
        Ok(Self {
            dam: dam.clone(),
            solved: solved.unwrap_or_else(|| baseline.clone()),
            baseline,
        })
    }
}

/// A transient run of a dam, in step with one of its baseline.
#[derive(Debug)]
pub struct DamRun<'a> {
    dam: &'a Dam,
    levels: &'a DamTransient,
    own: Transient,
    /// `None` if the dam is its own baseline.
    baseline: Option<Transient>,
}

impl<'a> DamRun<'a> {
    /// Starts at time zero, with every element size divided by `refine`.
    pub fn start(dam: &'a Dam, levels: &'a DamTransient, refine: f64) -> Result<Self, DamError> {
        let start = |dam: &Dam| -> Result<Transient, DamError> {
            Ok(problem(dam, refine, levels)?.transient(levels.start.clone())?)
        };
        let mut plain = dam.clone();
        plain.wraparound.length = 0.0;
        let (own, baseline) = rayon::join(|| start(dam), || (plain != *dam).then(|| start(&plain)));
        Ok(Self {
            dam,
            levels,
            own: own?,
            baseline: baseline.transpose()?,
        })
    }

    /// Runs on to `time`, in seconds. The probes stay where the dam's own reservoir level puts them.
    pub fn advance_to(&mut self, time: f64) -> Result<Comparison, DamError> {
        let (own, baseline) = rayon::join(
            || self.own.advance_to(time),
            || self.baseline.as_mut().map(|run| run.advance_to(time)),
        );
        let own = own?;
        let baseline = baseline.transpose()?.unwrap_or_else(|| own.clone());
        let baseline = read(self.dam, 0.0, baseline, None);
        Ok(Comparison {
            dam: Dam {
                reservoir_level: self.levels.reservoir.at(time),
                tailwater_level: self.levels.tailwater.at(time),
                ..self.dam.clone()
            },
            solved: read(self.dam, self.dam.wraparound.length, own, Some(&baseline)),
            baseline,
        })
    }
}
