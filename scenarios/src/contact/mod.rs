//! The flow along the concrete: down the spillway wall, out along the wraparound, round its tip,
//! back, and on to the drain.
//!
//! A gradient at a point does not converge at a corner, so each one here is the head lost over a
//! *gauge* of the unrolled path, where all of the gauge is wet.

mod path;
mod profile;
#[cfg(test)]
mod tests;

use fem3d::{Flow, UNIT_WEIGHT_OF_WATER};

use crate::dam::Dam;
use path::Path;
use profile::{Profile, Stretch};

/// The flow along the contact of one dam with one wraparound.
///
/// A *distance* along it is X upstream of the wraparound, and X plus twice the wraparound's length
/// downstream of it.
#[derive(Clone, Debug)]
pub struct Contact {
    /// The length over which gradients are read.
    pub gauge: f64,
    /// What an engineer checks.
    pub measures: Measures,
    /// Where the contact gradient is.
    pub contact_peak: Option<Peak>,
    /// Where the tip gradient is.
    pub tip_peak: Option<Peak>,
    corners: Option<[f64; 4]>,
    profiles: Vec<Profile>,
    under_base: Vec<Peak>,
}

/// The figures that sum up a [`Contact`]. A gradient is `None` if no wet gauge fits there.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Measures {
    /// The largest gradient whose gauge lies on the spillway wall, at any elevation.
    pub contact_gradient: Option<f64>,
    /// The largest gradient whose gauge touches the wraparound's tip, or the base of one that hangs;
    /// `None` without a wraparound.
    pub tip_gradient: Option<f64>,
    /// The gradient at ground level whose gauge ends at the drain's tip, or else at the toe.
    pub exit_gradient: Option<f64>,
    /// Bligh's creep ratio: the unweighted path from the waterline to the exit, over the net head;
    /// `None` with no net head.
    pub creep_ratio: Option<f64>,
    /// The net force of pore water on the wraparound, positive downstream, kN.
    pub force: f64,
    /// Its moment about the vertical joint with the spillway wall, kN·m.
    pub root_moment: f64,
    /// Its moment about the wraparound's base, kN·m.
    pub base_moment: f64,
}

/// The largest gradient over a part of the contact.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Peak {
    /// Its size, whichever way the water runs.
    pub gradient: f64,
    /// The distance of its gauge's centre.
    pub distance: f64,
    /// The gauge's elevation.
    pub elevation: f64,
}

impl Contact {
    /// Reads `flow`, which is that of `dam` with a wraparound `length` long.
    ///
    /// # Panics
    /// If `flow` did not come from a [`DamSolver`](crate::dam::DamSolver).
    pub fn read(dam: &Dam, length: f64, flow: &Flow) -> Self {
        let mesh = flow.mesh();
        let concrete = mesh.surface(Dam::CONTACT);
        let triangles = &concrete.expect("a dam's mesh has a contact").triangles;
        let path = Path { dam, length };
        let (nodes, heads) = (mesh.nodes(), flow.heads());
        Self::new(
            &path,
            path.profiles(nodes, heads, triangles),
            &path.under_base(nodes, heads, triangles),
        )
    }

    fn new(path: &Path, mut profiles: Vec<Profile>, under_base: &[(f64, Profile)]) -> Self {
        profiles.retain(|profile| !profile.points.is_empty());
        let (dam, corners, far) = (path.dam, path.corners(), f64::INFINITY);
        let gauge = dam.contact.gauge;
        let (straight, round) =
            profiles.split_at(profiles.partition_point(|profile| profile.skipped.is_some()));
        let (walls, tip) = match corners {
            Some([root, near_tip, far_tip, back]) => (
                vec![[-far, root], [back, far]],
                vec![[near_tip - gauge, far_tip + gauge]],
            ),
            None => (vec![[-far, far]], Vec::new()),
        };
        let [upstream, downstream] = dam.wall_faces();
        let base_peak = |(z, profile): &(f64, Profile)| {
            let across = [upstream - gauge, downstream + gauge];
            let peak = peak(std::slice::from_ref(profile), &[across], gauge)?;
            let distance = upstream + z;
            Some(Peak { distance, ..peak })
        };
        let under_base: Vec<Peak> = under_base.iter().filter_map(base_peak).collect();
        let on_walls = [
            peak(round, &walls, gauge),
            peak(straight, &[[-far, far]], gauge),
        ];
        let contact_peak = steepest(on_walls.into_iter().flatten());
        let tip_peak = steepest(under_base.iter().copied().chain(peak(round, &tip, gauge)));
        let ground = profiles.iter().find(|profile| profile.elevation == 0.0);
        let exit_gradient = ground.and_then(|profile| {
            let [entry, exit] = profile.ends();
            (exit - entry >= gauge).then(|| profile.gradient(exit - gauge / 2.0, gauge).abs())
        });
        let net_head = dam.reservoir_level - dam.tailwater_level;
        let [force, root_moment, base_moment] =
            corners.map_or([0.0; 3], |corners| loads(round, corners, dam.wall_base()));
        let measures = Measures {
            contact_gradient: contact_peak.map(|peak| peak.gradient),
            tip_gradient: tip_peak.map(|peak| peak.gradient),
            exit_gradient,
            creep_ratio: (net_head > 0.0).then(|| path.creep_length() / net_head),
            force,
            root_moment,
            base_moment,
        };
        Self {
            gauge,
            measures,
            contact_peak,
            tip_peak,
            corners,
            profiles,
            under_base,
        }
    }

