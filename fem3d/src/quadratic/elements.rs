//! The stiffness of quadratic elements, in saturated soil.
//!
//! Head is linear between the nodes, plus a bulge 4 λᵢ λⱼ on each edge. A tetrahedron's integrals
//! then follow from its linear stiffness matrix, and so do those of a contact's triangle.

use nalgebra::Vector3;

use crate::discrete::Ground;
use crate::mesh::halving::{EDGES, Edges};
use crate::mesh::shape::Triangle;
use crate::soil::Conductivity;

/// A value at each node of the mesh, and one on each edge.
#[derive(Clone, Debug)]
pub(super) struct Values {
    pub nodes: Vec<f64>,
    pub edges: Vec<f64>,
}

/// One with `N` corners and `E` edges.
struct Simplex<const N: usize, const E: usize> {
    corners: [u32; N],
    edges: [u32; E],
    /// Of each edge, as a linear element.
    conductances: [f64; E],
}

pub(super) struct Elements {
    tetrahedra: Vec<Simplex<4, 6>>,
    triangles: Vec<Simplex<3, 3>>,
}

impl Elements {
    /// Those whose corners are all wet.
    pub fn new(ground: &Ground, edges: &Edges, is_wet: &[bool]) -> Self {
        let mesh = &ground.mesh;
        let is_wet = |corners: &[u32]| corners.iter().all(|&node| is_wet[node as usize]);
        let tetrahedra = mesh.nearby_order().iter().filter_map(|&index| {
            let index = index as usize;
            let (corners, shape) = (mesh.tetrahedra()[index], mesh.shape(index));
            let weighted = ground.conductivity(index) * shape.volume();
            let edges = edges.of_tetrahedra[index];
            is_wet(&corners).then(|| Simplex::new(corners, edges, shape.gradients(), weighted))
        });
        let triangles = ground.contacts().iter().flat_map(|contact| {
            let faces = contact.faces().iter().filter(|face| is_wet(&face.corners));
            faces.filter_map(|face| {
                let shape = Triangle::new(mesh.nodes(), face.corners);
                let weighted =
                    ground.conductivity(face.source(ground)) * shape.area() * contact.thickness;
                let edges = edges.of_triangle(face.corners)?;
                Some(Simplex::new(
                    face.corners,
                    edges,
                    shape.gradients(),
                    weighted,
                ))
            })
        });
        let mut wet = Vec::with_capacity(mesh.tetrahedra().len());
        wet.extend(tetrahedra);
        Self {
            tetrahedra: wet,
            triangles: triangles.collect(),
        }
    }

    /// Adds what each edge's own bulge drives out of it.
    pub fn add_diagonal(&self, sums: &mut [f64]) {
        self.tetrahedra
            .iter()
            .for_each(|own| own.add_diagonal(sums));
        self.triangles.iter().for_each(|own| own.add_diagonal(sums));
    }

    /// Adds what `bulges` drive out of each node and each edge.
    pub fn add_by_bulges(&self, bulges: &[f64], sums: &mut Values) {
        self.tetrahedra
            .iter()
            .for_each(|own| own.add_by_bulges(bulges, sums));
        self.triangles
            .iter()
            .for_each(|own| own.add_by_bulges(bulges, sums));
    }

    /// Adds what the nodes' `heads` drive out of each edge.
    pub fn add_by_heads(&self, heads: &[f64], sums: &mut [f64]) {
        self.tetrahedra
            .iter()
            .for_each(|own| own.add_by_heads(heads, sums));
        self.triangles
            .iter()
            .for_each(|own| own.add_by_heads(heads, sums));
    }
}

impl<const N: usize, const E: usize> Simplex<N, E> {
    /// The mean of 4 λᵢ, and that of 16 λᵢ λⱼ for two different corners.
    const MEAN: f64 = 4.0 / N as f64;
    const MEAN_PRODUCT: f64 = 16.0 / (N * (N + 1)) as f64;

    fn new(
        corners: [u32; N],
        edges: [u32; E],
        gradients: [Vector3<f64>; N],
        conductivity_times_volume: Conductivity,
    ) -> Self {
        let flows = gradients.map(|own| conductivity_times_volume * own);
        let conductance = |edge: usize| -flows[EDGES[edge][0]].dot(&gradients[EDGES[edge][1]]);
        Self {
            corners,
            edges,
            conductances: std::array::from_fn(conductance),
        }
    }

    /// The linear stiffness matrix times values at the corners.
    #[inline(always)]
    fn outflows(&self, values: [f64; N]) -> [f64; N] {
        let mut outflows = [0.0; N];
        for (&[i, j], conductance) in EDGES.iter().zip(self.conductances) {
            let flow = conductance * (values[i] - values[j]);
            (outflows[i], outflows[j]) = (outflows[i] + flow, outflows[j] - flow);
        }
        outflows
    }

    fn add_diagonal(&self, sums: &mut [f64]) {
        let mut totals = [0.0; N];
        for (&[i, j], conductance) in EDGES.iter().zip(self.conductances) {
            (totals[i], totals[j]) = (totals[i] + conductance, totals[j] + conductance);
        }
        for ((&[i, j], conductance), edge) in EDGES.iter().zip(self.conductances).zip(self.edges) {
            sums[edge as usize] += 2.0 * Self::MEAN_PRODUCT * (totals[i] + totals[j] - conductance);
        }
    }

    #[inline(always)]
    fn add_by_bulges(&self, bulges: &[f64], sums: &mut Values) {
        // The bulges' gradient is linear, and at corner i it is that of a head of 4 × row i.
        let mut rows = [[0.0; N]; N];
        for (&[i, j], edge) in EDGES.iter().zip(self.edges) {
            (rows[i][j], rows[j][i]) = (bulges[edge as usize], bulges[edge as usize]);
        }
        let flows = rows.map(|row| self.outflows(row));
        let totals: [f64; N] = std::array::from_fn(|j| flows.iter().map(|row| row[j]).sum());
        for (node, total) in self.corners.into_iter().zip(totals) {
            sums.nodes[node as usize] += Self::MEAN * total;
        }
        for (&[i, j], edge) in EDGES.iter().zip(self.edges) {
            sums.edges[edge as usize] +=
                Self::MEAN_PRODUCT * (totals[i] + totals[j] + flows[i][j] + flows[j][i]);
        }
    }

    #[inline(always)]
    fn add_by_heads(&self, heads: &[f64], sums: &mut [f64]) {
        let outflows = self.outflows(self.corners.map(|node| heads[node as usize]));
        for (&[i, j], edge) in EDGES.iter().zip(self.edges) {
            sums[edge as usize] += Self::MEAN * (outflows[i] + outflows[j]);
        }
    }
}
