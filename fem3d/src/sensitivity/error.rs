//! Why there are no sensitivities.

use crate::{Point, UnknownName};

/// Why a flow was not linearised, or a derivative not found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SensitivityError {
    /// The flow depends on its past, which it does not hold.
    #[error("the flow at {time} s is from a transient run; only a steady flow can be linearised")]
    NotSteady {
        /// The flow's time.
        time: f64,
    },
    /// A zone, contact or boundary is not in the problem.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A point has no head.
    #[error("{at:.3?} is outside the mesh; choose a point in the soil")]
    Outside {
        /// The point.
        at: Point,
    },
    /// An index is past the end.
    #[error("there is no {kind} {index} (from 0); choose one below {count}")]
    Missing {
        /// "node" or "element".
        kind: &'static str,
        /// The index that was used.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A seepage face or free drainage was taken as a parameter.
    #[error("boundary \"{surface}\" has no value to vary; choose a head, a water level or a flux")]
    NoValue {
        /// Its name.
        surface: String,
    },
    /// Sources are the wrong number, or not finite.
    #[error("the sources must be {nodes} finite numbers, one for each node")]
    BadSources {
        /// How many nodes the mesh has.
        nodes: usize,
    },
    /// A quantity was multiplied by something that is not a number.
    #[error("a quantity has the weight {weight}; give finite weights")]
    BadWeight {
        /// The weight.
        weight: f64,
    },
    /// A variant's flow does not follow from this one's.
    #[error("the variant differs by more than a small change; solve it afresh")]
    NotNearby,
    /// The linear solve did not reach its tolerance.
    #[error(
        "the linearised flow did not converge: {residual:.1e} of its imbalance remains; narrow the range of conductivities, or remove sliver elements"
    )]
    NotConverged {
        /// The share of the right-hand side that remains.
        residual: f64,
    },
}

/// `index`, if it is below `count`.
pub(super) fn check_index(
    kind: &'static str,
    index: usize,
    count: usize,
) -> Result<usize, SensitivityError> {
    let missing = SensitivityError::Missing { kind, index, count };
    (index < count).then_some(index).ok_or(missing)
}
