//! The saturated conductance of every edge, summed from the elements round it.

use nalgebra::Vector3;

use crate::mesh::shape::Triangle;
use crate::{Mesh, Soil};

/// A mesh with a soil in every tetrahedron.
#[derive(Debug)]
pub(crate) struct Ground {
    pub mesh: Mesh,
    pub soils: Vec<Soil>,
    /// An index into `soils` for each tetrahedron.
    pub soil_of: Vec<u32>,
    pub contacts: Vec<Contact>,
    /// Elevations and heads are solved for relative to this, to keep their digits.
    pub datum: f64,
}

/// A triangle that conducts like `thickness` more of a soil.
#[derive(Debug)]
pub(crate) struct Contact {
    pub corners: [u32; 3],
    pub soil: u32,
    pub thickness: f64,
}

/// An edge's share of the elements of one soil.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Independent nodes, the lower-numbered first.
    pub nodes: [u32; 2],
    pub soil: u32,
    pub conductance: f64,
    /// The elevations of its lower and upper end.
    pub ends: [f64; 2],
    /// The lowest and highest elevation in those elements.
    pub reach: [f64; 2],
    /// The squared sine of its slope.
    pub steepness: f64,
}

impl Ground {
    /// The node whose head `node` shares: itself, except on the far face of a plane mesh.
    #[inline]
    pub fn independent(&self, node: u32) -> u32 {
        let count = self.mesh.independent_nodes() as u32;
        if node < count { node } else { node - count }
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
pub(super) fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [
        if a[0] < b[0] { a[0] } else { b[0] },
        if a[1] > b[1] { a[1] } else { b[1] },
    ]
}

/// The off-diagonal entries of the saturated stiffness matrix, negated, and kept apart by soil.
pub(crate) fn element_conductances(ground: &Ground) -> Vec<Span> {
    let mesh = &ground.mesh;
    let conductivities: Vec<_> = (0..ground.soils.len() as u32)
        .map(|soil| ground.conductivity(soil))
        .collect();
    let mut spans = Spans::new(ground);
    for (index, (&corners, &soil)) in mesh.tetrahedra().iter().zip(&ground.soil_of).enumerate() {
        let shape = mesh.shape(index);
        let weighted = conductivities[soil as usize] * shape.volume();
        spans.add_element(corners, shape.gradients(), weighted, soil);
    }
    for contact in &ground.contacts {
        let shape = Triangle::new(mesh.nodes(), contact.corners);
        let weighted = conductivities[contact.soil as usize] * shape.area() * contact.thickness;
        spans.add_element(contact.corners, shape.gradients(), weighted, contact.soil);
    }
    spans.list
}

/// Spans, chained by their first node.
struct Spans<'a> {
    ground: &'a Ground,
    list: Vec<Span>,
    newest: Vec<u32>,
    chain: Vec<ChainEntry>,
}

#[derive(Clone, Copy)]
struct ChainEntry {
    second_node: u32,
    soil: u32,
    older: u32,
}

const END: u32 = u32::MAX;

impl<'a> Spans<'a> {
    fn new(ground: &'a Ground) -> Self {
        let nodes = ground.mesh.independent_nodes();
        Self {
            ground,
            list: Vec::with_capacity(4 * nodes),
            newest: vec![END; nodes],
            chain: Vec::with_capacity(4 * nodes),
        }
    }

    #[inline(always)]
    fn add_element<const N: usize>(
        &mut self,
        corners: [u32; N],
        gradients: [Vector3<f64>; N],
        conductivity_times_volume: Vector3<f64>,
        soil: u32,
    ) {
        let flows = gradients.map(|gradient| gradient.component_mul(&conductivity_times_volume));
        let diagonal: [f64; N] = std::array::from_fn(|i| flows[i].dot(&gradients[i]));
        let reach = self.ground.reach(&corners);
        for i in 0..N {
            for j in 0..i {
                let conductance = -flows[i].dot(&gradients[j]);
                // An edge opposite a right angle conducts nothing, and leaving it out halves the
                // work on a mesh cut from boxes.
                if conductance.abs() > 1e-11 * diagonal[i].min(diagonal[j]) {
                    self.add([corners[i], corners[j]], soil, conductance, reach);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, ends: [u32; 2], soil: u32, conductance: f64, reach: [f64; 2]) {
        let [a, b] = ends.map(|node| self.ground.independent(node));
        if a == b {
            return;
        }
        let nodes = [a.min(b), a.max(b)];
        let mut index = self.newest[nodes[0] as usize];
        while let Some(entry) = self.chain.get(index as usize) {
            if entry.second_node == nodes[1] && entry.soil == soil {
                let span = &mut self.list[index as usize];
                span.conductance += conductance;
                span.reach = widen(span.reach, reach);
                return;
            }
            index = entry.older;
        }
        self.start(nodes, soil, conductance, reach);
    }

    fn start(&mut self, nodes: [u32; 2], soil: u32, conductance: f64, reach: [f64; 2]) {
        let older = std::mem::replace(&mut self.newest[nodes[0] as usize], self.list.len() as u32);
        self.chain.push(ChainEntry {
            second_node: nodes[1],
            soil,
            older,
        });
        let [a, b] = nodes.map(|node| Vector3::from(self.ground.mesh.nodes()[node as usize]));
        let ends = self.ground.reach(&nodes);
        self.list.push(Span {
            nodes,
            soil,
            conductance,
            ends,
            reach,
            steepness: (ends[1] - ends[0]).powi(2) / (b - a).norm_squared(),
        });
    }
}
