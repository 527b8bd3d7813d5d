//! First guesses at the heads round a wraparound. They change the work, never the answer.

use fem3d::Flow;

use super::Dam;
use super::mesh::{DamSection, Layout, Projection};

/// Solutions further back than this are forgotten.
const MOST_REMEMBERED: usize = 8;

/// What a dam's solves so far say of its next.
#[derive(Clone, Debug)]
pub(super) struct Guesses {
    /// The heads of the section alone, as if far from any concrete.
    pub far_field: Vec<f64>,
    solved: Vec<Heads>,
}

/// For every point of the section on every plane, how far its head is from the far field's.
#[derive(Clone, Debug)]
pub(super) struct Heads {
    layout: Layout,
    by_plane: Vec<Vec<f64>>,
}

impl Guesses {
    pub fn new(far_field: Vec<f64>) -> Self {
        Self {
            far_field,
            solved: Vec::new(),
        }
    }

    pub fn read(&self, section: &DamSection, layout: Layout, flow: &Flow) -> Heads {
        let mut solved = flow.heads().iter();
        let mut by_plane = vec![vec![0.0; self.far_field.len()]; layout.planes.len()];
        for (changes, &z) in by_plane.iter_mut().zip(&layout.planes) {
            for (point, head) in section.soil_points(z, layout.length).zip(&mut solved) {
                changes[point] = head - self.far_field[point];
            }
        }
        Heads { layout, by_plane }
    }

    pub fn remember(&mut self, heads: Heads) {
        self.solved
            .retain(|known| known.layout.length != heads.layout.length);
        self.solved.insert(0, heads);
        self.solved.truncate(MOST_REMEMBERED);
    }

    /// The solutions with the nearest lengths, weighted to give a wraparound of `length`. Two are
    /// used unless that would extrapolate far.
    pub fn nearest(&self, length: f64) -> Vec<(f64, &Heads)> {
        let mut nearest: Vec<_> = self
            .solved
            .iter()
            .filter(|_| length > 0.0)
            .map(|heads| ((heads.layout.length / length).ln(), heads))
            .collect();
        nearest.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        match nearest[..] {
            [(a, first), (b, second), ..] if a.abs() < 2.0 * (a - b).abs() => {
                vec![(b / (b - a), first), (a / (a - b), second)]
            }
            [(_, first), ..] => vec![(1.0, first)],
            [] => Vec::new(),
        }
    }

    /// A head for each node of the mesh: the far field, changed as in the weighted `sources`, or
    /// by rule of thumb if there are none and the wall stands on bedrock.
    pub fn guess(
        &self,
        dam: &Dam,
        section: &DamSection,
        layout: &Layout,
        sources: &[(f64, &Heads)],
    ) -> Vec<f64> {
        let mut heads = Vec::with_capacity(layout.planes.len() * self.far_field.len());
        for &z in &layout.planes {
            let mut plane = self.far_field.clone();
            if sources.is_empty() && layout.length > 0.0 && dam.hanging_base().is_none() {
                for (head, &[x, _]) in plane.iter_mut().zip(section.points()) {
                    *head = sheltered(dam, layout.length, [x, z], *head);
                }
            }
            for (weight, source) in sources {
                for (changes, share) in source.planes_like(z, layout.length) {
                    for (head, change) in plane.iter_mut().zip(changes) {
                        *head += weight * share * change;
                    }
                }
            }
            heads.extend(
                section
                    .soil_points(z, layout.length)
                    .map(|point| plane[point]),
            );
        }
        heads
    }
}

/// Moves a far-field `head` towards the water level on its side of the wall, as in potential flow
/// past a plate. Downstream it goes only half-way, since the solver dries soil sooner than it wets it.
fn sheltered(dam: &Dam, length: f64, [x, z]: [f64; 2], head: f64) -> f64 {
    let (open_water, level, trust) = if x < dam.axis() {
        let middle = 0.5 * dam.reservoir_level * dam.upstream_slope;
        (middle, dam.reservoir_level, 1.0)
    } else {
        (dam.outlet(), dam.tailwater_level, 0.5)
    };
    // The real part of √((distance + iz)² + length²).
    let potential = |distance: f64| {
        let (real, imaginary) = (
            distance.powi(2) - z * z + length * length,
            2.0 * distance * z,
        );
        f64::sqrt(0.5 * (f64::sqrt(real * real + imaginary * imaginary) + real))
    };
    let reach = (open_water - dam.axis()).abs();
    let way = (((x - dam.axis()).abs() - 0.5 * dam.wraparound.width) / reach).clamp(0.0, 0.9);
    let share = (potential(way * reach) / potential(reach) - way) / (1.0 - way);
    head + trust * share * (level - head)
}

impl Heads {
    /// The same on another section's points.
    pub fn projected(self, projection: &Projection) -> Self {
        let by_plane = self.by_plane.iter().map(|plane| projection.apply(plane));
        Self {
            by_plane: by_plane.collect(),
            layout: self.layout,
        }
    }

    /// The two planes, with their shares, that are to this wraparound as `z` is to one of `length`.
    fn planes_like(&self, z: f64, length: f64) -> [(&[f64], f64); 2] {
        let (planes, tip) = (&self.layout.planes, self.layout.length);
        // The flow round the tip moves with it, and stretches less than the wall does.
        let z = if z < length {
            let (t, slope) = (z / length, (length / tip).sqrt());
            tip * t * (t + slope * (1.0 - t)) / (1.0 + 2.0 * (slope - 1.0) * t * (1.0 - t))
        } else {
            z - length + tip
        };
        let next = planes
            .partition_point(|&plane| plane <= z)
            .clamp(1, planes.len() - 1);
        // Heads go as the square root of the distance from the tip.
        let [at, near, far] = [z, planes[next - 1], planes[next]].map(|z| (z - tip).abs().sqrt());
        let share = ((at - near) / (far - near)).min(1.0);
        [
            (&self.by_plane[next - 1], 1.0 - share),
            (&self.by_plane[next], share),
        ]
    }
}
