//! Why there is no design.

use scenarios::Criterion;

use super::REFINES;
use crate::{AnalysisError, MOST_TETRAHEDRA};

/// Why there is no design. A wraparound that cannot meet the limits is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum DesignError {
    /// The file sets no limit.
    #[error(
        "there is nothing to design for, and no limit is assumed; add [criteria] with one or more of \
         gradient_reduction, creep_ratio, heave, gap and piping (minima), contact_gradient, tip_gradient, exit_gradient and discharge (maxima)"
    )]
    NoCriteria,
    /// The model has no spillway wall.
    #[error(
        "there is no wraparound to design; give [section] a length, and add [wraparound] with its x and width"
    )]
    NoWraparound,
    /// The file does not say how thick the wraparound is.
    #[error("the wraparound has no width; add [wraparound] with, for example, width = 2")]
    NoWidth,
    /// The refinement is out of range.
    #[error("`refine` is {0} but must be from {least} to {most}, since a finer mesh confirms the answer", least = REFINES.start(), most = REFINES.end())]
    Refine(f64),
    /// The finer mesh would be past the limit.
    #[error(
        "at `refine` {refine}, the finer mesh that confirms the answer would have up to {} million \
         tetrahedra, past the limit of {} million; use {}",
        .tetrahedra.div_ceil(1_000_000),
        MOST_TETRAHEDRA / 1_000_000,
        .fitting.map_or("simpler zones".to_owned(), |refine| format!("`refine` {refine} or less"))
    )]
    TooLarge {
        /// The refinement asked for.
        refine: f64,
        /// About how many it would have.
        tetrahedra: usize,
        /// A refinement that fits.
        fitting: Option<f64>,
    },
    /// A load case blocks the drain, and the file does not say whether some zones are part of it.
    #[error(
        "load case \"{case}\" blocks the drain, but does not settle whether \"{}\" clogs too: such a zone joins \
         the drain and is far more pervious than the fill. Add drain = true to its [[zone]] if it is \
         part of the drain, or drain = false if it stays as it is", .zones.join("\" or \"")
    )]
    AmbiguousDrain {
        /// The load case.
        case: String,
        /// The zones' names.
        zones: Vec<String>,
    },
    /// A criterion cannot be read.
    #[error("{} cannot be read in load case \"{case}\", since {reason}", .criterion.key())]
    Unreadable {
        /// The load case.
        case: String,
        /// The criterion.
        criterion: Criterion,
        /// Why, and the fix.
        reason: String,
    },
    /// The flow could not be solved.
    #[error("load case \"{case}\" with a wraparound of {length} m: {cause}")]
    Solve {
        /// The load case.
        case: String,
        /// The wraparound's length.
        length: f64,
        /// What went wrong.
        cause: AnalysisError,
    },
}

impl DesignError {
    /// Whether the request was wrong, rather than a solve a failure.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Solve { cause, .. } if !cause.is_bad_input())
    }
}
