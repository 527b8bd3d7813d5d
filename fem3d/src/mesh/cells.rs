//! How a triangle is shared among the cells of its corners.
//!
//! Linear elements are finite volumes whose cells meet half-way along each edge. Between graded
//! lines that conducts too well, and meeting nearer the fine side removes most of the error (Druskin
//! and Knizhnerman 1999). The cells here are a power diagram's, so uniform flow stays exact.

use nalgebra::Vector3;

use super::Mesh;
use super::shape::Triangle;
use crate::soil::Conductivity;

/// A triangle, cut by a line square to each side. Square is as the soil's conductivity sees it.
pub(crate) struct Cells {
    /// Between the cells at the ends of the side opposite each corner.
    pub conductances: [f64; 3],
    /// The area of each corner's cell.
    pub areas: [f64; 3],
    /// How far the weights lift the point where the cells meet.
    pub lift: f64,
}

/// The least share of a triangle that a corner keeps, where the cells meet outside it.
const LEAST_SHARE: f64 = 0.02;

impl Cells {
    /// For a sheet with this `conductivity`.
    #[inline(always)]
    pub fn new(mesh: &Mesh, corners: [u32; 3], conductivity: Conductivity) -> Self {
        let mut cells = Self::flat(mesh, corners, conductivity);
        if mesh.is_axisymmetric() {
            cells.turn(mesh, corners, conductivity);
        }
        cells
    }

    /// The same, before any turn about an axis.
    #[inline(always)]
    fn flat(mesh: &Mesh, corners: [u32; 3], conductivity: Conductivity) -> Self {
        let shape = Triangle::new(mesh.nodes(), corners);
        let (area, gradients) = (shape.area(), shape.gradients());
        let stiffness = gradients.map(|gradient| {
            let flow = conductivity * gradient;
            gradients.map(|other| flow.dot(&other))
        });
        let across = |corner: usize| [(corner + 1) % 3, (corner + 2) % 3];
        let mut cells = Self {
            conductances: [0, 1, 2].map(across).map(|[a, b]| -area * stiffness[a][b]),
            areas: [area / 3.0; 3],
            lift: 0.0,
        };
        if let Some(weights) = mesh.weights().filter(|_| !mesh.is_axisymmetric()) {
            let conductivity = conductivity.diagonal;
            let weights = corners.map(|node| Vector3::from(weights[node as usize]));
            let weights = weights.map(|own| (own - weights[0]).component_div(&conductivity).sum());
            let [a, b, c] = [0, 1, 2].map(across).map(|[a, b]| stiffness[a][b]);
            let determinant = a * b + b * c + c * a;
            let mut shares = [0.0; 3];
            for (corner, row) in stiffness.iter().enumerate() {
                let per_side_squared = determinant / row[corner];
                let per_share = 2.0 * area * per_side_squared;
                let shift = -0.5 * (weights[1] * row[1] + weights[2] * row[2]);
                cells.conductances[corner] += per_share * shift;
                cells.lift +=
                    shift * (mesh.elevation(corners[corner]) - mesh.elevation(corners[0]));
                let ([a, b], half) = (across(corner), 0.5 * cells.conductances[corner] / per_share);
                let lean = (weights[a] - weights[b]) * per_side_squared;
                shares[a] += half * (1.0 + lean);
                shares[b] += half * (1.0 - lean);
            }
            let shares = shares.map(|share| share.max(LEAST_SHARE));
            let per_share = area / shares.iter().sum::<f64>();
            cells.areas = shares.map(|share| share * per_share);
        }
        // A side opposite a right angle conducts nothing, and leaving it out saves a third of the work.
        for (corner, conductance) in cells.conductances.iter_mut().enumerate() {
            let [a, b] = across(corner).map(|end| area * stiffness[end][end]);
            if conductance.abs() <= 1e-11 * a.min(b) {
                *conductance = 0.0;
            }
        }
        cells
    }

    /// Where the three cells meet, as each corner's share in that point.
    pub fn meeting(mesh: &Mesh, corners: [u32; 3], conductivity: Conductivity) -> [f64; 3] {
        let gradients = Triangle::new(mesh.nodes(), corners).gradients();
        let conductances = Self::flat(mesh, corners, conductivity).conductances;
        let shares =
            [0, 1, 2].map(|k| conductances[k] * (conductivity * gradients[k]).dot(&gradients[k]));
        shares.map(|share| share / shares.iter().sum::<f64>())
    }

    /// The same for the point where two cells meet on the side opposite the corner `apart`.
    pub fn meeting_on_side(
        mesh: &Mesh,
        corners: [u32; 3],
        conductivity: Conductivity,
        apart: usize,
    ) -> [f64; 3] {
        let gradients = Triangle::new(mesh.nodes(), corners).gradients();
        let (shares, square) = (
            Self::meeting(mesh, corners, conductivity),
            conductivity * gradients[apart],
        );
        [0, 1, 2].map(|k| {
            shares[k] - shares[apart] * square.dot(&gradients[k]) / square.dot(&gradients[apart])
        })
    }

    /// Sweeps the cells round the axis. Each border and each cell then counts by the circle through
    /// its own centroid, which keeps upright flow exact.
    fn turn(&mut self, mesh: &Mesh, corners: [u32; 3], conductivity: Conductivity) {
        let shares = Self::meeting(mesh, corners, conductivity);
        let breadths = corners.map(|node| mesh.breadth(mesh.nodes()[node as usize][0]));
        let (at_meeting, mut parts) = (
            Vector3::from(shares).dot(&Vector3::from(breadths)),
            [0.0; 3],
        );
        for corner in 0..3 {
            let ends = [(corner + 1) % 3, (corner + 2) % 3];
            let at_middle = breadths[ends[0]].midpoint(breadths[ends[1]]);
            self.conductances[corner] *= at_middle.midpoint(at_meeting);
            for end in ends {
                parts[end] += shares[corner] * (breadths[end] + at_middle + at_meeting) / 6.0;
            }
        }
        let mean = breadths.iter().sum::<f64>() / 3.0;
        let parts = parts.map(|part| part.max(LEAST_SHARE * mean));
        let scale = 3.0 * self.areas[0] * mean / (parts.iter().sum::<f64>() + f64::MIN_POSITIVE);
        self.areas = parts.map(|part| part * scale);
    }
}

impl Mesh {
    /// The part of a triangle's area that each of its corners stands for: a third, unless the mesh
    /// is [weighted](crate::MeshBuilder::weighted). On an axisymmetric mesh, they are whole rings.
    pub fn corner_areas(&self, triangle: [u32; 3]) -> [f64; 3] {
        Cells::new(self, triangle, Conductivity::UNIT).areas
    }
}

/// Adds a part to an edge's conductance. On a rectangle's diagonal, the two parts cancel.
#[inline(always)]
pub(crate) fn accumulate(sum: &mut f64, part: f64) {
    let total = *sum + part;
    *sum = if total.abs() < 1e-7 * part.abs() {
        0.0
    } else {
        total
    };
}
