//! Checks raw nodes and elements into a [`Mesh`].

use std::sync::{Arc, OnceLock};

use super::shape::Tetrahedron;
use super::{Axis, Mesh, Parts, Point, Prisms, Region, Surface};

/// Why nodes and elements do not make a [`Mesh`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MeshError {
    /// There is no volume.
    #[error("the mesh has no tetrahedra; mesh the volume, not only its surfaces")]
    Empty,
    /// An element refers to a node or tetrahedron past the end of the list.
    #[error("the mesh refers to {kind} {index} (from 0) but has only {count}; export it again")]
    Missing {
        /// "node" or "tetrahedron".
        kind: &'static str,
        /// The index that was used.
        index: u32,
        /// How many there are.
        count: usize,
    },
    /// A coordinate is not a number or is absurdly large.
    #[error("a node is at {at:?}; coordinates must be metres, within 1e9 of the origin")]
    NotFinite {
        /// The node.
        at: Point,
    },
    /// An axisymmetric mesh crosses its axis.
    #[error(
        "a node is at {at:.3?}, but x is the radius; move the axis to x = 0, and keep one half"
    )]
    BeyondAxis {
        /// The node.
        at: Point,
    },
    /// A tetrahedron has no volume.
    #[error("the tetrahedron at {at:.3?} has no volume; remesh that place")]
    Flat {
        /// One of its corners.
        at: Point,
    },
    /// A surface uses a node that no tetrahedron does.
    #[error("surface \"{surface}\" leaves the volume at {at:.3?}; mesh the two together")]
    DetachedSurface {
        /// The surface's name.
        surface: String,
        /// The node.
        at: Point,
    },
}

/// Names the parts of a mesh; see [`Mesh::builder`].
#[derive(Debug)]
#[must_use]
pub struct MeshBuilder(Parts);

impl MeshBuilder {
    pub(super) fn new(nodes: Vec<Point>, tetrahedra: Vec<[u32; 4]>) -> Self {
        Self(Parts {
            nodes,
            tetrahedra,
            regions: Vec::new(),
            surfaces: Vec::new(),
            up: Axis::Z,
            is_plane: false,
            is_axisymmetric: false,
            is_extruded: false,
            prisms: None,
            weights: None,
            nearby_order: OnceLock::new(),
            boxes: OnceLock::new(),
        })
    }

    /// Sets the axis that points against gravity. The default is Z.
    pub fn up(mut self, axis: Axis) -> Self {
        self.0.up = axis;
        self
    }

    /// Adds tetrahedra, by index, to the region `name`.
    pub fn region(mut self, name: impl Into<String>, tetrahedra: Vec<u32>) -> Self {
        let name = name.into();
        match self.0.regions.iter_mut().find(|region| region.name == name) {
            Some(region) => region.tetrahedra.extend(tetrahedra),
            None => self.0.regions.push(Region { name, tetrahedra }),
        }
        self
    }

    /// Adds triangles to the surface `name`.
    pub fn surface(mut self, name: impl Into<String>, triangles: Vec<[u32; 3]>) -> Self {
        let name = name.into();
        match self.0.surfaces.iter_mut().find(|other| other.name == name) {
            Some(surface) => surface.triangles.extend(triangles),
            None => self.0.surfaces.push(Surface { name, triangles }),
        }
        self
    }

    /// Moves the borders between the cells of a [`Section`](crate::Section)'s mesh, by a weight in m²
    /// along x and y for each of its `points`, and one along z for each of its `planes`.
    ///
    /// Two nodes a distance d apart along an axis divide it at the share 1/2 + (w₁ − w₂) / 2d² from
    /// the first. On a graded grid, sharing in the ratio of the roots of the sizes at the two ends
    /// removes most of the error. Uniform flow stays exact, whatever the weights.
    ///
    /// # Panics
    ///
    /// If the mesh is not that many points, extruded through that many planes.
    pub fn weighted(mut self, points: &[[f64; 2]], planes: &[f64]) -> Self {
        assert!(self.0.is_extruded && points.len() * planes.len() == self.0.nodes.len());
        let on_plane = |&z: &f64| points.iter().map(move |&[x, y]| [x, y, z]);
        self.0.weights = Some(planes.iter().flat_map(on_plane).collect());
        self.0.prisms.iter_mut().for_each(|own| own.divide(planes));
        self
    }

    /// Turns the section about x = 0, so that flows, areas and volumes are those of whole rings.
    /// Weights then have no effect.
    ///
    /// # Panics
    ///
    /// If the mesh is not from [`Section::plane`](crate::Section::plane).
    pub fn axisymmetric(mut self) -> Self {
        assert!(self.0.is_plane);
        self.0.is_axisymmetric = true;
        self
    }

