//! Head along the contact at one elevation.

/// A stretch of the unrolled contact, from its upstream end to its downstream one.
pub(super) type Stretch = [f64; 2];

/// Head as a piecewise linear function of unrolled distance.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub elevation: f64,
    /// `[distance, head]`, in order of distance.
    pub points: Vec<[f64; 2]>,
    /// The stretches of the path where the pressure is at least zero.
    pub wet: Vec<Stretch>,
    /// Under a hanging wall, the stretch of the unrolled contact that this level skips. Its own
    /// distances run straight on.
    pub skipped: Option<Stretch>,
}

impl Profile {
    /// Keeps the part of `points` within `path`. Lengths and heads within `tolerance` are equal.
    pub fn new(elevation: f64, points: Vec<[f64; 2]>, path: Stretch, tolerance: f64) -> Self {
        Self::rising(elevation, |_| 0.0, points, path, tolerance)
    }

    /// The same for a path that lies `rise(distance)` above `elevation`.
    pub fn rising(
        elevation: f64,
        rise: impl Fn(f64) -> f64,
        mut points: Vec<[f64; 2]>,
        path: Stretch,
        tolerance: f64,
    ) -> Self {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup_by(|next, kept| next[0] - kept[0] < tolerance);
        let mut profile = Self {
            elevation,
            points,
            wet: Vec::new(),
            skipped: None,
        };
        if profile.points.len() < 2 || path[0] >= path[1] {
            profile.points.clear();
            return profile;
        }
        profile.points = profile.within(path).collect();
        let floor = elevation - tolerance;
        for pair in profile.points.windows(2) {
            let [[s0, h0], [s1, h1]] = [pair[0], pair[1]].map(|[s, head]| [s, head - rise(s)]);
            let crossing = s0 + (s1 - s0) * (floor - h0) / (h1 - h0);
            let [from, to] = match (h0 >= floor, h1 >= floor) {
                (true, true) => [s0, s1],
                (true, false) => [s0, crossing],
                (false, true) => [crossing, s1],
                (false, false) => continue,
            };
            match profile.wet.last_mut() {
                Some(last) if last[1] == from => last[1] = to,
                _ => profile.wet.push([from, to]),
            }
        }
        profile
    }

    /// Its own distances at its two ends.
    pub fn ends(&self) -> Stretch {
        [self.points[0][0], self.points[self.points.len() - 1][0]]
    }

    /// The distance along the unrolled contact of one of its own.
    pub fn unrolled(&self, own: f64) -> f64 {
        match self.skipped {
            Some([from, to]) if own > from => own + to - from,
            _ => own,
        }
    }

    /// Its own distance at one along the unrolled contact, unless it skips that.
    fn own(&self, unrolled: f64) -> Option<f64> {
        match self.skipped {
            Some([from, to]) if unrolled > from => (unrolled >= to).then_some(unrolled - to + from),
            _ => Some(unrolled),
        }
    }

    /// The head at `distance`; beyond an end, the head at that end.
    pub fn head(&self, distance: f64) -> f64 {
        let next = self
            .points
            .partition_point(|point| point[0] < distance)
            .clamp(1, self.points.len() - 1);
        let [[s0, h0], [s1, h1]] = [self.points[next - 1], self.points[next]];
        h0 + (h1 - h0) * ((distance - s0) / (s1 - s0)).clamp(0.0, 1.0)
    }

    /// The head lost per metre over the gauge centred on `middle`.
    pub fn gradient(&self, middle: f64, gauge: f64) -> f64 {
        (self.head(middle - gauge / 2.0) - self.head(middle + gauge / 2.0)) / gauge
    }

    /// The same at a distance along the unrolled contact, if all of the gauge is wet.
    pub fn wet_gradient(&self, unrolled: f64, gauge: f64) -> Option<f64> {
        let middle = self.own(unrolled)?;
        let reach = gauge / 2.0 * (1.0 - 1e-9);
        let is_wet = self
            .wet
            .iter()
            .any(|&[from, to]| from <= middle - reach && middle + reach <= to);
        is_wet.then(|| self.gradient(middle, gauge))
    }

    /// The centres of the wet gauges inside `stretch` at which the gradient can peak: since head is
    /// piecewise linear, those that end at a point of the profile or can slide no further.
    pub fn turning_points(&self, stretch: Stretch, gauge: f64) -> impl Iterator<Item = f64> {
        let half = gauge / 2.0;
        let ranges = self
            .wet
            .iter()
            .map(move |wet| wet[0].max(stretch[0]) + half..=wet[1].min(stretch[1]) - half);
        ranges
            .filter(|range| !range.is_empty())
            .flat_map(move |range| {
                let ends = [*range.start(), *range.end()];
                let at_points = self
                    .points
                    .iter()
                    .flat_map(move |point| [point[0] - half, point[0] + half]);
                at_points
                    .filter(move |middle| range.contains(middle))
                    .chain(ends)
            })
    }

    /// The integrals over `stretch` of positive pressure head, and of that times the distance from `pivot`.
    pub fn pressure_integrals(&self, stretch: Stretch, pivot: f64) -> [f64; 2] {
        let mut integrals = [0.0; 2];
        for wet in &self.wet {
            let (from, to) = (wet[0].max(stretch[0]), wet[1].min(stretch[1]));
            if from >= to {
                continue;
            }
            let load =
                |[distance, head]: [f64; 2]| [(distance - pivot).abs(), head - self.elevation];
            let loads: Vec<_> = self.within([from, to]).map(load).collect();
            for pair in loads.windows(2) {
                let [[arm0, p0], [arm1, p1]] = [pair[0], pair[1]];
                let width = (arm1 - arm0).abs();
                integrals[0] += width * (p0 + p1) / 2.0;
                integrals[1] += width * (p0 * (2.0 * arm0 + arm1) + p1 * (arm0 + 2.0 * arm1)) / 6.0;
            }
        }
        integrals
    }

    /// The points inside `stretch`, and one at each of its ends.
    pub fn within(&self, [from, to]: Stretch) -> impl Iterator<Item = [f64; 2]> {
        let inside = self
            .points
            .iter()
            .copied()
            .filter(move |point| from < point[0] && point[0] < to);
        [[from, self.head(from)]]
            .into_iter()
            .chain(inside)
            .chain([[to, self.head(to)]])
    }
}
