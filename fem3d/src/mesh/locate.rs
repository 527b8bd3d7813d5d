//! Finds the tetrahedron that holds a point.

use super::{Mesh, Point};

/// Where a point lies in a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// An index into [`Mesh::tetrahedra`].
    pub tetrahedron: usize,
    /// The share of each of its corners; they add up to 1.
    pub weights: [f64; 4],
}

/// How far outside a tetrahedron, as a share of its size, still counts as on its face.
const SLACK: f64 = 1e-6;
const TETRAHEDRA_PER_LEAF: usize = 12;

/// A binary tree of bounding boxes over runs of consecutive tetrahedra. Meshers number
/// neighbours together, so nothing needs sorting. Box `i` holds boxes `2i` and `2i + 1`.
/// Only the last layer of an extruded mesh is boxed.
#[derive(Debug)]
pub(super) struct BoxTree(Vec<Bounds>);

#[derive(Clone, Copy, Debug)]
struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    const EMPTY: Self = Self {
        low: [f64::INFINITY; 3],
        high: [f64::NEG_INFINITY; 3],
    };

    #[inline]
    fn including(mut self, point: Point) -> Self {
        for (k, x) in point.into_iter().enumerate() {
            self.low[k] = if x < self.low[k] { x } else { self.low[k] };
            self.high[k] = if x > self.high[k] { x } else { self.high[k] };
        }
        self
    }

    fn union(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|k| self.low[k].min(other.low[k])),
            high: std::array::from_fn(|k| self.high[k].max(other.high[k])),
        }
    }

    fn holds(&self, point: Point) -> bool {
        (0..3).all(|k| {
            let slack = SLACK * (self.high[k] - self.low[k]);
            (self.low[k] - slack..=self.high[k] + slack).contains(&point[k])
        })
    }
}

impl BoxTree {
    pub fn new(mesh: &Mesh) -> Self {
        let runs = mesh.tetrahedra()[mesh.0.first_typical()..].chunks(TETRAHEDRA_PER_LEAF);
        let leaves = runs.len().next_power_of_two();
        let mut boxes = vec![Bounds::EMPTY; 2 * leaves];
        for (leaf, run) in boxes[leaves..].iter_mut().zip(runs) {
            let corners = run.as_flattened().iter();
            *leaf = corners.fold(Bounds::EMPTY, |bounds, &node| {
                bounds.including(mesh.nodes()[node as usize])
            });
        }
        for parent in (1..leaves).rev() {
            boxes[parent] = boxes[2 * parent].union(boxes[2 * parent + 1]);
        }
        Self(boxes)
    }

    pub fn locate(&self, mesh: &Mesh, point: Point) -> Option<Location> {
        let Some(prisms) = mesh.prisms() else {
            return self.find(mesh, point, |tetrahedron| {
                locate_in(mesh, tetrahedron, point)
            });
        };
        let ([x, y, z], planes) = (point, &prisms.z);
        let holds = |&layer: &usize| {
            let slack = SLACK * (planes[layer + 1] - planes[layer]);
            (planes[layer] - slack..=planes[layer + 1] + slack).contains(&z)
        };
        (0..=prisms.last_layer()).filter(holds).find_map(|layer| {
            self.find(mesh, [x, y, planes[prisms.last_layer()]], |index| {
                let tetrahedron = prisms.tetrahedra(index / 3, layer).nth(index % 3)?;
                locate_in(mesh, tetrahedron, point)
            })
        })
    }

    /// Tries the boxed tetrahedra near `point`, counting from the first that is boxed.
    fn find(
        &self,
        mesh: &Mesh,
        point: Point,
        attempt: impl Fn(usize) -> Option<Location>,
    ) -> Option<Location> {
        let (leaves, count) = (
            self.0.len() / 2,
            mesh.tetrahedra().len() - mesh.0.first_typical(),
        );
        let mut pending = vec![1];
        while let Some(index) = pending.pop() {
            if !self.0[index].holds(point) {
                continue;
            }
            if index < leaves {
                pending.extend([2 * index + 1, 2 * index]);
                continue;
            }
            let first = (index - leaves) * TETRAHEDRA_PER_LEAF;
            let found = (first..count.min(first + TETRAHEDRA_PER_LEAF)).find_map(&attempt);
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

fn locate_in(mesh: &Mesh, tetrahedron: usize, point: Point) -> Option<Location> {
    let weights = mesh.shape(tetrahedron).weights(point);
    let is_inside = weights.iter().all(|&weight| weight >= -SLACK);
    is_inside.then_some(Location {
        tetrahedron,
        weights,
    })
}
