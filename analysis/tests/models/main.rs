//! Model files, from their text to their flow.

mod bedding;
mod buried;
mod checks;
mod drainage;
mod errors;
mod exact;
mod faults;
mod files;
mod growth;
mod invariance;
mod lines;
mod rain;
mod soils;
mod storage;
mod thirst;
mod turned;
mod up;

use analysis::Options;
use analysis::verify::EXAMPLES;
use fem3d::{Flow, Problem};
use scenarios::input::Document;
use scenarios::{Model, ModelFile};

fn model(text: &str) -> Model {
    ModelFile::from_document(&Document::parse("model.toml", text).unwrap(), &[])
        .unwrap()
        .model
}

/// The message with which a file is refused, before or as it is posed.
fn refusal(text: &str) -> String {
    let document = Document::parse("model.toml", text).unwrap();
    match ModelFile::from_document(&document, &[]) {
        Err(error) => error.to_string(),
        Ok(file) => analysis::solve(&file.model, &Options::default())
            .unwrap_err()
            .to_string(),
    }
}

fn problem(model: &Model, refine: f64) -> Problem {
    analysis::problem(model, &Options::refined(refine)).unwrap()
}

fn example(name: &str) -> &'static str {
    EXAMPLES
        .iter()
        .find(|example| example.name == name)
        .unwrap()
        .text
}

fn steady(model: &Model, refine: f64) -> Flow {
    problem(model, refine)
        .solve_steady()
        .unwrap_or_else(|error| panic!("{error}: {model:?}"))
}

/// The flow at the model's last output time.
fn at_end(model: &Model, shorter_steps: f64) -> Flow {
    let transient = model.transient.clone().unwrap();
    let run = problem(model, 1.0).transient(transient.start).unwrap();
    run.with_shorter_steps(shorter_steps)
        .advance_to(*transient.times.last().unwrap())
        .unwrap()
}

fn head(flow: &Flow, x: f64, y: f64) -> f64 {
    flow.head_at([x, y, 0.5]).unwrap()
}

/// A column 1 m square, with the given conditions on its base and top.
fn column(soil: &str, base: &str, top: &str) -> String {
    format!(
        "zone = [{{ name = 'soil', outline = [[0, 0], [1, 0], [1, 1], [0, 1]], soil = {soil} }}]
         boundary = [
            {{ name = 'base', along = [[0, 0], [1, 0]], {base} }},
            {{ name = 'top', along = [[0, 1], [1, 1]], {top} }},
         ]\n"
    )
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found} is not within {share} of {expected}"
    );
}
