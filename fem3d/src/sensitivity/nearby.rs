//! The flow of a slightly different problem, from one linear solve.

use super::{Linearisation, SensitivityError};
use crate::flow::Solved;
use crate::solve::steady_jacobian;
use crate::{Flow, Problem, Work};

impl Linearisation<'_> {
    /// The steady flow of a [variant](Problem::variant) that differs very little, in anything: a
    /// soil's curve or anisotropy as well as any [`Parameter`](super::Parameter).
    ///
    /// It is right to first order, so its change over a step of about a thousandth is a derivative.
    pub fn nearby(&mut self, variant: &Problem) -> Result<Flow, SensitivityError> {
        let (own, other) = (self.frame.posed, &*variant.posed);
        if own.network.numbering.number_of != other.network.numbering.number_of
            || own.network.averaging != other.network.averaging
            || own.ground.is_obtuse_at_level != other.ground.is_obtuse_at_level
        {
            return Err(SensitivityError::NotNearby);
        }
        let (conditions, mut heads) = (other.conditions(0.0), self.frame.heads.clone());
        // What this flow's own solve left unbalanced is no part of the change.
        let mut left = self.frame.imbalances.clone();
        for &node in self.system.held() {
            heads[node] += conditions.ceilings[node] - self.frame.conditions.ceilings[node];
            left[node] = 0.0;
        }
        let (mut pushes, _) = steady_jacobian(&other.network, &conditions, &heads);
        (pushes.iter_mut().zip(left)).for_each(|(push, left)| *push -= left);

        let [rises, imbalances] = self.system.balance_closely(&pushes)?;
        (heads.iter_mut().zip(rises)).for_each(|(head, rise)| *head += rise);
        let solved = Solved {
            heads: &heads,
            imbalances: &imbalances,
            conditions: &conditions,
            time: 0.0,
            budget: None,
            work: Work::default(),
        };
        Flow::new(variant, &solved).map_err(|_| SensitivityError::NotNearby)
    }
}
