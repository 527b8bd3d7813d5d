//! Head along one path.

/// A stretch of a path, from its upstream end to its downstream one.
pub(super) type Stretch = [f64; 2];

/// Head as a piecewise linear function of distance.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    /// `[distance, head]`, in order of distance; at least two.
    pub points: Vec<[f64; 2]>,
    /// The stretches of the path where the pressure is at least zero.
    pub wet: Vec<Stretch>,
}

impl Profile {
    /// With an elevation for each point. Heads within `tolerance` are equal.
    pub fn new(
        points: Vec<[f64; 2]>,
        elevations: impl Iterator<Item = f64>,
        tolerance: f64,
    ) -> Self {
        let pressures =
            (points.iter().zip(elevations)).map(|(&[at, head], y)| [at, head - y + tolerance]);
        let mut wet: Vec<Stretch> = Vec::new();
        for &[[s0, h0], [s1, h1]] in Vec::from_iter(pressures).array_windows() {
            let crossing = s0 + (s1 - s0) * h0 / (h0 - h1);
            let [from, to] = match (h0 >= 0.0, h1 >= 0.0) {
                (true, true) => [s0, s1],
                (true, false) => [s0, crossing],
                (false, true) => [crossing, s1],
                (false, false) => continue,
            };
            match wet.last_mut() {
                Some(last) if last[1] == from => last[1] = to,
                _ => wet.push([from, to]),
            }
        }
        Self { points, wet }
    }

    /// The distances at its two ends.
    pub fn ends(&self) -> Stretch {
        [self.points[0][0], self.points[self.points.len() - 1][0]]
    }

    /// The first point beyond `distance`, and how far that is on the way to it from the one before.
    pub fn locate(&self, distance: f64) -> (usize, f64) {
        let next = self.points.partition_point(|point| point[0] < distance);
        let next = next.clamp(1, self.points.len() - 1);
        let [[from, _], [to, _]] = [self.points[next - 1], self.points[next]];
        (next, ((distance - from) / (to - from)).clamp(0.0, 1.0))
    }

    /// The head at `distance`; beyond an end, the head at that end.
    pub fn head(&self, distance: f64) -> f64 {
        self.head_before(self.locate(distance).0, distance)
    }

    fn head_before(&self, next: usize, distance: f64) -> f64 {
        let [[from, before], [to, after]] = [self.points[next - 1], self.points[next]];
        before + (after - before) * ((distance - from) / (to - from)).clamp(0.0, 1.0)
    }

    /// The head lost per metre over the gauge centred on `middle`.
    pub fn gradient(&self, middle: f64, gauge: f64) -> f64 {
        (self.head(middle - gauge / 2.0) - self.head(middle + gauge / 2.0)) / gauge
    }

    /// The same, if all of the gauge is wet.
    pub fn wet_gradient(&self, middle: f64, gauge: f64) -> Option<f64> {
        let reach = gauge / 2.0 * (1.0 - 1e-9);
        let is_wet = self
            .wet
            .iter()
            .any(|&[from, to]| from <= middle - reach && middle + reach <= to);
        is_wet.then(|| self.gradient(middle, gauge))
    }

    /// The centre of the wet gauge inside `stretch` whose gradient is largest, and that gradient.
    pub fn steepest(&self, stretch: Stretch, gauge: f64) -> Option<(f64, f64)> {
        let mut steepest: Option<(f64, f64)> = None;
        for wet in &self.wet {
            let (mut start, last) = (wet[0].max(stretch[0]), wet[1].min(stretch[1]) - gauge);
            if start > last {
                continue;
            }
            // Head is piecewise linear, so the gauge slides on until either end meets a point.
            let mut next = [start, start + gauge].map(|end| self.locate(end).0);
            loop {
                let lost =
                    self.head_before(next[0], start) - self.head_before(next[1], start + gauge);
                if steepest.is_none_or(|(_, most)| lost.abs() >= most) {
                    steepest = Some((start, lost.abs()));
                }
                if start >= last {
                    break;
                }
                let meets = [self.points[next[0]][0], self.points[next[1]][0] - gauge];
                let end = usize::from(meets[1] < meets[0]);
                start = meets[end].min(last);
                if next[end] + 1 == self.points.len() {
                    start = last;
                } else if start < last {
                    next[end] += 1;
                }
            }
        }
        steepest.map(|(start, lost)| (start + gauge / 2.0, lost / gauge))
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
