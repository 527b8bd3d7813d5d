//! What the boundaries say of the heads before any solve.

use fem3d::{Boundary, Series, Start};

use crate::drawing::{Drawing, NamedBoundary};

/// The lowest level to which water can drain, and the highest that is given.
///
/// `lowest` finds the lowest point of a boundary, and `range` the levels of a series that count.
pub fn water_levels(
    boundaries: &[NamedBoundary],
    lowest: impl Fn(&NamedBoundary) -> f64,
    range: impl Fn(&Series) -> [f64; 2],
) -> [f64; 2] {
    let levels = boundaries.iter().map(|boundary| match &boundary.condition {
        Boundary::Head(head) => range(head),
        Boundary::WaterLevel(level) => [range(level)[0].max(lowest(boundary)), range(level)[1]],
        Boundary::PressureHead(head) => range(head).map(|head| head + lowest(boundary)),
        Boundary::SeepageFace | Boundary::Rain { .. } | Boundary::FreeDrainage => {
            [lowest(boundary), f64::NEG_INFINITY]
        }
        Boundary::Flux(_) => NOWHERE,
    });
    levels.fold(NOWHERE, widen)
}

const NOWHERE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Where the water table may stand, in a flow that depends on the soil above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swing {
    /// The lowest and the highest level that is given.
    pub levels: [f64; 2],
    /// Whether a flux may take it below them, and above them.
    pub goes_beyond: [bool; 2],
    /// Whether it may start at the bottom of the soil, and at its top.
    pub starts_beyond: [bool; 2],
    /// Whether it ever falls.
    pub falls: bool,
    /// The fastest that a level rises, m/s. A sudden start or a flux counts as infinite.
    pub fastest_rise: f64,
}

impl Drawing {
    /// The lowest and the highest head that a boundary holds.
    pub(crate) fn given_heads(&self) -> [f64; 2] {
        let heads = self.boundaries.iter().filter_map(NamedBoundary::heads);
        heads.fold(NOWHERE, widen)
    }

    /// No head can rise above the highest that is given, unless water is forced in.
    pub(crate) fn highest_head(&self) -> f64 {
        match self.start {
            _ if self.fluxes()[1] => f64::INFINITY,
            None | Some(Start::Steady) => self.given_heads()[1],
            Some(Start::Hydrostatic(level)) => self.given_heads()[1].max(level),
            Some(_) => f64::INFINITY,
        }
    }

    /// `None` for steady flow without a flux.
    pub(crate) fn swing(&self) -> Option<Swing> {
        let (mut levels, goes_beyond) = (self.given_heads(), self.fluxes());
        let drops = |level: &Series| level.points().array_windows().any(|[a, b]| b[1] < a[1]);
        let mut falls = self.held_values().any(drops);
        let mut starts_beyond = [false; 2];
        match self.start {
            None if goes_beyond == [false; 2] => return None,
            None | Some(Start::Steady) => {}
            Some(Start::Hydrostatic(level)) => {
                falls |= level > levels[0];
                levels = widen(levels, [level; 2]);
            }
            Some(Start::PressureHead(head)) if head < 0.0 => starts_beyond[0] = true,
            Some(_) => (starts_beyond[1], falls) = (true, true),
        }
        let [outlet, _] = water_levels(&self.boundaries, NamedBoundary::lowest, Series::range);
        levels[1].is_finite().then_some(Swing {
            levels: [levels[0].min(outlet), levels[1]],
            goes_beyond,
            starts_beyond,
            falls,
            fastest_rise: self.fastest_rise(),
        })
    }

    fn fastest_rise(&self) -> f64 {
        let levels = || self.boundaries.iter().filter_map(NamedBoundary::level);
        let starts_at_rest = match self.start {
            Some(Start::Steady) => true,
            Some(Start::Hydrostatic(table)) => levels().all(|level| level.points()[0][1] <= table),
            _ => false,
        };
        if !starts_at_rest || self.fluxes().contains(&true) {
            return f64::INFINITY;
        }
        let stretches = self
            .held_values()
            .flat_map(|level| level.points().array_windows());
        let speeds = stretches.map(|[a, b]| (b[1] - a[1]) / (b[0] - a[0]));
        speeds.fold(0.0, f64::max)
    }

    /// The series of the boundaries that hold a head.
    fn held_values(&self) -> impl Iterator<Item = &Series> {
        let holding = self.boundaries.iter().filter(|own| !own.is_flux());
        holding.filter_map(|own| own.condition.value())
    }

    /// Whether a flux ever takes water out, and whether one ever lets it in.
    fn fluxes(&self) -> [bool; 2] {
        let ranges = (self.boundaries.iter()).filter_map(|boundary| match &boundary.condition {
            Boundary::Flux(rate) | Boundary::Rain { rate, .. } => Some(rate.range()),
            Boundary::FreeDrainage => Some([f64::NEG_INFINITY, 0.0]),
            _ => None,
        });
        let [least, most] = ranges.fold(NOWHERE, widen);
        [least < 0.0, most > 0.0]
    }
}
