//! Backward erosion in a sand under the dam, by the rule of Sellmeijer et al. (2011).

use std::ops::RangeInclusive;

use fem3d::Flow;
use scenarios::Model;
use scenarios::model::Piping;
use serde::Serialize;

use super::plumb_line;
use crate::landmarks::Landmarks;

/// Of water at 10 °C, m²/s.
const VISCOSITY: f64 = 1.33e-6;
const GRAVITY: f64 = 9.81;
/// The mean of the tests to which the rule was fitted, m.
const MEAN_D70: f64 = 2.08e-4;
/// The places under the dam at which the sand's thickness is measured, along the flow and across it.
const STATIONS: [u32; 2] = [32, 8];

/// The head that a sand bears before a pipe runs through it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sellmeijer {
    /// In metres.
    pub critical_head: f64,
    /// That over the net head; `None` with no net head.
    pub factor: Option<f64>,
    /// From the entry to the exit.
    pub length: f64,
    /// The sand's.
    pub thickness: f64,
    /// Whether d70 is within [`Sellmeijer::FITTED`].
    pub in_range: bool,
}

impl Sellmeijer {
    /// The d70 of the tests to which the rule was fitted, m.
    pub const FITTED: RangeInclusive<f64> = 1.5e-4..=4.3e-4;

    /// For a sand of conductivity `ks`, with this length and thickness.
    pub fn new(sand: &Piping, ks: f64, [length, thickness]: [f64; 2], net_head: f64) -> Self {
        let resistance = 0.25
            * (sand.specific_gravity - 1.0)
            * 37_f64.to_radians().tan()
            * (sand.relative_density / Piping::RELATIVE_DENSITY).powf(0.35);
        let scale =
            sand.d70 / (ks * VISCOSITY / GRAVITY * length).cbrt() * (MEAN_D70 / sand.d70).powf(0.6);
        let slenderness = (thickness / length).ln();
        let exponent = match slenderness {
            0.0 => 0.1,
            _ => 0.28 * slenderness / (2.8 * slenderness).exp_m1() + 0.04 * slenderness,
        };
        let critical_head = length * resistance * scale * 0.91 * exponent.exp();
        Self {
            critical_head,
            factor: (net_head > 0.0).then(|| critical_head / net_head),
            length,
            thickness,
            in_range: (Self::FITTED.start() - 1e-12..=Self::FITTED.end() + 1e-12)
                .contains(&sand.d70),
        }
    }

    pub(super) fn read(
        sand: &Piping,
        model: &Model,
        flow: &Flow,
        marks: &Landmarks,
    ) -> Option<Self> {
        let base = marks.exit.map(|[exit, _]| [marks.start, exit]);
        let base = base.filter(|[start, exit]| start.is_finite() && start < exit);
        let length = sand.length.or(base.map(|[start, exit]| exit - start))?;
        let whole = flow
            .mesh()
            .extent(marks.frame.along)
            .map(|end| marks.way * end);
        let thickness = (sand.thickness).or_else(|| {
            let mut stretches = base.into_iter().chain([whole]);
            stretches.find_map(|stretch| thickest(&sand.zone, flow, marks, stretch))
        })?;
        let zone = model.zones.iter().find(|zone| zone.name == sand.zone)?;
        Some(Self::new(
            sand,
            zone.soil.ks,
            [length, thickness],
            model.net_head(flow.time()),
        ))
    }
}

/// A zone's greatest thickness over a stretch downstream. A thicker sand bears less head.
fn thickest(zone: &str, flow: &Flow, marks: &Landmarks, stretch: [f64; 2]) -> Option<f64> {
    let (mesh, frame) = (flow.mesh(), marks.frame);
    let (levels @ [bottom, top], across) = (mesh.extent(frame.up), mesh.extent(frame.across));
    let stations = |[from, to]: [f64; 2], count: u32| {
        (0..count)
            .map(move |index| from + (to - from) * (f64::from(index) + 0.5) / f64::from(count))
    };
    let lines = stations(stretch, STATIONS[0]).flat_map(|downstream| {
        stations(across, STATIONS[1]).map(move |across| {
            let mut at = [across; 3];
            at[frame.along as usize] = marks.way * downstream;
            plumb_line(at, frame.up, levels)
        })
    });
    let thicknesses = flow
        .transects(&Vec::from_iter(lines))
        .into_iter()
        .map(|pieces| {
            let within = pieces
                .iter()
                .filter(|piece| flow.zone(piece.tetrahedron) == zone);
            within
                .map(|piece| (piece.shares[1] - piece.shares[0]) * (top - bottom))
                .sum()
        });
    thicknesses
        .reduce(f64::max)
        .filter(|&thickness| thickness > 0.0)
}
