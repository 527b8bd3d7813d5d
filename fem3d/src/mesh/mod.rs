//! Tetrahedral meshes with named regions and surfaces.

mod builder;
pub(crate) mod cells;
pub(crate) mod halving;
mod locate;
mod nearby;
mod prisms;
mod section;
pub(crate) mod shape;

use std::sync::{Arc, OnceLock};

pub use builder::{MeshBuilder, MeshError};
pub use locate::Location;
pub(crate) use prisms::{Column, Prisms, base};
pub use section::Section;

use crate::UnknownName;
use locate::BoxTree;
use shape::Tetrahedron;

/// A position in metres.
pub type Point = [f64; 3];

/// A coordinate axis. `axis as usize` indexes a [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The first coordinate.
    X,
    /// The second coordinate.
    Y,
    /// The third coordinate.
    Z,
}

/// A named part of the volume.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// The name that soils are given by.
    pub name: String,
    /// Indices into [`Mesh::tetrahedra`].
    pub tetrahedra: Vec<u32>,
}

/// A named set of triangles, on the outside of the mesh or within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// The name that boundaries and contacts are given by.
    pub name: String,
    /// Indices into [`Mesh::nodes`].
    pub triangles: Vec<[u32; 3]>,
}

/// A mesh of linear tetrahedra. Clones share their data.
#[derive(Clone, Debug)]
pub struct Mesh(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    nodes: Vec<Point>,
    tetrahedra: Vec<[u32; 4]>,
    regions: Vec<Region>,
    surfaces: Vec<Surface>,
    up: Axis,
    is_plane: bool,
    is_axisymmetric: bool,
    is_extruded: bool,
    prisms: Option<Prisms>,
    weights: Option<Vec<Point>>,
    boxes: OnceLock<BoxTree>,
    nearby_order: OnceLock<Vec<u32>>,
}

impl Mesh {
    /// Starts a mesh from its nodes and the four corners of each tetrahedron, in any order.
    pub fn builder(nodes: Vec<Point>, tetrahedra: Vec<[u32; 4]>) -> MeshBuilder {
        MeshBuilder::new(nodes, tetrahedra)
    }

    /// The nodes. Every one is a corner of a tetrahedron.
    pub fn nodes(&self) -> &[Point] {
        &self.0.nodes
    }

    /// The corners of each tetrahedron, ordered to give a positive volume.
    pub fn tetrahedra(&self) -> &[[u32; 4]] {
        &self.0.tetrahedra
    }

    /// The named regions. They may overlap.
    pub fn regions(&self) -> &[Region] {
        &self.0.regions
    }

    /// The named surfaces. They may overlap.
    pub fn surfaces(&self) -> &[Surface] {
        &self.0.surfaces
    }

    /// The region called `name`.
    pub fn region(&self, name: &str) -> Result<&Region, UnknownName> {
        let names = self.regions().iter().map(|region| region.name.as_str());
        Ok(&self.regions()[UnknownName::find("region", name, names)?])
    }

    /// The surface called `name`.
    pub fn surface(&self, name: &str) -> Result<&Surface, UnknownName> {
        let names = self.surfaces().iter().map(|surface| surface.name.as_str());
        Ok(&self.surfaces()[UnknownName::find("surface", name, names)?])
    }

    /// The axis that points against gravity.
    pub fn up(&self) -> Axis {
        self.0.up
    }

    /// Whether this is the slab of [`Section::plane_mesh`]: the first half of the nodes lie on
    /// z = 0, and the second half repeat them on z = 1 and share their heads.
    pub fn is_plane(&self) -> bool {
        self.0.is_plane
    }

    /// Whether it is a plane mesh that stands for its section turned about x = 0.
    pub fn is_axisymmetric(&self) -> bool {
        self.0.is_axisymmetric
    }

    /// What a length, area or volume of the mesh at `x` counts for: the circle through it if the
    /// mesh is axisymmetric, and otherwise 1.
    #[inline]
    pub fn breadth(&self, x: f64) -> f64 {
        if self.is_axisymmetric() {
            std::f64::consts::TAU * x
        } else {
            1.0
        }
    }

    /// The number of nodes with a head of their own: all of them, or half in a plane mesh.
    pub fn independent_nodes(&self) -> usize {
        self.nodes().len() / if self.is_plane() { 2 } else { 1 }
    }

    /// The least and the greatest coordinate of the nodes along `axis`.
    pub fn extent(&self, axis: Axis) -> [f64; 2] {
        let ranges = self.nodes().iter().map(|node| [node[axis as usize]; 2]);
        ranges.fold([f64::INFINITY, f64::NEG_INFINITY], crate::discrete::widen)
    }

    /// The total volume in m³.
    pub fn volume(&self) -> f64 {
        (0..self.tetrahedra().len())
            .map(|index| self.volume_of(index, &self.shape(index)))
            .sum()
    }

    /// The tetrahedron that holds `point`, or `None` outside the mesh.
    pub fn locate(&self, point: Point) -> Option<Location> {
        let boxes = self.0.boxes.get_or_init(|| BoxTree::new(self));
        boxes.locate(self, point)
    }

    /// Whether each three tetrahedra in turn are a prism.
    pub(crate) fn is_extruded(&self) -> bool {
        self.0.is_extruded
    }

    /// The tetrahedra, with neighbours close together.
    pub(crate) fn nearby_order(&self) -> &[u32] {
        (self.0.nearby_order).get_or_init(|| nearby::nearby_order(self))
    }

    pub(crate) fn prisms(&self) -> Option<&Prisms> {
        self.0.prisms.as_ref()
    }

    pub(crate) fn weights(&self) -> Option<&[Point]> {
        self.0.weights.as_deref()
    }

    pub(crate) fn elevation(&self, node: u32) -> f64 {
        self.nodes()[node as usize][self.up() as usize]
    }

    /// The volume that a tetrahedron of this `shape` stands for.
    #[inline]
    pub(crate) fn volume_of(&self, tetrahedron: usize, shape: &Tetrahedron) -> f64 {
        if !self.is_axisymmetric() {
            return shape.volume();
        }
        let radii = self.tetrahedra()[tetrahedron].map(|node| self.nodes()[node as usize][0]);
        shape.volume() * self.breadth(radii.iter().sum::<f64>() / 4.0)
    }

    #[inline]
    pub(crate) fn shape(&self, tetrahedron: usize) -> Tetrahedron {
        Tetrahedron::new(self.nodes(), self.tetrahedra()[tetrahedron])
    }
}
