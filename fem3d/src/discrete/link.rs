//! The flow along one edge through one soil.

use super::assembly::Span;
use super::table::Table;
use crate::lanes::Lanes;

/// Dry soil keeps this share of the least saturated conductivity in the model, so that its heads
/// stay defined. It keeps less sideways, which leaves it in balance with the water table below.
const DRY_VERTICAL: f64 = 1e-8;
const DRY_SIDEWAYS: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// The lower-numbered node first.
    pub nodes: [u32; 2],
    /// It joins this many consecutive nodes from each of those: one for each plane, or each layer.
    pub lanes: u32,
    /// Its place in the matrix, which links through different soils share.
    pub edge: u32,
    pub soil: u32,
    /// Its conductances are negative.
    pub is_obtuse: bool,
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
pub(crate) struct Transfer<const N: usize> {
    pub flow: Lanes<f64, N>,
    pub slopes: [Lanes<f64, N>; 2],
}

/// The soil in a link's band when the head is that of one end: the potential G, and its first two
/// derivatives by the head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End<const N: usize> {
    pub head: Lanes<f64, N>,
    potential: Lanes<f64, N>,
    conductivity: Lanes<f64, N>,
    wetting: Lanes<f64, N>,
}

impl Link {
    /// `table` is `None` for a soil that is always saturated, and `tightness` is the model's least
    /// saturated conductivity over this soil's.
    pub fn new(span: &Span, is_obtuse: bool, table: Option<&Table>, tightness: f64) -> Self {
        let mut link = Self {
            nodes: [0; 2],
            lanes: 0,
            edge: 0,
            soil: span.soil,
            is_obtuse,
            floor: 1.0,
            band_top: f64::NEG_INFINITY,
            band_bottom: f64::NEG_INFINITY,
            per_band_height: 0.0,
        };
        if let Some(table) = table {
            [link.band_bottom, link.band_top] = band(span, is_obtuse, table.length_scale());
            link.per_band_height = 1.0 / (link.band_top - link.band_bottom);
            let dry = tightness * (DRY_SIDEWAYS + DRY_VERTICAL * span.steepness);
            link.floor = table.tail + if is_obtuse { 0.0 } else { dry };
        }
        link
    }

    /// Whether the two have the same [`End`] at any head.
    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |link: &Self| (link.band_bottom, link.band_top, link.floor, link.soil);
        key(self) == key(other)
    }

    /// `least` is a floor under the relative conductivity, on top of the link's own.
    #[inline(always)]
    pub fn end<const N: usize>(
        &self,
        head: Lanes<f64, N>,
        tables: &[Option<Table>],
        least: f64,
    ) -> End<N> {
        let (mut potential, mut conductivity, mut wetting) =
            (head, Lanes::splat(1.0), Lanes::splat(0.0));
        if let Some(table) = &tables[self.soil as usize] {
            potential = head - 0.5 * (self.band_bottom + self.band_top) + table.length_scale();
            if !head.all(|head| head >= self.band_top) {
                let wet = table.at_each(head - self.band_bottom);
                let dry = table.at_each(head - self.band_top);
                let top = Lanes::splat(self.band_top);
                potential = head.at_least(
                    top,
                    potential,
                    (wet.second_integral - dry.second_integral) * self.per_band_height,
                );
                conductivity = head.at_least(
                    top,
                    conductivity,
                    (wet.integral - dry.integral) * self.per_band_height,
                );
                wetting = (wet.value - dry.value) * self.per_band_height;
            }
        }
        let floor = if self.floor > least {
            self.floor
        } else {
            least
        };
        End {
            head,
            potential: head * floor + potential * (1.0 - floor),
            conductivity: conductivity * (1.0 - floor) + floor,
            wetting: wetting * (1.0 - floor),
        }
    }

    #[inline(always)]
    pub fn transfer<const N: usize>(
        &self,
        conductance: Lanes<f64, N>,
        from: End<N>,
        to: End<N>,
    ) -> Transfer<N> {
        if !self.is_obtuse {
            return Transfer {
                flow: conductance * (from.potential - to.potential),
                slopes: [
                    conductance * from.conductivity,
                    conductance * to.conductivity,
                ],
            };
        }
        // An edge opposite an obtuse angle draws water from the lower head. The harmonic mean
        // stops it as that end dries, and is second-order accurate too.
        let per_sum = (from.conductivity + to.conductivity + f64::MIN_POSITIVE).map(f64::recip);
        let shares = [to.conductivity * per_sum, from.conductivity * per_sum];
        let (mean, drop) = (from.conductivity * shares[0] * 2.0, from.head - to.head);
        Transfer {
            flow: conductance * mean * drop,
            slopes: [
                conductance * (mean + drop * 2.0 * shares[0] * shares[0] * from.wetting),
                conductance * (mean - drop * 2.0 * shares[1] * shares[1] * to.wetting),
            ],
        }
    }

    /// The transfer between two heads; `least` is as for [`Link::end`].
    #[inline(always)]
    pub fn between<const N: usize>(
        &self,
        conductance: Lanes<f64, N>,
        [from, to]: [Lanes<f64, N>; 2],
        tables: &[Option<Table>],
        least: f64,
    ) -> Transfer<N> {
        if from.min(to).all(|head| head >= self.band_top) {
            return Transfer {
                flow: conductance * (from - to),
                slopes: [conductance; 2],
            };
        }
        self.transfer(
            conductance,
            self.end(from, tables, least),
            self.end(to, tables, least),
        )
    }
}

/// The elevations over which a link averages conductivity: half-way out into the elements round it.
///
/// Where elements resolve the capillary fringe the band is centred on the edge, for second-order
/// accuracy. Where they do not, the bands of level links stack up to the saturated thickness.
fn band(span: &Span, is_obtuse: bool, fringe: f64) -> [f64; 2] {
    let [low, high] = span.ends;
    let [bottom, top] = [0.5 * (low + span.reach[0]), 0.5 * (high + span.reach[1])];
    let (height, mut coarse) = (top - bottom, 0.5 * (bottom + top));
    if is_obtuse {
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
