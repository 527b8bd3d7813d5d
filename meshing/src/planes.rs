//! Where the planes of an extruded mesh stand.

use crate::drawing::Drawing;
use crate::lines::{Focus, Lines, Resolution, resolved, subdivided};
use crate::ruling::Ruling;

/// The planes that the grading of the wraparound's tip takes.
const TIP_PLANES: f64 = 7.0;
/// How fast the gaps between planes widen with their distance from a range.
const PLANE_SPREAD: f64 = 0.45;
/// The gaps between planes where only a contact layer makes the flow change along the axis.
const LEAD_GAPS: i32 = 7;

/// The planes for one length of the wraparound.
#[derive(Clone, Debug, Default)]
pub struct Planes {
    /// The wraparound's length; 0 for none.
    pub length: f64,
    /// From 0 to the drawing's length.
    pub z: Vec<f64>,
    /// Of each plane; see [`fem3d::MeshBuilder::weighted`].
    pub weights: Vec<f64>,
    /// Those between the ends at which something but the wraparound changes.
    pub stations: Vec<f64>,
}

/// What the spacing of the planes follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaneSpacing {
    pub height: f64,
    /// From the wraparound to the outlet.
    pub run: f64,
    pub resolution: Resolution,
}

impl PlaneSpacing {
    pub fn planes(&self, drawing: &Drawing, length: f64) -> Planes {
        let whole = drawing.length.unwrap_or(1.0);
        let has_wall = drawing.wraparound.is_some_and(|wall| wall.width > 0.0);
        let length = if has_wall { length } else { 0.0 };
        // A contact layer answers a change sooner than the soil beside it does.
        let leads = drawing.start.is_some() && drawing.contact_layer > 0.0;
        let mut stations = drawing.stations();
        stations.retain(|&z| 0.0 < z && z < whole);
        if length == 0.0 && stations.is_empty() {
            let z = if leads && drawing.wraparound.is_some() {
                self.beside_contact(whole)
            } else {
                vec![0.0, 0.5 * whole, whole]
            };
            return Planes {
                weights: vec![0.0; z.len()],
                length,
                z,
                stations,
            };
        }
        let mut z = Lines::new([0.0, whole], 1e-7 * whole, PLANE_SPREAD);
        for &station in stations.iter().chain([&length]) {
            z.require(station);
        }
        self.grade_ends(drawing, whole, &mut z);
        if drawing.wraparound.is_some() {
            self.grade_wraparound(drawing, length, whole, &mut z);
        }
        for end in drawing.gauge_ends(2) {
            z.prefer(end, 0.25 * z.size(end).min(self.height / 10.0));
        }
        let Ruling { lines: z, weights } = self.resolution.fill(&z);
        Planes {
            weights,
            length,
            z,
            stations,
        }
    }

    /// A contact layer's lead is small and fades smoothly, so a few widening gaps follow it.
    fn beside_contact(&self, whole: f64) -> Vec<f64> {
        let first = (0.1 * self.height).min(whole / f64::from(LEAD_GAPS));
        let growth = (whole / first).powf(1.0 / f64::from(LEAD_GAPS - 1));
        let inner = (0..LEAD_GAPS - 1).map(|gap| first * growth.powi(gap));
        let z: Vec<f64> = [0.0].into_iter().chain(inner).chain([whole]).collect();
        subdivided(&z, self.resolution.parts)
    }

    fn grade_wraparound(&self, drawing: &Drawing, length: f64, whole: f64, z: &mut Lines) {
        let height = self.height;
        let mut size = 0.17 * height.min(self.run / 0.6);
        if let Some(wall) = drawing.wraparound.filter(|_| length > 0.0) {
            let reach = resolved(height, (length * height).sqrt().min(whole - length));
            z.focus(Focus::blunt_tip(length, reach, TIP_PLANES, wall.width));
            z.focus(drawing.tip_gauge(length));
            if drawing.hanging_base().is_some() || wall.top.is_some() {
                z.focus(drawing.base_gauge(0.0));
            }
            size = size.min(0.13 * length.max(0.2 * height));
        }
        // Beyond a short wall, only probes that read a gradient along z need such planes.
        let has_probes = drawing.gauge_ends(2).next().is_some();
        let reach = if has_probes { height } else { 2.0 * length };
        let (from, to) = (0.0, reach.min(0.4 * height));
        z.focus(Focus::Range { from, to, size });
    }

    /// Flow crowds round the end of whatever takes up only a part of the length.
    fn grade_ends(&self, drawing: &Drawing, whole: f64, z: &mut Lines) {
        let mut grade = |range: Option<[f64; 2]>, count: f64, is_concrete: bool| {
            for [from, to] in range.into_iter() {
                let reach = resolved(self.height, ((to - from) * self.height).sqrt());
                for end in [from, to].into_iter().filter(|&z| 0.0 < z && z < whole) {
                    z.focus(Focus::blunt_tip(end, reach, count, reach));
                    if is_concrete {
                        z.focus(drawing.tip_gauge(end));
                    }
                }
            }
        };
        (drawing.zones.iter()).for_each(|zone| grade(zone.z, 5.0, false));
        (drawing.boundaries.iter()).for_each(|boundary| grade(boundary.z, 8.0, false));
        (drawing.cutoffs.iter()).for_each(|cutoff| grade(cutoff.z, 8.0, false));
        (drawing.structures.iter()).for_each(|structure| grade(structure.z, 5.0, true));
    }
}

impl Drawing {
    /// What the gauge asks at a wall's tip. The contact layer spreads the peak over its own thickness.
    pub(crate) fn tip_gauge(&self, at: f64) -> Focus {
        Focus::point(at, 0.05 * self.gauge + 0.21 * self.contact_layer)
    }

    /// The same where a hanging wall's base meets the spillway wall. The contact layer's own flow
    /// turns round that corner, so it spreads nothing.
    pub(crate) fn base_gauge(&self, at: f64) -> Focus {
        Focus::corner(at, self.gauge, 3.0)
    }
}
