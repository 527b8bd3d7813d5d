//! Nodes where boundaries meet, with different soils behind them.
//!
//! Such a node has one flow to share out. By area alone, a long face of silt would take most of what
//! leaves the short face of a drain beside it.

use std::sync::Arc;

use super::contact::faces;
use super::ground::Ground;
use super::patch::BoundaryPatch;
use crate::Surface;

/// One such node of one boundary.
#[derive(Clone, Debug)]
pub(crate) struct Junction {
    /// Its position among the boundary's nodes.
    pub index: usize,
    /// The tetrahedra behind the boundary there, and those behind any.
    own: Vec<u32>,
    all: Vec<u32>,
}

impl Junction {
    /// Gives each patch its own.
    pub fn find(ground: &Ground, patches: &mut [BoundaryPatch]) {
        let mesh = &ground.mesh;
        if ground.zones.len() < 2 {
            return;
        }
        let mut counts = vec![0_u32; mesh.independent_nodes()];
        for &(node, _) in patches.iter().flat_map(|patch| &patch.nodes) {
            counts[node as usize] += 1;
        }
        let shared = |corners: [u32; 3]| {
            let nodes = corners.map(|node| ground.independent(node)).into_iter();
            nodes.filter(|&node| counts[node as usize] > 1)
        };
        let (mut surface, mut owners) = (
            Surface {
                name: String::new(),
                triangles: Vec::new(),
            },
            Vec::new(),
        );
        for (patch, own) in patches.iter().enumerate() {
            let triangles = mesh
                .surface(&own.name)
                .into_iter()
                .flat_map(|own| &own.triangles);
            surface
                .triangles
                .extend(triangles.filter(|&&own| shared(own).next().is_some()));
            owners.resize(surface.triangles.len(), patch);
        }
        if owners.is_empty() {
            return;
        }
        // Triangles that are no tetrahedra's faces have only their areas to go by.
        let found = faces(mesh, &surface)
            .unwrap_or_default()
            .into_iter()
            .zip(owners);
        let mut behind = Vec::from_iter(found.flat_map(|(face, patch)| {
            shared(face.corners).flat_map(move |node| face.beside.map(|own| (node, patch, own)))
        }));
        behind.sort_unstable();
        behind.dedup();
        let tetrahedra = |entries: &[(u32, usize, u32)]| entries.iter().map(|own| own.2).collect();
        for at_node in behind.chunk_by(|a, b| a.0 == b.0) {
            let zone = |entry: &(u32, usize, u32)| ground.zone_of[entry.2 as usize];
            if at_node.iter().all(|entry| zone(entry) == zone(&at_node[0])) {
                continue;
            }
            for entries in at_node.chunk_by(|a, b| a.1 == b.1) {
                let (node, patch) = (entries[0].0, &mut patches[entries[0].1]);
                let junction = patch.index_of(node).map(|index| Self {
                    index,
                    own: tetrahedra(entries),
                    all: tetrahedra(at_node),
                });
                Arc::make_mut(&mut patch.junctions).extend(junction);
            }
        }
    }

    /// The most pervious tetrahedron behind the boundary.
    pub fn source(&self, ground: &Ground) -> usize {
        most_pervious(ground, &self.own)
    }

    /// What the boundary's area counts for, from 0 to 1.
    pub fn weight(&self, ground: &Ground) -> f64 {
        ground.ks(self.source(ground)) / ground.ks(most_pervious(ground, &self.all))
    }
}

fn most_pervious(ground: &Ground, tetrahedra: &[u32]) -> usize {
    let all = tetrahedra.iter().map(|&own| own as usize);
    let best = all.max_by(|&a, &b| ground.ks(a).total_cmp(&ground.ks(b)));
    best.expect("a face has a tetrahedron")
}
