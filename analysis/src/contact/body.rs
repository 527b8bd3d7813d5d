//! The figures of one body of concrete, from its paths.

use super::path::Path;
use super::profile::Stretch;
use super::{Contact, Measures, Peak, Unrolled, creep};
use crate::landmarks::Landmarks;

pub(super) struct Reader<'a> {
    pub marks: &'a Landmarks,
    pub gauge: f64,
    pub net_head: f64,
    pub rounding: f64,
    pub has_spillway_wall: bool,
}

impl Reader<'_> {
    pub fn read(&self, name: &str, paths: Vec<Path>) -> Contact {
        let (marks, gauge) = (self.marks, self.gauge);
        let ways_out = self.ways_out(&paths);
        let exits = ways_out.iter().filter_map(|&way| {
            let ([start, end], profile) = (paths[way].profile.ends(), &paths[way].profile);
            let middle = end - gauge / 2.0;
            (end - start >= gauge).then(|| {
                (
                    profile.gradient(middle, gauge).abs(),
                    paths[way].place_at(middle),
                )
            })
        });
        let (exit_gradient, exit_at) = exits.max_by(|a, b| a.0.total_cmp(&b.0)).unzip();
        let creeps = (ways_out.iter())
            .filter_map(|&way| creep::shortest(&paths, &paths[way], marks, self.rounding));
        let creep = creeps.min_by(|a, b| a.length.total_cmp(&b.length));
        let has_head = self.net_head > 0.0 && marks.pool.is_some();
        let mut measures = Measures {
            exit_gradient,
            creep_ratio: (creep.filter(|_| has_head)).map(|own| own.length / self.net_head),
            ..Measures::default()
        };

        let mut on_walls = self.peaks(&paths, |path| path.wall_gauges(gauge));
        let mut on_tips = self.peaks(&paths, |path| {
            let touching = path
                .tips
                .iter()
                .map(|&[from, to]| [from - gauge, to + gauge]);
            touching.collect()
        });
        let longest = |&a: &usize, &b: &usize| {
            let [a, b] = [a, b]
                .map(|own| paths[own].profile.ends())
                .map(|[start, end]| end - start);
            a.total_cmp(&b)
        };
        let ground =
            (ways_out.iter().copied().max_by(longest)).or((0..paths.len()).max_by(longest));
        let mut unrolled =
            ground.map(|ground| self.unroll(paths, ground, [&mut on_walls, &mut on_tips]));
        let [contact_peak, tip_peak] = [on_walls, on_tips].map(|peaks| {
            let peaks = peaks.into_iter().map(|(_, peak)| peak);
            peaks.max_by(|a, b| a.gradient.total_cmp(&b.gradient))
        });
        if let Some(unrolled) = &mut unrolled {
            unrolled.peaks.extend(
                [contact_peak, tip_peak]
                    .iter()
                    .flatten()
                    .map(|peak| peak.distance),
            );
        }
        measures.contact_gradient = contact_peak.map(|peak| peak.gradient);
        measures.tip_gradient = tip_peak.map(|peak| peak.gradient);
        Contact {
            name: name.to_owned(),
            gauge,
            measures,
            contact_peak,
            tip_peak,
            exit_at,
            creep,
            unrolled,
            others: Vec::new(),
        }
    }

    /// Of the paths that lead out, those that end nearest to the exit's level. If none gets that
    /// far, as where a conduit comes out of the slope, those that end farthest downstream stand in.
    fn ways_out(&self, paths: &[Path]) -> Vec<usize> {
        let Some([exit, ground]) = self.marks.exit else {
            return Vec::new();
        };
        let miss = |path: &Path| {
            let [end, level] = self.marks.place(*path.places.last()?);
            let runs_to_end = path.walls.last()?[1] == path.profile.ends()[1];
            let miss = (level - ground).abs() + if path.gets_out { 0.0 } else { exit - end };
            (!path.is_closed && (runs_to_end || path.gets_out)).then_some(miss)
        };
        let least = paths.iter().filter_map(miss).fold(f64::INFINITY, f64::min);
        let is_nearest = |path: &Path| miss(path).is_some_and(|own| own <= least + self.rounding);
        (0..paths.len())
            .filter(|&own| is_nearest(&paths[own]))
            .collect()
    }

    /// For each path, the largest gradient whose gauge lies inside one of its `stretches`, at its own distance.
    fn peaks(
        &self,
        paths: &[Path],
        stretches: impl Fn(&Path) -> Vec<Stretch>,
    ) -> Vec<(usize, Peak)> {
        let peaks = paths.iter().enumerate().filter_map(|(index, path)| {
            let (profile, stretches) = (&path.profile, stretches(path).into_iter());
            let steepest = stretches.filter_map(|stretch| profile.steepest(stretch, self.gauge));
            let (distance, gradient) = steepest.max_by(|a, b| a.1.total_cmp(&b.1))?;
            let at = path.place_at(distance);
            Some((
                index,
                Peak {
                    gradient,
                    distance,
                    at,
                },
            ))
        });
        peaks.collect()
    }

    /// Charts the paths that are parallel to the one at `ground`, and gives the peaks its distances.
    fn unroll(
        &self,
        paths: Vec<Path>,
        ground: usize,
        [on_walls, on_tips]: [&mut [(usize, Peak)]; 2],
    ) -> Unrolled {
        let (marks, axis) = (self.marks, paths[ground].cut.axis);
        let charted: Vec<usize> = (0..paths.len())
            .filter(|&own| paths[own].cut.axis == axis)
            .collect();
        // A path that only passes under a wall is charted at its place along that wall's upstream face.
        let roots: Vec<_> = (paths.iter())
            .map(|path| {
                path.walls
                    .is_empty()
                    .then(|| [path.profile.ends()[0], path.cut.at])
            })
            .collect();
        let paths = paths
            .into_iter()
            .filter(|path| path.cut.axis == axis)
            .collect();
        let ground = charted.partition_point(|&own| own < ground);
        let mut unrolled = Unrolled::new(paths, ground, self.gauge, marks, self.rounding);
        for (path, peak) in on_walls.iter_mut().chain(on_tips) {
            let to = |downstream: f64| unrolled.distance_to(marks, downstream, self.rounding);
            match (charted.binary_search(path), roots[*path]) {
                (Ok(line), _) => peak.distance = unrolled.distance(line, peak.distance),
                (_, Some([root, out])) if self.has_spillway_wall => {
                    peak.distance = to(root) + out;
                    unrolled.under_walls.push(*peak);
                }
                _ => peak.distance = to(marks.place(peak.at)[0]),
            }
        }
        unrolled
    }
}
