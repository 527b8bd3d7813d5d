//! What is known about the paper's 15 inputs: dams that differ only in size behave alike.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::assess::extent;
use crate::{DamValue, Samples};

/// The paper's inputs, in its order.
pub const FEATURES: [&str; 15] = [
    "km", "H", "im", "ij", "Bc", "zs", "Wa", "Lt", "E", "kf", "T", "X", "Y", "Z", "Rg",
];
/// The paper's target: the wraparound's length in metres.
pub const TARGET: &str = "La";

pub(crate) const FILL: usize = 0;
pub(crate) const HEIGHT: usize = 1;
pub(crate) const CUTOFF: usize = 10;
pub(crate) const REDUCTION: usize = 14;
pub(crate) const POSITION: Range<usize> = 11..14;
/// The inputs that describe the dam.
pub(crate) const DAM_INPUTS: Range<usize> = 0..11;
/// The columns that vary between the rows of one dam.
pub(crate) const PER_ROW: [&str; 5] = ["X", "Y", "Z", "Rg", TARGET];

/// Inputs that belong together, by their place in [`Ratios`].
pub(crate) const PHYSICAL_GROUPS: [(&str, &[usize]); 8] = [
    ("Size (H, with every length)", &[1]),
    ("Soils (km, kf)", &[0, 9]),
    ("Section (im, ij, Bc, Lt, E)", &[2, 3, 4, 7, 8]),
    ("Reservoir (zs)", &[5]),
    ("Wall width (Wa)", &[6]),
    ("Cutoff (T)", &[CUTOFF]),
    ("Probe position (X, Y, Z)", &[11, 12, 13]),
    ("Gradient reduction (Rg)", &[14]),
];

/// The shortest distance from the axis to the drain, over H, that probes can be measured by.
const LEAST_RUN: f64 = 0.05;
/// The kf/km that stands for rock, whose kf is 0.
const LEAST_CONTRAST: f64 = 1e-4;
/// Keeps -ln(1 - Rg) finite.
const LEAST_REMAINDER: f64 = 1e-5;
/// A positive input whose greatest value is this many times its least is seen as a logarithm.
const LOG_SPAN: f64 = 5.0;

/// A row with its lengths made dimensionless, so that any of them can change without the others.
///
/// `Bc`, `zs`, `Wa`, `Lt` and `Z` are over H. `X` is the share of the way from the axis to the
/// drain. `Y` is over `zs` above ground and over H below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratios(pub [f64; 15]);

impl Ratios {
    pub fn of(row: &[f64]) -> Self {
        let row: [f64; 15] = *row.first_chunk().expect("a dam has 15 inputs");
        let [km, h, im, ij, bc, zs, wa, lt, e, kf, t, x, y, z, rg] = row;
        let [bc, zs, wa, lt, x, y, z] = [bc, zs, wa, lt, x, y, z].map(|length| length / h);
        let mut ratios = Self([km, h, im, ij, bc, zs, wa, lt, e, kf, t, x, y, z, rg]);
        let along = (x - ratios.axis()) / ratios.run();
        let up = if y > 0.0 { y / zs } else { y };
        ratios.0[POSITION].copy_from_slice(&[along, up, z]);
        ratios
    }

    pub fn row(&self) -> [f64; 15] {
        let [km, h, im, ij, bc, zs, wa, lt, e, kf, t, along, up, z, rg] = self.0;
        let x = self.axis() + along * self.run();
        let y = if up > 0.0 { up * zs } else { up };
        let [bc, zs, wa, lt, x, y, z] = [bc, zs, wa, lt, x, y, z].map(|ratio| ratio * h);
        [km, h, im, ij, bc, zs, wa, lt, e, kf, t, x, y, z, rg]
    }

    /// Whether a dam could have these values, in the units and axes of the studies.
    pub fn is_possible(&self) -> bool {
        let [km, h, .., zs, _, _, _, kf, _, along, _, _, rg] = self.0;
        let positive = [km, h, zs].iter().all(|&value| value > 0.0) && kf >= 0.0;
        positive && zs <= 1.01 && rg < 1.0 && self.run() > LEAST_RUN && along.abs() < 10.0
    }

