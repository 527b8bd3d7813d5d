//! The triangles between soil and concrete, and the lines in which planes cut them.

use fem3d::{Flow, Point};

/// No triangle lies across a side.
const RIM: u32 = u32::MAX;

pub(super) struct Skin<'a> {
    pub flow: &'a Flow,
    is_drained: Vec<bool>,
    pub triangles: Vec<[u32; 3]>,
    /// Which of the surfaces each is on.
    pub surface_of: Vec<usize>,
    /// Across the side from each corner to the next: three times a triangle, plus its own side.
    across: Vec<[u32; 3]>,
    /// Coordinates that differ by less than this are equal.
    pub rounding: f64,
}

/// A plane square to an axis. Through a row of nodes, it passes just to one side of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cut {
    pub axis: usize,
    pub at: f64,
    pub is_above: bool,
}

/// Where a cut passes a side of a triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub at: Point,
    pub head: f64,
    pub is_drained: bool,
    /// The triangle between the station before and this one.
    pub triangle: u32,
}

/// One unbroken line of a cut.
pub(super) struct Trace {
    pub cut: Cut,
    pub stations: Vec<Station>,
    pub is_closed: bool,
}

impl<'a> Skin<'a> {
    pub fn new(flow: &'a Flow, surfaces: &[&[[u32; 3]]], is_drained: Vec<bool>) -> Self {
        let triangles = surfaces.concat();
        let sides = (0..)
            .zip(&triangles)
            .flat_map(|(triangle, &[a, b, c]): (u32, _)| {
                let key = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
                (0..)
                    .zip([key(a, b), key(b, c), key(c, a)])
                    .map(move |(side, key)| (key, 3 * triangle + side))
            });
        let mut sides: Vec<(u64, u32)> = sides.collect();
        sides.sort_unstable_by_key(|side| side.0);
        let mut across = vec![[RIM; 3]; triangles.len()];
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, a), (_, b)] = *shared {
                across.as_flattened_mut()[a as usize] = b;
                across.as_flattened_mut()[b as usize] = a;
            }
        }
        let counted = surfaces.iter().enumerate();
        let mut skin = Self {
            flow,
            is_drained,
            triangles,
            surface_of: counted
                .flat_map(|(own, all)| all.iter().map(move |_| own))
                .collect(),
            across,
            rounding: 0.0,
        };
        let [low, high] = meshing::extent(skin.coordinates(flow.mesh().up() as usize, |_| true));
        let [first, last] = meshing::extent(skin.coordinates(0, |_| true));
        skin.rounding = (1e-7 * (high - low)).max(1e-10 * (last - first));
        skin
    }

    /// Those of the corners on the surfaces that `is_wanted` accepts.
    pub fn coordinates(
        &self,
        axis: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = f64> {
        let triangles = self.triangles.iter().zip(&self.surface_of);
        let wanted = triangles.filter(move |&(_, &surface)| is_wanted(surface));
        wanted.flat_map(move |(corners, _)| corners.map(|node| self.node(node)[axis]))
    }

    /// Where each triangle that is square to an axis lies along it.
    pub fn flats(&self, axis: usize) -> impl Iterator<Item = f64> {
        self.triangles.iter().filter_map(move |corners| {
            let [a, b, c] = corners.map(|node| self.node(node)[axis]);
            ((a - b).abs().max((a - c).abs()) < self.rounding).then_some(a)
        })
    }

    pub fn node(&self, node: u32) -> Point {
        self.flow.mesh().nodes()[node as usize]
    }

    /// For each of `count` surfaces, the first that it is joined to, itself or through others.
    pub fn bodies(&self, count: usize) -> Vec<usize> {
        let mut body_of: Vec<usize> = (0..count).collect();
        for (across, &surface) in self.across.iter().zip(&self.surface_of) {
            for &side in across.iter().filter(|&&side| side != RIM) {
                let [a, b] = [surface, self.surface_of[side as usize / 3]].map(|own| body_of[own]);
                let merged = body_of.iter_mut().filter(|_| a != b);
                merged
                    .filter(|body| **body == a.max(b))
                    .for_each(|body| *body = a.min(b));
            }
        }
        body_of
    }

    /// The lines of `cuts`, which are square to one axis and in ascending order.
    pub fn traces(&self, cuts: &[Cut]) -> Vec<Trace> {
        let Some(axis) = cuts.first().map(|cut| cut.axis) else {
            return Vec::new();
        };
        let planes: Vec<f64> = cuts.iter().map(|&cut| self.plane(cut)).collect();
        // A cut passes a side if it is below one end and not the other.
        let (nodes, mut known) = (
            self.flow.mesh().nodes(),
            vec![u32::MAX; self.is_drained.len()],
        );
        let mut below = |node: u32| {
            let known = &mut known[node as usize];
            if *known == u32::MAX {
                *known = planes.partition_point(|&plane| plane < nodes[node as usize][axis]) as u32;
            }
            *known
        };
        let ranks: Vec<[u32; 3]> = self
            .triangles
            .iter()
            .map(|own| own.map(&mut below))
            .collect();
        let (mut crossed, mut rims) = (vec![0_isize; cuts.len() + 1], vec![Vec::new(); cuts.len()]);
        for (triangle, &[a, b, c]) in ranks.iter().enumerate() {
            crossed[a.min(b).min(c) as usize] += 1;
            crossed[a.max(b).max(c) as usize] -= 1;
            for (side, [from, to]) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
                if self.across[triangle][side] == RIM {
                    let passing = &mut rims[from.min(to) as usize..from.max(to) as usize];
                    passing
                        .iter_mut()
                        .for_each(|rims| rims.push(3 * triangle + side));
                }
            }
        }
        let (mut traces, mut left) = (Vec::new(), 0);
        let mut last_cut = vec![u32::MAX; self.triangles.len()];
        for ((index, &cut), rims) in (0..).zip(cuts).zip(rims) {
            left += crossed[index as usize];
            let passes = |side: usize| {
                let ranks = ranks[side / 3];
                (ranks[side % 3] > index) != (ranks[(side + 1) % 3] > index)
            };
            // Loops have no rim, and are sought only if some triangle has not been reached.
            let mut unreached = left;
            for first in rims.into_iter().chain(0..3 * self.triangles.len()) {
                if unreached == 0 {
                    break;
                }
                if last_cut[first / 3] == index || !passes(first) {
                    continue;
                }
                let (mut side, mut stations) = (first, Vec::with_capacity(unreached as usize + 1));
                stations.push(self.station(cut, first));
                while side != RIM as usize && last_cut[side / 3] != index {
                    (last_cut[side / 3], unreached) = (index, unreached - 1);
                    let other = |step: usize| side - side % 3 + (side + step) % 3;
                    let out = if passes(other(1)) { other(1) } else { other(2) };
                    stations.push(self.station(cut, out));
                    side = self.across.as_flattened()[out] as usize;
                }
                stations.shrink_to(2 * stations.len());
                let is_closed = side != RIM as usize;
                traces.push(Trace {
                    cut,
                    stations,
                    is_closed,
                });
            }
        }
        traces
    }

    /// Where a cut really passes.
    pub fn plane(&self, cut: Cut) -> f64 {
        cut.at
            + if cut.is_above {
                self.rounding
            } else {
                -self.rounding
            }
    }

    #[inline]
    fn station(&self, cut: Cut, side: usize) -> Station {
        let ends = [side % 3, (side + 1) % 3].map(|corner| self.triangles[side / 3][corner]);
        let ([a, b], heads) = (ends.map(|node| self.node(node)), self.flow.heads());
        let share = ((cut.at - a[cut.axis]) / (b[cut.axis] - a[cut.axis])).clamp(0.0, 1.0);
        let [first, second] = ends.map(|node| node as usize);
        Station {
            at: [0, 1, 2].map(|axis| a[axis] + share * (b[axis] - a[axis])),
            head: heads[first] + share * (heads[second] - heads[first]),
            is_drained: (self.is_drained[first] || share > 1.0 - 1e-6)
                && (self.is_drained[second] || share < 1e-6),
            triangle: (side / 3) as u32,
        }
    }

    /// Whether a line that leaves a triangle in the direction `onwards` bends away from its soil.
    pub fn bends_away(&self, triangle: u32, onwards: Point) -> bool {
        let mesh = self.flow.mesh();
        let [a, b, c] = self.triangles[triangle as usize].map(|node| self.node(node));
        let Some(soil) = mesh.locate([0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0))
        else {
            return false;
        };
        let normal = cross(minus(b, a), minus(c, a));
        let corners = mesh.tetrahedra()[soil.tetrahedron].into_iter();
        let side: f64 = corners
            .map(|node| dot(normal, minus(self.node(node), a)))
            .sum();
        side * dot(normal, onwards) < 0.0
    }
}

pub(super) fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub(super) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Point, b: Point) -> Point {
    [[1, 2], [2, 0], [0, 1]].map(|[i, j]| a[i] * b[j] - a[j] * b[i])
}
