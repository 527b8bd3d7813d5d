//! Why a drawing cannot be meshed.

use std::fmt;

/// A place in the user's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot(pub [f64; 2]);

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let [x, y] = self.0.map(|value| (value * 1e4).round() / 1e4 + 0.0);
        write!(f, "({x}, {y})")
    }
}

/// The entry of a drawing that an error is about, by its position in its list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Culprit {
    /// One of its zones.
    Zone(usize),
    /// One of its boundaries.
    Boundary(usize),
    /// One of its cutoffs.
    Cutoff(usize),
    /// One of its structures.
    Structure(usize),
    /// Its wraparound.
    Wraparound,
    /// The drawing as a whole.
    Section,
}

/// A fault in a drawing.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct DrawingError {
    /// The entry to point the user to.
    pub culprit: Culprit,
    pub(crate) fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the drawing has {count} points, and the limit is {limit}; simplify the outlines")]
    TooManyPoints { count: usize, limit: usize },
    #[error("zone \"{zone}\" has no area; its outline needs three different points")]
    NoArea { zone: String },
    #[error(
        "the outline of zone \"{zone}\" crosses itself at {at}; list its points in order around the zone"
    )]
    SelfCrossing { zone: String, at: Spot },
    #[error(
        "the outline of zone \"{zone}\" doubles back on itself at {at}; list its points in order around \
         the zone, and give a wall without thickness as a cutoff"
    )]
    DoublesBack { zone: String, at: Spot },
    #[error(
        "zones \"{first}\" and \"{second}\" overlap at {at}; draw each zone around the others, \
         so that they meet along their outlines{hint}"
    )]
    Overlap {
        first: String,
        second: String,
        at: Spot,
        hint: &'static str,
    },
    #[error(
        "zones \"{first}\" and \"{second}\" leave a sliver of a gap at {at}, which no water could \
         cross; give both outlines the same points there, and draw any wall as a cutoff"
    )]
    Sliver {
        first: String,
        second: String,
        at: Spot,
    },
    #[error(
        "zone \"{zone}\" is not joined to zone \"{first}\": the gap is {gap:.4} m at {at}; \
         make the outlines share a side"
    )]
    Detached {
        zone: String,
        first: String,
        gap: f64,
        at: Spot,
    },
    #[error(
        "boundary \"{name}\" is not on the model at {at}; the nearest point of an outline is {nearest}{hint}"
    )]
    PointOffOutline {
        name: String,
        at: Spot,
        nearest: Spot,
        hint: &'static str,
    },
    #[error(
        "boundary \"{name}\" leaves the outlines between {from} and {to}; list every corner that it passes{hint}"
    )]
    LegOffOutline {
        name: String,
        from: Spot,
        to: Spot,
        hint: &'static str,
    },
    #[error("the line at {at} has no length; give it two different points")]
    NoLength { at: Spot },
    #[error(
        "boundaries \"{first}\" and \"{second}\" both cover {at}; end one where the other starts"
    )]
    SharedStretch {
        first: String,
        second: String,
        at: Spot,
    },
    #[error("the cutoff is outside the model at {at}; keep it within the zones")]
    CutoffOutside { at: Spot },
    #[error("{what} lies outside the soil; x runs across the section and y up, as in the zones")]
    Outside { what: String },
    #[error(
        "the mesh would have more than {limit} points; use a larger element_size or less refinement"
    )]
    TooFine { limit: usize },
    #[error("zone \"{zone}\" has details too small to mesh near {at}; merge the points there")]
    Degenerate { zone: String, at: Spot },
}

impl Fault {
    pub(crate) fn of(self, culprit: Culprit) -> DrawingError {
        DrawingError {
            culprit,
            fault: self,
        }
    }
}
