//! A dam and a probe as the fifteen inputs of the surrogate.

use fem3d::Point;

use crate::dam::Dam;

/// The inputs' names, in order: embankment conductivity, height, upstream and downstream slopes,
/// crest width, reservoir level, wraparound width, blanket length, whether there is a rockfill
/// toe, foundation conductivity, whether there is a cutoff, the probe's place, and the gradient
/// reduction there.
pub const FEATURES: [&str; 15] = [
    "km", "H", "im", "ij", "Bc", "zs", "Wa", "Lt", "E", "kf", "T", "X", "Y", "Z", "Rg",
];

/// The [`FEATURES`] of a probe of `dam` where the gradient falls by the fraction `reduction`.
/// `E` and `T` are 0 or 1, and `kf` is 0 for a dam on rock.
pub fn features(dam: &Dam, [x, y, z]: Point, reduction: f64) -> [f64; 15] {
    let foundation = dam.foundation.as_ref();
    [
        dam.soil.ks,
        dam.height,
        dam.upstream_slope,
        dam.downstream_slope,
        dam.crest_width,
        dam.reservoir_level,
        dam.wraparound.width,
        dam.drain.blanket_length,
        f64::from(dam.drain.rockfill_width > 0.0),
        foundation.map_or(0.0, |foundation| foundation.soil.ks),
        f64::from(foundation.is_some_and(|foundation| foundation.cutoff_depth > 0.0)),
        x,
        y,
        z,
        reduction,
    ]
}
