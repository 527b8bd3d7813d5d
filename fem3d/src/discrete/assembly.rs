//! The saturated conductance of every edge, summed from the elements round it.

use nalgebra::Vector3;

use super::ground::{Ground, widen};
use super::order::nearby_order;
use crate::mesh::Prisms;
use crate::mesh::shape::Triangle;

/// An edge's share of the elements of one soil, on every plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The point and plane of each end, the lower first, when it starts from plane 0.
    pub places: [[u32; 2]; 2],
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
    planes: usize,
    pub list: Vec<Span>,
    conductances: Vec<f64>,
    /// Spans are chained by their first point.
    newest: Vec<u32>,
    chain: Vec<ChainEntry>,
}

#[derive(Clone, Copy)]
struct ChainEntry {
    /// The first end's plane, the second end, and the soil.
    key: [u32; 4],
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
        let reach = self.ground.reach(&corners);
        for_each_edge(
            corners,
            gradients,
            conductivity_times_volume,
            |ends, conductance| {
                if let Some((span, plane)) = self.find(ends, soil, reach) {
                    self.conductances[span * self.planes + plane] += conductance;
                }
            },
        );
    }

    /// Assembles the last layer, and scales it to the others: conductance within a layer goes as its
    /// thickness, and across it as the inverse.
    fn add_prisms(&mut self, layers: &Prisms, conductivities: &[Vector3<f64>]) {
        let (ground, last) = (self.ground, layers.last_layer());
        let thickness = |layer: usize| layers.z[layer + 1] - layers.z[layer];
        let within: Vec<_> = (0..=last).map(|k| thickness(k) / thickness(last)).collect();
        let across: Vec<_> = within.iter().map(|ratio| ratio.recip()).collect();
        let parts = [
            (Vector3::new(1.0, 1.0, 0.0), within),
            (Vector3::z(), across),
        ];
        for (triangle, &start) in layers.starts.iter().enumerate() {
            for index in layers.tetrahedra(triangle, last) {
                let (corners, soil) = (ground.mesh.tetrahedra()[index], ground.soil_of[index]);
                let (shape, reach) = (ground.mesh.shape(index), ground.reach(&corners));
                let (gradients, weighted) = (
                    shape.gradients(),
                    conductivities[soil as usize] * shape.volume(),
                );
                for (axes, scales) in &parts {
                    for_each_edge(
                        corners,
                        gradients,
                        weighted.component_mul(axes),
                        |ends, conductance| {
                            if let Some((span, plane)) = self.find(ends, soil, reach) {
                                let sums = &mut self.conductances
                                    [span * self.planes + plane - last + start..];
                                for (sum, scale) in sums.iter_mut().zip(&scales[start..]) {
                                    *sum += conductance * scale;
                                }
                            }
                        },
                    );
                }
            }
        }
    }

    /// The span between two nodes, widened to `reach`, and the plane that this edge of it starts
    /// from. `None` if the nodes share their head.
    #[inline(always)]
    fn find(&mut self, ends: [u32; 2], soil: u32, reach: [f64; 2]) -> Option<(usize, usize)> {
        let [a, b] = ends.map(|node| self.ground.place(node));
        if a == b {
            return None;
        }
        let plane = a[1].min(b[1]);
        let [a, b] = if a < b { [a, b] } else { [b, a] }.map(|[point, own]| [point, own - plane]);
        let key = [a[1], b[0], b[1], soil];
        let mut index = self.newest[a[0] as usize] as usize;
        while let Some(entry) = self.chain.get(index) {
            if entry.key == key {
                self.list[index].reach = widen(self.list[index].reach, reach);
                return Some((index, plane as usize));
            }
            index = entry.older as usize;
        }
        let older = std::mem::replace(&mut self.newest[a[0] as usize], self.list.len() as u32);
        self.chain.push(ChainEntry { key, older });
        self.start([a, b], ends, soil, reach);
        Some((self.list.len() - 1, plane as usize))
    }

    fn start(&mut self, places: [[u32; 2]; 2], nodes: [u32; 2], soil: u32, reach: [f64; 2]) {
        let ground = self.ground;
        let [a, b] = nodes.map(|node| Vector3::from(ground.position(ground.independent(node))));
        let ends = ground.reach(&nodes);
        self.list.push(Span {
            places,
            soil,
            ends,
            reach,
            steepness: (ends[1] - ends[0]).powi(2) / (b - a).norm_squared(),
        });
        self.conductances.resize(self.list.len() * self.planes, 0.0);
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
