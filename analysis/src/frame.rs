//! Which way a model's axes lie.

use fem3d::{Axis, Mesh, Point};
use meshing::extent;
use scenarios::Model;
use scenarios::model::Geometry;

/// The part that each axis plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Level, from the reservoir to the tailwater or the other way.
    pub along: Axis,
    /// Against gravity.
    pub up: Axis,
    /// Level, and square to the flow.
    pub across: Axis,
}

impl Frame {
    /// In a ready-made mesh, flow is taken to run along the axis on which its boundaries lie
    /// farthest apart.
    pub fn of(model: &Model) -> Self {
        let mesh = match &model.geometry {
            Geometry::Mesh { mesh, .. } if !mesh.is_plane() => mesh,
            _ => {
                let [along, up, across] = [Axis::X, Axis::Y, Axis::Z];
                return Self { along, up, across };
            }
        };
        let score = |axis: Axis| {
            let surfaces = (model.boundaries.iter()).filter_map(|own| mesh.surface(&own.name).ok());
            let centres = surfaces.map(|surface| {
                let [low, high] =
                    extent(corners(mesh, &surface.triangles).map(|at| at[axis as usize]));
                low.midpoint(high)
            });
            let [[first, last], [low, high]] = [extent(centres), mesh.extent(axis)];
            // Where the boundaries do not decide, flow runs along the longer side.
            (last - first).max(0.0) + 0.01 * (high - low)
        };
        let mut level = [Axis::X, Axis::Y, Axis::Z]
            .into_iter()
            .filter(|&axis| axis != mesh.up());
        let [a, b] = [(); 2].map(|()| level.next().expect("two axes are level"));
        let [along, across] = if score(a) >= score(b) { [a, b] } else { [b, a] };
        let up = mesh.up();
        Self { along, up, across }
    }

    /// The least and the greatest coordinate of a mesh's nodes: along, up and across.
    pub fn extent(self, mesh: &Mesh) -> [[f64; 2]; 3] {
        [self.along, self.up, self.across].map(|axis| mesh.extent(axis))
    }
}

pub(crate) fn corners(mesh: &Mesh, triangles: &[[u32; 3]]) -> impl Iterator<Item = Point> + Clone {
    (triangles.as_flattened().iter()).map(|&node| mesh.nodes()[node as usize])
}
