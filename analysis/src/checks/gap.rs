//! Erosion in an upright gap beside the concrete, by the shear of the water that runs through it.

use fem3d::UNIT_WEIGHT_OF_WATER;
use scenarios::model::Gap;
use serde::Serialize;

use crate::Solution;
use crate::landmarks::Landmarks;

/// The shear in a gap, against what the soil bears.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GapErosion {
    /// On the gap's sides, Pa.
    pub shear: f64,
    /// The critical shear over that; `None` if nothing flows.
    pub factor: Option<f64>,
    /// The width at which the factor is 1, m; `None` if no gap is wide enough.
    pub critical_width: Option<f64>,
    /// The gap's length, which is that of the creep ratio.
    pub length: f64,
    /// The water over the gap's floor, at its upstream and its downstream end.
    pub depths: [f64; 2],
}

impl GapErosion {
    /// For a gap `length` long, with water at these `depths` at its ends.
    pub fn new(gap: Gap, length: f64, depths @ [upstream, downstream]: [f64; 2]) -> Self {
        let thrust = 1000.0 * UNIT_WEIGHT_OF_WATER * (upstream.powi(2) - downstream.powi(2))
            / (2.0 * length);
        let shear = thrust * gap.width / (upstream + downstream + gap.width);
        let to_spare = thrust - gap.critical_shear;
        Self {
            shear,
            factor: (shear > 0.0).then(|| gap.critical_shear / shear),
            critical_width: (to_spare > 0.0)
                .then(|| gap.critical_shear * (upstream + downstream) / to_spare),
            length,
            depths,
        }
    }

    /// A model with no concrete is taken to stand against a flat wall.
    pub(super) fn read(gap: Gap, solution: &Solution, marks: &Landmarks) -> Option<Self> {
        let (length, floor) = match solution.contact() {
            Some(contact) => contact.creep.map(|creep| (creep.length, creep.level))?,
            None => marks
                .exit
                .map(|[exit, level]| (exit - marks.entry, level))?,
        };
        let (pool, fall) = (marks.pool?, solution.model.net_head(solution.flow.time()));
        let depths = [pool, pool - fall].map(|level| (level - floor).max(0.0));
        (length > 0.0 && length.is_finite()).then(|| Self::new(gap, length, depths))
    }
}
