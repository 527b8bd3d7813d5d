//! The flow along one edge through one soil.

use super::assembly::Span;
use super::table::Table;

/// Dry soil keeps this share of the least saturated conductivity in the model, so that its heads
/// stay defined. It keeps less sideways, which leaves it in balance with the water table below.
const DRY_VERTICAL: f64 = 1e-8;
const DRY_SIDEWAYS: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// The lower-numbered node first.
    pub nodes: [u32; 2],
    /// Its place in the matrix, which links through different soils share.
    pub edge: u32,
    pub soil: u32,
    /// When saturated, m²/s.
    pub conductance: f64,
    /// The least relative conductivity.
    floor: f64,
    /// The link is saturated when both heads are above its band.
    pub band_top: f64,
    pub band_bottom: f64,
    per_band_height: f64,
}

/// The flow along a link, m³/s, and its derivatives by the head at the end that it leaves and,
/// negated, at the end that it enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub flow: f64,
    pub slopes: [f64; 2],
}

/// The soil in a link's band when the head is that of one end: the potential G, and its first two
/// derivatives by the head.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct End {
    pub head: f64,
    potential: f64,
    conductivity: f64,
    wetting: f64,
}

impl Link {
    /// `table` is `None` for a soil that is always saturated, and `tightness` is the model's least
    /// saturated conductivity over this soil's.
    pub fn new(span: &Span, table: Option<&Table>, tightness: f64) -> Self {
        let mut link = Self {
            nodes: [0; 2],
            edge: 0,
            soil: span.soil,
            conductance: span.conductance,
            floor: 1.0,
            band_top: f64::NEG_INFINITY,
            band_bottom: f64::NEG_INFINITY,
            per_band_height: 0.0,
        };
        if let Some(table) = table {
            [link.band_bottom, link.band_top] = band(span, table.length_scale());
            link.per_band_height = 1.0 / (link.band_top - link.band_bottom);
            let dry = tightness * (DRY_SIDEWAYS + DRY_VERTICAL * span.steepness);
            link.floor = table.tail + if span.conductance > 0.0 { dry } else { 0.0 };
        }
        link
    }

    /// `least` is a floor under the relative conductivity, on top of the link's own.
    #[inline(always)]
    pub fn end(&self, head: f64, tables: &[Option<Table>], least: f64) -> End {
        let (potential, conductivity, wetting) = match &tables[self.soil as usize] {
            None => (head, 1.0, 0.0),
            Some(table) if head >= self.band_top => {
                let centre = 0.5 * (self.band_bottom + self.band_top);
                (table.length_scale() + (head - centre), 1.0, 0.0)
            }
            Some(table) => {
                let wet = table.at(head - self.band_bottom);
                let dry = table.at(head - self.band_top);
                (
                    (wet.second_integral - dry.second_integral) * self.per_band_height,
                    (wet.integral - dry.integral) * self.per_band_height,
                    (wet.value - dry.value) * self.per_band_height,
                )
            }
        };
        let floor = if self.floor > least {
            self.floor
        } else {
            least
        };
        End {
            head,
            potential: floor * head + (1.0 - floor) * potential,
            conductivity: floor + (1.0 - floor) * conductivity,
            wetting: (1.0 - floor) * wetting,
        }
    }

    #[inline(always)]
    pub fn transfer(&self, from: End, to: End) -> Transfer {
        if self.conductance >= 0.0 {
            return Transfer {
                flow: self.conductance * (from.potential - to.potential),
                slopes: [from, to].map(|end| self.conductance * end.conductivity),
            };
        }
        // An edge opposite an obtuse angle draws water from the lower head. The harmonic mean
        // stops it as that end dries, and is second-order accurate too.
        let per_sum = 1.0 / (from.conductivity + to.conductivity + f64::MIN_POSITIVE);
        let shares = [to.conductivity * per_sum, from.conductivity * per_sum];
        let (mean, drop) = (2.0 * from.conductivity * shares[0], from.head - to.head);
        let slopes = [
            mean + 2.0 * drop * shares[0] * shares[0] * from.wetting,
            mean - 2.0 * drop * shares[1] * shares[1] * to.wetting,
        ];
        Transfer {
            flow: self.conductance * mean * drop,
            slopes: slopes.map(|slope| self.conductance * slope),
        }
    }

    /// The transfer between two heads; `least` is as for [`Link::end`].
    #[inline(always)]
    pub fn between(&self, [from, to]: [f64; 2], tables: &[Option<Table>], least: f64) -> Transfer {
        if from >= self.band_top && to >= self.band_top {
            return Transfer {
                flow: self.conductance * (from - to),
                slopes: [self.conductance; 2],
            };
        }
        self.transfer(self.end(from, tables, least), self.end(to, tables, least))
    }
}

/// The elevations over which a link averages conductivity: half-way out into the elements round it.
///
/// Where elements resolve the capillary fringe the band is centred on the edge, for second-order
/// accuracy. Where they do not, the bands of level links stack up to the saturated thickness.
fn band(span: &Span, fringe: f64) -> [f64; 2] {
    let [low, high] = span.ends;
    let [bottom, top] = [0.5 * (low + span.reach[0]), 0.5 * (high + span.reach[1])];
    let (height, mut coarse) = (top - bottom, 0.5 * (bottom + top));
    if span.conductance < 0.0 {
        // Such a link pushes water uphill, so it must dry out before its neighbours do.
        coarse += 0.5 * height;
    }
    let coarseness = height.powi(2) / (height.powi(2) + fringe.powi(2));
    let middle = 0.5 * (low + high);
    let centre = middle + coarseness * (coarse - middle);
    // A level contact surface has no height of its own.
    let half_height = 0.5 * height.max(1e-4);
    [centre - half_height, centre + half_height]
}
