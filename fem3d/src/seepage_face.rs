//! How far a seepage face reaches.

use crate::mesh::shape::Triangle;
use crate::{Flow, Point, Surface, UnknownName};

/// The part of a boundary where water leaves the soil into the open air.
#[derive(Clone, Debug, PartialEq)]
pub struct SeepageFace {
    /// Its highest node: the exit point.
    pub top: Point,
    /// Its lowest node.
    pub bottom: Point,
    /// In m², which for a plane mesh is its length in metres.
    pub area: f64,
    /// Its triangles.
    pub surface: Surface,
}

impl Flow {
    /// The seepage face on the boundary called `name`; `None` if no water seeps there.
    ///
    /// It ends at nodes, so its extent is known to one element.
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
        let nodes = || seeping.iter().chain(triangles.as_flattened()).copied();
        let by_height = |a: &u32, b: &u32| mesh.elevation(*a).total_cmp(&mesh.elevation(*b));
        let Some((bottom, top)) = nodes().min_by(by_height).zip(nodes().max_by(by_height)) else {
            return Ok(None);
        };
        let area = |&corners: &[u32; 3]| Triangle::new(mesh.nodes(), corners).area();
        Ok(Some(SeepageFace {
            top: mesh.nodes()[top as usize],
            bottom: mesh.nodes()[bottom as usize],
            area: triangles.iter().map(area).sum(),
            surface: Surface {
                name: name.to_owned(),
                triangles,
            },
        }))
    }

    /// Pressure heads this close to zero are zero.
    pub(crate) fn pressure_rounding(&self) -> f64 {
        1e-10
            * self
                .heads()
                .iter()
                .fold(1.0, |size, head| head.abs().max(size))
    }
}
