//! The flow along one edge through one zone.

use super::assembly::Span;
use super::averaging::Averaging;
use super::descent::Descent;
use super::table::{CurveTable, Sample};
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
    /// Its place in the matrix, which links through different zones share.
    pub edge: u32,
    pub zone: u32,
    /// Its conductances are negative.
    pub is_obtuse: bool,
    averaging: Averaging,
    /// Which of its ends is the higher, if it slopes and can desaturate.
    upper_end: Option<u8>,
    /// The least relative conductivity.
    floor: f64,
    /// The elevations over which conductivity is averaged.
    pub band: [f64; 2],
    per_band_height: f64,
    /// The elevations of its ends.
    levels: [f64; 2],
    /// The link is saturated when both heads are this high.
    saturated_from: f64,
}

/// The flow along a link, m³/s, and its derivatives by the head at the end that it leaves and,
/// negated, at the end that it enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer<const N: usize> {
    pub flow: Lanes<f64, N>,
    pub slopes: [Lanes<f64, N>; 2],
}

/// The soil in a link's band when the head is that of one end: the potential G, and its derivative
/// by the head. An obtuse link uses only the head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End<const N: usize> {
    pub head: Lanes<f64, N>,
    potential: Lanes<f64, N>,
    conductivity: Lanes<f64, N>,
}

/// The soil in a link's band, under still water: the potential and its two derivatives by the head.
struct BandMean<const N: usize> {
    potential: Lanes<f64, N>,
    conductivity: Lanes<f64, N>,
    slope: Lanes<f64, N>,
}

/// How soils conduct under suction.
#[derive(Clone, Copy)]
pub(crate) struct Curves<'a> {
    /// Relative conductivity of each zone that can desaturate.
    pub tables: &'a [Option<CurveTable>],
    /// A floor under it, on top of each link's own.
    pub least: f64,
}

/// What a link needs to know of a soil that can desaturate.
#[derive(Clone, Copy)]
pub(super) struct Draining<'a> {
    pub table: &'a CurveTable,
    pub averaging: Averaging,
    pub is_obtuse_at_level: bool,
    /// The model's least saturated conductivity over this soil's.
    pub tightness: f64,
}

impl Link {
    /// `levels` are the elevations of its `nodes`, and `soil` is `None` if it is always saturated.
    pub(super) fn new(
        span: &Span,
        (nodes, lanes): ([u32; 2], u32),
        levels: [f64; 2],
        is_obtuse: bool,
        soil: Option<Draining>,
    ) -> Self {
        let mut link = Self {
            nodes,
            lanes,
            edge: 0,
            zone: span.zone,
            is_obtuse,
            averaging: Averaging::AtLevel,
            upper_end: None,
            floor: 1.0,
            band: [f64::NEG_INFINITY; 2],
            per_band_height: 0.0,
            levels,
            saturated_from: f64::NEG_INFINITY,
        };
        if let Some(soil) = soil {
            let fringe = soil.table.length_scale();
            link.averaging = if is_obtuse && soil.is_obtuse_at_level {
                Averaging::AtLevel
            } else {
                soil.averaging
            };
            link.band = link.averaging.band(span, fringe);
            link.per_band_height = 1.0 / (link.band[1] - link.band[0]);
            link.saturated_from = link.band[1].max(span.ends[1]);
            let slopes = span.ends[1] - span.ends[0] > 1e-6 * fringe;
            link.upper_end = slopes.then_some(u8::from(levels[1] > levels[0]));
            let dry = soil.tightness * (DRY_SIDEWAYS + DRY_VERTICAL * span.steepness);
            link.floor = soil.table.tail + if is_obtuse { 0.0 } else { dry };
        }
        link
    }

    /// The heads between which the link goes from nearly dry to saturated.
    pub fn wetting_range(&self, tables: &[Option<CurveTable>]) -> [f64; 2] {
        let dry = match (&tables[self.zone as usize], self.averaging) {
            (Some(table), Averaging::AtLevel) => {
                self.levels[0].min(self.levels[1]) - table.length_scale()
            }
            _ => self.band[0],
        };
        [dry, self.saturated_from]
    }

    /// The derivative of its flow by the logarithm of its soil's tightness, for unit conductance,
    /// where a `fall` in head drives `flow`.
    pub fn by_tightness(&self, fall: f64, flow: f64, curves: Curves) -> f64 {
        let dry_share = |table: &CurveTable| (self.floor - table.tail) / (1.0 - self.floor);
        let table = curves.tables[self.zone as usize].as_ref();
        table.map_or(0.0, dry_share) * (fall - flow)
    }

