//! What the section's mesher needs to know of a [`Model`].

use fem3d::{Boundary, Start};

use super::Model;
use crate::section::{Drawing, DrawnBoundary, DrawnZone, Role, Swing};

impl Model {
    pub(super) fn drawing(&self, element_size: Option<f64>) -> Drawing<'_> {
        let zones = self.zones.iter().map(|zone| DrawnZone {
            name: &zone.name,
            outline: &zone.outline,
            soil: &zone.soil,
        });
        let boundaries = self.boundaries.iter().map(|boundary| DrawnBoundary {
            name: &boundary.name,
            along: &boundary.along,
            role: match &boundary.condition {
                Boundary::Head(_) => Role::Head,
                Boundary::WaterLevel(level) => {
                    let [lowest, highest] = level.range();
                    Role::WaterLevel { lowest, highest }
                }
                Boundary::SeepageFace => Role::SeepageFace,
                Boundary::Flux(_) => Role::Flux,
            },
        });
        Drawing {
            zones: zones.collect(),
            boundaries: boundaries.collect(),
            cutoffs: &self.cutoffs,
            element_size,
            heads: [self.lowest_head(), self.highest_head()],
            swing: self.swing(),
            has_fronts: self.transient.is_some(),
        }
    }

    fn swing(&self) -> Option<Swing> {
        let (mut levels, mut goes_beyond) = (Vec::new(), [false; 2]);
        let mut outlet = f64::INFINITY;
        for boundary in &self.boundaries {
            match &boundary.condition {
                Boundary::Head(level) | Boundary::WaterLevel(level) => levels.extend(level.range()),
                Boundary::SeepageFace => {
                    let heights = boundary.along.iter().map(|point| point[1]);
                    outlet = heights.fold(outlet, f64::min);
                }
                Boundary::Flux(inflow) => {
                    goes_beyond[0] |= inflow.range()[0] < 0.0;
                    goes_beyond[1] |= inflow.range()[1] > 0.0;
                }
            }
        }
        match self.transient.as_ref().map(|transient| &transient.start) {
            Some(&Start::Hydrostatic(level)) => levels.push(level),
            None if goes_beyond == [false; 2] => return None,
            _ => {}
        }
        levels.sort_by(f64::total_cmp);
        Some(Swing {
            levels: [levels.first()?.min(outlet), *levels.last()?],
            goes_beyond,
        })
    }

    fn lowest_head(&self) -> f64 {
        let heads = self
            .boundaries
            .iter()
            .filter_map(|boundary| match &boundary.condition {
                Boundary::Head(head) | Boundary::WaterLevel(head) => Some(head.range()[0]),
                Boundary::Flux(_) | Boundary::SeepageFace => None,
            });
        heads.fold(f64::INFINITY, f64::min)
    }

    /// No head can rise above the highest that is given, unless water is forced in.
    fn highest_head(&self) -> f64 {
        let at_start = match self.transient.as_ref().map(|transient| &transient.start) {
            None | Some(Start::Steady) => f64::NEG_INFINITY,
            Some(&Start::Hydrostatic(level)) => level,
            Some(_) => f64::INFINITY,
        };
        let heads = self
            .boundaries
            .iter()
            .map(|boundary| match &boundary.condition {
                Boundary::Head(head) | Boundary::WaterLevel(head) => head.range()[1],
                Boundary::Flux(inflow) if inflow.range()[1] > 0.0 => f64::INFINITY,
                Boundary::Flux(_) | Boundary::SeepageFace => f64::NEG_INFINITY,
            });
        heads.fold(at_start, f64::max)
    }
}
