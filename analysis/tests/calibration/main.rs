//! Calibration on synthetic readings from exact solutions.

mod faults;
mod intervals;
mod physics;
mod search;

use std::fmt::Write;

use analysis::Options;
use analysis::calibrate::{Calibration, CalibrationError, Flag, calibrate};
use jiff::ToSpan;
use jiff::civil::date;
use rand::distr::Open01;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use scenarios::ModelFile;
use scenarios::input::Document;
use scenarios::readings::Readings;
use statrs::distribution::{ContinuousCDF, Normal};

/// Two confined layers in series, each 5 m long and 1 m thick.
const LAYERS: &str = r#"
section = { element_size = 1 }
zone = [
    { name = "core", outline = [[0, 0], [5, 0], [5, 1], [0, 1]], soil = { preset = "sand", ks = 1e-5 } },
    { name = "shell", outline = [[5, 0], [10, 0], [10, 1], [5, 1]], soil = { preset = "sand", ks = 1e-5 } },
]
boundary = [
    { name = "pool", along = [[0, 0], [0, 1]], head = 12 },
    { name = "toe", along = [[10, 0], [10, 1]], head = 2 },
]
probe = [
    { name = "P1", at = [1, 0.5] }, { name = "P3", at = [3, 0.5] }, { name = "P5", at = [5, 0.5] },
    { name = "P7", at = [7, 0.5] }, { name = "P9", at = [9, 0.5] },
]
[uncertain]
"zone.core.soil.ks" = { factor = 2.718281828459045 }
"zone.shell.soil.ks" = { factor = 2.718281828459045 }
"#;
const TRUTH: [f64; 2] = [4e-6, 1.6e-5];
const COLUMNS: [&str; 7] = ["P1", "P3", "P5", "P7", "P9", "outflow_toe", "pool"];
const WEEKS: usize = 156;
const NOISE: f64 = 0.05;

/// A row of [`COLUMNS`] for each week.
type Rows = Vec<[f64; 7]>;

fn fit(model: &str, record: &str, until: Option<usize>) -> Result<Calibration, CalibrationError> {
    fit_with(model, record, until, &Options::default())
}

fn fit_with(
    model: &str,
    record: &str,
    until: Option<usize>,
    options: &Options,
) -> Result<Calibration, CalibrationError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synthetic.csv");
    std::fs::write(&path, record).unwrap();
    let file = ModelFile::from_document(&Document::parse("model.toml", model)?, &[])?;
    calibrate(&file, &Readings::read(&file, &path)?, until, options)
}

fn normals(seed: u64) -> impl FnMut() -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move || Normal::standard().inverse_cdf(random.sample(Open01))
}

/// The layers under a seasonal pool, with noise that has this `correlation` a week apart.
fn rows(seed: u64, correlation: f64) -> Rows {
    let mut normal = normals(seed);
    let mut errors = [(); 6].map(|()| normal());
    let row = |week: usize| {
        let pool = 10.0 + 2.0 * (week as f64 / 8.3).sin();
        let flow = (pool - 2.0) / (5.0 / TRUTH[0] + 5.0 / TRUTH[1]);
        let loss = |x: f64| flow * (x.min(5.0) / TRUTH[0] + (x - 5.0).max(0.0) / TRUTH[1]);
        errors =
            errors.map(|own| correlation * own + (1.0 - correlation.powi(2)).sqrt() * normal());
        std::array::from_fn(|column| match column {
            ..5 => pool - loss(1.0 + 2.0 * column as f64) + NOISE * errors[column],
            5 => flow * (1.0 + 0.03 * errors[5]),
            _ => pool,
        })
    };
    (0..WEEKS).map(row).collect()
}

fn day(week: usize) -> String {
    (date(2021, 1, 4) + (week as i64).weeks()).to_string()
}

fn csv(rows: &[[f64; 7]]) -> String {
    let mut text = format!("date,{}\n", COLUMNS.join(","));
    for (week, row) in rows.iter().enumerate() {
        let cells = row.map(|own| {
            if own.is_nan() {
                String::new()
            } else {
                own.to_string()
            }
        });
        writeln!(text, "{},{}", day(week), cells.join(",")).unwrap();
    }
    text
}

/// Each flagged instrument's name, flag and week.
fn flags(found: &Calibration) -> Vec<(&str, Flag, usize)> {
    let flagged = found.flagged();
    (flagged.map(|own| (own.name.as_str(), own.flag.unwrap(), own.since_row.unwrap()))).collect()
}

#[track_caller]
fn assert_recovers(found: &Calibration, truths: &[f64], share: f64) {
    for (own, truth) in found.parameters.iter().zip(truths) {
        assert!(
            own.identified && (own.value / truth - 1.0).abs() < share,
            "{own:?}, not {truth}"
        );
    }
    assert!(found.converged);
}