    pub(super) fn plane(mut self) -> Self {
        self.0.is_plane = true;
        self
    }

    /// The tetrahedra must already have positive volumes, and corners that are nodes.
    pub(super) fn extruded(mut self, prisms: Option<Prisms>) -> Self {
        self.0.is_extruded = true;
        self.0.prisms = prisms;
        self
    }

    /// Checks the mesh, and drops the nodes that no tetrahedron uses. The rest keep their order.
    pub fn build(self) -> Result<Mesh, MeshError> {
        let mut parts = self.0;
        if parts.tetrahedra.is_empty() {
            return Err(MeshError::Empty);
        }
        if parts.prisms.is_none() {
            check_indices("node", parts.tetrahedra.as_flattened(), parts.nodes.len())?;
        }
        for surface in &parts.surfaces {
            check_indices("node", surface.triangles.as_flattened(), parts.nodes.len())?;
        }
        for region in &parts.regions {
            check_indices("tetrahedron", &region.tetrahedra, parts.tetrahedra.len())?;
        }
        drop_unused_nodes(&mut parts)?;
        let is_sane = |node: &Point| node.iter().all(|x| x.abs() <= 1e9);
        if let Some(&at) = parts.nodes.iter().find(|node| !is_sane(node)) {
            return Err(MeshError::NotFinite { at });
        }
        if parts.is_axisymmetric
            && let Some(&at) = parts.nodes.iter().find(|node| node[0] < -1e-9)
        {
            return Err(MeshError::BeyondAxis { at });
        }
        let (nodes, tetrahedra) = (&parts.nodes, &mut parts.tetrahedra);
        if let Some(prisms) = &parts.prisms {
            // One prism stands for its column.
            for column in prisms.columns() {
                orient(nodes, &mut tetrahedra[column.tetrahedron..][..3])?;
            }
        } else {
            orient(nodes, tetrahedra)?;
        }
        Ok(Mesh(Arc::new(parts)))
    }
}

/// Gives each tetrahedron a positive volume.
fn orient(nodes: &[Point], tetrahedra: &mut [[u32; 4]]) -> Result<(), MeshError> {
    for corners in tetrahedra {
        let shape = Tetrahedron::new(nodes, *corners);
        if shape.is_flat() {
            let at = nodes[corners[0] as usize];
            return Err(MeshError::Flat { at });
        }
        if shape.volume() < 0.0 {
            corners.swap(2, 3);
        }
    }
    Ok(())
}

fn check_indices(kind: &'static str, indices: &[u32], count: usize) -> Result<(), MeshError> {
    match indices.iter().copied().fold(0, u32::max) {
        index if index as usize >= count && !indices.is_empty() => {
            Err(MeshError::Missing { kind, index, count })
        }
        _ => Ok(()),
    }
}

fn drop_unused_nodes(parts: &mut Parts) -> Result<(), MeshError> {
    let by_tetrahedra = || {
        let mut is_used = vec![false; parts.nodes.len()];
        for &node in parts.tetrahedra.as_flattened() {
            is_used[node as usize] = true;
        }
        is_used
    };
    let is_used = (parts.prisms.as_ref()).map_or_else(by_tetrahedra, Prisms::used_nodes);
    let mut renumbered = vec![0; parts.nodes.len()];
    let mut kept = Vec::with_capacity(parts.nodes.len());
    for (old, &node) in parts.nodes.iter().enumerate() {
        if is_used[old] {
            renumbered[old] = kept.len() as u32;
            kept.push(node);
        }
    }
    for surface in &mut parts.surfaces {
        for node in surface.triangles.as_flattened_mut() {
            if !is_used[*node as usize] {
                return Err(MeshError::DetachedSurface {
                    surface: surface.name.clone(),
                    at: parts.nodes[*node as usize],
                });
            }
            *node = renumbered[*node as usize];
        }
    }
    if kept.len() == parts.nodes.len() {
        return Ok(());
    }
    for corners in &mut parts.tetrahedra {
        *corners = corners.map(|node| renumbered[node as usize]);
    }
    parts.nodes = kept;
    if let Some(weights) = &mut parts.weights {
        let mut is_used = is_used.iter();
        weights.retain(|_| is_used.next() == Some(&true));
    }
    if let Some(prisms) = &mut parts.prisms {
        let mut is_used = is_used.iter();
        prisms.places.retain(|_| is_used.next() == Some(&true));
    }
    Ok(())
}
