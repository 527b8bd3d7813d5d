//! The base with thinner and thicker contact layers.
//!
//! The layer sets the grading at a wall's tip and shapes the flow along all the concrete, and it is
//! seldom known to better than a factor of ten. A few relatives spare each variant a mesh of its own.

use std::sync::OnceLock;

use scenarios::Model;

use super::Variants;
use super::likeness::{MOST_SHARPENING, has_same_shape, spread};
use crate::AnalysisError;
use crate::meshed::unless_failed;
use crate::pose::Poser;

/// How many there are on either side of the base.
const STEPS: i32 = 3;
/// A section with more points than this has none, since each takes as much memory as the base.
const MOST_POINTS: usize = 1500;

/// Each is made when it is first needed, and is `None` if it cannot be.
#[derive(Debug, Default)]
pub(super) struct Relatives([OnceLock<Option<Box<Variants>>>; 2 * STEPS as usize + 1]);

impl Relatives {
    /// The one that is nearer to `model` than `base` is, if any.
    pub fn nearest(&self, base: &Poser, model: &Model) -> Result<Option<&Variants>, AnalysisError> {
        let ratio = MOST_SHARPENING * MOST_SHARPENING;
        let step =
            ((spread(model) / spread(&base.model)).log(ratio).round() as i32).clamp(-STEPS, STEPS);
        let is_small = (base.extruder()).is_some_and(|own| own.points().len() <= MOST_POINTS);
        if step == 0
            || !is_small
            || base.model.concrete().is_empty()
            || !has_same_shape(&base.model, model)
        {
            return Ok(None);
        }
        let slot = &self.0[(step + STEPS) as usize];
        // Two threads may both make it, since waiting within a thread pool could deadlock.
        if slot.get().is_none() {
            let more = spread(&base.model) * (ratio.powi(step) - 1.0);
            let relative = with_layer(&base.model, (base.model.added_thickness() + more).max(0.0))
                .and_then(|model| Variants::alone(&model, &base.options));
            let _ = slot.set(unless_failed(relative)?.map(Box::new));
        }
        Ok(slot.get().and_then(Option::as_deref))
    }
}

fn with_layer(base: &Model, added_thickness: f64) -> Result<Model, AnalysisError> {
    let gauge = base.gauge();
    Ok(base.edited(|parts| {
        parts.contact.gauge = Some(gauge);
        parts.contact.thickness = Some(gauge / 10.0);
        parts.contact.factor = Some(1.0 + 10.0 * added_thickness / gauge);
    })?)
}
