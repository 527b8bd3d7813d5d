//! Dams against independent solutions, and against themselves.

mod any_dam;
mod clogging;
mod gauges;
mod ground;
mod hanging_wall;
mod invariants;
mod reference;
mod transient;

use super::{Dam, DamFile, DamFlow, DamSolver};
use crate::input::Document;

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference");

fn reference_dam(name: &str) -> Dam {
    DamFile::read(format!("{REFERENCE}/{name}.toml").as_ref() as &std::path::Path)
        .unwrap()
        .dam
}

/// A dam file that once gave a wrong answer.
pub(crate) fn stored_file(name: &str) -> DamFile {
    let path = format!("{}/tests/dams/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    DamFile::read(path.as_ref() as &std::path::Path).unwrap()
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found / expected - 1.0).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

pub(super) fn parse(text: &str) -> Result<DamFile, String> {
    let file = Document::parse("dam.toml", text).and_then(|text| DamFile::from_document(&text));
    file.map_err(|error| error.to_string())
}

/// The text of the starter dam, with more tables.
fn starter_with(tables: &str) -> String {
    format!("{}\n{tables}", DamFile::STARTER)
}

/// The dam without its wraparound, and with it.
fn solve(dam: &Dam, refine: f64) -> [DamFlow; 2] {
    let mut solver = DamSolver::new(dam, refine).unwrap();
    let with_wall = solver.solve(dam.wraparound.length).unwrap();
    [solver.baseline().clone(), with_wall]
}
