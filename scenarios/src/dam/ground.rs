//! How far the ground must reach beyond the toes.

use meshing::Drawing;

use super::Dam;

/// The least default reach, in heights of the dam. A zone that is drawn this far runs on.
pub(super) const LEAST_REACH: f64 = 2.0;

/// The greatest default reach, in heights of the dam.
const GREATEST_REACH: f64 = 1e4;

impl Dam {
    /// The least and greatest X of the soil.
    pub fn extent(&self) -> [f64; 2] {
        let widest = Drawing {
            zones: self.model_zones(self.widest_extent()),
            ..Drawing::default()
        };
        self.ground_reaching(|toe, way| {
            let probes = (self.probes.iter()).map(|probe| way * (probe.at[0] - toe) + self.height);
            probes.fold(
                widest.needed_reach(toe, way).max(LEAST_REACH * self.height),
                f64::max,
            )
        })
    }

    /// The same with the ground that is too far out to matter, where a zone or a probe may yet lie.
    pub(super) fn widest_extent(&self) -> [f64; 2] {
        self.ground_reaching(|_, _| GREATEST_REACH * self.height)
    }

    /// The ends of the soil, given the `default` reach from a toe.
    fn ground_reaching(&self, default: impl Fn(f64, f64) -> f64) -> [f64; 2] {
        let Some(foundation) = &self.foundation else {
            return [0.0, self.shape().fill_end()];
        };
        let reach = |toe, way| foundation.extent.unwrap_or_else(|| default(toe, way));
        self.toes().map(|(toe, way)| toe + way * reach(toe, way))
    }

    /// Each toe's X, and the sign of X that leads away from the dam.
    pub(super) fn toes(&self) -> [(f64, f64); 2] {
        [(0.0, -1.0), (self.toe(), 1.0)]
    }
}
