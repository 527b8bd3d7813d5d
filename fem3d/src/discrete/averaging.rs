//! At which elevations a link reads its soil's conductivity.
//!
//! No one rule serves where elements are taller than the capillary fringe. A water table between
//! two nodes needs the upper one to conduct downwards under suction; water that falls at unit
//! gradient needs it not to.

use super::assembly::Span;
use crate::Curve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Averaging {
    /// Over the heights that the link's flow passes through, as if the water there were still. The
    /// water table moves smoothly through the mesh, but suction is good only to an element's height.
    OverBand,
    /// At the link itself. Suction and wetting fronts are right on any mesh, and the water table is
    /// good to half an element's height.
    AtLevel,
}

impl Averaging {
    /// This, unless the soil has no suction to get right.
    pub(super) fn of(self, curve: &Curve) -> Self {
        if *curve == Curve::Sharp {
            Self::OverBand
        } else {
            self
        }
    }

    /// The lowest and highest of the elevations. `fringe` is the height of the capillary fringe.
    pub(super) fn band(self, span: &Span, fringe: f64) -> [f64; 2] {
        match self {
            Self::OverBand => flow_band(span, fringe),
            Self::AtLevel => [wick_level(span, fringe); 2],
        }
    }
}

/// Half-way out into the elements round the edge.
///
/// Where elements resolve the capillary fringe the band is centred on the edge, for second-order
/// accuracy. Where they do not, the bands of level links stack up to the saturated thickness.
fn flow_band(span: &Span, fringe: f64) -> [f64; 2] {
    let [low, high] = span.ends;
    let [bottom, top] = [0.5 * (low + span.reach[0]), 0.5 * (high + span.reach[1])];
    let (height, coarse) = (top - bottom, 0.5 * (bottom + top));
    let coarseness = height.powi(2) / (height.powi(2) + fringe.powi(2));
    let middle = 0.5 * (low + high);
    let centre = middle + coarseness * (coarse - middle);
    // A level contact surface has no height of its own.
    let half_height = 0.5 * height.max(1e-4);
    [centre - half_height, centre + half_height]
}

/// The elevation that governs flow up the edge, exactly in Gardner's soil: the middle of a short
/// edge, and near the top of a tall one, since that is driest.
fn wick_level(span: &Span, fringe: f64) -> f64 {
    let [low, high] = span.ends;
    let tallness = (high - low) / fringe;
    if tallness < 1e-6 {
        return 0.5 * (low + high);
    }
    high - fringe * (tallness / -(-tallness).exp_m1()).ln()
}
