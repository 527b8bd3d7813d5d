//! Dams against independent solutions, and against themselves.

mod any_dam;
mod invariants;
mod reference;

use super::{Dam, DamFile, DamFlow, DamSolver};

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference");

fn reference_dam(name: &str) -> Dam {
    DamFile::read(format!("{REFERENCE}/{name}.toml").as_ref() as &std::path::Path)
        .unwrap()
        .dam
}

/// The dam without its wraparound, and with it.
fn solve(dam: &Dam, refine: f64) -> [DamFlow; 2] {
    let mut solver = DamSolver::new(dam, refine).unwrap();
    let with_wall = solver.solve(dam.wraparound.length).unwrap();
    [solver.baseline().clone(), with_wall]
}
