//! The paths along one body of concrete, side by side on one axis of distance.

use super::Peak;
use super::path::Path;
use super::profile::Stretch;
use crate::landmarks::Landmarks;

/// The contact unrolled, for charts.
///
/// A *distance* is that along the longest way: with one wraparound, x upstream of it, and x plus
/// twice its length downstream of it. A path that passes under a wall skips that wall's part.
#[derive(Clone, Debug)]
pub struct Unrolled {
    gauge: f64,
    lines: Vec<Line>,
    /// The longest way, and the one that leads to the exit.
    longest: usize,
    ground: usize,
    /// The largest gradient under or over a wall on each upright plane, at distances along its
    /// upstream face.
    pub under_walls: Vec<Peak>,
    pub(super) peaks: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Line {
    path: Path,
    elevation: f64,
    /// Its own distance at each wall that it passes more directly, and by how much.
    skips: Vec<[f64; 2]>,
}

impl Line {
    fn unrolled(&self, own: f64) -> f64 {
        let passed = self.skips.iter().filter(|[at, _]| own > *at);
        own + passed.map(|[_, skipped]| skipped).sum::<f64>()
    }

    fn wet_gradient(&self, mut distance: f64, gauge: f64) -> Option<f64> {
        for &[at, skipped] in &self.skips {
            if distance > at {
                distance = Some(distance - skipped).filter(|&own| own >= at)?;
            }
        }
        self.path.profile.wet_gradient(distance, gauge)
    }
}

impl Unrolled {
    /// `paths` lie in parallel planes. That at `ground` leads to the exit.
    pub(super) fn new(
        paths: Vec<Path>,
        ground: usize,
        gauge: f64,
        marks: &Landmarks,
        rounding: f64,
    ) -> Self {
        let score = |path: &Path| {
            let ([start, end], detours) = (path.profile.ends(), path.detours());
            detours.map(|[from, to]| to - from).sum::<f64>() + 1e-3 * (end - start)
        };
        let longest =
            (0..paths.len()).max_by(|&a, &b| score(&paths[a]).total_cmp(&score(&paths[b])));
        let longest = longest.unwrap_or(ground);
        let downstream = |own: f64| marks.place(paths[longest].place_at(own))[0];
        let detours = paths[longest]
            .detours()
            .map(|own| (own.map(downstream), own[1] - own[0]));
        let detours: Vec<([f64; 2], f64)> = detours.collect();
        let lines = paths.into_iter().map(|path| {
            let skips = detours.iter().filter_map(|&([from, to], length)| {
                if path.profile.ends()[0] > to - rounding {
                    return Some([f64::NEG_INFINITY, length - (to - from)]);
                }
                let [start, end] = path.between(marks, [from, to], rounding)?;
                Some([start.midpoint(end), length - (end - start)])
            });
            Line {
                skips: skips
                    .filter(|[_, skipped]| *skipped > 10.0 * rounding)
                    .collect(),
                elevation: marks.place(path.places[0])[1],
                path,
            }
        });
        Self {
            gauge,
            lines: lines.collect(),
            longest,
            ground,
            under_walls: Vec::new(),
            peaks: Vec::new(),
        }
    }

    /// The distance of one along a path that was given.
    pub(super) fn distance(&self, path: usize, own: f64) -> f64 {
        self.lines[path].unrolled(own)
    }

    /// The distance at which the longest way first gets as far downstream as `at`.
    pub(super) fn distance_to(&self, marks: &Landmarks, at: f64, rounding: f64) -> f64 {
        let way = self.lines[self.longest]
            .path
            .between(marks, [at; 2], rounding);
        way.map_or(at, |[first, _]| first)
    }

    /// Where the longest way leaves the wall that runs with the flow, to go round another.
    pub fn detours(&self) -> Vec<Stretch> {
        self.lines[self.longest].path.detours().collect()
    }

    /// The ends of those other walls.
    pub fn tips(&self) -> Vec<Stretch> {
        let tips = self.lines[self.longest].path.tips.iter().copied();
        tips.filter(|[from, to]| from < to).collect()
    }

    /// The elevation of the path that leads to the exit.
    pub fn ground_level(&self) -> f64 {
        self.lines[self.ground].elevation
    }

    /// The lowest and the highest elevation of a path.
    pub fn levels(&self) -> [f64; 2] {
        meshing::extent(self.lines.iter().map(|line| line.elevation))
    }

    /// The distances at which the first path starts and the last ends.
    pub fn extent(&self) -> [f64; 2] {
        let wet = self
            .lines
            .iter()
            .filter(|line| !line.path.profile.wet.is_empty());
        let lines = wet.chain([&self.lines[self.ground]]);
        meshing::extent(
            lines.flat_map(|line| line.path.profile.ends().map(|own| line.unrolled(own))),
        )
    }

    /// The distance at which the ground-level path ends.
    pub fn exit(&self) -> f64 {
        self.distance(self.ground, self.lines[self.ground].path.profile.ends()[1])
    }

    /// `[distance, head]` along the level nearest to `elevation`, with NaN between wet stretches.
    pub fn heads(&self, elevation: f64) -> Vec<[f64; 2]> {
        let heads = self.nearest(elevation).flat_map(|line| {
            let profile = &line.path.profile;
            let wet = profile.wet.iter();
            let points = wet.flat_map(|&wet| profile.within(wet).chain([[wet[1], f64::NAN]]));
            points.map(|[own, head]| [line.unrolled(own), head])
        });
        heads.collect()
    }

    /// `[distance, gradient]` at ground level: positive where head falls along the path, and NaN
    /// where the gauge is not all wet.
    pub fn ground_gradients(&self) -> Vec<[f64; 2]> {
        let lines: Vec<&Line> = self.nearest(self.ground_level()).collect();
        let gradient = |at: f64| {
            lines
                .iter()
                .find_map(|line| line.wet_gradient(at, self.gauge))
        };
        self.stations()
            .map(|at| [at, gradient(at).unwrap_or(f64::NAN)])
            .collect()
    }

    /// `[distance, gradient]`, with the largest size that the gradient has at any wet elevation.
    pub fn envelope(&self) -> Vec<[f64; 2]> {
        let largest = |at: f64| {
            let gradients = self
                .lines
                .iter()
                .filter_map(|line| line.wet_gradient(at, self.gauge));
            gradients.map(f64::abs).fold(f64::NAN, f64::max)
        };
        self.stations().map(|at| [at, largest(at)]).collect()
    }

    /// The pieces of the cut that is nearest to `elevation`, which is the ground's if that is as near.
    fn nearest(&self, elevation: f64) -> impl Iterator<Item = &Line> {
        let gap = |line: &Line| (line.elevation - elevation).abs();
        let lines = [&self.lines[self.ground]].into_iter().chain(&self.lines);
        let cut = lines
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .map(|line| line.path.cut);
        self.lines
            .iter()
            .filter(move |line| Some(line.path.cut) == cut)
    }

    /// Gauge centres along the whole contact, the peaks' among them.
    fn stations(&self) -> impl Iterator<Item = f64> {
        const STEPS: usize = 600;
        let [start, end] = self.extent();
        let (first, last) = (start + self.gauge / 2.0, end - self.gauge / 2.0);
        let even = (0..=STEPS).map(|i| first + (last - first) * i as f64 / STEPS as f64);
        let mut stations: Vec<f64> = even.chain(self.peaks.iter().copied()).collect();
        stations.sort_by(f64::total_cmp);
        stations.into_iter()
    }
}
