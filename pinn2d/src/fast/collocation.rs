//! Where the equations are asked to hold, and with what weight. The points move with the surface.

use std::f64::consts::PI;

use nn::Jet;

use super::trial::TrialFunction;
use crate::Point;
use crate::condition::{flux_across_slope, guarded_flux_across_contour};
use crate::roots::rising_root;

const COLUMNS: usize = 140;
/// The distances from the two faces within which columns crowd no further. At the exit this must stay
/// well above the trial function's offset: asked for detail finer than its inputs, the network hides
/// steep fronts between the points, and the contour splits.
const CROWDING: [f64; 2] = [3e-3, 7e-4];
const INTERIOR_PER_COLUMN: usize = 6;
const POINTS_PER_FACE: usize = 40;
/// Staggers the columns' interior points, so that no two share their depths.
const GOLDEN: f64 = 0.618_033_988_749_895;

const HEAD_WEIGHT: f64 = 4.0;
const FLUX_WEIGHT: f64 = 6.0;
const FACE_WEIGHT: f64 = 40.0;

/// The form of the surface's flux condition.
#[derive(Clone, Copy, Debug)]
pub(super) enum SurfaceFlux {
    /// Across the slope, and lightly weighted: on a guessed surface it cannot hold along with φ = y.
    Hinted,
    AcrossSlope,
    AcrossContour,
}

/// What must hold at a point.
#[derive(Clone, Copy, Debug)]
enum Condition {
    Harmonic,
    Head(f64),
    NoFluxAcrossSlope(f64),
    NoFluxAcrossContour,
}

/// One residual.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub at: Point,
    condition: Condition,
    weight: f64,
}

impl Row {
    /// Its value, and its derivatives by the parts of the head's jet.
    pub fn residual(&self, head: Jet) -> (f64, Jet) {
        let (value, by_head) = match self.condition {
            Condition::Harmonic => (
                head.laplacian,
                Jet {
                    laplacian: 1.0,
                    ..Jet::ZERO
                },
            ),
            Condition::Head(wanted) => (head.value - wanted, Jet::constant(1.0)),
            Condition::NoFluxAcrossSlope(slope) => flux_across_slope(head, slope),
            Condition::NoFluxAcrossContour => guarded_flux_across_contour(head),
        };
        (self.weight * value, by_head * self.weight)
    }
}

/// Columns of points, crowded towards both faces.
///
/// Each column's rows come together: the head on the surface, the flux across it, then the interior.
/// The faces' rows follow the last column, unless the trial function meets them exactly.
#[derive(Clone, Debug)]
pub(super) struct Collocation {
    pub columns: Vec<f64>,
}

impl Collocation {
    pub fn new(trial: &TrialFunction) -> Self {
        let [entry, exit] = CROWDING.map(|share| share * trial.width.min(1.0) / trial.width);
        let stretch = |t: f64| (t + entry).ln() - (1.0 - t + exit).ln() + 15.0 * t;
        let logistic = |u: f64| (1.0 + (-u).exp()).recip();
        let (first, last) = (stretch(0.0), stretch(1.0));
        let column = |index: usize| {
            let wanted = first + (last - first) * (index as f64 + 0.5) / COLUMNS as f64;
            trial.width * logistic(rising_root(0.0, |u| stretch(logistic(u)) - wanted))
        };
        Self {
            columns: (0..COLUMNS).map(column).collect(),
        }
    }

    pub fn rows_per_column(&self) -> usize {
        2 + INTERIOR_PER_COLUMN
    }

    /// The rows under a surface whose height and slope at each column are `tops`.
    pub fn rows(&self, trial: &TrialFunction, tops: &[Jet], flux: SurfaceFlux) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, (&x, &top)) in self.columns.iter().zip(tops).enumerate() {
            rows.extend(surface_rows(trial, x, top, flux));
            let (finest, stagger) = (trial.clearance(x), (GOLDEN * (index as f64 + 0.5)).fract());
            let growth = finest.recip().ln_1p() / INTERIOR_PER_COLUMN as f64;
            rows.extend((0..INTERIOR_PER_COLUMN).map(|layer| {
                let depth = finest * (growth * (layer as f64 + stagger)).exp_m1();
                let at = [x, top.value * (1.0 - depth)];
                Row {
                    at,
                    condition: Condition::Harmonic,
                    weight: trial.local_length(at),
                }
            }));
        }
        if !trial.exact_faces {
            rows.extend(face_rows(trial));
        }
        rows
    }
}

fn surface_rows(trial: &TrialFunction, x: f64, top: Jet, flux: SurfaceFlux) -> [Row; 2] {
    let at = [x, top.value];
    let from_faces = x * (trial.width - x) / trial.width;
    let (no_flux, share) = match flux {
        SurfaceFlux::Hinted => (Condition::NoFluxAcrossSlope(top.dx), 0.1),
        SurfaceFlux::AcrossSlope => (Condition::NoFluxAcrossSlope(top.dx), 1.0),
        SurfaceFlux::AcrossContour => (Condition::NoFluxAcrossContour, 1.0),
    };
    // A leak counts by the length of surface that its column stands for. Weighted evenly, the crowded
    // columns at the exit hold training back for a hundred steps.
    let spacing = from_faces / trial.width.min(1.0) + 1e-3;
    [
        Row {
            at,
            condition: Condition::Head(top.value),
            weight: HEAD_WEIGHT / (from_faces + trial.offsets[1]).sqrt(),
        },
        Row {
            at,
            condition: no_flux,
            weight: share * FLUX_WEIGHT * spacing.sqrt(),
        },
    ]
}

/// Chebyshev points on the wet part of each face.
fn face_rows(trial: &TrialFunction) -> impl Iterator<Item = Row> {
    (0..POINTS_PER_FACE).flat_map(|index| {
        let share = 0.5 - 0.5 * (PI * (index as f64 + 0.5) / POINTS_PER_FACE as f64).cos();
        let downstream = share * trial.exit;
        [
            ([0.0, share], 1.0),
            ([trial.width, downstream], downstream.max(trial.tailwater)),
        ]
        .map(|(at, head)| Row {
            at,
            condition: Condition::Head(head),
            weight: FACE_WEIGHT,
        })
    })
}
