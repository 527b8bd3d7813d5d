//! Surfaces that conduct along themselves.

use std::sync::Arc;

use super::ground::Ground;
use crate::groups::Groups;
use crate::{Mesh, ProblemError, Surface};

/// A surface that conducts like `thickness` more of the soil beside it.
#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub surface: String,
    pub thickness: f64,
    faces: Arc<Vec<Face>>,
}

/// One triangle of a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub corners: [u32; 3],
    /// The tetrahedra on either side; one twice on the outside of the mesh.
    pub beside: [u32; 2],
}

impl Face {
    /// The more pervious tetrahedron beside it, or the first if they are alike.
    pub fn source(&self, ground: &Ground) -> usize {
        let [first, second] = self.beside.map(|tetrahedron| tetrahedron as usize);
        if ground.ks(first) < ground.ks(second) {
            second
        } else {
            first
        }
    }
}

impl Contact {
    /// One with no thickness, and so no effect.
    pub fn new(surface: String) -> Self {
        Self {
            surface,
            thickness: 0.0,
            faces: Arc::default(),
        }
    }

    pub fn set_thickness(&mut self, mesh: &Mesh, thickness: f64) -> Result<(), ProblemError> {
        let surface = mesh.surface(&self.surface)?;
        if thickness > 0.0 && self.faces.is_empty() {
            self.faces = Arc::new(faces(mesh, surface)?);
        }
        self.thickness = thickness;
        Ok(())
    }

    /// Those that conduct.
    pub fn faces(&self) -> &[Face] {
        if self.thickness > 0.0 {
            &self.faces
        } else {
            &[]
        }
    }
}

/// A surface's triangles, with the tetrahedra beside them.
pub(super) fn faces(
    mesh: &Mesh,
    Surface { name, triangles }: &Surface,
) -> Result<Vec<Face>, ProblemError> {
    let mut is_corner = vec![false; mesh.nodes().len()];
    for &node in triangles.as_flattened() {
        is_corner[node as usize] = true;
    }
    let first_corners = (0..)
        .zip(triangles)
        .map(|(index, corners)| (corners[0], index));
    let by_first_corner = Groups::<u32>::new(mesh.nodes().len(), first_corners);
    let mut besides: Vec<Option<[u32; 2]>> = vec![None; triangles.len()];
    let near = match mesh.prisms() {
        Some(prisms) => prisms.tetrahedra_near(triangles.as_flattened()),
        None => Vec::from_iter(0..mesh.tetrahedra().len() as u32),
    };
    for tetrahedron in near {
        let corners = &mesh.tetrahedra()[tetrahedron as usize];
        let on_surface = corners.iter().filter(|&&node| is_corner[node as usize]);
        if on_surface.count() < 3 {
            continue;
        }
        let nearby = (corners.iter()).flat_map(|&node| by_first_corner.of(node as usize));
        for index in nearby.map(|&index| index as usize) {
            if triangles[index].iter().all(|node| corners.contains(node)) {
                besides[index].get_or_insert([tetrahedron; 2])[1] = tetrahedron;
            }
        }
    }
    let face = |(&corners, beside): (&[u32; 3], Option<[u32; 2]>)| {
        let beside = beside.ok_or_else(|| ProblemError::DetachedContact {
            surface: name.clone(),
            at: mesh.nodes()[corners[0] as usize],
        })?;
        Ok(Face { corners, beside })
    };
    triangles.iter().zip(besides).map(face).collect()
}
