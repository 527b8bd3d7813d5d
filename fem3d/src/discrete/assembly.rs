//! The saturated conductance of every edge, summed from the elements round it.

use nalgebra::Vector3;

use super::ground::{Ground, widen};
use super::order::nearby_order;
use crate::mesh::Prisms;
use crate::mesh::shape::Triangle;

/// An edge's share of the elements of one soil, on every plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The lower first. An edge from a point to itself goes on to the next plane.
    pub points: [u32; 2],
    pub soil: u32,
    /// The elevations of its lower and upper end.
    pub ends: [f64; 2],
    /// The lowest and highest elevation in those elements.
    pub reach: [f64; 2],
    /// The squared sine of its slope.
    pub steepness: f64,
}

/// The off-diagonal entries of the saturated stiffness matrix, negated, and kept apart by soil.
pub(crate) struct Spans<'a> {
    ground: &'a Ground,
    pub planes: usize,
    pub list: Vec<Span>,
    conductances: Vec<f64>,
    /// Spans are chained by their first point.
    newest: Vec<u32>,
    chain: Vec<ChainEntry>,
}

#[derive(Clone, Copy)]
struct ChainEntry {
    second_point: u32,
    soil: u32,
    older: u32,
}

const END: u32 = u32::MAX;

impl<'a> Spans<'a> {
    pub fn new(ground: &'a Ground) -> Self {
        let (mesh, points, planes) = (&ground.mesh, ground.points(), ground.planes());
        let mut spans = Self {
            ground,
            planes,
            list: Vec::with_capacity(4 * points),
            conductances: Vec::with_capacity(4 * points * planes),
            newest: vec![END; points],
            chain: Vec::with_capacity(4 * points),
        };
        let conductivities: Vec<_> = (0..ground.soils.len() as u32)
            .map(|soil| ground.conductivity(soil))
            .collect();
        if let Some(layers) = ground.layers() {
            spans.add_prisms(layers, &conductivities);
        } else {
            for index in nearby_order(mesh) {
                let (shape, soil) = (mesh.shape(index), ground.soil_of[index]);
                let weighted = conductivities[soil as usize] * shape.volume();
                spans.add_element(mesh.tetrahedra()[index], shape.gradients(), weighted, soil);
            }
        }
        for contact in &ground.contacts {
            let shape = Triangle::new(mesh.nodes(), contact.corners);
            let weighted = conductivities[contact.soil as usize] * shape.area() * contact.thickness;
            spans.add_element(contact.corners, shape.gradients(), weighted, contact.soil);
        }
        spans
    }

    /// A span's conductance from each plane, in m²/s; 0 where there is no such edge.
    pub fn conductances(&self, span: usize) -> &[f64] {
        &self.conductances[span * self.planes..][..self.planes]
    }

    #[inline(always)]
    fn add_element<const N: usize>(
        &mut self,
        corners: [u32; N],
        gradients: [Vector3<f64>; N],
        conductivity_times_volume: Vector3<f64>,
        soil: u32,
    ) {
        let (ground, reach) = (self.ground, self.ground.reach(&corners));
        for_each_edge(
            corners,
            gradients,
            conductivity_times_volume,
            |ends, conductance| {
                let [a, b] = ends.map(|node| ground.place(node));
                if a != b {
                    self.sums(ends, soil, reach)[a[1].min(b[1]) as usize] += conductance;
                }
            },
        );
    }

    /// Adds each prism's three tetrahedra together, with their flow across the section lumped onto
    /// its two planes. Left on the edges that slant between the planes, that flow would carry
    /// trickling water along the extrusion, always the same way.
    fn add_prisms(&mut self, layers: &Prisms, conductivities: &[Vector3<f64>]) {
        let ground = self.ground;
        let inverses: Vec<_> = layers.z.windows(2).map(|z| 1.0 / (z[1] - z[0])).collect();
        for column in &ground.columns {
            let corners = column.corners(ground.mesh.tetrahedra());
            let (soil, reach) = (ground.soil_of[column.tetrahedron], ground.reach(&corners));
            let shape = Triangle::new(ground.mesh.nodes(), corners);
            let weighted = conductivities[soil as usize] * shape.area();
            for_each_edge(corners, shape.gradients(), weighted, |ends, per_metre| {
                layers.lump(per_metre, &column.layers, self.sums(ends, soil, reach));
            });
            for corner in corners {
                let sums = &mut self.sums([corner; 2], soil, reach)[column.layers.clone()];
                for (sum, inverse) in sums.iter_mut().zip(&inverses[column.layers.start..]) {
                    *sum += weighted.z / 3.0 * inverse;
                }
            }
        }
    }

    /// The conductances of the span between the points of two nodes, which is widened to `reach`.
    #[inline(always)]
    fn sums(&mut self, ends: [u32; 2], soil: u32, reach: [f64; 2]) -> &mut [f64] {
        let [a, b] = ends.map(|node| self.ground.place(node)[0]);
        let points = [a.min(b), a.max(b)];
        let mut index = self.newest[points[0] as usize] as usize;
        while let Some(entry) = self.chain.get(index) {
            if entry.second_point == points[1] && entry.soil == soil {
                break;
            }
            index = entry.older as usize;
        }
        match self.list.get_mut(index) {
            Some(span) => span.reach = widen(span.reach, reach),
            None => index = self.start(points, ends, soil, reach),
        }
        &mut self.conductances[index * self.planes..][..self.planes]
    }

    fn start(&mut self, points: [u32; 2], nodes: [u32; 2], soil: u32, reach: [f64; 2]) -> usize {
        let (ground, index) = (self.ground, self.list.len());
        self.chain.push(ChainEntry {
            second_point: points[1],
            soil,
            older: std::mem::replace(&mut self.newest[points[0] as usize], index as u32),
        });
        let [a, b] = nodes.map(|node| Vector3::from(ground.position(ground.independent(node))));
        let ends = ground.reach(&nodes);
        self.list.push(Span {
            points,
            soil,
            ends,
            reach,
            steepness: (ends[1] - ends[0]).powi(2) / ((b - a).norm_squared() + f64::MIN_POSITIVE),
        });
        self.conductances.resize(self.list.len() * self.planes, 0.0);
        index
    }
}

/// Visits the ends and conductance of each edge of one element.
#[inline(always)]
fn for_each_edge<const N: usize>(
    corners: [u32; N],
    gradients: [Vector3<f64>; N],
    conductivity_times_volume: Vector3<f64>,
    mut visit: impl FnMut([u32; 2], f64),
) {
    let flows = gradients.map(|gradient| gradient.component_mul(&conductivity_times_volume));
    let diagonal: [f64; N] = std::array::from_fn(|i| flows[i].dot(&gradients[i]));
    for i in 0..N {
        for j in 0..i {
            let conductance = -flows[i].dot(&gradients[j]);
            // An edge opposite a right angle conducts nothing, and leaving it out halves the
            // work on a mesh cut from boxes.
            if conductance.abs() > 1e-11 * diagonal[i].min(diagonal[j]) {
                visit([corners[i], corners[j]], conductance);
            }
        }
    }
}
