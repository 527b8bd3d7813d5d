//! Dams against independent solutions, and against themselves.

mod any_dam;
mod clogging;
mod contact;
mod design;
mod expansion;
mod gauges;
mod ground;
mod hanging_wall;
mod invariants;
mod reference;
mod transient;

use analysis::contact::Measures;
use analysis::{Options, Solution, Solver};
use scenarios::ModelFile;
use scenarios::dam::Dam;
use scenarios::input::Document;

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference");

fn reference_dam(name: &str) -> Dam {
    dam_of(&ModelFile::read(format!("{REFERENCE}/{name}.toml"), &[]).unwrap())
}

/// A dam file that once gave a wrong answer, with some of its values set.
fn stored_file(name: &str, settings: &[&str]) -> ModelFile {
    let settings: Vec<_> = settings.iter().map(|own| own.parse().unwrap()).collect();
    ModelFile::read(
        format!("{}/tests/files/{name}.toml", env!("CARGO_MANIFEST_DIR")),
        &settings,
    )
    .unwrap()
}

fn stored_dam(name: &str) -> Dam {
    dam_of(&stored_file(name, &[]))
}

fn dam_of(file: &ModelFile) -> Dam {
    file.dam().unwrap().clone()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found / expected - 1.0).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

fn parse(text: &str) -> Result<ModelFile, String> {
    let file =
        Document::parse("dam.toml", text).and_then(|text| ModelFile::from_document(&text, &[]));
    file.map_err(|error| error.to_string())
}

fn parse_dam(text: &str) -> Dam {
    dam_of(&parse(text).unwrap())
}

/// The text of the starter dam, with more tables.
fn starter_with(tables: &str) -> String {
    format!("{}\n{tables}", Dam::STARTER)
}

fn solver(dam: &Dam, refine: f64) -> Solver {
    Solver::new(&dam.model().unwrap(), &Options::refined(refine)).unwrap()
}

/// The dam without its wraparound, and with it.
fn solve(dam: &Dam, refine: f64) -> [Solution; 2] {
    let mut solver = solver(dam, refine);
    let with_wall = solver.solve(dam.wraparound.length).unwrap();
    [solver.baseline().clone(), with_wall]
}

fn measures(solution: &Solution) -> Measures {
    solution.contact().unwrap().measures
}
