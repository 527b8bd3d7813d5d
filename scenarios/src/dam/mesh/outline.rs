//! The lines that bound a dam's section and its soils.

use crate::dam::Dam;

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

    /// The least and greatest X of the soil.
    pub fn extent(&self) -> [f64; 2] {
        match self.foundation {
            Some(_) => [-2.0 * self.height, self.toe() + 2.0 * self.height],
            None => [0.0, self.fill_end()],
        }
    }

    /// Where the meshed fill ends: rockfill drains freely, and is left out.
    pub(super) fn fill_end(&self) -> f64 {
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
    pub(super) fn trench(&self) -> Option<[[f64; 2]; 2]> {
        let depth = self.foundation.as_ref()?.cutoff_depth;
        (depth > 0.0).then(|| [-0.1, 0.1].map(|side| [self.axis() + side * self.height, -depth]))
    }

    /// X of the wraparound's two faces.
    pub(crate) fn wall_faces(&self) -> [f64; 2] {
        [-0.5, 0.5].map(|side| self.axis() + side * self.wraparound.width)
    }

    /// The top of the soil, the ground, bedrock, the trench's floor and the zones' sides.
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
        for zone in &self.zones {
            let next = zone.outline.iter().cycle().skip(1);
            sides.extend(
                zone.outline
                    .iter()
                    .zip(next)
                    .map(|(&a, &b)| Side::new(a, b, None)),
            );
        }
        sides.retain(|side| side.from[0] < side.to[0]);
        sides
    }
}
