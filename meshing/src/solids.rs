//! What takes the soil's place over a part of the length: concrete, and cutoffs that end.

use crate::drawing::{Drawing, Outline, Structure, Wraparound, covers};
use crate::error::Culprit;
use crate::geometry::Vec2;

/// The surface where soil meets the spillway wall.
pub const SPILLWAY_WALL: &str = "concrete of the spillway wall";
/// The surface where soil meets the wraparound.
pub const WRAPAROUND: &str = "concrete of the wraparound";

/// A cutoff that ends is a gap this wide, in heights of the drawing, since a slit cannot close again.
const GAP: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub culprit: Culprit,
    pub outline: Outline,
    /// The wraparound's is not known until its length is.
    pub z: Option<[f64; 2]>,
    /// Where it meets soil, if it is concrete.
    pub surface: Option<String>,
}

impl Solid {
    /// Whether it is at `z`, with a wraparound of `length`.
    pub fn is_at(&self, z: f64, length: f64) -> bool {
        match self.culprit {
            Culprit::Wraparound => z < length,
            _ => covers(self.z, z),
        }
    }
}

impl Structure {
    /// The name of the surface where soil meets it.
    pub fn surface(&self) -> String {
        format!("concrete of \"{}\"", self.name)
    }
}

impl Drawing {
    /// Where two overlap, the first is there.
    pub(crate) fn solids(&self) -> Vec<Solid> {
        let wall = self.wraparound.filter(|wall| wall.width > 0.0);
        let wall = wall.map(|wall| Solid {
            culprit: Culprit::Wraparound,
            outline: self.wall_outline(wall),
            z: None,
            surface: Some(WRAPAROUND.to_owned()),
        });
        let structures = (self.structures.iter().enumerate()).map(|(index, structure)| Solid {
            culprit: Culprit::Structure(index),
            outline: structure.outline.clone(),
            z: structure.z,
            surface: Some(structure.surface()),
        });
        let gaps = (self.cutoffs.iter().enumerate()).filter(|(_, cutoff)| cutoff.z.is_some());
        let gaps = gaps.map(|(index, cutoff)| Solid {
            culprit: Culprit::Cutoff(index),
            outline: strip(&cutoff.along, GAP * self.height()),
            z: cutoff.z,
            surface: None,
        });
        wall.into_iter().chain(structures).chain(gaps).collect()
    }

    /// Where no level is given, it reaches well clear of the soil.
    fn wall_outline(&self, wall: Wraparound) -> Outline {
        let ([left, right], [_, [bottom, top]]) = (wall.faces(), self.extent());
        let base = self.hanging_base().unwrap_or(bottom - (top - bottom));
        let top = wall.top.unwrap_or(top + (top - bottom));
        vec![[left, base], [right, base], [right, top], [left, top]]
    }
}

/// The outline round a polyline. It runs on past both ends, so as to cut through a slope there.
fn strip(along: &Outline, width: f64) -> Outline {
    let mut points: Vec<Vec2> = along.iter().map(|&point| point.into()).collect();
    points.dedup();
    let ahead: Vec<Vec2> = (points.array_windows())
        .map(|[from, to]| (to - from).normalize())
        .collect();
    let Some((first, last)) = ahead.first().zip(ahead.last()) else {
        return Vec::new();
    };
    points[0] -= 2.0 * width * first;
    points[ahead.len()] += 2.0 * width * last;
    let beside = |index: usize, side: f64| -> [f64; 2] {
        let [a, b] = [index.max(1) - 1, index.min(ahead.len() - 1)].map(|leg| ahead[leg]);
        let mitre = (a + b) / (1.0 + a.dot(&b)).max(0.1);
        (points[index] + side * width * Vec2::new(-mitre.y, mitre.x)).into()
    };
    let out = (0..points.len()).map(|index| beside(index, -0.5));
    let back = (0..points.len()).rev().map(|index| beside(index, 0.5));
    out.chain(back).collect()
}