    /// Whether the two have the same [`End`] at any head.
    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        (self.band, self.zone, self.is_obtuse) == (other.band, other.zone, other.is_obtuse)
    }

    #[inline(always)]
    pub fn end<const N: usize>(&self, head: Lanes<f64, N>, curves: Curves) -> End<N> {
        let (mut potential, mut conductivity) = (head, Lanes::splat(1.0));
        if let Some(table) = &curves.tables[self.zone as usize]
            && !self.is_obtuse
        {
            let [bottom, top] = self.band;
            potential = head - 0.5 * (bottom + top) + table.length_scale();
            if !head.all(|head| head >= top) {
                let dry = table.at_each(head - top);
                if self.averaging == Averaging::AtLevel {
                    (potential, conductivity) = (dry.integral, dry.value);
                } else {
                    let mean = self.band_mean(table, head, dry);
                    potential = head.at_least(Lanes::splat(top), potential, mean.potential);
                    conductivity = mean.conductivity;
                }
            }
        }
        End {
            head,
            potential,
            conductivity,
        }
    }

    /// The transfer from the end numbered `first`, which is `from`, to the other.
    #[inline(always)]
    pub fn transfer<const N: usize>(
        &self,
        conductance: Lanes<f64, N>,
        first: usize,
        [from, to]: [End<N>; 2],
        curves: Curves,
    ) -> Transfer<N> {
        let mut unit = Transfer {
            flow: from.potential - to.potential,
            slopes: [from.conductivity, to.conductivity],
        };
        if let Some(table) = &curves.tables[self.zone as usize] {
            let (heads, levels) = (
                [from.head, to.head],
                [self.levels[first], self.levels[1 - first]],
            );
            if self.is_obtuse {
                unit = harmonic(
                    self.conductivity(table, heads[0], levels[0]),
                    self.conductivity(table, heads[1], levels[1]),
                    heads[0] - heads[1],
                );
            } else if let Some(upper_end) = self.upper_end {
                let is_downward = usize::from(upper_end) == first;
                let (heads, levels) = if is_downward {
                    (heads, levels)
                } else {
                    ([to.head, from.head], [levels[1], levels[0]])
                };
                if !(heads[0] - heads[1]).all(|fall| fall <= 0.0) {
                    let descent = Descent {
                        table,
                        heads,
                        levels,
                    };
                    unit = self.with_gravity(unit.turned(!is_downward), descent);
                    unit = unit.turned(!is_downward);
                }
            }
        }
        let floor = if self.floor > curves.least {
            self.floor
        } else {
            curves.least
        };
        let (least, rest) = (conductance * floor, conductance * (1.0 - floor));
        Transfer {
            flow: least * (from.head - to.head) + rest * unit.flow,
            slopes: [least + rest * unit.slopes[0], least + rest * unit.slopes[1]],
        }
    }

    /// The relative conductivity at an end, and its derivative by the head there.
    #[inline(always)]
    fn conductivity<const N: usize>(
        &self,
        table: &CurveTable,
        head: Lanes<f64, N>,
        level: f64,
    ) -> [Lanes<f64, N>; 2] {
        if self.averaging == Averaging::AtLevel {
            let sample = table.at_each(head - level);
            return [sample.value, sample.slope];
        }
        let mean = self.band_mean(table, head, table.at_each(head - self.band[1]));
        [mean.conductivity, mean.slope]
    }

    /// `dry` is the table at the top of the band.
    #[inline(always)]
    fn band_mean<const N: usize>(
        &self,
        table: &CurveTable,
        head: Lanes<f64, N>,
        dry: Sample<Lanes<f64, N>>,
    ) -> BandMean<N> {
        let [bottom, top] = self.band;
        let wet = table.at_each(head - bottom);
        let mean = |wet: Lanes<f64, N>, dry| (wet - dry) * self.per_band_height;
        let (top, one) = (Lanes::splat(top), Lanes::splat(1.0));
        BandMean {
            potential: mean(wet.second_integral, dry.second_integral),
            conductivity: head.at_least(top, one, mean(wet.integral, dry.integral)),
            slope: mean(wet.value, dry.value),
        }
    }

    /// The flow down a sloping link, given that which the potentials drive.
    #[inline(always)]
    fn with_gravity<const N: usize>(
        &self,
        by_potentials: Transfer<N>,
        descent: Descent<N>,
    ) -> Transfer<N> {
        let [upper, lower] = descent.heads;
        let zero = Lanes::splat(0.0);
        let (gain, falling) = match self.averaging {
            Averaging::AtLevel => (upper - lower, descent.darcian()),
            Averaging::OverBand => {
                let steepness = descent.drop() * self.per_band_height;
                let least = descent.least(steepness.min(1.0));
                ((upper - lower).min(least.flow - by_potentials.flow), least)
            }
        };
        let choose = |usual, falling| zero.at_least(gain, usual, falling);
        Transfer {
            flow: choose(by_potentials.flow, falling.flow),
            slopes: [
                choose(by_potentials.slopes[0], falling.slopes[0]),
                choose(by_potentials.slopes[1], falling.slopes[1]),
            ],
        }
    }

    /// The transfer between the heads of its first and second end.
    #[inline(always)]
    pub fn between<const N: usize>(
        &self,
        conductance: Lanes<f64, N>,
        [from, to]: [Lanes<f64, N>; 2],
        curves: Curves,
    ) -> Transfer<N> {
        if from.min(to).all(|head| head >= self.saturated_from) {
            return Transfer {
                flow: conductance * (from - to),
                slopes: [conductance; 2],
            };
        }
        let ends = [self.end(from, curves), self.end(to, curves)];
        self.transfer(conductance, 0, ends, curves)
    }
}

impl<const N: usize> Transfer<N> {
    /// The same flow, seen from the other end if `is_turned`.
    #[inline(always)]
    fn turned(self, is_turned: bool) -> Self {
        if !is_turned {
            return self;
        }
        Self {
            flow: self.flow * -1.0,
            slopes: [self.slopes[1], self.slopes[0]],
        }
    }
}

/// An edge opposite an obtuse angle draws water from the lower head. The harmonic mean of its ends'
/// conductivities stops it as that end dries, and is second-order accurate too.
#[inline(always)]
fn harmonic<const N: usize>(
    [from, from_slope]: [Lanes<f64, N>; 2],
    [to, to_slope]: [Lanes<f64, N>; 2],
    fall: Lanes<f64, N>,
) -> Transfer<N> {
    let per_sum = (from + to + f64::MIN_POSITIVE).map(f64::recip);
    let shares = [to * per_sum, from * per_sum];
    let mean = from * shares[0] * 2.0;
    Transfer {
        flow: mean * fall,
        slopes: [
            mean + fall * 2.0 * shares[0] * shares[0] * from_slope,
            mean - fall * 2.0 * shares[1] * shares[1] * to_slope,
        ],
    }
}
