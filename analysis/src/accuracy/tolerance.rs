//! Refining until the errors are small enough.

use std::str::FromStr;

use scenarios::model::Geometry;
use serde::Serialize;

use super::meshes::ORDER;
use crate::Solution;
use crate::options::MOST_REFINE;
use crate::state::State;

/// No mesh is refined to more nodes than these, in steady flow and in a transient run. A plane
/// section's nodes count five times, since they take that much longer.
const MOST_NODES: [f64; 2] = [2e6, 5e5];
const PLANE_COST: f64 = 5.0;
/// A gradient counts as at least this share of the steepest, so that still water does not set the mesh.
const NEGLIGIBLE: f64 = 0.01;
/// A smaller step in refinement gains too little to be told from chance.
const LEAST_STEP: f64 = 1.25;

/// The error that is allowed, as a share of the discharge, of each contact gradient and of the net head.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance(f64);

/// Text that is no [`Tolerance`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the tolerance is \"{0}\" but must be from 0.001% to 50%; write a percentage such as 0.2%, or a share up to 0.05"
)]
pub struct ToleranceError(String);

impl Tolerance {
    /// 0.002 for 0.2%.
    pub fn share(self) -> f64 {
        self.0
    }
}

impl FromStr for Tolerance {
    type Err = ToleranceError;

    /// A bare number over 0.05 is refused, since it may well have been meant as a percentage.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, per_unit, most) = match text.trim().strip_suffix('%') {
            Some(number) => (number, 100.0, 0.5),
            None => (text, 1.0, 0.05),
        };
        let share = number
            .trim()
            .replace(',', ".")
            .parse()
            .map(|own: f64| own / per_unit);
        let share = share.ok().filter(|share| (1e-5..=most).contains(share));
        share
            .map(Self)
            .ok_or_else(|| ToleranceError(text.to_owned()))
    }
}

/// How near a solve came to its [`Tolerance`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reached {
    /// What was allowed.
    pub asked: Tolerance,
    /// The largest estimated error, as the same kind of share; `None` if there is no estimate.
    pub reached: Option<f64>,
    /// Whether that is within the tolerance.
    pub met: bool,
}

impl Reached {
    /// In a transient run, it is that of the worst output time. The discharge can then pass through
    /// zero, so its error is a share of the largest.
    pub(crate) fn new(asked: Tolerance, solution: &Solution) -> Self {
        let last = solution.state();
        let later = solution.history.iter().skip(1).map(|own| &**own);
        let states = Vec::from_iter(later.chain([&last]));
        let discharge = states.iter().map(|own| own.discharge).fold(0.0, f64::max);
        let worst = |state: &&State| {
            let (errors, gradients) = (state.error?, state.contact.unwrap_or_default().gradients());
            let steepest = gradients.into_iter().flatten().fold(0.0, f64::max);
            let gradients = gradients.map(|own| Some(own?.max(NEGLIGIBLE * steepest)));
            let pairs = (errors.gradients().into_iter().zip(gradients)).chain([
                (Some(errors.discharge), Some(discharge)),
                (errors.head, Some(solution.head_scale())),
            ]);
            let shares =
                pairs.filter_map(|(error, scale)| Some(error? / scale.filter(|&own| own > 0.0)?));
            Some(shares.fold(0.0, f64::max))
        };
        let reached = states
            .iter()
            .map(worst)
            .try_fold(0.0, |most, own| Some(own?.max(most)));
        let met = reached.is_some_and(|own| own <= asked.0);
        Self {
            asked,
            reached,
            met,
        }
    }
}

/// The refinement to try after `solution`; `None` if it is good enough, or the last within the limits.
pub(crate) fn next_refine(solution: &Solution) -> Option<f64> {
    let (goal, mesh) = (
        solution.tolerance.filter(|own| !own.met)?,
        solution.flow.mesh(),
    );
    let most = MOST_NODES[usize::from(solution.model.transient.is_some())];
    let room = most / mesh.independent_nodes() as f64;
    let room = match mesh.is_plane() {
        true => (room / PLANE_COST).sqrt(),
        false => room.cbrt(),
    };
    let finest = (solution.refine * room).min(MOST_REFINE);
    if let Geometry::Mesh { .. } = solution.model.geometry {
        return Some(2.0 * solution.refine).filter(|&next| next <= finest);
    }
    let step = 1.05 * (goal.reached? / goal.asked.0).powf(ORDER.recip());
    // Estimates from far coarser meshes would overshoot.
    let wanted = solution.refine * step.clamp(LEAST_STEP, 3.0);
    let next = f64::min((4.0 * wanted).ceil(), (4.0 * finest).floor()) / 4.0;
    (next >= 1.1 * solution.refine).then_some(next)
}
