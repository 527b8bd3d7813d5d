//! A mesh of triangles and quadrilaterals in one plane.

use foldhash::{HashMap, HashMapExt};

use super::{Reader, split};
use crate::read::Contents;
use crate::read::error::ReadFault;
use crate::{Axis, Point, Section};

/// A plane mesh may leave its plane by this share of its size.
const FLATNESS: f64 = 1e-6;

impl Reader {
    /// For a file with no volume elements.
    pub(super) fn into_section(self) -> Result<Contents, ReadFault> {
        let faces = self.surfaces.members.values().flatten();
        let places = faces.flatten().map(|&node| self.nodes[node as usize]);
        let normal = normal(places).ok_or(ReadFault::NoTetrahedra)?;
        let [across, up] = match normal {
            Axis::X => [Axis::Y, Axis::Z],
            Axis::Y => [Axis::X, Axis::Z],
            Axis::Z => [Axis::X, Axis::Y],
        };
        let place = |node: &Point| [node[across as usize], node[up as usize]];
        let points: Vec<_> = self.nodes.iter().map(place).collect();

        let with_entities =
            !self.surfaces.has_physical_groups() && !self.curves.has_physical_groups();
        // An element is listed once for each group that it is in, and must conduct only once.
        let (mut triangles, mut known) = (Vec::new(), HashMap::new());
        let mut regions = Vec::new();
        for (name, faces) in self.surfaces.named(with_entities) {
            let mut members = Vec::with_capacity(faces.len());
            for face in faces {
                let mut key = face;
                key.sort_unstable();
                let own = known.entry(key).or_insert_with(|| {
                    let start = triangles.len() as u32;
                    triangles.extend(split::plane(&points, face));
                    start..triangles.len() as u32
                });
                members.extend(own.clone());
            }
            regions.push((name, members));
        }
        let mut edges = self.curves.named(with_entities);
        edges.retain(|(name, _)| name != "0");
        let section = Section {
            points,
            triangles,
            regions,
            edges,
        };
        Ok(Contents::Plane {
            section,
            axes: [across, up],
        })
    }
}

/// The axis along which some places do not vary.
fn normal(places: impl Iterator<Item = Point>) -> Option<Axis> {
    let boxes = places.map(|place| [nalgebra::Vector3::from(place); 2]);
    let [low, high] = boxes.reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])])?;
    let size = high - low;
    let axes = [Axis::Z, Axis::Y, Axis::X];
    axes.into_iter()
        .find(|&axis| size[axis as usize] <= FLATNESS * size.max())
}
