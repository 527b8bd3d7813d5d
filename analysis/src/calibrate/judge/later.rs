//! Readings after those that were fitted, against what the fit predicts.

use nalgebra::DVector;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Fault, changes, least_change};
use crate::calibrate::outcome::Flag;
use crate::calibrate::weights::Scene;

/// The chance that any later reading of any sound instrument is taken for a fault.
const FALSE_ALARM: f64 = 0.005;

/// Where each of an instrument's readings is expected.
pub(in crate::calibrate) struct Band {
    pub centres: DVector<f64>,
    pub sds: DVector<f64>,
    /// That of the noise within `sds`.
    pub freedom: f64,
}

impl Band {
    /// How many standard deviations a reading passes, one way or the other, with this `chance`.
    pub fn reach(&self, chance: f64) -> f64 {
        let student = StudentsT::new(0.0, 1.0, self.freedom.clamp(4.0, 1e3));
        -student
            .expect("its freedom is above 0")
            .inverse_cdf(chance / 2.0)
    }
}

/// A change that shows in the whole record, or else the first later reading far outside the band.
pub(in crate::calibrate) fn fault(
    scene: Scene,
    index: usize,
    z: &DVector<f64>,
    band: &Band,
) -> Option<Fault> {
    let (track, trace) = scene.pair(index);
    let later = track.early..track.times.len();
    if later.is_empty() {
        return None;
    }
    let count: usize = (scene.tracks.iter().map(|own| own.times.len() - own.early)).sum();
    let (reach, least) = (
        band.reach(FALSE_ALARM / count as f64),
        least_change(trace, 0.0),
    );
    let is_beyond = |reading: usize, reach: f64| {
        let above = track.measured[reading] - band.centres[reading];
        let beyond = if track.instrument.readings[reading].is_dry {
            -above
        } else {
            above.abs()
        };
        beyond > least.max(reach * band.sds[reading])
    };
    changes::first(scene, index, later.end, z).or_else(|| {
        let since = later.clone().find(|&own| is_beyond(own, reach))?;
        let usual = band.reach(0.05);
        let stays = (since..later.end).all(|own| is_beyond(own, usual));
        Some(Fault::new(
            if stays { Flag::Jump } else { Flag::Spike },
            since,
        ))
    })
}
