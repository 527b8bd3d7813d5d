//! How far a seepage face reaches.

use crate::mesh::shape::Triangle;
use crate::{Flow, Point, Surface, UnknownName};

/// The part of a boundary where water leaves the soil into the open air.
#[derive(Clone, Debug, PartialEq)]
pub struct SeepageFace {
    /// Its highest node: the exit point.
    pub top: Point,
    /// The elevation of its foot, which is the water level if it ends in open water.
    pub bottom: f64,
    /// In m², which for a plane mesh is its length in metres, unless it is axisymmetric.
    pub area: f64,
    /// Its triangles.
    pub surface: Surface,
}

impl Flow {
    /// The seepage face on the boundary called `name`; `None` if no water seeps there.
    ///
    /// Its top is a node, and so is known to one element.
    pub fn seepage_face(&self, name: &str) -> Result<Option<SeepageFace>, UnknownName> {
        let mesh = self.mesh();
        let seeping = self.seeping_nodes(name)?;
        let mut is_seeping = vec![false; mesh.independent_nodes()];
        for &node in seeping {
            is_seeping[node as usize] = true;
        }
        // The back of a plane mesh repeats its front.
        let seeps = |&node: &u32| is_seeping[node as usize % is_seeping.len()];
        let (heads, rounding) = (self.heads(), self.pressure_rounding());
        let is_wet = |&node: &u32| heads[node as usize] - mesh.elevation(node) >= -rounding;
        // The lowest triangles reach down to the tailwater, whose nodes are wet but do not seep.
        let triangles: Vec<[u32; 3]> = (mesh.surface(name)?.triangles.iter().copied())
            .filter(|corners| corners.iter().any(seeps))
            .filter(|corners| corners.iter().all(is_wet))
            .collect();
        let corners = seeping.iter().chain(triangles.as_flattened());
        let Some(&top) = corners.max_by(|&&a, &&b| mesh.elevation(a).total_cmp(&mesh.elevation(b)))
        else {
            return Ok(None);
        };
        let mut bottom = seeping
            .iter()
            .map(|&node| mesh.elevation(node))
            .fold(f64::INFINITY, f64::min);
        let mut area = 0.0;
        for mut corners in triangles.iter().copied() {
            corners.sort_by(|&a, &b| mesh.elevation(a).total_cmp(&mesh.elevation(b)));
            let elevations = corners.map(|node| mesh.elevation(node));
            let waterline =
                (heads[corners[0] as usize] - rounding).clamp(elevations[0], elevations[2]);
            bottom = bottom.min(waterline);
            let radius = corners
                .iter()
                .map(|&node| mesh.nodes()[node as usize][0])
                .sum::<f64>()
                / 3.0;
            let whole = Triangle::new(mesh.nodes(), corners).area() * mesh.breadth(radius);
            area += whole * share_above(waterline, elevations);
        }
        Ok(Some(SeepageFace {
            top: mesh.nodes()[top as usize],
            bottom,
            area,
            surface: Surface {
                name: name.to_owned(),
                triangles,
            },
        }))
    }

    /// Pressure heads this close to zero are zero.
    pub(crate) fn pressure_rounding(&self) -> f64 {
        let largest = self
            .heads()
            .iter()
            .map(|head| head.abs())
            .fold(1.0, f64::max);
        1e-10 * largest
    }
}

/// The share of a triangle that lies above `level`, given its corners' elevations in rising order.
fn share_above(level: f64, [low, middle, high]: [f64; 3]) -> f64 {
    match level {
        _ if level <= low => 1.0,
        _ if level <= middle => 1.0 - (level - low).powi(2) / ((middle - low) * (high - low)),
        _ => (high - level).powi(2) / ((high - middle) * (high - low)),
    }
}
