//! First guesses at the heads round a wraparound. They change the work, never the answer.

use fem3d::Flow;
use meshing::{Mesher, Planes, Projection};
use scenarios::Model;

use crate::landmarks::Landmarks;

/// Solutions further back than this are forgotten.
const MOST_REMEMBERED: usize = 8;

/// What a model's solves so far say of its next.
#[derive(Clone, Debug)]
pub(crate) struct Guesses {
    /// The heads of the section alone, as if far from any concrete.
    pub far_field: Vec<f64>,
    solved: Vec<Heads>,
    /// For a wall that closes the whole section.
    shelter: Option<Shelter>,
}

/// For every point of the section on every plane, how far its head is from the far field's.
#[derive(Clone, Debug)]
pub(crate) struct Heads {
    planes: Planes,
    by_plane: Vec<Vec<f64>>,
}

impl Guesses {
    pub fn new(model: &Model, plane: &Flow) -> Self {
        Self {
            far_field: plane.heads()[..plane.mesh().independent_nodes()].to_vec(),
            solved: Vec::new(),
            shelter: Shelter::new(model),
        }
    }

    /// `places` holds the plane and the point of each node, here and below.
    pub fn read(&self, planes: Planes, places: &[[u32; 2]], flow: &Flow) -> Heads {
        let mut by_plane = vec![vec![0.0; self.far_field.len()]; planes.z.len()];
        for (&[plane, point], head) in places.iter().zip(flow.heads()) {
            by_plane[plane as usize][point as usize] = head - self.far_field[point as usize];
        }
        Heads { planes, by_plane }
    }

    pub fn remember(&mut self, heads: Heads) {
        (self.solved).retain(|known| known.planes.length != heads.planes.length);
        self.solved.insert(0, heads);
        self.solved.truncate(MOST_REMEMBERED);
    }

    /// The solution with a wraparound of just this `length`.
    pub fn known(&self, length: f64) -> Option<&Heads> {
        self.solved.iter().find(|own| own.planes.length == length)
    }

    /// The solutions with the nearest lengths, weighted to give a wraparound of `length`. Two are
    /// used unless that would extrapolate far.
    pub fn nearest(&self, length: f64) -> Vec<(f64, &Heads)> {
        let mut nearest: Vec<_> = self
            .solved
            .iter()
            .filter(|heads| length > 0.0 && heads.planes.length > 0.0)
            .map(|heads| ((heads.planes.length / length).ln(), heads))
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
        mesher: &Mesher,
        planes: &Planes,
        places: &[[u32; 2]],
        sources: &[(f64, &Heads)],
    ) -> Vec<f64> {
        let shelter = (self.shelter.as_ref()).filter(|_| sources.is_empty() && planes.length > 0.0);
        let on_plane = |&z: &f64| {
            let mut plane = self.far_field.clone();
            if let Some(shelter) = shelter {
                for (head, &[x, _]) in plane.iter_mut().zip(mesher.points()) {
                    *head = shelter.head(planes.length, [x, z], *head);
                }
            }
            for (weight, source) in sources {
                for (changes, share) in source.planes_like(z, planes.length) {
                    for (head, change) in plane.iter_mut().zip(changes) {
                        *head += weight * share * change;
                    }
                }
            }
            plane
        };
        let heads: Vec<Vec<f64>> = planes.z.iter().map(on_plane).collect();
        let head = |&[plane, point]: &[u32; 2]| heads[plane as usize][point as usize];
        places.iter().map(head).collect()
    }
}

/// A wall, and the open water on either side of it.
#[derive(Clone, Debug)]
struct Shelter {
    x: f64,
    width: f64,
    /// At the lesser x and at the greater: the water's x, its level, and how far to go towards it.
    sides: [[f64; 3]; 2],
}

impl Shelter {
    fn new(model: &Model) -> Option<Self> {
        let drawing = model.drawing()?;
        let wall =
            (model.wraparound).filter(|wall| wall.top.or(drawing.hanging_base()).is_none())?;
        let marks = Landmarks::new(model, 0.0);
        let (exit, pool) = (marks.exit?[0], marks.pool?);
        // Downstream it goes only half-way, since the solver dries soil sooner than it wets it.
        let mut sides = [
            [marks.way * marks.start.midpoint(marks.entry), pool, 1.0],
            [marks.way * exit, pool - model.net_head(0.0), 0.5],
        ];
        sides.sort_by(|a, b| a[0].total_cmp(&b[0]));
        (sides[0][0] < wall.x && wall.x < sides[1][0]).then_some(Self {
            x: wall.x,
            width: wall.width,
            sides,
        })
    }

    /// Moves a far-field `head` towards the water level on its side of the wall, as in potential flow
    /// past a plate.
    fn head(&self, length: f64, [x, z]: [f64; 2], head: f64) -> f64 {
        let [open_water, level, trust] = self.sides[usize::from(x >= self.x)];
        // The real part of √((distance + iz)² + length²).
        let potential = |distance: f64| {
            let (real, imaginary) = (
                distance.powi(2) - z * z + length * length,
                2.0 * distance * z,
            );
            f64::sqrt(0.5 * (f64::sqrt(real * real + imaginary * imaginary) + real))
        };
        let reach = (open_water - self.x).abs();
        let way = (((x - self.x).abs() - 0.5 * self.width) / reach).clamp(0.0, 0.9);
        let share = (potential(way * reach) / potential(reach) - way) / (1.0 - way);
        head + trust * share * (level - head)
    }
}

impl Heads {
    /// The same on another section's points.
    pub fn projected(self, projection: &Projection) -> Self {
        let by_plane = self.by_plane.iter().map(|plane| projection.apply(plane));
        Self {
            by_plane: by_plane.collect(),
            planes: self.planes,
        }
    }

    /// The two planes, with their shares, that are to this wraparound as `z` is to one of `length`.
    fn planes_like(&self, z: f64, length: f64) -> [(&[f64], f64); 2] {
        let (planes, tip) = (&self.planes.z, self.planes.length);
        // The flow round the tip moves with it, and stretches less than the wall does.
        let z = if z < length {
            let (t, slope) = (z / length, (length / tip).sqrt());
            tip * t * (t + slope * (1.0 - t)) / (1.0 + 2.0 * (slope - 1.0) * t * (1.0 - t))
        } else {
            let mut stations = self.planes.stations.iter();
            let fixed = stations.find(|&&station| station > length.max(tip));
            let moved = fixed.map_or(1.0, |fixed| ((fixed - z) / (fixed - length)).max(0.0));
            z + moved * (tip - length)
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
