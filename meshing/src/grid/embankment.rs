//! The outlines of a trapezoidal dam.

use crate::drawing::Outline;

/// A trapezoid whose upstream toe is at (0, 0), with what lies under it. A size of 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Embankment {
    /// From the ground to the crest.
    pub height: f64,
    /// Across the crest.
    pub crest_width: f64,
    /// Run per unit rise.
    pub upstream_slope: f64,
    /// Run per unit rise.
    pub downstream_slope: f64,
    /// How far a drain at ground level reaches upstream from the toe.
    pub blanket_length: f64,
    /// How far upstream from the toe the fill drains freely, and so is left out.
    pub rockfill_width: f64,
    /// From the ground to bedrock.
    pub foundation_thickness: f64,
    /// Of a trench on the axis, a fifth of the height wide.
    pub cutoff_depth: f64,
}

impl Embankment {
    /// The x of the centre of the crest.
    pub fn axis(&self) -> f64 {
        self.upstream_slope * self.height + self.crest_width / 2.0
    }

    /// The x of the downstream toe.
    pub fn toe(&self) -> f64 {
        (self.upstream_slope + self.downstream_slope) * self.height + self.crest_width
    }

    /// The x at which the rockfill starts.
    pub fn fill_end(&self) -> f64 {
        self.toe() - self.rockfill_width
    }

    /// The x at which water first meets an outlet at ground level: the drain's tip, or else the toe.
    pub fn outlet(&self) -> f64 {
        self.toe() - self.blanket_length.max(self.rockfill_width)
    }

    /// The y of bedrock.
    pub fn bedrock(&self) -> f64 {
        0.0 - self.foundation_thickness
    }

    /// The crest's two edges.
    pub(super) fn crest(&self) -> [[f64; 2]; 2] {
        [-0.5, 0.5].map(|side| [self.axis() + side * self.crest_width, self.height])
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
    pub fn trench_floor(&self) -> Option<[[f64; 2]; 2]> {
        let corner = |side: f64| [self.axis() + side * self.height, -self.cutoff_depth];
        (self.cutoff_depth > 0.0).then(|| [-0.1, 0.1].map(corner))
    }

    /// The fill, less its rockfill.
    pub fn fill(&self) -> Outline {
        let mut outline = vec![[0.0, 0.0], self.crest()[0]];
        outline.extend(self.slope());
        outline.push([self.fill_end(), 0.0]);
        outline.dedup();
        outline
    }

    /// The ground between `ends`.
    pub fn foundation(&self, [left, right]: [f64; 2]) -> Option<Outline> {
        (self.foundation_thickness > 0.0).then(|| rectangle([left, right], self.bedrock()))
    }

    /// The cutoff trench.
    pub fn trench(&self) -> Option<Outline> {
        let [[left, floor], [right, _]] = self.trench_floor()?;
        Some(rectangle([left, right], floor))
    }

    /// The polylines under the reservoir, those of the drain, and those under the tailwater, on
    /// ground between `ends`.
    pub fn boundaries(&self, [left, right]: [f64; 2]) -> [Vec<Outline>; 3] {
        let (toe, end, slope) = (self.toe(), self.fill_end(), self.slope());
        let has_ground = self.foundation_thickness > 0.0;
        let beyond = |x: f64| has_ground.then_some([x, 0.0]);
        let upstream = beyond(left).into_iter().chain([[0.0; 2], self.crest()[0]]);
        let base_end = if has_ground { toe } else { end };
        let base = vec![[self.outlet(), 0.0], [base_end, 0.0]];
        let face = vec![[end, 0.0], slope[slope.len() - 1]];
        let ground = [toe, right].into_iter().filter_map(beyond).collect();
        [
            vec![upstream.collect()],
            vec![base, face],
            vec![slope, ground],
        ]
        .map(|mut lines| {
            if let [first, second] = &mut lines[..]
                && first.last() == second.first()
            {
                first.extend(second.drain(..).skip(1));
            }
            lines.iter_mut().for_each(Vec::dedup);
            lines.retain(|line| line.len() > 1);
            lines
        })
    }

    /// From the crest down to where the fill ends; one point if it ends under the crest.
    fn slope(&self) -> Outline {
        let end = [self.fill_end(), self.surface(self.fill_end())];
        let edge = Some(self.crest()[1]).filter(|edge| edge[0] < end[0]);
        edge.into_iter().chain([end]).collect()
    }
}

fn rectangle([left, right]: [f64; 2], bottom: f64) -> Outline {
    vec![[left, 0.0], [left, bottom], [right, bottom], [right, 0.0]]
}
