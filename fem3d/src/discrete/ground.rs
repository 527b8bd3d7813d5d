//! A mesh with its soils, seen as a stack of planes that repeat the same points.

use nalgebra::Vector3;

use crate::mesh::{Column, Prisms};
use crate::{Axis, Curve, CurvePoint, Mesh, Point, Soil};

/// A capillary fringe too thin to matter, as a share of the model's height.
const LEAST_FRINGE: f64 = 2e-4;

/// A mesh with a soil in every tetrahedron.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub mesh: Mesh,
    pub soils: Vec<Soil>,
    /// An index into `soils` for each tetrahedron.
    pub soil_of: Vec<u32>,
    pub contacts: Vec<Contact>,
    /// Elevations and heads are solved for relative to this, to keep their digits.
    pub datum: f64,
    /// From the lowest node to the highest.
    pub height: f64,
    /// Whether obtuse links read the soil at their ends' levels, even where the others use a band.
    pub is_obtuse_at_level: bool,
    /// Those of one soil, if the mesh is extruded sideways and no soil or contact cuts through a
    /// prism. Any other mesh has none, and is one plane, whose points are its independent nodes.
    pub columns: Vec<Column>,
}

/// A triangle that conducts like `thickness` more of a soil.
#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub corners: [u32; 3],
    pub soil: u32,
    pub thickness: f64,
}

impl Ground {
    pub fn new(mesh: &Mesh, soils: Vec<Soil>, soil_of: Vec<u32>, contacts: Vec<Contact>) -> Self {
        let elevations = (0..mesh.nodes().len() as u32).map(|node| mesh.elevation(node));
        let is_whole = |prisms: &&Prisms| {
            let has_one_soil = |all, [a, b, c]: &[u32; 3]| all & (a == b) & (b == c);
            mesh.up() != Axis::Z
                && soil_of.as_chunks().0.iter().fold(true, has_one_soil)
                && (contacts.iter()).all(|contact| prisms.is_square_on(contact.corners))
        };
        let columns = |prisms: &Prisms| prisms.columns_by(|tetrahedron| soil_of[tetrahedron]);
        let datum = elevations.clone().fold(f64::INFINITY, f64::min);
        Self {
            datum,
            height: elevations.fold(datum, f64::max) - datum,
            is_obtuse_at_level: false,
            columns: mesh.prisms().filter(is_whole).map_or_default(columns),
            mesh: mesh.clone(),
            soils,
            soil_of,
            contacts,
        }
    }

    #[inline]
    pub fn layers(&self) -> Option<&Prisms> {
        self.mesh.prisms().filter(|_| !self.columns.is_empty())
    }

    /// Whether a soil gives way to another along the extrusion.
    pub fn changes_along_z(&self) -> bool {
        (self.layers()).is_some_and(|layers| layers.columns().len() < self.columns.len())
    }

    pub fn planes(&self) -> usize {
        self.layers().map_or(1, |layers| layers.z.len())
    }

    /// The number of points on a plane.
    pub fn points(&self) -> usize {
        self.layers()
            .map_or(self.mesh.independent_nodes(), |layers| layers.points)
    }

    /// The point and plane of a node.
    #[inline]
    pub fn place(&self, node: u32) -> [u32; 2] {
        match self.layers() {
            Some(layers) => layers.places[node as usize],
            None => [self.independent(node), 0],
        }
    }

    /// The node whose head `node` shares: itself, except on the far face of a plane mesh.
    #[inline]
    pub fn independent(&self, node: u32) -> u32 {
        let count = self.mesh.independent_nodes() as u32;
        if node < count { node } else { node - count }
    }

    #[inline]
    pub fn position(&self, node: u32) -> Point {
        self.mesh.nodes()[node as usize]
    }

    /// Above the datum.
    #[inline]
    pub fn elevation(&self, node: u32) -> f64 {
        self.mesh.elevation(node) - self.datum
    }

    /// The lowest and highest elevation of `corners`.
    #[inline]
    pub fn reach(&self, corners: &[u32]) -> [f64; 2] {
        let everything = [f64::INFINITY, f64::NEG_INFINITY];
        corners.iter().fold(everything, |range, &node| {
            let elevation = self.elevation(node);
            widen(range, [elevation, elevation])
        })
    }

    /// A soil's curve, with any step in it spread just enough for Newton's method to follow. With n
    /// below 2, van Genuchten's conductivity has one too: it is infinitely steep at saturation.
    pub fn curve_at(&self, soil: &Soil, suction: f64) -> CurvePoint {
        let fringe = LEAST_FRINGE * self.height;
        let mut point = match &soil.curve {
            Curve::Sharp => Curve::van_genuchten(1.0 / fringe, 2.0).at(suction),
            curve => curve.at(suction),
        };
        point.conductivity = point.conductivity.max(1.0 - suction / fringe);
        point
    }

    /// Saturated conductivity along each axis.
    pub fn conductivity(&self, soil: u32) -> Vector3<f64> {
        let soil = &self.soils[soil as usize];
        let mut conductivity = Vector3::repeat(soil.ks);
        conductivity[self.mesh.up() as usize] /= soil.anisotropy;
        conductivity
    }
}

/// The smallest range that holds both.
#[inline]
pub(crate) fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [
        if a[0] < b[0] { a[0] } else { b[0] },
        if a[1] > b[1] { a[1] } else { b[1] },
    ]
}
