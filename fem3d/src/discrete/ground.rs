//! A mesh with its soils, seen as a stack of planes that repeat the same points.

use std::ops::Range;
use std::sync::Arc;

use super::contact::Contact;
use crate::mesh::{Column, Prisms};
use crate::soil::Conductivity;
use crate::{Axis, Curve, CurvePoint, Mesh, Point, Soil, UnknownName};

/// A capillary fringe too thin to matter, as a share of the model's height.
const LEAST_FRINGE: f64 = 2e-4;

/// A mesh with a soil in every tetrahedron. Clones share all that grows with the mesh.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub mesh: Mesh,
    pub zones: Vec<Zone>,
    /// An index into `zones` for each tetrahedron.
    pub zone_of: Arc<Vec<u32>>,
    /// Each element's saturated conductivity, if it has its own. A zone's is then the geometric
    /// mean of its elements'.
    pub element_ks: Option<Arc<Vec<f64>>>,
    contacts: Vec<Contact>,
    /// Elevations and heads are solved for relative to this, to keep their digits.
    pub datum: f64,
    /// From the lowest node to the highest.
    pub height: f64,
    /// Whether obtuse links read the soil at their ends' levels, even where the others use a band.
    pub is_obtuse_at_level: bool,
    /// Whether the mesh is extruded, and each prism is in one zone.
    pub has_whole_prisms: bool,
    /// Those prisms, zone by zone.
    pub columns: Arc<Vec<Column>>,
    /// Whether there are columns, which lie sideways, and no contact cuts through them. Any other
    /// mesh is one plane, whose points are its independent nodes.
    is_layered: bool,
}

/// A region that has been given a soil.
#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub name: String,
    pub soil: Soil,
}

impl Ground {
    pub fn new(mesh: &Mesh, zones: Vec<Zone>, zone_of: Vec<u32>, contacts: Vec<Contact>) -> Self {
        let elevations = (0..mesh.nodes().len() as u32).map(|node| mesh.elevation(node));
        let is_whole = |all, [a, b, c]: &[u32; 3]| all & (a == b) & (b == c);
        let has_whole_prisms =
            mesh.is_extruded() && zone_of.as_chunks().0.iter().fold(true, is_whole);
        let columns = |prisms: &Prisms| prisms.columns_by(|tetrahedron| zone_of[tetrahedron]);
        let prisms = mesh.prisms().filter(|_| has_whole_prisms);
        let datum = elevations.clone().fold(f64::INFINITY, f64::min);
        let mut ground = Self {
            datum,
            height: elevations.fold(datum, f64::max) - datum,
            is_obtuse_at_level: false,
            has_whole_prisms,
            columns: Arc::new(prisms.map_or_default(columns)),
            is_layered: false,
            mesh: mesh.clone(),
            zones,
            zone_of: Arc::new(zone_of),
            element_ks: None,
            contacts: Vec::new(),
        };
        ground.set_contacts(contacts);
        ground
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    pub fn set_contacts(&mut self, contacts: Vec<Contact>) {
        let mut faces = contacts.iter().flat_map(Contact::faces);
        self.is_layered = !self.columns.is_empty()
            && self.mesh.up() != Axis::Z
            && (self.mesh.prisms())
                .is_some_and(|prisms| faces.all(|face| prisms.is_square_on(face.corners)));
        self.contacts = contacts;
    }

    /// The index of the zone called `name`.
    pub fn zone(&self, name: &str) -> Result<usize, UnknownName> {
        let names = self.zones.iter().map(|zone| zone.name.as_str());
        UnknownName::find("zone", name, names)
    }

    /// The index of the contact on `surface`.
    pub fn contact(&self, surface: &str) -> Result<usize, UnknownName> {
        let names = self.contacts.iter().map(|contact| contact.surface.as_str());
        UnknownName::find("contact", surface, names)
    }

    #[inline]
    pub fn layers(&self) -> Option<&Prisms> {
        self.mesh.prisms().filter(|_| self.is_layered)
    }

    /// Whether one zone gives way to another along the extrusion.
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
    pub fn curve_at(&self, curve: &Curve, suction: f64) -> CurvePoint {
        let fringe = LEAST_FRINGE * self.height;
        let mut point = match curve {
            Curve::Sharp => Curve::van_genuchten(1.0 / fringe, 2.0).at(suction),
            curve => curve.at(suction),
        };
        point.conductivity = point.conductivity.max(1.0 - suction / fringe);
        point
    }

    /// The number of elements: whole prisms, or else tetrahedra.
    pub fn element_count(&self) -> usize {
        self.element_of(self.zone_of.len())
    }

    #[inline]
    pub fn element_of(&self, tetrahedron: usize) -> usize {
        if self.has_whole_prisms {
            tetrahedron / 3
        } else {
            tetrahedron
        }
    }

    /// Those of an element.
    #[inline]
    pub fn tetrahedra(&self, element: usize) -> Range<usize> {
        let count = if self.has_whole_prisms { 3 } else { 1 };
        count * element..count * (element + 1)
    }

    /// The zone of each element.
    pub fn element_zones(&self) -> impl Iterator<Item = usize> {
        let firsts = self.zone_of.iter().step_by(self.tetrahedra(0).len());
        firsts.map(|&zone| zone as usize)
    }

    /// The number of elements in each zone.
    pub fn zone_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.zones.len()];
        self.element_zones().for_each(|zone| sizes[zone] += 1);
        sizes
    }

    /// That of a tetrahedron's zone.
    #[inline]
    pub fn soil(&self, tetrahedron: usize) -> &Soil {
        &self.zones[self.zone_of[tetrahedron] as usize].soil
    }

    /// A tetrahedron's saturated conductivity along its bedding.
    #[inline]
    pub fn ks(&self, tetrahedron: usize) -> f64 {
        match &self.element_ks {
            Some(values) => values[self.element_of(tetrahedron)],
            None => self.soil(tetrahedron).ks,
        }
    }

    /// The least saturated conductivity of any zone.
    pub fn least_ks(&self) -> f64 {
        let values = self.zones.iter().map(|zone| zone.soil.ks);
        values.fold(f64::MAX, f64::min)
    }

    /// A tetrahedron's saturated conductivity.
    #[inline(always)]
    pub fn conductivity(&self, tetrahedron: usize) -> Conductivity {
        Conductivity::new(self.soil(tetrahedron), self.ks(tetrahedron), self.mesh.up())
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
