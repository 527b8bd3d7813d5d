//! The geometry of a plane cut through a mesh.

use foldhash::HashMap;

use super::field::between;
use crate::{Axis, Mesh};

/// A plane across one axis. Where it runs along faces of the mesh, it belongs to the elements on
/// its low side, unless there are none.
pub(super) struct Plane<'a> {
    mesh: &'a Mesh,
    /// The axes that run across and up the picture.
    pub axes: [Axis; 2],
    /// Of each node from the plane; positive on the side to which faces in the plane belong.
    distances: Vec<f64>,
}

/// Where the plane cuts an edge of the mesh: at a node if both ends are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Crossing(pub [u32; 2]);

/// The triangles in which a plane cuts the tetrahedra.
#[derive(Default)]
pub(super) struct Cut {
    pub crossings: Vec<Crossing>,
    pub points: Vec<[f64; 2]>,
    /// Anticlockwise.
    pub triangles: Vec<[u32; 3]>,
    /// The tetrahedron that each triangle lies in.
    pub parents: Vec<u32>,
}

impl<'a> Plane<'a> {
    pub fn new(mesh: &'a Mesh, normal: Axis, at: f64) -> Self {
        let mut axes = match normal {
            Axis::X => [Axis::Y, Axis::Z],
            Axis::Y => [Axis::X, Axis::Z],
            Axis::Z => [Axis::X, Axis::Y],
        };
        if axes[0] == mesh.up() {
            axes.reverse();
        }
        let offsets = mesh.nodes().iter().map(|node| at - node[normal as usize]);
        // A node within rounding error of the plane is on it, or the cut would have slivers.
        let rounding = 1e-9 * offsets.clone().map(f64::abs).fold(0.0, f64::max);
        let has_low_side = offsets.clone().any(|offset| offset > rounding);
        let distance = |offset: f64| match offset {
            _ if offset.abs() <= rounding => 0.0,
            _ if has_low_side => offset,
            _ => -offset,
        };
        Self {
            mesh,
            axes,
            distances: offsets.map(distance).collect(),
        }
    }

    /// Whether an element has corners on both sides.
    #[inline]
    fn parts<const N: usize>(&self, corners: [u32; N]) -> bool {
        let ahead = corners.map(|node| usize::from(self.distances[node as usize] > 0.0));
        (1..N).contains(&ahead.iter().sum())
    }

    /// The crossings of an element's edges, in order round their polygon, without repeats.
    pub fn crossings<const N: usize>(&self, mut corners: [u32; N]) -> Vec<Crossing> {
        if !self.parts(corners) {
            return Vec::new();
        }
        let distance = |node: u32| self.distances[node as usize];
        let count = corners.iter().filter(|&&n| distance(n) > 0.0).count();
        corners.sort_by_key(|&node| distance(node) <= 0.0);
        let (ahead, behind) = corners.split_at_mut(count);
        let mut polygon = Vec::with_capacity(4);
        for &mut a in ahead {
            for &b in &*behind {
                let crossing = Crossing([if distance(b) == 0.0 { b } else { a }, b]);
                if !polygon.contains(&crossing) {
                    polygon.push(crossing);
                }
            }
            behind.reverse();
        }
        polygon
    }

    /// How far along its edge a crossing lies.
    fn fraction(&self, Crossing(ends): Crossing) -> f64 {
        let [a, b] = ends.map(|node| self.distances[node as usize]);
        if a == b { 0.0 } else { a / (a - b) }
    }

    pub fn point(&self, crossing: Crossing) -> [f64; 2] {
        let [a, b] = (crossing.0).map(|node| self.project(self.mesh.nodes()[node as usize]));
        between(a, b, self.fraction(crossing))
    }

    /// The value at a crossing of a quantity given at the nodes.
    pub fn interpolate(&self, crossing: Crossing, values: &[f64]) -> f64 {
        let [a, b] = crossing.0.map(|node| values[node as usize]);
        a + self.fraction(crossing) * (b - a)
    }

    pub fn project(&self, vector: [f64; 3]) -> [f64; 2] {
        self.axes.map(|axis| vector[axis as usize])
    }

    pub fn cut(&self) -> Cut {
        let mut cut = Cut::default();
        let mut indices: HashMap<Crossing, u32> = HashMap::default();
        for (parent, &corners) in (0..).zip(self.mesh.tetrahedra()) {
            if !self.parts(corners) {
                continue;
            }
            let crossings = self.crossings(corners);
            if crossings.len() < 3 {
                continue;
            }
            let mut index = |crossing: Crossing| {
                *indices.entry(crossing).or_insert_with(|| {
                    cut.crossings.push(crossing);
                    cut.points.push(self.point(crossing));
                    cut.points.len() as u32 - 1
                })
            };
            let polygon: Vec<u32> = crossings.into_iter().map(&mut index).collect();
            for side in polygon[1..].windows(2) {
                let mut triangle = [polygon[0], side[0], side[1]];
                let [a, b, c] = triangle.map(|point| cut.points[point as usize]);
                if cross(step(a, b), step(a, c)) < 0.0 {
                    triangle.reverse();
                }
                cut.triangles.push(triangle);
                cut.parents.push(parent);
            }
        }
        cut
    }
}

pub(super) fn step(from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

pub(super) fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
