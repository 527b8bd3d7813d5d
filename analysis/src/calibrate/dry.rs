//! A dry piezometer says only that the head is no higher than its tip.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::outcome::Posterior;
use super::track::{Trace, Track};

/// One dry reading, as a limit on the unknowns.
pub(super) struct Bound<'a> {
    pub track: &'a Track<'a>,
    pub trace: &'a Trace,
    pub reading: usize,
    /// How far the computed head may be out.
    pub error: f64,
}

impl Bound<'_> {
    /// How many standard deviations the head is expected below the tip, and that deviation.
    pub fn margin(&self, belief: &Posterior) -> [f64; 2] {
        let slopes = self.trace.slopes.row(self.reading).transpose();
        let head = self.trace.intercepts[self.reading] + slopes.dot(&belief.mean);
        let sd = (slopes.dot(&(&belief.covariance * &slopes)) + self.error.powi(2)).sqrt();
        [(self.track.measured[self.reading] - head) / sd, sd]
    }

    /// Gives `belief` the mean and covariance that it has once all beyond the bound is cut away. A
    /// reading at the tip would instead pin the head there.
    pub fn truncate(&self, belief: &mut Posterior) {
        let ([margin, sd], normal) = (self.margin(belief), Normal::standard());
        let shift = match margin < -30.0 {
            true => -margin - margin.recip(),
            false => normal.pdf(margin) / normal.cdf(margin),
        };
        let along = &belief.covariance * self.trace.slopes.row(self.reading).transpose() / sd;
        belief.mean -= shift * &along;
        belief.covariance -=
            (shift * (shift + margin)).clamp(0.0, 1.0) * &along * along.transpose();
    }
}
