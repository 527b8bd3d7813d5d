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
const COLUMNS_PER_LEAF: usize = 4;

/// A binary tree of bounding boxes over runs of consecutive tetrahedra. Meshers number
/// neighbours together, so nothing needs sorting. Box `i` holds boxes `2i` and `2i + 1`.
/// An extruded mesh's columns are boxed instead, as they lie on z = 0.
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
        let (tetrahedra, position) = (mesh.tetrahedra(), |node: u32| mesh.nodes()[node as usize]);
        let Some(prisms) = mesh.prisms() else {
            return Self::of(tetrahedra.chunks(TETRAHEDRA_PER_LEAF).map(|run| {
                let corners = run.as_flattened().iter().map(|&node| position(node));
                corners.fold(Bounds::EMPTY, Bounds::including)
            }));
        };
        Self::of(prisms.columns().chunks(COLUMNS_PER_LEAF).map(|run| {
            let corners = run.iter().flat_map(|column| column.corners(tetrahedra));
            let flattened = corners.map(position).map(|[x, y, _]| [x, y, 0.0]);
            flattened.fold(Bounds::EMPTY, Bounds::including)
        }))
    }

    fn of(leaves: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let count = leaves.len().next_power_of_two();
        let mut boxes = vec![Bounds::EMPTY; 2 * count];
        for (slot, leaf) in boxes[count..].iter_mut().zip(leaves) {
            *slot = leaf;
        }
        for parent in (1..count).rev() {
            boxes[parent] = boxes[2 * parent].union(boxes[2 * parent + 1]);
        }
        Self(boxes)
    }

    pub fn locate(&self, mesh: &Mesh, point: Point) -> Option<Location> {
        let attempt = |tetrahedron| locate_in(mesh, tetrahedron, point);
        let Some(prisms) = mesh.prisms() else {
            return self.find(point, |leaf| {
                let rest = leaf * TETRAHEDRA_PER_LEAF..mesh.tetrahedra().len();
                rest.take(TETRAHEDRA_PER_LEAF).find_map(attempt)
            });
        };
        let ([x, y, z], planes) = (point, &prisms.z);
        let holds = |&layer: &usize| {
            let slack = SLACK * (planes[layer + 1] - planes[layer]);
            (planes[layer] - slack..=planes[layer + 1] + slack).contains(&z)
        };
        prisms.layers().filter(holds).find_map(|layer| {
            self.find([x, y, 0.0], |leaf| {
                let mut run = prisms.columns()[leaf * COLUMNS_PER_LEAF..]
                    .iter()
                    .take(COLUMNS_PER_LEAF);
                run.find_map(|column| prisms.tetrahedra(column.triangle, layer).find_map(attempt))
            })
        })
    }

    /// Tries the leaves that hold `point`, in order.
    fn find(&self, point: Point, attempt: impl Fn(usize) -> Option<Location>) -> Option<Location> {
        let leaves = self.0.len() / 2;
        let mut pending = vec![1];
        while let Some(index) = pending.pop() {
            if !self.0[index].holds(point) {
                continue;
            }
            if index < leaves {
                pending.extend([2 * index + 1, 2 * index]);
            } else if let found @ Some(_) = attempt(index - leaves) {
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
