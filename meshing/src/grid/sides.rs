//! The lines that bound a dam's section and its soils.

use super::PlainDam;

/// A straight line of the section, from left to right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub from: [f64; 2],
    pub to: [f64; 2],
    /// The position among the drawing's boundaries of the one that lies along it.
    pub boundary: Option<usize>,
}

impl Side {
    fn new(a: [f64; 2], b: [f64; 2], boundary: Option<usize>) -> Self {
        let (from, to) = if a[0] <= b[0] { (a, b) } else { (b, a) };
        Self { from, to, boundary }
    }

    fn slope(&self) -> f64 {
        (self.to[1] - self.from[1]) / (self.to[0] - self.from[0])
    }

    pub fn is_level(&self) -> bool {
        self.from[1] == self.to[1]
    }

    pub fn spans(&self, x: f64) -> bool {
        self.from[0] < x && x < self.to[0]
    }

    /// Its height at `x`, or that of its nearer end.
    pub fn y_at(&self, x: f64) -> f64 {
        self.from[1] + self.slope() * (x.clamp(self.from[0], self.to[0]) - self.from[0])
    }

    /// Where a sloping side passes the height `y`.
    pub fn x_at(&self, y: f64) -> Option<f64> {
        Some(self.from[0] + (y - self.from[1]) / self.slope()).filter(|&x| self.spans(x))
    }

    /// The X at which two sides cross.
    pub fn crossing(&self, other: &Self) -> Option<f64> {
        let offset = other.from[1] + other.slope() * (self.from[0] - other.from[0]) - self.from[1];
        let x = self.from[0] + offset / (self.slope() - other.slope());
        (self.spans(x) && other.spans(x)).then_some(x)
    }
}

impl PlainDam<'_> {
    /// The top of the soil, the ground, bedrock, the trench's floor, the wall's base and the overlays' sides.
    pub(super) fn sides(&self) -> Vec<Side> {
        let ([left, right], crest, toe) = (self.ends, self.crest(), self.toe());
        let [upstream, drain, downstream] = self.boundaries;
        let level = |y: f64, from: f64, to: f64, name| Side::new([from, y], [to, y], name);
        let mut sides = vec![
            Side::new([0.0, 0.0], crest[0], upstream),
            Side::new(crest[0], crest[1], None),
            Side::new(crest[1], [toe, 0.0], downstream),
            level(0.0, 0.0, self.outlet(), None),
            level(0.0, self.outlet(), toe, drain),
        ];
        if self.foundation().is_some() {
            sides.push(level(0.0, left, 0.0, upstream));
            sides.push(level(0.0, toe, right, downstream));
            sides.push(level(self.bedrock(), left, right, None));
        }
        sides.extend(self.trench_floor().map(|[a, b]| Side::new(a, b, None)));
        let [near, far] = self.wall.faces();
        sides.extend((self.drawing.hanging_base()).map(|base| level(base, near, far, None)));
        let drawn = self.overlays.iter().flat_map(|zone| zone.sides());
        sides.extend(drawn.map(|[a, b]| Side::new(a, b, None)));
        sides.retain(|side| side.from[0] < side.to[0]);
        sides
    }
}
