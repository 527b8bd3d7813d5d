//! Whether a mesh may have been drawn with another axis than z pointing up.
//!
//! Water comes from above: rain and a reservoir lie on faces that look up, and open water stands
//! part of the way up an upright face. An axis that fits this better than z makes z doubtful.

use std::collections::HashMap;

use fem3d::{Axis, Boundary, Mesh, Point};
use meshing::Culprit;
use nalgebra::Vector3;

use super::{Geometry, MeshSource, Model, NamedBoundary};
use crate::input::InputError;

/// A face whose unit normal has less than this along an axis is upright.
const UPRIGHT: f64 = 0.2;
/// And with more than this it is level.
const LEVEL: f64 = 0.98;
/// A face that rises by fewer metres than this is flat.
const FLAT: f64 = 1e-6;
/// Another axis need fit only this share as well as z, unless they fit alike, as in a cube.
const CLOSE: f64 = 0.75;

impl Model {
    /// Refuses a mesh file without `up`, if the model makes z doubtful.
    pub(super) fn check_up(&self) -> Result<(), InputError> {
        let Geometry::Mesh {
            mesh,
            source: Some(MeshSource { up: None, .. }),
        } = &self.geometry
        else {
            return Ok(());
        };
        if mesh.is_plane() {
            return Ok(());
        }
        let inlets = self.inlets(mesh);
        let doubt = match self.rival_of_z(&inlets) {
            Some((axis, boundary)) => {
                let axis = format!("{axis:?}").to_lowercase();
                format!(
                    "boundary \"{boundary}\" lies as if that were {axis}; add up = \"{axis}\", or up = \"z\""
                )
            }
            None if inlets.is_empty() => {
                "no water level or inflow shows it; add up = \"z\", \"y\" or \"x\"".to_owned()
            }
            None => return Ok(()),
        };
        let problem = format!("[mesh] does not say which way is up, and {doubt}");
        Err(self.error(Culprit::Section, problem))
    }

    /// An axis that could as well be up, and the boundary that suggests it.
    fn rival_of_z<'a>(&self, inlets: &[Inlet<'a>]) -> Option<(Axis, &'a str)> {
        let is_open = |boundary: &NamedBoundary| {
            matches!(
                boundary.condition,
                Boundary::WaterLevel(_) | Boundary::SeepageFace
            )
        };
        let has_open_water = self.boundaries.iter().any(is_open);
        let best = |axis| {
            let fits = (inlets.iter()).map(|inlet| (inlet.fit(axis, has_open_water), inlet.name));
            fits.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (default, _) = best(Axis::Z)?;
        let least = if default > 1.0 {
            default
        } else {
            CLOSE * default
        };
        [Axis::Y, Axis::X].into_iter().find_map(|axis| {
            let (fit, name) = best(axis)?;
            (fit > least && (fit - default).abs() > 1e-6).then_some((axis, name))
        })
    }

    /// The boundaries with an inflow, and those with the highest water.
    fn inlets(&self, mesh: &Mesh) -> Vec<Inlet<'_>> {
        let level = |boundary: &NamedBoundary| Some(boundary.level()?.range()[1]);
        let top = self.boundaries.iter().filter_map(level).reduce(f64::max);
        let inlets = self
            .boundaries
            .iter()
            .filter(|boundary| match &boundary.condition {
                Boundary::Flux(rate) | Boundary::Rain { rate, .. } => rate.range()[1] > 0.0,
                _ => top.is_some() && level(boundary) == top,
            });
        let inlets = inlets.filter_map(|boundary| {
            let triangles = &mesh.surface(&boundary.name).ok()?.triangles;
            let corners = triangles.as_flattened().iter();
            let corners = corners.map(|&node| mesh.nodes()[node as usize]);
            let bound = |pick: fn(f64, f64) -> f64| {
                (corners.clone()).reduce(|a, b| [0, 1, 2].map(|i| pick(a[i], b[i])))
            };
            Some(Inlet {
                name: &boundary.name,
                level: level(boundary),
                normal: mean_normal(mesh, triangles),
                low: bound(f64::min)?,
                high: bound(f64::max)?,
            })
        });
        inlets.collect()
    }
}

/// A boundary through which water enters.
struct Inlet<'a> {
    name: &'a str,
    level: Option<f64>,
    normal: Point,
    low: Point,
    high: Point,
}

impl Inlet<'_> {
    /// With `axis` up: above 1 for water that lies on it, from 0 to 1 for water that stands against
    /// it or under it, and 0 where nothing speaks for the axis.
    fn fit(&self, axis: Axis, has_open_water: bool) -> f64 {
        let index = axis as usize;
        let (facing, low, high) = (self.normal[index], self.low[index], self.high[index]);
        let submerged = self.level.map(|level| match high - low {
            rise if rise > FLAT => (level - low) / rise,
            _ if level > low - FLAT => f64::INFINITY,
            _ => 0.0,
        });
        // Heads alone may describe confined flow, so they must cover more of the face to count.
        let least = if has_open_water { 0.0 } else { 0.5 };
        // Flow runs along x in most blocks, whose end is then no floor.
        let is_end = axis == Axis::X && facing.abs() > LEVEL;
        match submerged {
            _ if is_end => 0.0,
            Some(share) if share <= least => 0.0,
            _ if facing > UPRIGHT => 1.0 + facing,
            Some(_) if !has_open_water => 1.0,
            Some(share) if facing > -UPRIGHT && share <= 1.0 + 1e-9 => share,
            _ => 0.0,
        }
    }
}

/// The outward unit normal, averaged by area. A surface within the soil has none.
fn mean_normal(mesh: &Mesh, triangles: &[[u32; 3]]) -> Point {
    let sorted = |mut corners: [u32; 3]| {
        corners.sort_unstable();
        corners
    };
    let mut is_on_it = vec![false; mesh.nodes().len()];
    for &node in triangles.as_flattened() {
        is_on_it[node as usize] = true;
    }
    let mut faces: HashMap<_, Vector3<f64>> = (triangles.iter())
        .map(|&corners| (sorted(corners), Vector3::zeros()))
        .collect();
    for &[a, b, c, d] in mesh.tetrahedra() {
        // Tetrahedra have positive volumes, so each of these turns anticlockwise seen from outside.
        for face in [[a, c, b], [a, b, d], [b, c, d], [a, d, c]] {
            if face.iter().all(|&node| is_on_it[node as usize])
                && let Some(sum) = faces.get_mut(&sorted(face))
            {
                *sum += area_vector(mesh, face);
            }
        }
    }
    let (mut sum, mut area) = (Vector3::zeros(), 0.0);
    for &corners in triangles {
        area += area_vector(mesh, corners).norm();
        sum += faces[&sorted(corners)];
    }
    (sum / area).into()
}

fn area_vector(mesh: &Mesh, corners: [u32; 3]) -> Vector3<f64> {
    let [a, b, c] = corners.map(|node| Vector3::from(mesh.nodes()[node as usize]));
    (b - a).cross(&(c - a)) / 2.0
}