    /// The largest gradient under a hanging wall's base, from its root to its tip, at distances
    /// along its upstream face. Empty for a wall on bedrock.
    pub fn under_base(&self) -> &[Peak] {
        &self.under_base
    }

    /// The distances of the wraparound's corners, in the order that water passes them.
    pub fn wraparound(&self) -> Option<[f64; 4]> {
        self.corners
    }

    /// The distances at which the path starts and ends at ground level.
    pub fn extent(&self) -> [f64; 2] {
        let ground = self.nearest(0.0);
        ground.ends().map(|end| ground.unrolled(end))
    }

    /// `[distance, head]` along the level nearest to `elevation`, with NaN between wet stretches.
    pub fn heads(&self, elevation: f64) -> Vec<[f64; 2]> {
        let profile = self.nearest(elevation);
        profile
            .wet
            .iter()
            .flat_map(|&wet| profile.within(wet).chain([[wet[1], f64::NAN]]))
            .map(|[distance, head]| [profile.unrolled(distance), head])
            .collect()
    }

    /// `[distance, gradient]` along the level nearest to `elevation`: positive where head falls
    /// along the path, and NaN where the gauge is not all wet.
    pub fn gradients(&self, elevation: f64) -> Vec<[f64; 2]> {
        let profile = self.nearest(elevation);
        self.stations()
            .map(|at| [at, profile.wet_gradient(at, self.gauge).unwrap_or(f64::NAN)])
            .collect()
    }

    /// `[distance, gradient]`, with the largest size that the gradient has at any wet elevation.
    pub fn envelope(&self) -> Vec<[f64; 2]> {
        let largest = |at: f64| {
            let gradients = self
                .profiles
                .iter()
                .filter_map(|profile| profile.wet_gradient(at, self.gauge));
            gradients.map(f64::abs).fold(f64::NAN, f64::max)
        };
        self.stations().map(|at| [at, largest(at)]).collect()
    }

    fn nearest(&self, elevation: f64) -> &Profile {
        let gap = |profile: &Profile| (profile.elevation - elevation).abs();
        self.profiles
            .iter()
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .expect("there is a level at the ground")
    }

    /// Gauge centres along the whole path, the peaks' among them.
    fn stations(&self) -> impl Iterator<Item = f64> {
        const STEPS: usize = 600;
        let [start, end] = self.extent();
        let (first, last) = (start + self.gauge / 2.0, end - self.gauge / 2.0);
        let even = (0..=STEPS).map(|i| first + (last - first) * i as f64 / STEPS as f64);
        let peaks = [self.contact_peak, self.tip_peak]
            .into_iter()
            .flatten()
            .map(|peak| peak.distance);
        let mut stations: Vec<f64> = even.chain(peaks).collect();
        stations.sort_by(f64::total_cmp);
        stations.into_iter()
    }
}

/// The largest gradient whose gauge lies inside one of `stretches`.
fn peak(profiles: &[Profile], stretches: &[Stretch], gauge: f64) -> Option<Peak> {
    let candidates = profiles.iter().flat_map(|profile| {
        let centres = stretches
            .iter()
            .flat_map(move |&stretch| profile.turning_points(stretch, gauge));
        centres.map(move |distance| Peak {
            gradient: profile.gradient(distance, gauge).abs(),
            distance: profile.unrolled(distance),
            elevation: profile.elevation,
        })
    });
    steepest(candidates)
}

fn steepest(peaks: impl Iterator<Item = Peak>) -> Option<Peak> {
    peaks.max_by(|a, b| a.gradient.total_cmp(&b.gradient))
}

/// The force on the wraparound and its moments about the root and the base. Suction pulls on nothing.
fn loads(profiles: &[Profile], [root, near_tip, far_tip, back]: [f64; 4], base: f64) -> [f64; 3] {
    let per_metre = |profile: &Profile| {
        let upstream = profile.pressure_integrals([root, near_tip], root);
        let downstream = profile.pressure_integrals([far_tip, back], back);
        let force = upstream[0] - downstream[0];
        (
            profile.elevation,
            [
                force,
                upstream[1] - downstream[1],
                force * (profile.elevation - base),
            ],
        )
    };
    let levels: Vec<_> = profiles.iter().map(per_metre).collect();
    [0, 1, 2].map(|i| {
        let strips = levels
            .windows(2)
            .map(|pair| (pair[1].0 - pair[0].0) * (pair[0].1[i] + pair[1].1[i]) / 2.0);
        UNIT_WEIGHT_OF_WATER * strips.sum::<f64>()
    })
}