    /// What the network sees.
    pub fn network_inputs(&self) -> [f64; 15] {
        let [km, h, im, ij, bc, zs, wa, _, e, kf, t, along, up, z, rg] = self.0;
        // The gradient decays about exponentially with the wall's length.
        let decay = -(1.0 - rg).max(LEAST_REMAINDER).ln();
        let (contrast, run) = ((kf / km).max(LEAST_CONTRAST).ln(), self.run().ln());
        [
            km.ln(),
            h.ln(),
            im,
            ij,
            bc,
            zs,
            wa,
            run,
            e,
            contrast,
            t,
            along,
            up,
            z,
            decay,
        ]
    }

    /// From the upstream toe to the axis, over H.
    fn axis(&self) -> f64 {
        let [_, _, im, _, bc, ..] = self.0;
        im + bc / 2.0
    }

    /// From the axis to the drain, over H.
    pub fn run(&self) -> f64 {
        let [_, _, _, ij, bc, _, _, lt, ..] = self.0;
        (ij + bc / 2.0 - lt).max(LEAST_RUN)
    }
}

/// An input after the paper's 15.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Extra {
    /// Whether it is a length that is taken over H.
    pub is_size: bool,
    /// Whether the network sees its logarithm.
    is_log: bool,
}

impl Extra {
    /// One for each input of `samples` after the paper's, if they are dams.
    pub fn all_of(samples: &Samples) -> Vec<Self> {
        let extras = samples.features().iter().enumerate().skip(FEATURES.len());
        let extra = |(index, name): (usize, &String)| {
            let mut extra = Self {
                is_size: DamValue::named(name).is_some_and(DamValue::is_size),
                is_log: false,
            };
            let (least, most) = extent(samples.rows().map(|row| extra.ratio(row, row[index])));
            extra.is_log = least > 0.0 && most > LOG_SPAN * least;
            extra
        };
        extras.filter(|_| samples.are_dams()).map(extra).collect()
    }

    /// The extra inputs of `row`, with sizes over H.
    pub fn ratios(extras: &[Self], row: &[f64]) -> impl Iterator<Item = f64> {
        let values = extras.iter().zip(&row[FEATURES.len()..]);
        values.map(|(extra, &value)| extra.ratio(row, value))
    }

    /// What the network sees of them.
    pub fn network_inputs(extras: &[Self], row: &[f64]) -> impl Iterator<Item = f64> {
        let ratios = extras.iter().zip(Self::ratios(extras, row));
        ratios.map(|(extra, ratio)| if extra.is_log { ratio.ln() } else { ratio })
    }

    fn ratio(self, row: &[f64], value: f64) -> f64 {
        if self.is_size {
            value / row[HEIGHT]
        } else {
            value
        }
    }
}

/// Whether the target is the paper's and the inputs start with the paper's, in any letter case.
pub(crate) fn are_paper_columns(features: &[String], target: &str) -> bool {
    start_with(features, &FEATURES) && target.eq_ignore_ascii_case(TARGET)
}

/// Whether the inputs start with those that describe the dam, whatever the target.
pub(crate) fn start_with_a_dam(features: &[String]) -> bool {
    start_with(features, &FEATURES[DAM_INPUTS])
}

fn start_with(features: &[String], known: &[&str]) -> bool {
    let same = |(name, known): (&String, &&str)| name.eq_ignore_ascii_case(known);
    features.len() >= known.len() && features.iter().zip(known).all(same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_place_a_probe_and_give_its_row_back() {
        let row = [
            1e-6, 30., 2.5, 2., 10., 24., 2., 25., 1., 1e-3, 0., 100., 4., 5., 0.5,
        ];
        let ratios = Ratios::of(&row);
        let close = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-12);
        assert!(close(&ratios.0[POSITION], &[0.5, 1.0 / 6.0, 1.0 / 6.0]));
        assert!(close(&ratios.row(), &row));
    }
}
