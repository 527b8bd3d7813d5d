//! The lines of a finished grid along one axis, and the weights that divide the gaps between them.
//!
//! See [`fem3d::MeshBuilder::weighted`].

/// The least share of a gap that goes to the line at either end.
const LEAST_SHARE: f64 = 0.3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ruling {
    /// Ascending.
    pub lines: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Ruling {
    /// Each gap is divided where a line would go if there were twice as many of this `size`.
    pub fn new(lines: Vec<f64>, size: impl Fn(f64) -> f64) -> Self {
        let sizes: Vec<f64> = lines.iter().map(|&line| size(line)).collect();
        let mut weights = vec![0.0];
        for (&[from, to], &[first, second]) in lines.array_windows().zip(sizes.array_windows()) {
            let growth = if first == second { 1.0 } else { second / first };
            let share = (1.0 + growth.sqrt())
                .recip()
                .clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
            weights.push(weights[weights.len() - 1] + (1.0 - 2.0 * share) * (to - from).powi(2));
        }
        Self { lines, weights }
    }

    /// With the lines of `next`, which starts where this ends.
    pub fn then(mut self, next: &Self) -> Self {
        let last = self.weights[self.weights.len() - 1];
        self.lines.extend(&next.lines[1..]);
        (self.weights).extend(next.weights[1..].iter().map(|weight| last + weight));
        self
    }

    /// That of a point on a line or between two. The shorter part of a gap leans the less.
    pub fn weight(&self, position: f64) -> f64 {
        let next = self.lines.partition_point(|&line| line <= position);
        let next = next.clamp(1, self.lines.len() - 1);
        let parts = [position - self.lines[next - 1], self.lines[next] - position];
        let [before, after] = parts.map(|part| part.max(0.0).powi(3));
        let (first, second) = (self.weights[next - 1], self.weights[next]);
        first + (second - first) * (before / (before + after))
    }
}
