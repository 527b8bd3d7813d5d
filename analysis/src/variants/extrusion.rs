//! The planes on which a variant is solved.

use meshing::Planes;
use scenarios::Model;

use crate::AnalysisError;
use crate::pose::Poser;

/// A field cuts the length into about this many layers at most, besides those that the concrete needs.
const MOST_LAYERS: f64 = 48.0;

/// All that the planes depend on, besides the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extrusion {
    /// The wraparound's.
    pub length: f64,
    /// The widest gap between planes, if a field makes the soil vary along them.
    pub widest_layer: Option<f64>,
}

impl Extrusion {
    /// That of the model as it stands.
    pub fn own(model: &Model) -> Self {
        Self {
            length: model.wraparound.map_or(0.0, |wall| wall.length),
            widest_layer: None,
        }
    }

    pub fn planes(self, poser: &Poser) -> Result<Planes, AnalysisError> {
        let mut planes = poser.planes(self.length)?;
        let (Some(widest), Some(mesher), Some(&whole)) =
            (self.widest_layer, poser.extruder(), planes.z.last())
        else {
            return Ok(planes);
        };
        // Uniform soil with no wall needs only three planes, but a field must be seen at the
        // spillway wall as it is with one.
        if planes.length == 0.0 && planes.stations.is_empty() && poser.model.wraparound.is_some() {
            planes.z = widening(
                &mesher.planes(0.5 * whole).z,
                0.4 * mesher.drawing().height(),
            );
            planes.weights = vec![0.0; planes.z.len()];
        }
        Ok(divided(planes, widest.max(whole / MOST_LAYERS)))
    }
}

/// The planes within `reach` of the first, and then each that is twice as far as the one before.
fn widening(planes: &[f64], reach: f64) -> Vec<f64> {
    let mut kept: Vec<f64> = Vec::new();
    for (index, &z) in planes.iter().enumerate() {
        if z <= reach || index + 1 == planes.len() || kept.last().is_none_or(|last| z >= 2.0 * last)
        {
            kept.push(z);
        }
    }
    kept
}

fn divided(planes: Planes, widest: f64) -> Planes {
    let (mut z, mut weights) = (vec![planes.z[0]], vec![planes.weights[0]]);
    let gaps = planes.z.array_windows().zip(planes.weights.array_windows());
    for (&[from, to], &[first, second]) in gaps {
        let parts = ((to - from) / widest).ceil() as u32;
        z.extend((1..parts).map(|part| from + (to - from) * f64::from(part) / f64::from(parts)));
        z.push(to);
        // Only the change of weight across a gap counts, and equal parts need none.
        let change = if parts > 1 { 0.0 } else { second - first };
        weights.resize(z.len(), weights[weights.len() - 1] + change);
    }
    Planes {
        z,
        weights,
        ..planes
    }
}
