//! The lines that bound a dam's section and its soils.

use crate::dam::Dam;
use crate::dam::regions::Regions;

/// A straight line of the section, from left to right.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub from: [f64; 2],
    pub to: [f64; 2],
    /// The boundary that lies along it.
    pub boundary: Option<&'static str>,
}

impl Side {
    fn new(a: [f64; 2], b: [f64; 2], boundary: Option<&'static str>) -> Self {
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

impl Dam {
    /// The name of the boundary under the reservoir: the upstream ground and slope.
    pub const UPSTREAM: &str = "upstream";
    /// The name of the boundary made of the blanket and the rockfill's faces.
    pub const DRAIN: &str = "drain";
    /// The name of the boundary under the tailwater: the downstream slope and ground.
    pub const DOWNSTREAM: &str = "downstream";
    /// The name of the mesh's surface between soil and concrete.
    pub const CONTACT: &str = "contact";

    /// Lines of the mesh that are closer than this are merged.
    pub(crate) fn tolerance(&self) -> f64 {
        2e-5 * self.height
    }

    /// Whether a point is in the meshed soil or on its edge, given the dam's [`extent`](Self::extent).
    pub(in crate::dam) fn holds(&self, [left, right]: [f64; 2], [x, y]: [f64; 2]) -> bool {
        let slack = 1e-9 * self.height;
        let between =
            |low: f64, value: f64, high: f64| (low - slack..=high + slack).contains(&value);
        let fill_ends = self.fill_end().min(self.toe() - self.downstream_slope * y);
        let in_fill =
            between(0.0, y, self.height) && between(self.upstream_slope * y, x, fill_ends);
        let in_foundation = between(self.bedrock(), y, 0.0) && between(left, x, right);
        in_fill || (self.foundation.is_some() && in_foundation)
    }

    /// Where the meshed fill ends: rockfill drains freely, and is left out.
    pub(in crate::dam) fn fill_end(&self) -> f64 {
        self.toe() - self.working_drain().rockfill_width
    }

    /// Where water first meets an outlet at ground level.
    pub(crate) fn outlet(&self) -> f64 {
        self.fill_end()
            .min(self.toe() - self.working_drain().blanket_length)
    }

    /// The top of the soil.
    pub(super) fn surface(&self, x: f64) -> f64 {
        let slopes = f64::min(
            x / self.upstream_slope,
            (self.toe() - x) / self.downstream_slope,
        );
        if x > self.fill_end() {
            0.0
        } else {
            slopes.clamp(0.0, self.height)
        }
    }

    /// The bottom corners of the cutoff trench.
    pub(in crate::dam) fn trench(&self) -> Option<[[f64; 2]; 2]> {
        let depth = self.foundation.as_ref()?.cutoff_depth;
        (depth > 0.0).then(|| [-0.1, 0.1].map(|side| [self.axis() + side * self.height, -depth]))
    }

    /// X of the wraparound's two faces.
    pub(crate) fn wall_faces(&self) -> [f64; 2] {
        [-0.5, 0.5].map(|side| self.axis() + side * self.wraparound.width)
    }

    /// The top of the soil, the ground, bedrock, the trench's floor, the wall's base and the zones' sides.
    pub(super) fn sides(&self) -> Vec<Side> {
        let ([left, right], height, toe) = (self.extent(), self.height, self.toe());
        let crest = [-0.5, 0.5].map(|side| [self.axis() + side * self.crest_width, height]);
        let level = |y: f64, from: f64, to: f64, name| Side::new([from, y], [to, y], name);
        let mut sides = vec![
            Side::new([0.0, 0.0], crest[0], Some(Self::UPSTREAM)),
            Side::new(crest[0], crest[1], None),
            Side::new(crest[1], [toe, 0.0], Some(Self::DOWNSTREAM)),
            level(0.0, 0.0, self.outlet(), None),
            level(0.0, self.outlet(), toe, Some(Self::DRAIN)),
        ];
        if self.foundation.is_some() {
            sides.push(level(0.0, left, 0.0, Some(Self::UPSTREAM)));
            sides.push(level(0.0, toe, right, Some(Self::DOWNSTREAM)));
            sides.push(level(self.bedrock(), left, right, None));
        }
        sides.extend(self.trench().map(|[a, b]| Side::new(a, b, None)));
        let [upstream, downstream] = self.wall_faces();
        sides.extend((self.hanging_base()).map(|base| level(base, upstream, downstream, None)));
        let drawn = self.zones.iter().flat_map(|zone| zone.sides());
        sides.extend(drawn.map(|[a, b]| Side::new(a, b, None)));
        for open in Regions::new(self).open_ends {
            let end = if open.way < 0.0 { left } else { right };
            sides.extend(open.ends.map(|[x, y]| level(y, x, end, None)));
        }
        sides.retain(|side| side.from[0] < side.to[0]);
        sides
    }
}
